"""Telling motion from glitches in live input, and predicting it between its samples.

A tracker takes samples evenly, but they reach a world on its ticks: now and then none on one, and two on the next.
Taken at face value, that would be a halt and then twice the speed. So their times are estimated first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array

Mask = NDArray[np.bool_]

_TOP_SPEED = 3
"""In tolerances for each step."""
_MOST_FAULTS, _FAULT_MEMORY = 2.5, 0.7
"""Input with more glitches and lost samples than this in about that time [s] is too poor to be tracked."""
_TWIST_EFFORT = 0.4
"""A twist about a bone moves little mass, so it can begin more suddenly than a swing."""
_ACCELERATION_SHARE = 0.5
"""Of the last acceleration, this much is taken to go on. All of it would suit a sine, and none a noisy capture."""

STEP = 1 / 60
"""Live input is followed in steps of this length [s], whatever the frame rate."""
LONGEST_GAP = 0.07
"""MotionPredictor that are further apart [s] are separate poses, and no motion."""
_PHASE_GAIN, _PERIOD_GAIN = 0.08, 0.004
_SETTLED = 20
"""After this many samples, the period is known well enough to tell a lost one."""
_NEW_RATE = 4
"""After this many uneven samples in a row, the period is learnt again."""
_UNUSUAL = 0.8
"""A sample that is this many periods late may follow a lost one."""
_MARGIN = 0.2
"""By how much a misfit must be smaller to show that a sample was lost."""


@dataclass(frozen=True)
class Space:
    """The arithmetic of positions; or of rotations, whose differences are rotation vectors in the parent's axes."""

    zero: Array
    minus: Callable[[Array, Array], Array]
    plus: Callable[[Array, Array], Array]
    effort: Callable[[Array, Array], Array]
    """The size of a difference at a value, by how hard it is for a body to make."""


def lengths(vectors: Array) -> Array:
    """Of each row."""
    return np.asarray(np.linalg.norm(vectors, axis=1))


def _turning_effort(rotations: Array, turns: Array) -> Array:
    return lengths(quat.rotate(quat.inverse(rotations), turns) * [1, _TWIST_EFFORT, 1])


ROTATIONS = Space(
    quat.IDENTITY,
    lambda a, b: quat.to_rotation_vector(quat.multiply(a, quat.inverse(b))),
    lambda a, turn: quat.normalize(quat.multiply(quat.from_rotation_vector(turn), a)),
    _turning_effort,
)
POSITIONS = Space(np.zeros(3), np.subtract, np.add, lambda _, shifts: lengths(shifts))


class MotionPredictor:
    """Extrapolates some channels, one to a row, from their latest samples. Times are the world's [s].

    A channel is `tracked` while each sample lies near where those before it were heading. `tolerances` says how near
    [rad or m], for a channel at rest with a sample in every step.
    """

    def __init__(self, space: Space, tolerances: Array) -> None:
        count = len(tolerances)
        self.tracked = np.zeros(count, dtype=bool)
        self.velocities = np.zeros((count, 3))
        self._space, self._tolerances = space, tolerances
        self._values, self._accelerations = np.tile(space.zero, (count, 1)), np.zeros((count, 3))
        self._timestamps = TimestampFilter(count)
        self._times, self._arrivals = np.full((2, count), -1.0)
        """When the last sample that was accepted was taken, and when it came."""
        self._gaps = np.full(count, np.inf)
        """Between the last two that were accepted."""
        self._faults = np.zeros(count)

    def add(self, counts: NDArray[np.intp], values: Array, arrivals: Array) -> None:
        """The last of the `counts` new samples of each row. One that breaks off a tracked motion is passed over."""
        effort, changes = partial(self._space.effort, self._values), self._space.minus(values, self._values)

        def misfit(times: Array) -> Array:
            return effort(changes - self._travel(times)) / self._tolerances

        intervals = np.clip(arrivals - self._timestamps.arrivals, STEP, 2 * STEP)
        was_accepted = self._arrivals == self._timestamps.arrivals
        times = self._timestamps.stamp(counts, arrivals, misfit)
        gaps = np.maximum(times - self._times, STEP / 4)
        velocities = changes / gaps[:, None]
        recent = (gaps <= LONGEST_GAP) & (effort(velocities) * STEP <= _TOP_SPEED * self._tolerances)
        # The faster a limb moves, the more its motion can change.
        intervals = np.maximum(intervals, np.minimum(self._timestamps.periods, 2 * STEP))
        allowed = intervals * (1 / STEP + self.tracked * effort(self.velocities) / self._tolerances)
        fits = recent & (self._gaps <= LONGEST_GAP) & (misfit(times) <= allowed)
        accepted = (counts > 0) & (fits | ~self.tracked)
        self._faults += self._timestamps.uneven | ((counts > 0) & ~accepted & was_accepted)
        accelerations = (velocities - self.velocities) / ((gaps + self._gaps) / 2)[:, None]

        self._values[accepted], self._times[accepted] = values[accepted], times[accepted]
        self.velocities[accepted], self._accelerations[accepted] = velocities[accepted], accelerations[accepted]
        self._gaps[accepted], self._arrivals[accepted] = np.where(recent, gaps, np.inf)[accepted], arrivals[accepted]
        self.tracked[accepted] = fits[accepted]

    def expire(self, time: float) -> None:
        """In each step: stop tracking where the input is two steps overdue, a glitch has lasted, or faults are many."""
        self._faults *= 1 - STEP / _FAULT_MEMORY
        self.tracked &= self._faults < _MOST_FAULTS
        overdue = time - self._timestamps.arrivals - np.maximum(self._timestamps.periods, STEP)
        self.tracked &= (overdue < 1.5 * STEP) & (time - self._arrivals < LONGEST_GAP - STEP / 2)

    def at(self, time: float) -> Array:
        """Where the tracked channels are."""
        return self._space.plus(self._values, self._travel(time))

    def _travel(self, times: Array | float) -> Array:
        """The predicted change from the last sample that was accepted."""
        ages = times - self._times
        near = np.minimum(ages, STEP)
        bends = self.tracked * _ACCELERATION_SHARE * near * (near + np.minimum(self._gaps, LONGEST_GAP)) / 2
        return np.asarray(self.velocities * ages[:, None] + self._accelerations * bends[:, None])


class TimestampFilter:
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
