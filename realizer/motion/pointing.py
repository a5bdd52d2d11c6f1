"""Aiming an arm and its index finger at a point. Solved for a batch of arms of either side."""

import math

import numpy as np
from numpy.typing import NDArray

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, SIDES, path_to
from realizer.body.quaternion import Array, Y
from realizer.body.skeleton import follow
from realizer.motion.collarbone import collarbone, going_along
from realizer.motion.gaze import bearing, toward

AIMED = ("sternoclavicular", "shoulder", "elbow", "wrist")
_BONES = ("acromioclavicular", "shoulder", "elbow", "wrist", "index0", "index1")
_CHAINS = np.array([[INDEX[f"{side}_{bone}"] for bone in _BONES] for side in SIDES])
_PATHS = np.array([path_to(f"{side}_sternoclavicular") for side in SIDES])

_ACROSS, _OUTWARD = 0.8, 2.2
"""How far the arm swings from straight ahead [rad]; the wrist bends for the rest."""
_BEHIND = (-3.1, -1.5)
"""Between these bearings on the far side, the arm comes round from the one limit to the other."""
_DROP = 0.22
"""The arm stays this far below the line to the target [rad], as a relaxed arm does."""
_HAND_ROOM = 0.28
"""What is kept between the wrist and a near target [m]."""
_SWIVEL, _PRONATION, _WRIST_BEND = 0.4, 0.95, 1.3


STROKE = 0.75
"""The canonical time at which a pointing arm is stretched the most."""


def stretch(phase: float) -> float:
    """How much of its length the arm stretches at this canonical time: a thrust, and a slight recoil."""
    return 0.76 + 0.18 * math.sin(phase / STROKE * math.pi / 2)


def aim_arms(offsets: Array, roots: Array, poses: Array, sides: NDArray[np.intp], aims: Array) -> Array:
    """The local rotations of the joints `AIMED`, (n, 4, 4).

    `offsets`, `roots` and `poses` describe the n bodies. `sides` is 0 for a left arm and 1 for a right one.
    `aims` is (n, 4): the target in the world, and how much of its length the arm stretches.
    """
    each, outward = np.arange(len(sides))[:, None], 1.0 - 2.0 * sides
    path = poses[each, _PATHS[sides]]
    path[:, -1] = quat.IDENTITY
    pivot, chest = follow(offsets[each, _PATHS[sides]], path, range(path.shape[1]))
    bones = offsets[each, _CHAINS[sides]]
    ahead = quat.normalize(quat.rotate(quat.inverse(chest), aims[:, :3] - roots - pivot)) * aims[:, 3:]
    ahead[:, 0] *= outward
    collar = collarbone(going_along(ahead))
    collar[:, 1:3] *= outward[:, None]
    girdle = quat.multiply(chest, collar)
    blade = quat.multiply(girdle, poses[each[:, 0], _CHAINS[sides, 0]])
    shoulder = pivot + quat.rotate(np.array([girdle, blade]), bones[:, :2].swapaxes(0, 1)).sum(axis=0)
    upper, lower, knuckle = -bones[:, 2, 1], -bones[:, 3, 1], (bones[:, 4] + bones[:, 5]) * [1, 0, 1]

    # The arm's range is taken against the hips, so that a turn of the chest never flips it to the far side.
    target, hips = aims[:, :3] - roots - shoulder, poses[:, 0]
    yaw, pitch, distance = bearing(quat.rotate(quat.inverse(hips), target)).T
    yaw = (outward * yaw - _BEHIND[0]) % (2 * np.pi) + _BEHIND[0]
    across = np.minimum((yaw - _BEHIND[0]) / (_BEHIND[1] - _BEHIND[0]), 1)
    yaw = outward * (np.clip(yaw, -_ACROSS, _OUTWARD) + (_ACROSS + _OUTWARD) * (1 - across**2 * (3 - 2 * across)))
    line = quat.rotate(hips, toward(np.stack([yaw, pitch + _DROP * np.cos(pitch)], axis=-1)))
    length = aims[:, 3] * np.clip(distance - _HAND_ROOM, 0.6 * (upper + lower), upper + lower)
    goal, target = quat.rotate(quat.inverse(chest), np.array([line * length[:, None], target]))

    base, elbow = ik.reach(ik.ARM, upper, lower, goal, -outward * _SWIVEL)
    seen = quat.rotate(quat.inverse(quat.multiply(base, elbow)), target - goal)
    pronation = quat.about(Y, -outward * _PRONATION)
    wrist = pronation
    for _ in range(2):  # The finger lies beside the line through the wrist, and which side depends on the answer.
        bend = quat.to_rotation_vector(quat.between(-Y, quat.normalize(seen - quat.rotate(wrist, knuckle))))
        bend *= _WRIST_BEND / np.maximum(np.sqrt(quat.dot(bend, bend)), _WRIST_BEND)
        wrist = quat.multiply(quat.from_rotation_vector(bend), pronation)
    upper_arm = quat.multiply(quat.inverse(blade), quat.multiply(chest, base))
    return np.stack([collar, upper_arm, elbow, wrist], axis=1)
