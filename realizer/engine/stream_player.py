"""Playing a stream of sound in an utterance: its timed units, its words and its behaviors on the world's clock [µs]."""

from collections import deque
from collections.abc import Iterator
from math import inf

from realizer.behaviors.stream import TimedStreamUnit
from realizer.bml.model import Block
from realizer.bml.problems import Problem, WarningType
from realizer.bml.reference import Reference
from realizer.body.frame import SAMPLE_RATE
from realizer.body.quaternion import Array
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.say.accents import TimedMark
from realizer.say.behaviors import SPEECH
from realizer.say.sound_clause import SoundClause, stream_block
from realizer.say.transcript import TranscribedWord
from realizer.timing.pegs import SECOND, UNKNOWN, TimePeg, is_known, micros

_RAW_BUFFER, _FILE_BUFFER, _LONGEST_BUFFER = 0.08, 0.2, 0.32
"""How long the first sound waits for more [s]. A file is decoded in bursts. A late piece doubles it."""
_LATE = micros(1)
"""A longer gap is the sender's own pause."""
_AMPLE = 2.0
"""With this much sound, nothing waits [s]."""
_KEPT_UNITS = 50


class StreamPlayer:
    """Whenever the sound runs dry its unit ends, and another goes on when there is more."""

    def __init__(self, clause: SoundClause) -> None:
        self.clause = clause
        self.units: deque[TimedStreamUnit] = deque(maxlen=_KEPT_UNITS)
        """The latest that have been planned."""
        self._waiting: tuple[str, TimePeg] | None = None
        """The id of a gesture that waits for an accent, and the peg of its stroke."""
        self._buffer = 0.0
        self._word: TranscribedWord | None = None
        self._word_time = 0
        """The last that was reported."""

    @property
    def taken(self) -> int:
        """How many samples its units have."""
        return self.units[-1].last if self.units else 0

    @property
    def needs_unit(self) -> bool:
        return self.clause.speech.samples.end > self.taken and not (self.units and self.units[-1].is_open)

    @property
    def is_planned(self) -> bool:
        """Whether all its sound has its time."""
        if self.units and self.units[-1].is_open:
            return self.units[-1].length is not None
        return self.clause.speech.is_complete and self.clause.speech.samples.end == self.taken

    @property
    def is_over(self) -> bool:
        return self.is_planned and (not self.units or self.units[-1].finished)

    def position(self, now: int) -> float:
        """How far into the sound it is [s]. Before its start, that is negative."""
        unit = self.units[-1] if self.units else None
        return unit.position(now) if unit and is_known(unit.times[0]) else 0.0

    def next_unit(self, start: Reference | None, visemes: Array, now: int) -> tuple[Block, TimedStreamUnit]:
        """With its block. If it has no `start` to keep, it begins when it has waited for some more sound."""
        clause, first = self.clause, self.taken
        ahead = clause.speech.duration - first / SAMPLE_RATE
        if not self.units:
            self._buffer = _RAW_BUFFER if clause.is_raw or ahead > 2 * _FILE_BUFFER else _FILE_BUFFER
        elif now < self.units[-1].reported[-1] + _LATE:
            self._buffer = min(2 * self._buffer, _LONGEST_BUFFER)
        start = start or Reference((), 0.0 if clause.speech.is_complete or ahead >= _AMPLE else self._buffer)
        if clause.silence and not self.units:
            start = Reference(start.path, clause.silence)
        block = stream_block(start)
        unit = TimedStreamUnit(block.behaviors[0], visemes, clause.speech, first)
        unit.extend(now, clause.length)
        return block, unit

    def advance(self, block: ScheduledBlock, now: int, *, has_piece: bool) -> None:
        """Let its unit take the sound that has come, and its words get their times. Aligning waits for a step."""
        clause, position = self.clause, self.position(now)
        if block.paused_at is None and not block.ending:
            clause.decode(position, at_once=has_piece)
            while clause.audio.errors:
                message = clause.audio.errors.pop(0).message
                block.warn(Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, None, SPEECH, "behavior"))
            if self.units and not self.units[-1].finished and self.units[-1].extend(now, clause.length):
                block.renew(self.units[-1])
        clause.transcript.update(position if self.units else -1.0, -inf if has_piece or block.ending else now / SECOND)

    def due_words(self, now: int) -> Iterator[tuple[TranscribedWord, int]]:
        """Each once, with the time at which it began. That has long passed if the word has come late."""
        if not any(unit.passed for unit in self.units):
            return
        words, position = self.clause.transcript.unspoken, self.position(now)
        while words and (self.is_over or words[0].start <= min(position, self.taken / SAMPLE_RATE)):
            self._word = word = words.popleft()
            start = min(word.start, self.taken / SAMPLE_RATE)
            unit = next((unit for unit in reversed(self.units) if unit.first <= start * SAMPLE_RATE), self.units[0])
            self._word_time = min(max(self._word_time, unit.time_at(start), unit.reported[0]), now)
            yield word, self._word_time

    def heard(self, now: int) -> int:
        """The offset up to which its text has been heard. Half a word counts as heard."""
        word, unspoken = self._word, self.clause.transcript.unspoken
        if not any(unit.passed for unit in self.units):
            return 0
        speech, position = self.clause.speech, self.position(now)
        has_played_all = speech.is_complete and round(position * SAMPLE_RATE) >= speech.samples.end
        if word and not has_played_all and (word.start + word.end) / 2 > position:
            return word.offset
        return (unspoken[0].offset if word else self.clause.offsets[0]) if unspoken else self.clause.end

    def due_marks(self, now: int) -> list[TimedMark]:
        unit = self.units[-1] if self.units else None
        if not unit or unit.finished or not is_known(unit.times[0]):
            return []
        return self.clause.due_marks(unit.position(now))

    def peg_for(self, timed: TimedMark) -> TimePeg:
        peg = TimePeg(self.units[-1].time_at(timed.time) if timed.time < inf else UNKNOWN)
        if timed.time == inf:
            self._waiting = timed.mark.id, peg
        return peg

    def follow_accents(self, block: ScheduledBlock, now: int) -> None:
        """Give the gesture that waits its time, if an accent has come; or stop it, if none will."""
        if not (self._waiting and (accents := self.clause.accents)):
            return
        (name, peg), unit = self._waiting, self.units[-1]
        stroke = None if unit.finished or unit.paused_from else accents.stroke(unit.position(now))
        if stroke is None:
            self._waiting = None
            accents.stop_waiting()
            block.stop([each for each in block.units if each.name == name], now)
        elif stroke < inf:
            self._waiting = None
            peg.move(unit.time_at(stroke))
