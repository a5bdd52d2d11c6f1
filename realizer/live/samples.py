"""Telling motion from glitches in live input, and predicting it between its samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.live.timestamps import LONGEST_GAP, STEP, Timestamps

Mask = NDArray[np.bool_]

_TOP_SPEED = 3
"""In tolerances for each step."""
_MOST_FAULTS, _FORGETTING = 2.5, 0.7
"""Input with more glitches and lost samples than this in about that time [s] is too poor to be tracked."""
_TWIST_EFFORT = 0.4
"""A twist about a bone moves little mass, so it can begin more suddenly than a swing."""
_ACCELERATION_SHARE = 0.5
"""Of the last acceleration, this much is taken to go on. All of it would suit a sine, and none a noisy capture."""


@dataclass(frozen=True)
class Space:
    """Rotations, whose differences are rotation vectors in the parent's axes; or positions."""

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


class Samples:
    """The latest input of some channels, one to a row. Times are the world's [s].

    A channel is `tracked` while each sample lies near where those before it were heading. `tolerances` says how near
    [rad or m], for a channel at rest with a sample in every step.
    """

    def __init__(self, space: Space, tolerances: Array) -> None:
        count = len(tolerances)
        self.tracked = np.zeros(count, dtype=bool)
        self.velocities = np.zeros((count, 3))
        self._space, self._tolerances = space, tolerances
        self._values, self._accelerations = np.tile(space.zero, (count, 1)), np.zeros((count, 3))
        self._timestamps = Timestamps(count)
        self._times, self._arrivals = np.full((2, count), -1.0)
        """When the last sample that was believed was taken, and when it came."""
        self._gaps = np.full(count, np.inf)
        """Between the last two that were believed."""
        self._faults = np.zeros(count)

    def add(self, counts: NDArray[np.intp], values: Array, arrivals: Array) -> None:
        """The last of the `counts` new samples of each row. One that breaks off a tracked motion is passed over."""
        effort, changes = partial(self._space.effort, self._values), self._space.minus(values, self._values)

        def misfit(times: Array) -> Array:
            return effort(changes - self._travel(times)) / self._tolerances

        intervals = np.clip(arrivals - self._timestamps.arrivals, STEP, 2 * STEP)
        was_believed = self._arrivals == self._timestamps.arrivals
        times = self._timestamps.stamp(counts, arrivals, misfit)
        gaps = np.maximum(times - self._times, STEP / 4)
        velocities = changes / gaps[:, None]
        recent = (gaps <= LONGEST_GAP) & (effort(velocities) * STEP <= _TOP_SPEED * self._tolerances)
        # The faster a limb moves, the more its motion can change.
        intervals = np.maximum(intervals, np.minimum(self._timestamps.periods, 2 * STEP))
        allowed = intervals * (1 / STEP + self.tracked * effort(self.velocities) / self._tolerances)
        fits = recent & (self._gaps <= LONGEST_GAP) & (misfit(times) <= allowed)
        believed = (counts > 0) & (fits | ~self.tracked)
        self._faults += self._timestamps.uneven | ((counts > 0) & ~believed & was_believed)
        accelerations = (velocities - self.velocities) / ((gaps + self._gaps) / 2)[:, None]

        self._values[believed], self._times[believed] = values[believed], times[believed]
        self.velocities[believed], self._accelerations[believed] = velocities[believed], accelerations[believed]
        self._gaps[believed], self._arrivals[believed] = np.where(recent, gaps, np.inf)[believed], arrivals[believed]
        self.tracked[believed] = fits[believed]

    def expire(self, time: float) -> None:
        """In each step: stop tracking where the input is two steps overdue, a glitch has lasted, or faults are many."""
        self._faults *= 1 - STEP / _FORGETTING
        self.tracked &= self._faults < _MOST_FAULTS
        overdue = time - self._timestamps.arrivals - np.maximum(self._timestamps.periods, STEP)
        self.tracked &= (overdue < 1.5 * STEP) & (time - self._arrivals < LONGEST_GAP - STEP / 2)

    def at(self, time: float) -> Array:
        """Where the tracked channels are."""
        return self._space.plus(self._values, self._travel(time))

    def _travel(self, times: Array | float) -> Array:
        """The predicted change from the last sample that was believed."""
        ages = times - self._times
        near = np.minimum(ages, STEP)
        bends = self.tracked * _ACCELERATION_SHARE * near * (near + np.minimum(self._gaps, LONGEST_GAP)) / 2
        return np.asarray(self.velocities * ages[:, None] + self._accelerations * bends[:, None])
