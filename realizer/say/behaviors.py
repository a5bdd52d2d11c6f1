"""A clause as behaviors and constraints."""

import re
from collections.abc import Mapping
from dataclasses import replace

from realizer.bml.delivery import Audio
from realizer.bml.model import Behavior, Block, Part, SyncConstraint, Value
from realizer.bml.model import Mark as SpeechMark
from realizer.bml.reference import Reference
from realizer.bml.vocabulary import BEHAVIORS, PARTS, Form
from realizer.say.clause import Clause, Mark

SPEECH = "speech"
"""The id of a clause's speech."""
PREVIOUS_SPEECH = ("previous", "end")
"""The path by which a clause refers to the end of the speech before it."""


_PEAKS = {"faceLexeme": "attackPeak", "ext:faceFacs": "attackPeak", "gaze": "ready", "pose": "start", "stance": "start"}
_POSTURES = {"pose": "posture", "stance": "postureShift"}
_AUTOMATIC_HOLDS = {"attackPeak": 0.3, "ready": 1.2}
"""How long an expression and a gaze that nobody asked for are held, from these points [s]."""
_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_PREPARATIONS = {"stroke": 0.9, "ready": 0.45, "attackPeak": 0.3}
_CHARACTERS_A_SECOND = 18

LEAD = 14
"""Characters of speech in which a hand can get ready for a stroke."""


def clause_block(clause: Clause, start: Reference) -> Block:
    """A clause's behaviors and constraints. Its first word comes at `start`, or later if a tag needs that."""
    asked = [mark for mark in clause.marks if not mark.automatic]
    lead = max([0.0, *(_PREPARATIONS.get(peak_of(mark), 0.0) - mark.place / _CHARACTERS_A_SECOND for mark in asked)])
    behaviors, constraints = list[Behavior](), list[SyncConstraint]()

    def synchronize(behavior: Behavior, point: str, time: Reference) -> None:
        points = Reference((behavior.id, point)), time
        constraints.append(SyncConstraint("synchronize", points, 1, None, behavior.required, behavior.id))

    def begin(behavior: Behavior, point: str) -> None:
        if not lead:
            synchronize(behavior, point, start)
        elif start.path:  # The lead counts from the planning, which comes only when a slow voice has spoken.
            for earliest in (start, Reference((), round(lead, 3))):
                constraints.append(SyncConstraint("after", (Reference((behavior.id, point)),), 1, earliest))

    if clause.has_words:
        behaviors.append(_speech(clause))
        begin(behaviors[0], "start")
    for mark in clause.marks:
        behaviors.append(behavior := behavior_of(mark))
        if not clause.has_words:
            begin(behavior, peak_of(mark))
            continue
        hurried = mark.automatic and mark.place < LEAD and mark.meaning.kind != "gesture"
        synchronize(behavior, "start" if hurried else peak_of(mark), Reference((SPEECH, f"at{mark.place}")))
        if mark.automatic and (hold := _AUTOMATIC_HOLDS.get(peak_of(mark))):
            synchronize(behavior, "relax", Reference((mark.id, peak_of(mark)), hold))
    return Block("", None, "MERGE", tuple(behaviors), tuple(constraints), line=1)


def peak_of(mark: Mark) -> str:
    """The sync point of its behavior that belongs on its word."""
    return _PEAKS.get(mark.meaning.kind, "stroke")


def _speech(clause: Clause) -> Behavior:
    marks = tuple(SpeechMark(f"at{place}", place) for place in sorted({mark.place for mark in clause.marks}))
    speech = Behavior(kind="speech", id=SPEECH, attributes={}, line=1, required=True, text=clause.text, marks=marks)
    if clause.sound is None:
        return speech
    words = tuple(word._replace(text=_cleaned(word.text)) for word in clause.words)
    return replace(speech, descriptions=(replace(speech, audio=Audio(clause.sound.name, words)),))


def behavior_of(mark: Mark) -> Behavior:
    """It has those of the meaning's attributes that BML gives its element."""
    kind, given = mark.meaning
    values: dict[str, Value] = {"amount": mark.amount, **{name: _cleaned(text) for name, text in given.items()}}
    if kind not in _POSTURES:
        attributes = _attributes(BEHAVIORS[kind], values)
        return Behavior(kind=kind, id=mark.id, attributes=attributes, line=1, automatic=mark.automatic)
    part, kind = Part(kind=kind, attributes=_attributes(PARTS[kind], values), line=1), _POSTURES[kind]
    return Behavior(kind=kind, id=mark.id, attributes=_attributes(BEHAVIORS[kind], {}), line=1, parts=(part,))


def _attributes(form: Form, given: Mapping[str, Value]) -> dict[str, Value]:
    """Those of an element, with its defaults."""
    values = {name: given.get(name, attribute.default) for name, attribute in form.attributes.items()}
    return {name: float(v) if form.attributes[name].range else v for name, v in values.items() if v is not None}


def _cleaned(text: str) -> str:
    return _NOT_TEXT.sub(" ", text).strip()
