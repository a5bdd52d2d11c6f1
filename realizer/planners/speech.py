"""`<speech>` and `<bmlt:audiofile>`: they cannot stretch, so any one point places all of one."""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise, zip_longest
from math import inf

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior
from realizer.planners.context import Context
from realizer.planners.planner import Planner, seconds_or_never
from realizer.player.cue import Cue
from realizer.player.dials import Dials
from realizer.player.loudspeaker import USUAL_VOLUME
from realizer.player.voice import Speech
from realizer.speech.lips import LIP_MARGIN
from realizer.speech.timed_speech import TimedSpeech, Word
from realizer.timing.clock import SECOND, UNKNOWN, is_known, micros
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.slot import Claim

_HURRIED_CHARACTER = micros(0.035)
"""Hardly any voice is as quick."""
_NOT_YET = UNKNOWN + micros(60)
"""So far past it that a gesture on the first word to come has no reason to get ready now."""
_RUN_UP = micros(0.4)
"""What a gesture gets to reach a mark in a piece that has come late."""


class SoundPlanner(Planner):
    """A row of pieces, the later ones perhaps still to come. Times count from its start, without pauses [µs]."""

    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.take = context.take_of(behavior)
        if self.take.error:
            raise self.take.error
        self.segments: list[tuple[int, TimedSpeech]] = []
        """The pieces that have a sound so far, each with its start."""
        self.words: list[Word] = []
        self.dials, self._visemes = Dials({"volume": USUAL_VOLUME}, most=100), context.lexicon.visemes
        self._laid = self._next_start = 0
        self._mark_times: list[int] = []
        self._noted: set[str] = set()
        self._lay_out(earliest=0)
        self._lengths = self._phase_lengths(context.hurried)
        self.phrase = _rigid(("start", *(mark.id for mark in behavior.marks), "end"), self._lengths)
        self.notes += filter(None, [self.new_note()])

    @property
    def is_whole(self) -> bool:
        """Whether all its pieces have their times."""
        return self._laid == len(self.take.pieces)

    def extend(self, now: int) -> bool:
        """Time the pieces that have come since; after a silence, if they are late. Returns whether there were any."""
        if self._laid == len(self.take.made):
            return False
        slot = self.slot
        self._lay_out(earliest=slot.played_by(now) + micros(LIP_MARGIN) if slot.passed else 0)
        old, self._lengths = self._lengths, self._phase_lengths(hurried=False)
        # A pause has made its phase longer, which is to stay so.
        changes = zip(slot.phrase.phases, old, self._lengths, strict=True)
        slot.phrase = _rigid(slot.phrase.points, [phase.preferred + new - was for phase, was, new in changes])
        return True

    def has_run_dry(self, now: int) -> bool:
        """Whether it has nothing more to play, as things stand."""
        ends = max((start + micros(utterance.duration) for start, utterance in self.segments), default=0)
        return self.slot.played_by(now) >= ends if self.slot.passed else not self.segments

    def new_note(self) -> str | None:
        """What SSML asks and the voice cannot do, as far as that has not been said."""
        ignored = dict.fromkeys(what for _, made in self.segments for what in made.ignored if what not in self._noted)
        clamped = dict.fromkeys(note for _, made in self.segments for note in made.clamped if note not in self._noted)
        self._noted.update(ignored, clamped)
        notes = [f"this voice cannot do {', '.join(ignored)}; those words are spoken without it"] if ignored else []
        return "; ".join([*notes, *clamped]) or None

    def cues(self) -> list[Cue]:
        """One for each stretch of a piece between pauses."""
        slot, cues = self.slot, []
        for at, utterance in self.segments:
            length = micros(utterance.duration)
            firsts = sorted({0, *(pause - at for pause, _ in slot.pauses if 0 < pause - at < length)})
            for first, last in zip_longest(firsts, firsts[1:]):
                if is_known(start := slot.time_into(at + first)):
                    span = first / SECOND, inf if last is None else last / SECOND
                    times = {"start": start / SECOND, "end": seconds_or_never(start + (last or length) - first)}
                    cues.append(Cue(Speech(utterance, self._visemes, *span, at / SECOND), times, self.dials))
        return cues

    def _lay_out(self, earliest: int) -> None:
        pieces, marks = self.take.pieces, self.behavior.marks
        for utterance in self.take.made[self._laid :]:
            piece, self._laid = pieces[self._laid], self._laid + 1
            own = marks[len(self._mark_times) :]
            if not self.is_whole:
                own = own[: bisect_right(own, pieces[self._laid].offset - 1, key=lambda mark: mark.offset)]
            times = [micros(utterance.time_at(mark.offset - piece.offset)) if utterance else 0 for mark in own]
            start = max(self._next_start, earliest, *(earliest + _RUN_UP - time for time in times[:1] if earliest))
            self._mark_times += [start + time for time in times]
            self._next_start = start + micros(piece.pause)
            if utterance:
                self.segments.append((start, utterance))
                self._next_start += micros(utterance.duration)
                self.words += [_moved(word, piece.offset, start / SECOND) for word in utterance.words]

    def _phase_lengths(self, hurried: bool) -> list[int]:
        """What is still to come lies beyond all known time; or, if `hurried`, as early as it might."""
        later = [self._next_start]
        if not self.is_whole:
            marks, first = self.behavior.marks[len(self._mark_times) :], self.take.pieces[self._laid].offset
            offsets = [*(mark.offset for mark in marks), len(self.behavior.text)]
            start = self._next_start + (0 if hurried else _NOT_YET)
            later = [start + (offset - first) * _HURRIED_CHARACTER for offset in offsets]
        return [late - early for early, late in pairwise([0, *self._mark_times, *later])]


class SpeechPlanner(SoundPlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        super().prepare(behavior, context)
        if not self.is_whole or any(utterance.duration for _, utterance in self.segments):
            self.claim = Claim((frozenset(["voice"]),), "start", "start", "end")

    def split_at(self, time: float) -> tuple[str, str]:
        """The text that has been heard `time` [s] into the speech, and the rest. Half a word counts as heard."""
        text, words = self.behavior.text, self.words
        heard = sum((word.start + word.end) / 2 <= time for word in words)
        if heard < len(words):
            cut = words[heard].offset if heard else 0
        else:
            cut = len(
                text if self.is_whole else text.removesuffix(text[self.take.pieces[self._laid].offset :].lstrip())
            )
        return text[:cut], text[cut:]


class AudioFilePlanner(SoundPlanner):
    """It claims nothing, so it can sound beside speech."""

    def prepare(self, behavior: Behavior, context: Context) -> None:
        super().prepare(behavior, context)
        for name, value in behavior.parameters.items():
            if name != "lips":
                self.notes.append(unknown("parameter", name, ["lips"]))
            elif value.lower() not in ("true", "false"):
                raise RealizerError(unknown("value of lips", value, ["true", "false"]))
            elif value.lower() == "false":
                self._visemes = 0 * self._visemes


def _rigid(points: tuple[str, ...], lengths: list[int]) -> Phrase:
    return Phrase(points, tuple(Phase(Role.FIXED, length, length, length) for length in lengths))


def _moved(word: Word, characters: int, seconds: float) -> Word:
    if not (characters or seconds):
        return word
    return replace(word, offset=word.offset + characters, start=word.start + seconds, end=word.end + seconds)
