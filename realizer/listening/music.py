"""The anticipator `music`: numbered ticks on the beat of the sound that it hears. Times are the world's [s]."""

import math
from collections import deque
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from realizer.listening.beat_tracker import BeatTracker, Pulse
from realizer.listening.onsets import BLOCK, FRAME_RATE, OnsetDetector
from realizer.listening.ticks import Ticks

_REMEMBERED = 4096
"""Passed ticks. A block that refers to an earlier one already keeps its time."""
_FOLLOWED = 4
"""So many coming ticks move each by itself. Later ones go on from the last two."""
_MOST_WAITING = 12 * FRAME_RATE // BLOCK
"""Blocks. What is older says nothing more about the coming beats."""
_LONGEST_PIECE, _LONGEST_GAP = 10.0, 2.0
"""The sound has ended when the next piece, if it is as long as the last, is overdue by the second of these [s]."""
_SETTLED = 0.08
"""A tick that is this near [s] no longer moves."""
_AGILITY = 3.0
"""In a second, a tick may move by this many times its distance from that."""
_EASING = 0.1
"""The time constant with which a tick follows a new estimate [s]."""
_TOLERANCE = 0.002
"""[s]. A smaller error is left, since each move schedules blocks again."""
_NOTICE = 0.6
"""The first tick of a beat that has just been found is at least this far ahead [s], so that a gesture can prepare."""


class _Stream:
    """Sound with no gap in it, at one rate, on its way to a tracker."""

    def __init__(self, rate: int) -> None:
        self.rate, self.overdue_at = rate, math.inf
        self._detector, self._tracker = OnsetDetector(rate), BeatTracker()
        self._waiting: deque[NDArray[np.float32]] = deque(maxlen=_MOST_WAITING)
        self._block, self._filled = np.empty(self._detector.block_samples, np.float32), 0
        self._end = 0.0

    def add(self, samples: NDArray[np.float32], end: float) -> None:
        self._end, self.overdue_at = end, end + min(len(samples) / self.rate, _LONGEST_PIECE) + _LONGEST_GAP
        size = len(self._block)
        samples = samples[-(_MOST_WAITING + 1) * size :]
        while count := min(len(samples), size - self._filled):
            self._block[self._filled : self._filled + count] = samples[:count]
            samples, self._filled = samples[count:], (self._filled + count) % size
            if not self._filled:
                self._waiting.append(self._block.copy())

    def beat(self) -> Pulse | None:
        """After analysing one more block. Others wait for the next call, so that a long piece holds up no frame."""
        if self._waiting:
            self._tracker.add(self._detector.onsets(self._waiting.popleft()))
        if self._tracker.has_lost_beat:
            self._tracker = BeatTracker()
        if (beat := self._tracker.beat) is None:
            return None
        unheard = (len(self._waiting) * len(self._block) + self._filled) / self.rate
        return beat._replace(time=self._end - unheard + beat.time)

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)


class Music:
    """Predicts beats from sound. While there is no beat, coming ticks have no time, and the count stands still."""

    def __init__(self) -> None:
        self._stream: _Stream | None = None
        self._now = 0.0
        self._count = 0
        """Of the ticks that have passed."""
        self._passed: deque[float] = deque(maxlen=_REMEMBERED)
        self._coming: list[float] = []

    def hear(self, samples: NDArray[np.float32], sample_rate: int, time: float) -> None:
        """Take the next mono samples, which end at `time`."""
        if len(samples):
            if self._stream is None or self._stream.rate != sample_rate:
                self._stream = _Stream(sample_rate)
            self._stream.add(samples, time)

    def predict(self, now: float) -> Mapping[str, float | None]:
        step, self._now = now - self._now, max(now, self._now)
        while self._coming and self._coming[0] <= self._now:
            self._coming.append(2 * self._coming[-1] - self._coming[-2])
            self._passed.append(self._coming.pop(0))
            self._count += 1
        if self._stream and self._now > self._stream.overdue_at:
            self._stream = None
        if self._stream is None or (beat := self._stream.beat()) is None:
            self._coming = []
        elif self._coming:
            self._follow(beat, step)
        elif not self._stream.is_behind:
            first = math.ceil((self._now + _NOTICE - beat.time) / beat.period)
            self._coming = [beat.time_of(first + n) for n in range(_FOLLOWED)]
        return Ticks(self._time_of, self._count + 1)

    def _follow(self, beat: Pulse, step: float) -> None:
        """Move each coming tick toward its beat, and the more slowly the nearer it is."""
        if step <= 0:
            return
        earliest = max(self._now, self._passed[-1] + beat.period / 2) if self._passed else self._now
        nearest = round((self._coming[0] - beat.time) / beat.period)
        first = max(nearest, math.ceil((earliest - _SETTLED - beat.time) / beat.period))
        eased, most = 1 - math.exp(-step / _EASING), 1 - math.exp(-step * _AGILITY)
        for n, time in enumerate(self._coming):
            if abs(error := beat.time_of(first + n) - time) > _TOLERANCE:
                reach = most * max(0.0, time - self._now - _SETTLED)
                self._coming[n] += max(-reach, min(reach, eased * error))

    def _time_of(self, tick: int) -> float | None:
        ahead = tick - self._count - 1
        if ahead < -len(self._passed):
            raise KeyError(tick)
        if ahead < 0:
            return self._passed[ahead]
        if ahead < len(self._coming):
            return self._coming[ahead]
        if not self._coming:
            return None
        return self._coming[-1] + (ahead - _FOLLOWED + 1) * (self._coming[-1] - self._coming[-2])
