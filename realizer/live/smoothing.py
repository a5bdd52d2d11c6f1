"""Filters on live input, in steps of a fixed length. Motion passes as it is, and a leap is limited in speed."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.easing import smooth_step
from realizer.body.joints import ARM, EYES, INDEX, JOINTS, LEGS, PARENT_INDEX, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import forward_kinematics
from realizer.live.prediction import STEP, Mask, MotionPredictor, Space
from realizer.motion.effort import LEVERS

BODY_EASE = 0.65
"""How long a joint takes to blend in or out [s]."""

_GAIN, _RESPONSE = 27.0, 0.75
"""The speed that is wanted for an error [1/s], and the share of a change that one step makes. It hardly overshoots."""
_SPEED, _ACCELERATION, _BRAKING = 3.5, 45.0, 32.0
"""The most that catching up adds to a hand, a foot or the head [m/s, m/s²]."""
_SHIFT_SPEED, _SHIFT_ACCELERATION = 1.0, 10.0
_EASING_SPEED = 2.2
"""The most that an ease adds, on average [m/s]."""
_REVERSING = 0.2
"""The share of an ease that it takes to get up to speed, so that it can turn back at any point."""

_ENDS = ("l_wrist", "r_wrist", EYES[0], "l_ankle", "r_ankle")
_FEET = slice(-2, None)
_ON_PATH = np.array([np.isin(range(len(JOINTS)), path_to(end)) for end in _ENDS])
_TRUNK = np.isin(range(len(JOINTS)), path_to(ARM["l"][0])[:-1])
_LEGS = np.isin(JOINTS, LEGS) & ~_TRUNK
_MOVES = _ON_PATH | _ON_PATH[_FEET].any(axis=0)
_GROUPS = np.array([_TRUNK, 1.5 * _LEGS, ~_TRUNK & ~_LEGS])
"""They count apart, as each may be slowed by another share. The legs count more, since they carry the whole body."""


class MotionFilter:
    """Rotations or positions, one to a row, that move with their input, `delay` behind it [s].

    A row that is not tracked goes to its goal at a limited speed, and so does one that has fallen behind.
    """

    def __init__(self, space: Space, tolerances: Array, delay: float) -> None:
        count = len(tolerances)
        self.predictor = MotionPredictor(space, tolerances)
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

    def step(self, time: float, shown: Mask, jacobian: Callable[[Array], Array]) -> None:
        """One step from `time` on. `jacobian` gives the ways [m] for changes. Rows that are not `shown` do not lag."""
        if self._counts.any():
            self.predictor.add(self._counts, self._given, self._given_at)
            self._counts[:] = 0
        self.predictor.expire(time)
        tracked, space = self.predictor.tracked, self._space
        targets = np.where(tracked[:, None], self.predictor.at(time + STEP - self._delay), self.goals)
        begins, ends = tracked & ~self._was_tracked, self._was_tracked & ~tracked
        if ends.any():  # A limb whose input stops is braked, from a speed that does not take it far.
            self._correction[ends] += self._motion[ends]
            self._correction *= _limit_factor(jacobian(self._correction), _SPEED)
        self._motion = tracked[:, None] * space.minus(targets, self._targets) / STEP
        self._motion[begins] = self.predictor.velocities[begins]
        self._targets, self._was_tracked = targets, tracked.copy()

        values = space.plus(self._values, STEP * self._motion)
        values[~shown], self._correction[~shown] = targets[~shown], 0
        errors = space.minus(targets, values)
        ways = jacobian(errors)
        wanted = _GAIN * errors * _limit_factor(_GAIN * ways, np.minimum(np.sqrt(2 * _BRAKING * ways), _SPEED))
        if begins.any():  # Of the velocity that it had, only what helps it to catch up is kept.
            own, toward = (self._correction - self._motion)[begins], quat.normalize(wanted[begins])
            self._correction[begins] = toward * quat.dot(own, toward).clip(0, quat.dot(wanted[begins], toward))
        change = _RESPONSE * (wanted - self._correction)
        self._correction += change * _limit_factor(jacobian(change), _ACCELERATION * STEP)
        self._values = space.plus(values, STEP * self._correction)

    def before(self, seconds: float) -> Array:
        """The values this long before the end of the last step."""
        return self._space.plus(self._values, -seconds * self.velocities)


class ShiftFilter:
    """A shift of the whole body [m] that follows the array `goal` at a limited speed and acceleration."""

    def __init__(self, goal: Array) -> None:
        self._goal = goal
        self._shift, self._velocity = np.zeros((2, 3))

    def step(self) -> None:
        error = self._goal - self._shift
        way = np.linalg.norm(error, axis=0)
        wanted = _GAIN * error * _limit_factor(_GAIN * way, min(np.sqrt(_SHIFT_ACCELERATION * way), _SHIFT_SPEED))
        change = _RESPONSE * (wanted - self._velocity)
        self._velocity += change * _limit_factor(np.linalg.norm(change, axis=0), _SHIFT_ACCELERATION * STEP)
        self._shift += STEP * self._velocity

    def before(self, seconds: float) -> Array:
        """The shift this long before the end of the last step."""
        return self._shift - seconds * self._velocity


class BlendWeights:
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


def _limit_factor(lengths: Array, most: Array | float) -> Array:
    """(..., 1): what vectors of these lengths are multiplied by to be no longer than `most`."""
    return np.minimum(most / np.maximum(lengths, 1e-9), 1)[..., None]


class Jacobian:
    """How far small turns of the joints move the hands, head and feet in one pose. The lower foot stays put."""

    def __init__(self, offsets: Array, rotations: Array) -> None:
        positions, orientations = forward_kinematics(offsets, offsets[0], rotations)
        self._axes = quat.to_matrix(orientations[PARENT_INDEX])
        self._axes[0] = np.eye(3)
        self._arms = positions[[INDEX[end] for end in _ENDS], None] - positions
        left, right = positions[[INDEX[end] for end in _ENDS[_FEET]], 1]
        on_left = 0.5 - 0.5 * np.tanh((left - right) / 0.1)
        self._support = np.array([[0.5, on_left, 0.5], [0.5, 1 - on_left, 0.5]])[:, None]
        """How much of each foot's way along each axis the root has to undo."""

    def __call__(self, turns: Array) -> Array:
        """For rotation vectors in the parents' axes: for each joint, the longest way [m] of an end that it moves."""
        moves = quat.cross(np.vecdot(self._axes, turns[:, None]), self._arms) * _ON_PATH[..., None]
        moves -= (self._support * moves[_FEET]).sum(axis=0)
        ways = np.linalg.norm(_GROUPS @ moves, axis=-1).sum(axis=1)
        # When one foot passes the other's height, the body's rise or fall changes by their difference in speed.
        ways[_FEET] = np.maximum(ways[_FEET], 2.2 * abs(np.subtract(*moves[_FEET, :, 1].sum(axis=1))))
        # Turns that undo each other, or only twist a limb, are not for free.
        own = np.linalg.norm(turns, axis=1) * np.maximum(LEVERS, 0.15)
        return np.asarray(np.maximum((ways[:, None] * _MOVES).max(axis=0), own))
