"""Keeping a body out of the floor, whatever moves it.

The constants that are lengths are shares of the height of the body's root when it stands.
"""

import math

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import lift_to_clear
from realizer.body.ik import bend_for
from realizer.body.joints import INDEX, PARENT_INDEX, SIDES
from realizer.body.rotation import Rotation
from realizer.body.skeleton import locate_joint, neutral_place
from realizer.body.vector import Vector

_NEAR_FLOOR = 0.5
"""A root under this height may have more than the feet reach the floor."""
_SOFTNESS = 0.045
_HEAD = 0.07
"""From the base of the skull up to its middle, and from there to its back."""
_SHOULDER, _ELBOW, _HAND = 0.04, 0.035, 0.02
"""The flesh around their joints."""
_STEEPEST = 0.6
"""A bone that points nearly straight down is turned as if this share of it were level, or it would swing wildly."""
_MOST_BEND = math.radians(150)
_SOLE = 0.008
"""How far a sole gives."""
_HEEL = 0.35
"""How far the heel is behind the ankle, against how far the ball is ahead of it."""

_WAIST, _NECK, _SKULL = INDEX["vl5"], INDEX["vc4"], INDEX["skullbase"]
_SHOULDERS, _ELBOWS, _WRISTS, _ANKLES, _BALLS = (
    np.array([INDEX[f"{side}_{joint}"] for side in SIDES])
    for joint in ("shoulder", "elbow", "wrist", "ankle", "midtarsal")
)
_TIPS = np.array([[INDEX[f"{side}_{digit}3"] for digit in ("thumb", "index", "middle", "pinky")] for side in SIDES])


@compiled
def keep_above_floor(offsets: Array2, root: Vector, pose: Array2) -> None:
    """Raise each part of a body that lies, as far as it would be in the floor."""
    size = offsets[0, 1]
    if root[1] >= _NEAR_FLOOR * size:
        return
    for shoulder in _SHOULDERS:
        _turn_up(offsets, root, pose, _WAIST, locate_joint(offsets, root, pose, shoulder)[0], _SHOULDER)
    skull, facing = locate_joint(offsets, root, pose, _SKULL)
    _turn_up(offsets, root, pose, _NECK, vec.add(skull, rot.rotate(facing, (0.0, _HEAD * size, 0.0))), _HEAD)
    for side in range(2):
        _raise_hand(offsets, root, pose, side)
        _turn_up(offsets, root, pose, _SHOULDERS[side], locate_joint(offsets, root, pose, _ELBOWS[side])[0], _ELBOW)


@compiled
def with_soles_on_floor(offsets: Array2, root: Vector, pose: Array2) -> Vector:
    """The root that takes the soles out of the floor, where a blend of two poses has tipped one in."""
    lowest = math.inf
    for side in range(2):
        neutral_ankle, neutral_ball = neutral_place(offsets, _ANKLES[side]), neutral_place(offsets, _BALLS[side])
        ankle, facing = locate_joint(offsets, root, pose, _ANKLES[side])
        ball, _ = locate_joint(offsets, root, pose, _BALLS[side])
        heel = rot.rotate(facing, (0.0, -neutral_ankle[1], _HEEL * (neutral_ankle[2] - neutral_ball[2])))
        lowest = min(lowest, min(ankle[1] + heel[1], ball[1] - neutral_ball[1]))
    return root[0], root[1] + max(-_SOLE * offsets[0, 1] - lowest, 0.0), root[2]


@compiled
def _turn_up(offsets: Array2, root: Vector, pose: Array2, joint: int, point: Vector, flesh: float) -> None:
    """Turn a joint until a point below it is clear of the floor."""
    lift = _lift(offsets, point[1], flesh)
    if lift:
        x, y, z = lever = vec.subtract(point, locate_joint(offsets, root, pose, joint)[0])
        turn = vec.scale(vec.cross(lever, vec.Y), lift / (x * x + z * z + (_STEEPEST * y) ** 2))
        turn_in_own_space(offsets, pose, joint, rot.from_vector(turn))


@compiled
def _raise_hand(offsets: Array2, root: Vector, pose: Array2, side: int) -> None:
    """The wrist goes straight up, by the elbow and the shoulder."""
    shoulder, _ = locate_joint(offsets, root, pose, _SHOULDERS[side])
    wrist, _ = locate_joint(offsets, root, pose, _WRISTS[side])
    lowest = wrist[1]
    for tip in _TIPS[side]:
        lowest = min(lowest, locate_joint(offsets, root, pose, tip)[0][1])
    lift = _lift(offsets, lowest, _HAND)
    if lift:
        reach = vec.subtract(wrist, shoulder)
        goal = vec.add(reach, (0.0, lift, 0.0))
        upper, lower = offsets[_ELBOWS[side], 1], offsets[_WRISTS[side], 1]
        bent = min(bend_for(upper, lower, vec.dot(reach, reach)), _MOST_BEND)
        wanted = min(bend_for(upper, lower, vec.dot(goal, goal)), _MOST_BEND)
        rot.turn_joint(pose, _ELBOWS[side], rot.about(vec.X, bent - wanted))
        reach = vec.subtract(locate_joint(offsets, root, pose, _WRISTS[side])[0], shoulder)
        turn_in_own_space(offsets, pose, _SHOULDERS[side], rot.between(vec.normalize(reach), vec.normalize(goal)))


@compiled
def _lift(offsets: Array2, height: float, flesh: float) -> float:
    size: float = offsets[0, 1]
    return lift_to_clear(height - flesh * size, _SOFTNESS * size)


@compiled
def turn_in_own_space(offsets: Array2, pose: Array2, joint: int, turn: Rotation) -> None:
    """`turn` is about the axes of the body's own space."""
    _, parent = locate_joint(offsets, vec.ZERO, pose, PARENT_INDEX[joint])
    rot.turn_joint(pose, joint, rot.multiply(rot.inverse(parent), rot.multiply(turn, parent)))
