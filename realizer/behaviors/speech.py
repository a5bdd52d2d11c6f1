"""`<speech>` and `<bmlt:audiofile>`: they cannot stretch, so any one point places all of one."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from realizer.base.errors import RealizerError, unknown
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.sound import TimedSoundUnit
from realizer.behaviors.streamed_sentence import LOW_BUFFER, StreamedSentence
from realizer.bml.delivery import Word
from realizer.bml.model import Behavior, Block, Mark
from realizer.body.quaternion import Array
from realizer.speech.lips import LIP_MARGIN
from realizer.speech.synthesizer import CHARACTERS_A_SECOND, START_BUFFER
from realizer.speech.text import spoken_tokens
from realizer.speech.timed_speech import TimedSpeech
from realizer.timing.pegs import SECOND, UNKNOWN, micros
from realizer.timing.phases import fixed_phase
from realizer.timing.unit import Claim, TimedUnit

_HURRIED_CHARACTER = micros(0.035)
"""Hardly any voice is as quick."""
_NOT_YET = UNKNOWN + micros(60)
"""So far past it that a gesture on the first word to come has no reason to get ready now."""
_RUN_UP = micros(0.4)
"""What a gesture gets to reach a mark in a piece that has come late."""
_TIME_TO_FADE = micros(0.01)
"""A pause that waits for no word may still fall in sound."""


class TimedSpeechUnit(TimedSoundUnit):
    """A row of pieces, the later ones perhaps still to come.

    A piece whose voice streams may begin before it is made. Its words and marks get their times when it is: the
    present time, for those that have passed by then.
    """

    def __init__(self, behavior: Behavior, context: PlanningContext, visemes: Array) -> None:
        self.job = context.speech_of(behavior)
        if self.job.error:
            raise self.job.error
        super().__init__(behavior, visemes)
        self._noted = set[str]()
        self._pieces_timed = self._next_offset = 0
        self._mark_offsets: list[int] = []
        self._block = context.block
        self._streaming: StreamedSentence | None = None
        """The piece after those that have their times, if it has begun."""
        self.missed_marks: set[str] = set()
        """Those that got their times too late for a gesture to reach them."""
        self._time_pieces(played=0)
        self._stream(played=0)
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

    @property
    def voice_end(self) -> int:
        return super().voice_end if self.is_whole else self.reported[-1]

    def extend(self, now: int) -> bool:
        """Take the sound that has come since; after a silence, if it is late. Returns whether there was any."""
        timed, played = self._pieces_timed, self.played_by(now) if self.passed else 0
        self._time_pieces(played)
        if not self._stream(played) and timed == self._pieces_timed:
            return False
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

    def next_gap(self, now: int) -> int:
        played = self.played_by(now)
        for word in self.words:
            if micros(word.start) <= played < micros(word.end):
                return self.times[-1] + 1 if word is self.words[-1] else self.time_into(micros(word.end))
        return now + _TIME_TO_FADE

    def split_at(self, now: int) -> tuple[str, str]:
        text, words, played = self.behavior.text, self.words, self.played_by(now) / SECOND
        heard = sum((word.start + word.end) / 2 <= played for word in words)
        if heard < len(words):
            cut = words[heard].offset if heard else 0
        elif self.is_whole:
            cut = len(text)
        else:
            cut = len(text) - len(text[self._guess_heard(played) :].lstrip())
        return text[:cut], text[cut:]

    def _guess_heard(self, played: float) -> int:
        """Where in the text it is after `played` seconds, when that is beyond the words that have their times."""
        first, request, _ = self.job.pieces[self._pieces_timed]
        if not (self._streaming and request):
            return first
        seconds = sum(min(max(played - at / SECOND, 0), part.duration) for at, part in self._streaming.segments)
        tokens = spoken_tokens(request.text)
        heard = sum(token.offset + len(token.text) / 2 <= seconds * CHARACTERS_A_SECOND for token in tokens)
        return first + (tokens[heard].offset if heard < len(tokens) else len(request.text))

    def _time_pieces(self, played: int) -> None:
        for speech in self.job.made[self._pieces_timed :]:
            piece, marks = self.job.pieces[self._pieces_timed], self._next_marks()
            times = [speech.time_at(mark.offset - piece.offset) if speech else 0.0 for mark in marks]
            if speech and self._streaming:
                end = self._finish_stream(self._streaming, speech, dict(zip(marks, times, strict=True)), played)
            else:
                end = start = self._start_of_next(played, times)
                self._mark_offsets += [start + micros(time) for time in times]
                if speech:
                    self.segments.append((start, speech))
                    self.words = [*self.words, *_moved(speech.words, piece.offset, start / SECOND)]
                    end += micros(speech.duration)
            self._pieces_timed += 1
            self._next_offset = end + micros(piece.pause)

    def _next_marks(self) -> Sequence[Mark]:
        """Those of the first piece that has no times, as far as they have none either."""
        marks, following = self.behavior.marks, self.job.pieces[self._pieces_timed + 1 : self._pieces_timed + 2]
        last = bisect_left(marks, following[0].offset, key=attrgetter("offset")) if following else None
        return marks[len(self._mark_offsets) : last]

    def _start_of_next(self, played: int, mark_times: Sequence[float]) -> int:
        """The offset of the next piece, whose marks lie so far into it [s]."""
        if not self.passed:
            return self._next_offset
        run_up = max(_RUN_UP - micros(mark_times[0]), 0) if mark_times else 0
        return max(self._next_offset, played + micros(LIP_MARGIN) + run_up)

    def _stream(self, played: int) -> bool:
        """Play what there is of the piece that is being made, where that is needed. Returns whether it took any."""
        if not (parts := self.job.sound_so_far(self._pieces_timed)):
            return False
        if not (sentence := self._streaming or self._start_stream(played)):
            return False
        earlier = self.segments[: len(self.segments) - len(sentence.segments)]
        if not sentence.grow(parts, played, START_BUFFER):
            return False
        self.segments = [*earlier, *sentence.segments]
        return True

    def _start_stream(self, played: int) -> StreamedSentence | None:
        """Not while there is still time for the whole piece; nor if a behavior that was asked for could miss a mark."""
        if self.segments and self._next_offset - played > LOW_BUFFER:
            return None
        text, first = self.behavior.text, self.job.pieces[self._pieces_timed].offset
        marks = self._next_marks()
        leading = [0.0 for mark in marks if not text[first : mark.offset].strip()]
        if not _needed_points(self._block, self.name).isdisjoint(mark.id for mark in marks[len(leading) :]):
            return None
        self._next_offset = self._start_of_next(played, leading)
        self._mark_offsets += [self._next_offset] * len(leading)
        self._streaming = StreamedSentence(self._next_offset)
        return self._streaming

    def _finish_stream(
        self, sentence: StreamedSentence, speech: TimedSpeech, marks: dict[Mark, float], played: int
    ) -> int:
        """Give a piece that has begun its words and `marks`, which lie so far into it [s]. Returns where it ends."""
        earlier, self._streaming = self.segments[: -len(sentence.segments)], None
        sentence.finish(speech, played)
        self.segments = [*earlier, *sentence.segments]

        def offset(seconds: float) -> int:
            return max(sentence.offset_of(seconds), played)

        self._mark_offsets += map(offset, marks.values())
        if self.passed:
            self.missed_marks |= {mark.id for mark, time in marks.items() if offset(time) < played + _RUN_UP}
        first = self.job.pieces[self._pieces_timed].offset
        words = (Word(w.text, first + w.offset, offset(w.start) / SECOND, offset(w.end) / SECOND) for w in speech.words)
        self.words = [*self.words, *words]
        return max(sentence.end, played)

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


def _needed_points(block: Block, speech: str) -> set[str]:
    """The points of a speech that the block's constraints name, but for those of behaviors that a rule added."""
    automatic = {behavior.id for behavior in block.behaviors if behavior.automatic}
    overrides = (each for behavior in block.behaviors for form in behavior.descriptions for each in form.overrides)
    asked = (each for each in (*block.constraints, *overrides) if each.behavior not in automatic)
    paths = (point.path for each in asked for point in (*each.points, each.anchor) if point)
    return {path[-1] for path in paths if path[-2:-1] == (speech,)}


def _moved(words: Sequence[Word], characters: int, seconds: float) -> Sequence[Word]:
    if not (characters or seconds):
        return words
    return [Word(word.text, word.offset + characters, word.start + seconds, word.end + seconds) for word in words]


PLANNERS = {"speech": plan_speech, "bmlt:audiofile": plan_audio_file}
