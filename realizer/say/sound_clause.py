"""A stream of sound in an utterance, with its transcript and the behaviors that go with the two."""

from dataclasses import replace

from realizer.bml.model import Behavior, Block, SyncConstraint
from realizer.bml.reference import Reference
from realizer.body.frame import SAMPLE_RATE
from realizer.lexicon.lexicon import Lexicon
from realizer.say.accents import AccentChooser, TimedMark
from realizer.say.behaviors import AUTOMATIC_HOLDS, SPEECH, behavior_of, peak_of
from realizer.say.clause import Clause
from realizer.say.transcript import Transcript
from realizer.speech.audio_stream import AudioStream
from realizer.speech.streamed_speech import StreamedSpeech

_AHEAD, _KEPT = 20.0, 30.0
"""Sound is decoded this far ahead of what is played, and kept this long after it for words that come late [s]."""
_PLENTY, _AT_A_TIME = 3.0, 1.0
"""With more than the first ahead, the second is decoded in one go [s]. More would hold up the frames."""
_MARKS_AHEAD, _MARKS_SURE = 2.0, 1.0
"""A word's behaviors are planned this long ahead if its time is settled, and this long if not [s]."""
_PREPARATIONS = {"stroke": 0.5, "ready": 0.3, "attackPeak": 0.2}


class SoundClause(Clause):
    """Times count from its first sample [s]. With `auto`, its accents get behaviors.

    The clause `before` it has no words, but may have tags. Those go on its beginning.
    """

    def __init__(self, lexicon: Lexicon, language: str, before: Clause, *, auto: bool) -> None:
        super().__init__(offsets=[before.end], end=before.end, marks=before.marks, silence=before.silence)
        self.audio, self.speech = AudioStream(), StreamedSpeech()
        self.transcript = Transcript(self.speech, language)
        self.accents = AccentChooser(lexicon, self.speech) if auto else None
        self.is_raw = self.has_audio = self.may_fall_back = False
        self.fallback: list[Clause] = []
        """Its text, for the voice to speak if no sound can be decoded."""
        self.length: float | None = None
        """About how long it lasts, if that can be told before it is decoded."""
        self._decoded_at, self._is_measured = 0.0, False

    def decode(self, played: float, *, at_once: bool) -> None:
        """Keep ahead of what is `played`. A caller who waits for a prediction has all of that done `at_once`."""
        speech, ahead = self.speech, self.speech.duration - played
        is_due = ahead < _PLENTY or (ahead < _AHEAD and (at_once or played > self._decoded_at + _AT_A_TIME / 4))
        if not speech.is_complete and (is_due or self.audio.is_behind):
            self._decode(_AHEAD - ahead if at_once else _AT_A_TIME + max(-ahead, 0), played)
        if (
            self.audio.has_ended
            and not (speech.is_complete or self._is_measured)
            and speech.duration > played + _PLENTY
        ):
            self._is_measured, left = True, self.audio.seconds_left()
            self.length = None if left is None else speech.duration + left

    def _decode(self, seconds: float, played: float) -> None:
        speech, self._decoded_at = self.speech, played
        samples = self.audio.read(round(seconds * SAMPLE_RATE))
        if len(samples) or self.audio.is_exhausted:
            speech.add(samples, is_last=self.audio.is_exhausted)
            self.transcript.forget(played - _KEPT)
            speech.forget(played - _KEPT)
        if len(samples):
            self.fallback.clear()
        if not self.accents:
            speech.prosody.syllables.clear()

    def due_marks(self, played: float) -> list[TimedMark]:
        """Those that should be planned now. A tag whose word has passed is performed as soon as can be."""
        due, marks, self.marks = [TimedMark(mark, 0.0) for mark in self.marks], self.transcript.marks, []
        while marks and marks[0][0].start < played + (_MARKS_AHEAD if marks[0][0].is_settled else _MARKS_SURE):
            word, mark = marks.popleft()
            earliest = played + _PREPARATIONS.get(peak_of(mark), 0.0)
            if word.start >= earliest or not mark.automatic:
                due.append(TimedMark(mark, word.start))
        if self.accents:
            for timed in due:
                self.accents.keep_free(timed)
            due += self.accents.choose(played)
        return due


def stream_block(start: Reference) -> Block:
    """That of a unit which plays a stream."""
    speech = Behavior(kind="speech", id=SPEECH, attributes={}, line=1, required=True)
    begins = SyncConstraint("synchronize", (Reference((SPEECH, "start")), start), 1, None, True, SPEECH)
    return Block("", None, "MERGE", (speech,), (begins,), line=1)


def marks_block(marks: list[TimedMark]) -> Block:
    """The peak of each behavior is on a peg that has its id as its path. A tag may come later, if it has to."""
    behaviors, constraints = [], []
    for mark, _, parameters in marks:
        behavior = replace(behavior_of(mark), may_be_late=not mark.automatic)
        peak, peg = Reference((mark.id, peak_of(mark))), Reference((mark.id,))
        behaviors.append(replace(behavior, parameters=parameters) if behavior.kind == "gesture" else behavior)
        if mark.automatic:
            constraints.append(SyncConstraint("synchronize", (peak, peg), 1, None, False, mark.id))
        else:
            constraints.append(SyncConstraint("before", (peg,), 1, peak, False, mark.id))
        if mark.automatic and (hold := AUTOMATIC_HOLDS.get(peak_of(mark))):
            points = Reference((mark.id, "relax")), Reference(peak.path, hold)
            constraints.append(SyncConstraint("synchronize", points, 1, None, False, mark.id))
    return Block("", None, "MERGE", tuple(behaviors), tuple(constraints), line=1)
