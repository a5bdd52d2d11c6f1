"""A clause as behaviors and constraints."""

import re
from dataclasses import replace

from realizer.bml.delivery import Audio
from realizer.bml.model import Behavior, Block, Part, SyncConstraint, Value
from realizer.bml.model import Mark as SpeechMark
from realizer.bml.reference import Reference
from realizer.bml.vocabulary import BEHAVIORS, PARTS
from realizer.say.clause import Clause, Mark
from realizer.say.tags import MOOD, PAUSE

SPEECH = "speech"
"""The id of a clause's speech."""
PREVIOUS_SPEECH = ("previous", "end")
"""The path by which a clause refers to the end of the speech before it."""


_PEAKS = {"faceLexeme": "attackPeak", "ext:faceFacs": "attackPeak", "gaze": "ready"}
_PEAKS |= dict.fromkeys(("pose", "stance", MOOD), "start")
_POSTURES = {"pose": "posture", "stance": "postureShift"}
AUTOMATIC_HOLDS = {"attackPeak": 0.3, "ready": 1.2}
"""How long an expression and a gaze that nobody asked for are held, from these points [s]."""
_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

_SHORT_CLAUSE = 20
"""Characters."""

LEAD = 14
"""Characters of speech in which a hand can get ready for a stroke."""


def clause_block(clause: Clause, start: Reference) -> Block:
    """A clause's behaviors and constraints. Its first word comes at `start`, unless a tag asks for another silence.

    Speech waits for no movement: one that cannot be ready for its word comes as soon as it can.
    """
    behaviors, constraints = list[Behavior](), list[SyncConstraint]()

    def synchronize(behavior: Behavior, point: str, time: Reference) -> None:
        points = Reference((behavior.id, point)), time
        constraints.append(SyncConstraint("synchronize", points, 1, None, behavior.required, behavior.id))

    def put_after(behavior: Behavior, point: str, time: Reference) -> None:
        constraints.append(SyncConstraint("before", (time,), 1, Reference((behavior.id, point)), False, behavior.id))

    if clause.silence is not None:
        start = Reference(start.path, clause.silence)
    if clause.has_words:
        behaviors.append(_speech(clause))
        synchronize(behaviors[0], "start", start)
    elif clause.silence:
        behaviors.append(Behavior(kind=PAUSE, id="pause", attributes={}, line=1))
        synchronize(behaviors[0], "start", Reference(start.path))
        synchronize(behaviors[0], "end", start)
    for mark in clause.marks:
        peak, word = peak_of(mark), Reference((SPEECH, f"at{mark.place}")) if clause.has_words else start
        # A rule's gesture for a very short clause, such as a greeting, is worth being late for too.
        follows_clause = mark.meaning.kind == "gesture" and mark.place == len(clause.text) < _SHORT_CLAUSE
        may_be_late = (follows_clause or not mark.automatic) and peak != "start"
        parameters = {"face": "NONE"} if _has_a_face_already(mark, clause) else {}
        behaviors.append(behavior := replace(behavior_of(mark), may_be_late=may_be_late, parameters=parameters))
        if behavior.may_be_late:
            put_after(behavior, peak, word)
        else:
            synchronize(behavior, "start" if mark.place < LEAD and mark.meaning.kind != "gesture" else peak, word)
        if mark.automatic and (hold := AUTOMATIC_HOLDS.get(peak)):
            synchronize(behavior, "relax", Reference((mark.id, peak), hold))
    return Block("", None, "MERGE", tuple(behaviors), tuple(constraints), line=1)


def _has_a_face_already(mark: Mark, clause: Clause) -> bool:
    """Whether it is a rule's gesture near an expression. With the gesture's own, the two would add up to a grimace."""
    faces = (other for other in clause.marks if other.meaning.kind == "faceLexeme")
    return mark.automatic and mark.meaning.kind == "gesture" and any(abs(f.place - mark.place) < LEAD for f in faces)


def peak_of(mark: Mark) -> str:
    """The sync point of its behavior that belongs on its word."""
    return _PEAKS.get(mark.meaning.kind, "stroke")


def _speech(clause: Clause) -> Behavior:
    marks = tuple(SpeechMark(f"at{place}", place) for place in sorted({mark.place for mark in clause.marks}))
    speech = Behavior(kind="speech", id=SPEECH, attributes={}, line=1, required=True, text=clause.text, marks=marks)
    if clause.sound is None:
        return replace(speech, spans=tuple(clause.spans))
    words = tuple(word._replace(text=_cleaned(word.text)) for word in clause.words)
    return replace(speech, descriptions=(replace(speech, audio=Audio(clause.sound.name, words)),))


def behavior_of(mark: Mark) -> Behavior:
    """It has those of the meaning's attributes that BML gives its element."""
    kind, given = mark.meaning
    values: dict[str, Value] = {"amount": mark.amount, **{name: _cleaned(text) for name, text in given.items()}}
    if kind not in _POSTURES:
        attributes = BEHAVIORS[kind].with_defaults(values)
        return Behavior(kind=kind, id=mark.id, attributes=attributes, line=1, automatic=mark.automatic)
    part, kind = Part(kind=kind, attributes=PARTS[kind].with_defaults(values), line=1), _POSTURES[kind]
    return Behavior(kind=kind, id=mark.id, attributes=BEHAVIORS[kind].with_defaults({}), line=1, parts=(part,))


def _cleaned(text: str) -> str:
    return _NOT_TEXT.sub(" ", text).strip()
