"""When samples of live input were taken, from when they arrived.

A tracker takes them evenly, but they reach a world on its ticks: now and then none on one, and two on the next. Taken
at face value, that would be a halt and then twice the speed.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array

STEP = 1 / 60
"""[s]"""
LONGEST_GAP = 0.07
"""Samples that are further apart [s] are separate poses, and no motion."""
_PHASE_GAIN, _PERIOD_GAIN = 0.08, 0.004
_SETTLED = 20
"""After this many samples, the period is known well enough to tell a lost one."""
_NEW_RATE = 4
"""After this many uneven samples in a row, the period is learnt again."""
_UNUSUAL = 0.8
"""A sample that is this many periods late may follow a lost one."""
_MARGIN = 0.2
"""By how much a misfit must be smaller to show that a sample was lost."""


class Timestamps:
    """An alpha-beta filter on the arrival times of some channels, one to a row. Times are the world's [s]."""

    def __init__(self, count: int) -> None:
        self.periods, self.arrivals = np.full(count, STEP), np.full(count, -1.0)
        self._stamps = self.arrivals.copy()
        self._seen, self._uneven_in_a_row = np.zeros((2, count))
        self.uneven = np.zeros(count, dtype=bool)
        """Whether the last sample came after a lost one, or further from its time than ticks explain."""

    def stamp(self, counts: NDArray[np.intp], arrivals: Array, misfit: Callable[[Array], Array]) -> Array:
        """The time of the last of the `counts` samples that have come to each row.

        A sample that is late looks like one that follows a lost one. `misfit` decides: it gives how far the samples
        are from what was predicted for some times, with 1 for a glitch.
        """
        given, afresh = counts > 0, arrivals - self.arrivals > LONGEST_GAP
        seen = np.where(afresh, 1, self._seen + 1)
        follows_silence = (self._seen > 2) & (arrivals - self.arrivals > np.maximum(self.periods, STEP) + 1.4 * STEP)
        by_count = np.maximum(counts, 1)
        passed = (arrivals - self._stamps) / self.periods
        by_time = np.maximum(np.round(passed), 1)
        if (doubtful := given & (seen > _SETTLED) & (passed - by_count > _UNUSUAL)).any():
            counted, timed = (misfit(self._stamps + periods * self.periods) for periods in (by_count, by_time))
            by_count = np.where(doubtful & (2 * timed < counted - _MARGIN), by_time, by_count)
        expected = self._stamps + by_count * self.periods
        late = arrivals - expected
        # The first samples get the gains of a straight line that is fitted to them all.
        stamps = expected + late * np.maximum(2 * (2 * seen - 1) / (seen * (seen + 1)), _PHASE_GAIN)
        periods = self.periods + late / by_count * np.maximum(6 / (seen * (seen + 1)), _PERIOD_GAIN)

        self._stamps[given] = stamps.clip(arrivals - STEP, arrivals + STEP)[given]
        self.periods[given & ~afresh] = periods.clip(1e-3, LONGEST_GAP)[given & ~afresh]
        # Until the period is known, only a long silence shows a loss.
        is_off = (by_count != counts) | (np.abs(late) > 0.95 * np.maximum(self.periods, STEP))
        self.uneven = given & np.where(seen > _SETTLED, is_off, follows_silence)
        self._uneven_in_a_row[given] = ((self._uneven_in_a_row + 1) * self.uneven)[given]
        seen[self._uneven_in_a_row >= _NEW_RATE] = 1
        self.arrivals[given], self._seen[given] = arrivals[given], seen[given]
        return self._stamps
