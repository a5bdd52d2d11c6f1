"""Inverse kinematics for an arm, with a collarbone that follows the hand.

Every arm here is a left one, so +X is out. Positions are in the chest's axes, from `vt1` [m].
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.joint_limits import left_range
from realizer.body.joints import ARM, INDEX
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton

_COLLAR_RANGE = left_range("sternoclavicular")
_DROOP, _MOST_SHRUG = np.array([0.0, 0.0, -0.1]), np.array([0.42, 0.2])
"""The collarbone's Euler angles at rest; and its turn up for a hand far overhead, and forward for one far ahead."""
_TOWARD, _AT_SHOULDER = np.array([[0.0, 1 / 1.45, 0.0], [-0.5, 0.0, 1.0]]).T, np.array([0.45 / 1.45, -0.2])
"""From the wrist's place to how far overhead, and how far ahead, it is."""
_SHRUG_POWERS = np.array([1.5, 2.0])
_SHRUG_AXES = np.array([quat.Z, -quat.Y])

_FOLDED = left_range("elbow")[0, 0]
_NEARLY_STRAIGHT, _STRAIGHTENING = 0.94, 0.057
"""Shares of the arm's length."""


def shrug_for(wrist: Array) -> Array:
    """The collarbone's (..., 2) turns up and forward [rad] for a wrist here, in arm's lengths from the shoulder."""
    shrug: Array = _MOST_SHRUG * (wrist @ _TOWARD + _AT_SHOULDER).clip(0, 1) ** _SHRUG_POWERS
    return shrug


def collarbone(shrug: Array) -> Array:
    """The collarbone's rotation, for (..., 2) turns up and forward from rest [rad]."""
    return quat.from_euler((shrug @ _SHRUG_AXES + _DROOP).clip(*_COLLAR_RANGE))


class Bones(NamedTuple):
    """A solved arm: its local rotations, and where they put elbow and wrist."""

    collar: Array
    shoulder: Array
    elbow: Array
    forearm: Array
    """Its orientation, with no twist."""
    at_elbow: Array
    at_wrist: Array


@dataclass(frozen=True, slots=True, eq=False)
class Arm:
    """The proportions of one arm."""

    pivot: Array
    collarbone: Array
    upper: float
    lower: float

    @classmethod
    def of(cls, skeleton: Skeleton, side: str) -> "Arm":
        """The arm of this side, as a left one."""
        pivot, inner, outer, upper, lower = skeleton.offsets[[INDEX[joint] for joint in ARM[side][:5]]]
        flip = [1 if side == "l" else -1, 1, 1]
        return cls(pivot * flip, (inner + outer) * flip, -float(upper[1]), -float(lower[1]))

    @property
    def socket(self) -> Array:
        """Where the shoulder is in the neutral pose."""
        return self.pivot + self.collarbone

    def reach(self, goal: Array, lift: Array, shrug: Array) -> Bones:
        """The wrist on `goal`, or as near as it gets, with the elbow lifted outward by `lift` [rad]."""
        collar = collarbone(shrug + shrug_for((goal - self.socket) / (self.upper + self.lower)))
        socket = self.pivot + quat.rotate(collar, self.collarbone)
        upper, elbow = ik.reach(ik.ARM, self.upper, self.lower, self._reachable(goal - socket), -lift)
        forearm = quat.multiply(upper, elbow)
        at_elbow = socket - self.upper * quat.to_matrix(upper)[..., 1]
        at_wrist = at_elbow - self.lower * quat.to_matrix(forearm)[..., 1]
        return Bones(collar, quat.multiply(quat.inverse(collar), upper), elbow, forearm, at_elbow, at_wrist)

    def _reachable(self, spoke: Array) -> Array:
        """The elbow folds only so far, and straightens gradually rather than snap."""
        length = self.upper + self.lower
        nearest = np.sqrt(self.upper**2 + self.lower**2 + 2 * self.upper * self.lower * np.cos(_FOLDED))
        share = np.maximum(np.linalg.norm(spoke, axis=-1, keepdims=True), nearest) / length
        eased = _NEARLY_STRAIGHT + _STRAIGHTENING * np.tanh((share - _NEARLY_STRAIGHT) / _STRAIGHTENING)
        return np.asarray(quat.normalize(spoke) * length * np.where(share > _NEARLY_STRAIGHT, eased, share))
