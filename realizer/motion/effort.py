"""How far a change of pose moves the hands, and how long a body needs for that."""

import math

import numpy as np

from realizer.base.jit.kernels import Kernel
from realizer.base.jit.structs import Array2, Indices
from realizer.body import rotation as rot
from realizer.body.blending import angle_between
from realizer.body.joints import ARM, JOINTS, NECK, ROOT, SPINE
from realizer.body.quaternion import Array

TOP_SPEED = 4.2
"""The fastest that we let a wrist go [m/s]."""
TOP_ACCELERATION = 66.0
"""[m/s^2]; at 60 frames a second that is 1.1 m/s from one frame to the next."""
TOP_TURN = math.radians(22 * 60)
"""The fastest that we let a joint turn, but for eyes and fingers [rad/s]; 22 degrees in a frame."""

# A minimum-jerk move of distance D in time T peaks at these multiples of D/T and D/T^2.
_PEAK_SPEED, _PEAK_ACCELERATION = 1.875, 5.77
_MARGIN = 0.85
"""Leaves room for what else moves the hand at the same time."""

_LEVERS = {ROOT: 0.6, "sacroiliac": 0.6, **dict.fromkeys(SPINE, 0.55), **dict.fromkeys(NECK, 0.25)}
_LEVERS |= {f"{s}_{joint}": 0.22 for s in ARM for joint in ("hip", "knee")}
_LEVERS |= {joint: lever for s in ARM for joint, lever in zip(ARM[s], (0.6, 0.6, 0.55, 0.28, 0.04), strict=False)}
LEVERS = np.array([_LEVERS.get(joint, 0.002) for joint in JOINTS])
"""About how far a radian at each joint moves a wrist or the head [m]."""
_ALL = np.arange(len(JOINTS))


def travel(before: Array, after: Array) -> float:
    """The length of the path from one whole pose to another [m], rather too long than too short."""
    return travel_of_joints(before, _ALL, after)


@Kernel
def travel_of_joints(pose: Array2, joints: Indices, goals: Array2) -> float:
    """The same from a whole pose, if only these joints turn, each to a row of `goals`."""
    way = 0.0
    for row in range(len(joints)):
        joint = joints[row]
        way += LEVERS[joint] * angle_between(rot.get(pose, joint), rot.get(goals, row), joint)
    return float(way)


def easy_time(distance: float) -> float:
    """How long a person takes over `distance` [m] with no hurry [s]. It grows far more slowly than the distance."""
    return max(0.1 + 0.55 * math.sqrt(distance), least_time(distance))


def least_time(distance: float) -> float:
    """The shortest time in which a wrist can travel `distance` [m] from rest to rest [s]."""
    distance /= _MARGIN
    return max(_PEAK_SPEED * distance / TOP_SPEED, math.sqrt(_PEAK_ACCELERATION * distance / TOP_ACCELERATION))


def farthest(time: float) -> float:
    """The longest way that a wrist can travel from rest to rest in `time` [m]."""
    return _MARGIN * min(TOP_SPEED * time / _PEAK_SPEED, TOP_ACCELERATION * time**2 / _PEAK_ACCELERATION)
