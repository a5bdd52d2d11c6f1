"""`<speech>` and `<bmlt:audiofile>`: they cannot stretch, so any one point places all of one."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from realizer.base.errors import RealizerError, unknown
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.sound import TimedSoundUnit
from realizer.bml.delivery import Word
from realizer.bml.model import Behavior
from realizer.body.quaternion import Array
from realizer.speech.lips import LIP_MARGIN
from realizer.timing.pegs import SECOND, UNKNOWN, micros
from realizer.timing.phases import fixed_phase
from realizer.timing.unit import Claim, TimedUnit

_HURRIED_CHARACTER = micros(0.035)
"""Hardly any voice is as quick."""
_NOT_YET = UNKNOWN + micros(60)
"""So far past it that a gesture on the first word to come has no reason to get ready now."""
_RUN_UP = micros(0.4)
"""What a gesture gets to reach a mark in a piece that has come late."""


class TimedSpeechUnit(TimedSoundUnit):
    """A row of pieces, the later ones perhaps still to come."""

    def __init__(self, behavior: Behavior, context: PlanningContext, visemes: Array) -> None:
        self.job = context.speech_of(behavior)
        if self.job.error:
            raise self.job.error
        super().__init__(behavior, visemes)
        self._noted = set[str]()
        self._pieces_timed = self._next_offset = 0
        self._mark_offsets: list[int] = []
        self._time_pieces(earliest=0)
        self._lengths = self._phase_lengths(context.hurried)
        self.set_phases(map(fixed_phase, self._lengths))
        self.notes = self.new_notes()
        # An audio file claims nothing, so it can sound beside speech.
        if behavior.kind == "speech" and (not self.is_whole or any(speech.duration for _, speech in self.segments)):
            self.claim = Claim((frozenset(["voice"]),), "start", "start", "end")

    @property
    def is_whole(self) -> bool:
        """Whether all its pieces have their times."""
        return self._pieces_timed == len(self.job.pieces)

    def extend(self, now: int) -> bool:
        """Time the pieces that have come since; after a silence, if they are late. Returns whether there were any."""
        if self._pieces_timed == len(self.job.made):
            return False
        self._time_pieces(earliest=self.played_by(now) + micros(LIP_MARGIN) if self.passed else 0)
        old, self._lengths = self._lengths, self._phase_lengths(hurried=False)
        # A pause has made its phase longer, which is to stay so.
        changes = zip(self.phases, old, self._lengths, strict=True)
        self.set_phases([fixed_phase(phase.preferred + new - was) for phase, was, new in changes])
        return True

    def has_played_all(self, now: int) -> bool:
        """Whether it has nothing more to play, as things stand."""
        ends = max((offset + micros(speech.duration) for offset, speech in self.segments), default=0)
        return self.played_by(now) >= ends if self.passed else not self.segments

    def new_notes(self) -> list[str]:
        """A warning of what SSML asks and the voice cannot do, as far as that has not been given."""
        ignored = dict.fromkeys(what for _, made in self.segments for what in made.ignored if what not in self._noted)
        clamped = dict.fromkeys(note for _, made in self.segments for note in made.clamped if note not in self._noted)
        self._noted.update(ignored, clamped)
        notes = [f"this voice cannot do {', '.join(ignored)}; those words are spoken without it"] if ignored else []
        return ["; ".join([*notes, *clamped])] if ignored or clamped else []

    def next_gap(self, now: int) -> int | None:
        played = self.played_by(now)
        for word in self.words:
            if micros(word.start) <= played < micros(word.end):
                return self.times[-1] + 1 if word is self.words[-1] else self.time_into(micros(word.end))
        return None

    def split_at(self, now: int) -> tuple[str, str]:
        text, words, played = self.behavior.text, self.words, self.played_by(now) / SECOND
        heard = sum((word.start + word.end) / 2 <= played for word in words)
        if heard < len(words):
            cut = words[heard].offset if heard else 0
        elif self.is_whole:
            cut = len(text)
        else:
            cut = len(text) - len(text[self.job.pieces[self._pieces_timed].offset :].lstrip())
        return text[:cut], text[cut:]

    def _time_pieces(self, earliest: int) -> None:
        pieces, words = self.job.pieces, list(self.words)
        for speech in self.job.made[self._pieces_timed :]:
            piece, marks = pieces[self._pieces_timed], self.behavior.marks[len(self._mark_offsets) :]
            self._pieces_timed += 1
            if not self.is_whole:
                marks = marks[: bisect_left(marks, pieces[self._pieces_timed].offset, key=attrgetter("offset"))]
            times = [micros(speech.time_at(mark.offset - piece.offset)) if speech else 0 for mark in marks]
            start = max(self._next_offset, earliest, earliest + _RUN_UP - times[0] if earliest and times else 0)
            self._mark_offsets += [start + time for time in times]
            self._next_offset = start + micros(piece.pause)
            if speech:
                self.segments.append((start, speech))
                self._next_offset += micros(speech.duration)
                words += _moved(speech.words, piece.offset, start / SECOND)
        self.words = words

    def _phase_lengths(self, hurried: bool) -> list[int]:
        """What is still to come lies beyond all known time; or, if `hurried`, as early as it might."""
        later = [self._next_offset]
        if not self.is_whole:
            marks, first = self.behavior.marks[len(self._mark_offsets) :], self.job.pieces[self._pieces_timed].offset
            offsets = [*(mark.offset for mark in marks), len(self.behavior.text)]
            start = self._next_offset + (0 if hurried else _NOT_YET)
            later = [start + (offset - first) * _HURRIED_CHARACTER for offset in offsets]
        return [late - early for early, late in pairwise([0, *self._mark_offsets, *later])]


def plan_speech(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    return TimedSpeechUnit(behavior, context, context.lexicon.visemes)


def plan_audio_file(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    lips = behavior.parameters.get("lips", "true")
    unit = TimedSpeechUnit(behavior, context, context.lexicon.visemes * (lips.lower() == "true"))
    if lips.lower() not in ("true", "false"):
        raise RealizerError(unknown("value of lips", lips, ["true", "false"]))
    for name in behavior.parameters:
        if name != "lips":
            unit.add_note(unknown("parameter", name, ["lips"]))
    return unit


def _moved(words: Sequence[Word], characters: int, seconds: float) -> Sequence[Word]:
    if not (characters or seconds):
        return words
    return [Word(word.text, word.offset + characters, word.start + seconds, word.end + seconds) for word in words]


PLANNERS = {"speech": plan_speech, "bmlt:audiofile": plan_audio_file}
