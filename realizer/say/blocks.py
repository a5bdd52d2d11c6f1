"""A clause as BML."""

import re
from collections.abc import Sequence

from lxml import etree

from realizer.bml.namespaces import expanded
from realizer.say.accompaniment import LEAD
from realizer.say.clause import Clause, Mark

SPEECH = "speech"
"""The id of a clause's speech."""

_PEAKS = {"faceLexeme": "attackPeak", "ext:faceFacs": "attackPeak", "gaze": "ready", "pose": "start", "stance": "start"}
_POSTURES = {"pose": "posture", "stance": "postureShift"}
_WITH_AMOUNT = ("head", "faceLexeme", "ext:faceFacs")
_FLASH = 0.3
"""How long an expression is held that nobody asked for [s]."""
_ILLEGAL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_PREPARATIONS = {"stroke": 0.9, "ready": 0.45, "attackPeak": 0.3}
_CHARACTERS_A_SECOND = 18


def empty_block(block_id: str, character_id: str | None, after: Sequence[str]) -> etree._Element:
    """A `<bml>` with nothing in it, which waits for the blocks `after`."""
    attributes = {"id": block_id, "characterId": character_id, expanded("bmla:appendAfter"): ",".join(after)}
    return etree.Element(expanded("bml"), {name: _legal(value) for name, value in attributes.items() if value})


def label(mark: Mark) -> str:
    """What to call its behavior: `nod`, `wave` or `pointing`."""
    kind, attributes = mark.meaning
    name = attributes.get("lexeme") or attributes.get("type") or kind.rpartition(":")[2]
    return re.sub(r"\W", "_", name.lower())


def lead(clause: Clause) -> float:
    """About how long before its first word a clause has to be known, for its tags to be in time [s]."""
    marks = (mark for mark in clause.marks if not mark.automatic)
    return max([0.0, *(_PREPARATIONS.get(_peak(mark), 0.0) - mark.place / _CHARACTERS_A_SECOND for mark in marks)])


def fill(block: etree._Element, clause: Clause, names: Sequence[str], start: str | None) -> None:
    """Put `clause` in `block`, with these `names` for the behaviors of its marks.

    Its first word is at the reference `start`, or later if a tag needs that; with None, as soon as all is prepared.
    """
    if clause.has_words:
        speech = _child(_child(block, "required"), "speech", id=SPEECH)
        _place(block, speech, "start", start, lead(clause))
        _write_text(_child(speech, "text"), clause)
        if clause.sound:
            description = _child(speech, "description", priority="1", type="audio/x-wav")
            _child(description, "file", ref=clause.sound.name)
            for word in clause.words:
                _child(description, "word", start=str(word.start), end=str(word.end)).text = _legal(word.text)
    for name, mark in zip(names, clause.marks, strict=True):
        behavior, point = _behavior(block, name, mark), _peak(mark)
        hurried = mark.automatic and mark.place < LEAD and mark.meaning.kind != "gesture"
        if clause.has_words:
            behavior.set("start" if hurried else point, f"{SPEECH}:at{mark.place}")
        else:
            _place(block, behavior, point, start, lead(clause))
        if mark.automatic and point == "attackPeak":
            behavior.set("relax", f"{name}:attackPeak+{_FLASH}")


def _place(block: etree._Element, behavior: etree._Element, point: str, time: str | None, lead: float) -> None:
    """The `lead` counts from the block's start, which comes only when a slow voice has made the speech."""
    if time and lead:
        for earliest in (time, f"{lead:.3f}"):
            _child(
                _child(_child(block, "constraint"), "after", ref=earliest), "sync", ref=f"{behavior.get('id')}:{point}"
            )
    elif time:
        behavior.set(point, time)


def _peak(mark: Mark) -> str:
    return _PEAKS.get(mark.meaning.kind, "stroke")


def _write_text(text: etree._Element, clause: Clause) -> None:
    places = sorted({mark.place for mark in clause.marks})
    ends = [*places, len(clause.text)]
    text.text = clause.text[: ends[0]]
    for place, end in zip(places, ends[1:], strict=True):
        _child(text, "sync", id=f"at{place}").tail = clause.text[place:end]


def _behavior(block: etree._Element, name: str, mark: Mark) -> etree._Element:
    kind, attributes = mark.meaning
    if kind in _POSTURES:
        posture = _child(block, _POSTURES[kind], id=name)
        _child(posture, kind, **attributes)
        return posture
    return _child(block, kind, id=name, **attributes, **({"amount": str(mark.amount)} if kind in _WITH_AMOUNT else {}))


def _child(parent: etree._Element, kind: str, /, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, expanded(kind), {name: _legal(value) for name, value in attributes.items()})


def _legal(text: str) -> str:
    return _ILLEGAL.sub(" ", text)
