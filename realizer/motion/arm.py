"""Inverse kinematics for an arm, with a collarbone that follows the hand.

Every arm here is a left one, so +X is out. Positions are in the chest's axes, from `vt1` [m].
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.easing import Numbers
from realizer.body.joint_limits import left_range
from realizer.body.joints import ARM, INDEX
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton

_COLLAR_RANGE = left_range("sternoclavicular")
_DROOP = 0.1
"""How far the collarbone is turned down at rest [rad]."""
_MOST_UP, _MOST_FORWARD = 0.42, 0.2
"""Its turn for a hand far overhead, and for one far ahead [rad]."""

_FOLDED = left_range("elbow")[0, 0]
_NEARLY_STRAIGHT, _STRAIGHTENING = 0.94, 0.057
"""Shares of the arm's length."""


@compiled
def shrug_for(x: Numbers, y: Numbers, z: Numbers) -> tuple[Numbers, Numbers]:
    """The collarbone's turns up and forward [rad] for a wrist here, in arm's lengths from the shoulder."""
    overhead = np.minimum(np.maximum((y + 0.45) / 1.45, 0.0), 1.0)
    ahead = np.minimum(np.maximum(z - 0.5 * x - 0.2, 0.0), 1.0)
    return _MOST_UP * overhead**1.5, _MOST_FORWARD * ahead * ahead


@compiled
def collarbone_angles(up: Numbers, forward: Numbers) -> tuple[Numbers, Numbers]:
    """Its Euler angles about Y and Z, within its range, for these turns from rest [rad]."""
    yaw = np.minimum(np.maximum(-forward, _COLLAR_RANGE[0, 1]), _COLLAR_RANGE[1, 1])
    return yaw, np.minimum(np.maximum(up - _DROOP, _COLLAR_RANGE[0, 2]), _COLLAR_RANGE[1, 2])


def collarbone(shrug: Array) -> Array:
    """The collarbone's rotation, for (..., 2) turns up and forward from rest [rad]."""
    yaw, roll = collarbone_angles(shrug[..., 0], shrug[..., 1])
    return quat.from_euler(np.stack([np.zeros_like(yaw), yaw, roll], axis=-1))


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
        x, y, z = np.moveaxis((goal - self.socket) / (self.upper + self.lower), -1, 0)
        collar = collarbone(shrug + np.stack(shrug_for(x, y, z), axis=-1))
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
