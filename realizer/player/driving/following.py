"""Following live input in steps of a fixed length, so that no input can make a limb jump."""

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.body.skeleton import neutral_poses
from realizer.motion.easing import smooth_step
from realizer.player.driving.leverage import Leverage

STEP = 1 / 60
"""[s]"""

_GAIN, _RESPONSE = 27.0, 0.75
"""The speed that is wanted for an error [1/s], and the share of a change that one step makes. It hardly overshoots."""
_SPEED, _ACCELERATION, _BRAKING = 3.5, 45.0, 32.0
"""The most for a hand, a foot or the head [m/s, m/s²]."""
_GLIDE_SPEED, _GLIDE_ACCELERATION = 1.0, 10.0
_EASING_SPEED = 2.2
"""The most that an ease adds, on average [m/s]."""
_REVERSING = 0.2
"""The share of an ease that it takes to get up to speed, so that it can turn back at any point."""


class Follower:
    """Rotations that go after `goals`: a low-pass filter, until a part would have to move faster than people do."""

    def __init__(self) -> None:
        self.goals = neutral_poses()
        self._turns, self._spins = self.goals.copy(), np.zeros((len(JOINTS), 3))

    def step(self, shown: NDArray[np.bool_], leverage: Leverage) -> None:
        """Joints that are not `shown` are at their goals at once."""
        self._turns[~shown], self._spins[~shown] = self.goals[~shown], 0
        errors = quat.to_rotation_vector(quat.multiply(self.goals, quat.inverse(self._turns)))
        ways = leverage(errors)
        wanted = _GAIN * errors * _share(_GAIN * ways, np.minimum(np.sqrt(2 * _BRAKING * ways), _SPEED))
        change = _RESPONSE * (wanted - self._spins)
        self._spins += change * _share(leverage(change), _ACCELERATION * STEP)
        self._turns = quat.normalize(self.before(-STEP))

    def before(self, seconds: float) -> Array:
        """The rotations this long before the end of the last step."""
        return quat.multiply(quat.from_rotation_vector(-seconds * self._spins), self._turns)


class Glide:
    """A shift of the whole body [m] that goes after its `goal` in the same way."""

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
    def shown(self) -> NDArray[np.bool_]:
        return self._progress > 0

    def step(self, time: float, ways: Array | float = 0.0) -> None:
        """Where the `ways` [m] between the plan and the input are long, it takes longer."""
        rate = self._rate / np.maximum(ways * self._rate / _EASING_SPEED, 1)
        most = STEP * self._rate * rate / _REVERSING
        rates = self._rates + np.clip(np.where(time < self.until, rate, -rate) - self._rates, -most, most)
        progress = np.clip(self._progress + STEP * rates, 0, 1)
        self._progress, self._rates = progress, (progress - self._progress) / STEP

    def before(self, seconds: float) -> Array:
        """The weights this long before the end of the last step."""
        return smooth_step(self._progress - seconds * self._rates)


def _share(asked: Array, most: Array | float) -> Array:
    return np.minimum(most / np.maximum(asked, 1e-9), 1)[:, None]
