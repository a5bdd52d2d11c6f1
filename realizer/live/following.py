"""Following live input in steps of a fixed length. Motion comes through as it is, and a leap is smoothed."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.easing import smooth_step
from realizer.body.quaternion import Array
from realizer.live.samples import Mask, Samples, Space
from realizer.live.timestamps import STEP

BODY_EASE = 0.65
"""[s]"""

_GAIN, _RESPONSE = 27.0, 0.75
"""The speed that is wanted for an error [1/s], and the share of a change that one step makes. It hardly overshoots."""
_SPEED, _ACCELERATION, _BRAKING = 3.5, 45.0, 32.0
"""The most that catching up adds to a hand, a foot or the head [m/s, m/s²]."""
_GLIDE_SPEED, _GLIDE_ACCELERATION = 1.0, 10.0
_EASING_SPEED = 2.2
"""The most that an ease adds, on average [m/s]."""
_REVERSING = 0.2
"""The share of an ease that it takes to get up to speed, so that it can turn back at any point."""


class Follower:
    """Rotations or positions that move with their input, `delay` behind it [s]. Times are the world's.

    A row that is not tracked goes to its goal at a limited speed, and so does one that has fallen behind.
    """

    def __init__(self, space: Space, tolerances: Array, delay: float) -> None:
        count = len(tolerances)
        self.samples = Samples(space, tolerances)
        self.goals = np.tile(space.zero, (count, 1))
        self._space, self._delay = space, delay
        self._given, self._given_at = self.goals.copy(), np.zeros(count)
        self._counts, self._was_tracked = np.zeros(count, dtype=np.intp), np.zeros(count, dtype=bool)
        self._values, self._targets = self.goals.copy(), self.goals.copy()
        self._motion, self._correction = np.zeros((2, count, 3))
        """The two parts of the velocity: that of the input, and that of catching up."""

    @property
    def velocities(self) -> Array:
        return self._motion + self._correction

    def take(
        self, rows: Sequence[int] | Mask, values: Array, time: Array | float, counts: NDArray[np.intp] | int = 1
    ) -> None:
        """The last of `counts` samples, which is also the new goal."""
        self.goals[rows] = self._given[rows] = values
        self._given_at[rows] = time
        self._counts[rows] += counts

    def restart(self, rows: Mask, values: Array, velocities: Array) -> None:
        """Catch up from here."""
        self._values[rows], self._correction[rows] = values, velocities - self._motion[rows]

    def step(self, time: float, shown: Mask, leverage: Callable[[Array], Array]) -> None:
        """One step from `time` on. `leverage` gives the ways [m] for changes. Rows that are not `shown` do not lag."""
        if self._counts.any():
            self.samples.add(self._counts, self._given, self._given_at)
            self._counts[:] = 0
        self.samples.expire(time)
        tracked, space = self.samples.tracked, self._space
        targets = np.where(tracked[:, None], self.samples.at(time + STEP - self._delay), self.goals)
        begins, ends = tracked & ~self._was_tracked, self._was_tracked & ~tracked
        if ends.any():  # A limb whose input stops is braked, from a speed that does not take it far.
            self._correction[ends] += self._motion[ends]
            self._correction *= _share(leverage(self._correction), _SPEED)
        self._motion = tracked[:, None] * space.minus(targets, self._targets) / STEP
        self._motion[begins] = self.samples.velocities[begins]
        self._targets, self._was_tracked = targets, tracked.copy()

        values = space.plus(self._values, STEP * self._motion)
        values[~shown], self._correction[~shown] = targets[~shown], 0
        errors = space.minus(targets, values)
        ways = leverage(errors)
        wanted = _GAIN * errors * _share(_GAIN * ways, np.minimum(np.sqrt(2 * _BRAKING * ways), _SPEED))
        if begins.any():  # Of the velocity that it had, only what helps it to catch up is kept.
            own, toward = (self._correction - self._motion)[begins], quat.normalize(wanted[begins])
            self._correction[begins] = toward * quat.dot(own, toward).clip(0, quat.dot(wanted[begins], toward))
        change = _RESPONSE * (wanted - self._correction)
        self._correction += change * _share(leverage(change), _ACCELERATION * STEP)
        self._values = space.plus(values, STEP * self._correction)

    def before(self, seconds: float) -> Array:
        """The values this long before the end of the last step."""
        return self._space.plus(self._values, -seconds * self.velocities)


class Glide:
    """A shift of the whole body [m] that goes after its `goal` at a limited speed."""

    def __init__(self) -> None:
        self.goal, self._shift, self._velocity = np.zeros((3, 3))

    def step(self) -> None:
        error = self.goal - self._shift
        way = np.linalg.norm(error, axis=0, keepdims=True)
        wanted = _GAIN * error * _share(_GAIN * way, np.minimum(np.sqrt(_GLIDE_ACCELERATION * way), _GLIDE_SPEED))[0]
        change = _RESPONSE * (wanted - self._velocity)
        self._velocity += change * _share(np.linalg.norm(change, axis=0, keepdims=True), _GLIDE_ACCELERATION * STEP)[0]
        self._shift += STEP * self._velocity

    def before(self, seconds: float) -> Array:
        """The shift this long before the end of the last step."""
        return self._shift - seconds * self._velocity


class Easing:
    """Weights that rise while their input is fresh and fall when it is not, each way in about `seconds`."""

    def __init__(self, count: int, seconds: float) -> None:
        self.until = np.full(count, -np.inf)
        """When each one's input goes stale [s]."""
        self._rate = 1 / seconds
        self._progress, self._rates = np.zeros(count), np.zeros(count)

    @property
    def shown(self) -> Mask:
        return self._progress > 0

    def step(self, time: float, ways: Array | float = 0.0) -> None:
        """Where the `ways` [m] between the plan and the input are long, it takes longer."""
        rate = self._rate / np.maximum(ways * self._rate / _EASING_SPEED, 1)
        most = STEP * self._rate * rate / _REVERSING
        rates = self._rates + np.clip(np.where(time < self.until, rate, -rate) - self._rates, -most, most)
        progress = np.clip(self._progress + STEP * rates, 0, 1)
        self._progress, self._rates = progress, (progress - self._progress) / STEP

    def finish(self, rows: Mask) -> None:
        """Give these their full weight at once."""
        self._progress[rows], self._rates[rows] = 1, 0

    def before(self, seconds: float) -> Array:
        """The weights this long before the end of the last step."""
        return smooth_step(self._progress - seconds * self._rates)


def _share(asked: Array, most: Array | float) -> Array:
    return np.minimum(most / np.maximum(asked, 1e-9), 1)[:, None]
