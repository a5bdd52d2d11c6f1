"""Which way round a joint turns from one rotation to another.

Two rotations within a joint's range can be more than half a turn apart, and then the short way leaves the range. It
also changes sides when they pass half a turn. So each joint goes by way of the middle of its range, which depends on
neither of them. Only the root has no range, and takes the short way.

In each function, `joints` has the places in a pose of the rotations (..., n, 4).
"""

import math

import numpy as np
from numpy.typing import NDArray

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import quaternion as quat
from realizer.body import rotation as rot
from realizer.body.easing import Numbers, clamp
from realizer.body.joint_limits import SHOULDER_CENTRE
from realizer.body.joints import INDEX, JOINTS, ROOT
from realizer.body.quaternion import Array
from realizer.body.rotation import Rotation

Joints = NDArray[np.intp] | slice

_MIDDLES = np.tile(quat.IDENTITY, (len(JOINTS), 1))
"""All of each joint's range is well within half a turn of this."""
_MIDDLES[[INDEX["l_shoulder"], INDEX["r_shoulder"]]] = SHOULDER_CENTRE, quat.mirror(SHOULDER_CENTRE)
_IS_ROOT = np.array([[joint == ROOT] for joint in JOINTS])


def blend(a: Array, b: Array, weight: Array, joints: Joints) -> Array:
    """Normalized linear interpolation; `weight` ends in an axis of length 1, or 4."""
    return quat.normalize(a * (1 - weight) + b * (weight * _signs(a, b, joints)))


@compiled
def blend_joint(pose: Array2, joint: int, goal: Rotation, weight: float) -> None:
    """The same for one joint of a pose, in place."""
    own = rot.get(pose, joint)
    rot.put(pose, joint, rot.normalize(rot.weighted_sum(own, 1 - weight, goal, weight * _sign(own, goal, joint))))


@compiled
def angle_between(a: Rotation, b: Rotation, joint: int) -> float:
    """How far one joint turns [rad], which may be more than pi."""
    return 2 * math.acos(clamp(rot.dot(a, b) * _sign(a, b, joint), -1.0, 1.0))


def turns(a: Array, b: Array, joints: Joints) -> Array:
    """(..., n, 3): the rotation vectors from `a` to `b`, in the axes of each joint's parent [rad]."""
    axes = quat.multiply(b * _signs(a, b, joints), quat.inverse(a))
    half = np.arctan2(np.linalg.norm(axes[..., :3], axis=-1, keepdims=True), axes[..., 3:])
    vectors: Array = 2 * half * quat.normalize(axes[..., :3])
    return vectors


def spins(rotations: Array, step: float) -> Array:
    """How fast joints turn, each in its own axes [rad/s], from their rotations at two moments a `step` apart [s]."""
    return quat.to_rotation_vector(quat.multiply(quat.inverse(rotations[0]), rotations[1])) / step


@compiled
def decayed(offset: Numbers, velocity: Numbers, duration: Numbers | float, time: float) -> Numbers:
    """An offset after `time` [s], if it comes to rest at zero in `duration`, with no acceleration at either end."""
    u = np.minimum(time / duration, 1.0)
    left: Numbers = (1 - u) ** 3 * (offset * (1 + u * (3 + 6 * u)) + velocity * duration * u * (1 + 3 * u))
    return left


def _signs(a: Array, b: Array, joints: Joints) -> Array:
    """What puts `b` in the same hemisphere as `a`, about the middle."""
    middles = np.where(_IS_ROOT[joints], a, _MIDDLES[joints])
    return np.copysign(1.0, quat.dot(a, middles) * quat.dot(b, middles))


@compiled
def _sign(a: Rotation, b: Rotation, joint: int) -> float:
    """The same for one joint."""
    middle = (_MIDDLES[joint, 0], _MIDDLES[joint, 1], _MIDDLES[joint, 2], _MIDDLES[joint, 3]) if joint else a
    return -1.0 if rot.dot(a, middle) * rot.dot(b, middle) < 0 else 1.0
