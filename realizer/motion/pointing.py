"""Aiming an arm and its index finger at a point. Solved for a batch of arms of either side."""

import math

import numpy as np
from numpy.typing import NDArray

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.easing import fade
from realizer.body.joints import INDEX, SIDES, path_to
from realizer.body.quaternion import Array, Y
from realizer.body.skeleton import chained
from realizer.motion.arm import collarbone, shrug_for
from realizer.motion.gaze import bearing, toward

AIMED = ("sternoclavicular", "shoulder", "elbow", "wrist")
_BONES = ("sternoclavicular", "acromioclavicular", "shoulder", "elbow", "wrist", "index0", "index1")
_CHAINS = np.array([[INDEX[f"{side}_{bone}"] for bone in _BONES] for side in SIDES])
_SPINE = np.array(path_to("vt1")[1:])

_ACROSS, _OUTWARD = 0.8, 2.2
"""How far the arm swings from straight ahead [rad]; the wrist bends for the rest."""
_FROM_CHEST = (-1.2, 2.3)
"""The same against a chest that has turned away."""
_BEHIND = (-3.1, -1.5)
"""Between these bearings on the far side, the arm comes round from the one limit to the other."""
_DRAWN_IN = 0.3
"""It then swings faster than the target moves, so it is this much shorter."""
_DROP = 0.22
"""The arm stays this far below the line to the target [rad], as a relaxed arm does."""
_HAND_ROOM = 0.28
"""What is kept between the wrist and a near target [m]."""
_NEAR_SHOULDER, _NEAR_WRIST = 0.25, 0.12
"""The direction of a target this near to a joint [m] swings with every sway, so the joint follows it less."""
_SWIVEL, _WRIST_BEND = 0.4, 1.3
_OPPOSITE = 1.2
"""Within this angle [rad] of straight back along the forearm, no way to bend is better, so the wrist straightens."""
_PRONATIONS = quat.about(Y, [-0.95, 0.95])
_OUT, _FLIPS = np.array([1.0, -1.0]), np.array([[1.0, 1, 1], [-1, 1, 1]])
_MIRRORS = np.array([np.ones(4), quat.mirror(np.ones(4))])
"""By side: what makes a left arm's angles, vectors and rotations its own."""
_BESIDE = np.array([1.0, 0.0, 1.0])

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
    each, outward = np.arange(len(sides)), _OUT[sides]
    bones, blade = offsets[each[:, None], _CHAINS[sides]], poses[each, _CHAINS[sides, 1]]
    upper, lower, knuckle = -bones[:, 3, 1], -bones[:, 4, 1], (bones[:, 5] + bones[:, 6]) * _BESIDE

    # All is in the axes of the chest, and from the collarbone's pivot.
    chest = chained(offsets.take(_SPINE, 1), poses.take(_SPINE, 1))
    axes = chest[:, :3, :3]
    target = quat.rotate(quat.inverse(poses[:, 0]), aims[:, :3] - roots) - chest[:, :3, 3]
    target = (target[:, None] @ axes)[:, 0] - bones[:, 0]
    collar = collarbone(shrug_for(quat.normalize(target) * aims[:, 3:] * _FLIPS[sides])) * _MIRRORS[sides]
    blade = quat.multiply(collar, blade)
    inner, outer = quat.rotate(np.array([collar, blade]), bones[:, 1:3].swapaxes(0, 1))
    target -= inner + outer

    # Which way the arm goes round is decided against the hips, so that a turn of the chest never sends it to the far
    # side. How far it gets is decided against the chest.
    yaw, pitch, distance = bearing(target).T
    twist = outward * np.arctan2(axes[:, 0, 2] - axes[:, 2, 0], axes[:, 0, 0] + axes[:, 2, 2])
    yaw, coming_round = _within_range(outward * yaw + twist)
    yaw = (yaw - twist).clip(*_FROM_CHEST)
    line = toward((np.array([outward * yaw, pitch + _DROP * np.cos(pitch)]) * fade(distance / _NEAR_SHOULDER)).T)
    length = aims[:, 3] * (distance - _HAND_ROOM).clip(0.6 * (upper + lower), upper + lower)
    drawn_in = _DRAWN_IN * coming_round * np.cos(pitch) ** 2  # Straight above or below, every sway changes the yaw.
    goal = line * (length * (1 - drawn_in))[:, None]

    base, elbow = ik.reach(ik.ARM, upper, lower, goal, -_SWIVEL * outward)
    seen = quat.rotate(quat.inverse(quat.multiply(base, elbow)), target - goal)
    wrist = _wrist(seen, knuckle, _PRONATIONS[sides])
    return np.array([collar, quat.multiply(quat.inverse(blade), base), elbow, wrist]).swapaxes(0, 1)


def _within_range(yaw: Array) -> tuple[Array, Array]:
    """The bearing that a left arm takes for a target at this one [rad], and how far it is coming round, up to 1."""
    around = (yaw - _BEHIND[0]) % (2 * np.pi)
    behind = 1 - fade(around / (_BEHIND[1] - _BEHIND[0]))
    taken: Array = (around + _BEHIND[0]).clip(-_ACROSS, _OUTWARD) + (_ACROSS + _OUTWARD) * behind
    return taken, 4 * behind * (1 - behind)


def _wrist(target: Array, knuckle: Array, pronation: Array) -> Array:
    """Its rotation for a `target` in the forearm's axes. The `knuckle` is beside the line through the hand [m]."""
    wrist = pronation
    for _ in range(2):  # Which side the finger lies on depends on the answer.
        x, y, z = (target - quat.rotate(wrist, knuckle)).T
        level = np.hypot(x, z) + 1e-300
        angle = np.arctan2(level, -y)
        bend = np.minimum(angle, _WRIST_BEND) * fade((np.pi - angle) / _OPPOSITE)
        half = 0.5 * bend * fade(np.hypot(level, y) / _NEAR_WRIST)
        scale = np.sin(half) / level
        wrist = quat.multiply(np.array([-z * scale, 0 * z, x * scale, np.cos(half)]).T, pronation)
    return wrist
