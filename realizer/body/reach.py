"""Moving a hand a little from where a pose has it, by damped least squares within the joints' limits.

Near the head an elbow is folded and a wrist at its limits. There the analytic solution of `ik` swings about, while
short steps of the joints do not. A `side` is 0 for the left arm and 1 for the right one, and all is in the body's axes.
"""

import math

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp, ramp
from realizer.body.joint_limits import SHOULDER_CENTRE, SHOULDER_SWING, SHOULDER_TWIST, left_range
from realizer.body.joints import INDEX, PARENT_INDEX, SIDES
from realizer.body.rotation import Rotation
from realizer.body.skeleton import locate_joint
from realizer.body.vector import Vector

SHOULDERS = np.array([INDEX[f"{side}_shoulder"] for side in SIDES])
"""In a pose, the collarbone's two joints come before each, and the elbow and the wrist after."""

_COLLAR, _SHOULDER, _ELBOW, WRIST, AXES = 0, 3, 6, 7, 10
"""The first of each joint's axes, and how many there are."""
_MOBILITY = np.array([0.0, 0.25, 0.15, 1.0, 1.0, 1.0, 1.0, 2.0, 4.0, 3.0])
"""How readily the arm turns about each."""
_FOLLOWING = np.array([0.0, 0.0, 0.0, 0.1, 0.1, 0.1, 0.0, 1.0, 1.0, 1.0])
"""The same, to turn the hand."""
_STEP, _FREE = range(2)
"""The columns of `turns`: the next step about each axis [rad], and the share of its mobility that its limit leaves."""
_LEFT_RANGES = left_range("sternoclavicular"), left_range("wrist")
_RANGES = np.array([[left, np.sort(left * [1, -1, -1], axis=0)] for left in _LEFT_RANGES])
_STRAIGHTEST, _FOLDED = 0.1, -float(left_range("elbow")[0, 0])
_TURNING_ROUNDS, _ROUNDS, _RESTORING_ROUNDS = 3, 7, 2
_DAMPING, _LEAVING = 0.025**2, 0.13**2
"""An axis with a lever that is shorter than the root of these [m] is hardly used: to reach, and to stay in place."""
_LONGEST_STEP = 0.15
"""Of all axes together, to get out of something [rad]."""


@compiled
def turn_between(start: Rotation, end: Rotation, most: float) -> Vector:
    """The rotation vector from one to the other, up to `most` [rad]. It fades before it would change sides."""
    x, y, z, w = rot.multiply(end, rot.inverse(start))
    sign = math.copysign(1.0, w)
    turn = rot.to_vector((sign * x, sign * y, sign * z, abs(w)))
    return vec.scale(turn, min(most / vec.length(turn), 1.0) * ramp(abs(w), 0.0, 0.7))


@compiled
def reach_with_hand(offsets: Array2, pose: Array2, side: int, point: Vector, move: Vector, turn: Vector) -> None:
    """Move a `point` of the hand. As far as that allows, also turn the hand by a rotation vector."""
    axes, pivots, turns = scratch(AXES, 3), scratch(AXES, 3), scratch(AXES, 2)
    at, hand = locate_axes(offsets, pose, side, point, axes, pivots)
    goal, wanted = vec.add(at, move), rot.multiply(rot.from_vector(turn), hand)
    turns[:, _FREE] = 1.0
    for count in range(_ROUNDS):
        if count < _TURNING_ROUNDS:
            left = turn_between(hand, wanted, 0.4)
            for axis in range(AXES):
                turns[axis, _STEP] = 0.8 * _FOLLOWING[axis] * vec.dot(vec.get(axes, axis), left)
                turns[axis, _FREE] = 1.0
        else:
            turns[:, _STEP] = 0.0
        _add_reach(axes, pivots, at, vec.subtract(goal, at), _DAMPING, turns)
        _take_step(pose, side, turns)
        at, hand = locate_axes(offsets, pose, side, point, axes, pivots)


@compiled
def step_out(offsets: Array2, pose: Array2, side: int, point: Vector, slopes: Array2, depth: float) -> None:
    """One step out of something, with a `point` of the hand staying in place as far as it can.

    `slopes` (axes, 1) is how fast a turn about each axis lessens the `depth` [m].
    """
    axes, pivots, turns = scratch(AXES, 3), scratch(AXES, 3), scratch(AXES, 2)
    at = locate_axes(offsets, pose, side, point, axes, pivots)[0]
    for axis in range(AXES):
        turns[axis, _STEP], turns[axis, _FREE] = _MOBILITY[axis] * slopes[axis, 0], 1.0
    _add_reach(axes, pivots, at, vec.ZERO, _LEAVING, turns)
    gain, size = _DAMPING, 0.0
    for axis in range(AXES):
        gain, size = gain + turns[axis, _STEP] * slopes[axis, 0], size + turns[axis, _STEP] ** 2
    share = depth / math.hypot(gain, depth * math.sqrt(size) / _LONGEST_STEP)
    for axis in range(AXES):
        turns[axis, _STEP] *= share
    goal = vec.add(at, _moved(axes, pivots, at, turns))
    _take_step(pose, side, turns)
    for _ in range(_RESTORING_ROUNDS):
        at = locate_axes(offsets, pose, side, point, axes, pivots)[0]
        turns[:, _STEP] = 0.0
        _add_reach(axes, pivots, at, vec.subtract(goal, at), _DAMPING, turns)
        _take_step(pose, side, turns)


@compiled
def locate_axes(
    offsets: Array2, pose: Array2, side: int, point: Vector, axes: Array2, pivots: Array2
) -> tuple[Vector, Rotation]:
    """Fill `axes` and `pivots`. Returns where a `point` of the hand is, and how the hand is turned."""
    joint = SHOULDERS[side] - 2
    at, parent = locate_joint(offsets, vec.ZERO, pose, PARENT_INDEX[joint])
    for link in range(5):
        at, own = vec.add(at, rot.rotate(parent, vec.get(offsets, joint + link))), rot.get(pose, joint + link)
        own = rot.multiply(parent, own)
        if link in (0, 4):  # Those of its Euler angles.
            y, z = rot.rotate(parent, vec.Y), rot.rotate(own, vec.Z)
            _put_axes(WRIST if link else _COLLAR, (vec.normalize(vec.cross(y, z)), y, z), at, axes, pivots)
        elif link == 2:
            x, y, z = rot.rotate(parent, vec.X), rot.rotate(parent, vec.Y), rot.rotate(parent, vec.Z)
            _put_axes(_SHOULDER, (x, y, z), at, axes, pivots)
        elif link == 3:
            vec.put(axes, _ELBOW, rot.rotate(parent, (-1.0, 0.0, 0.0)))
            vec.put(pivots, _ELBOW, at)
        parent = own
    return vec.add(at, rot.rotate(parent, point)), parent


@compiled
def lever(axes: Array2, pivots: Array2, axis: int, at: Vector) -> Vector:
    """How fast a turn about one axis moves what is `at` a place [m/rad]."""
    return vec.cross(vec.get(axes, axis), vec.subtract(at, vec.get(pivots, axis)))


@compiled
def _put_axes(first: int, three: tuple[Vector, Vector, Vector], at: Vector, axes: Array2, pivots: Array2) -> None:
    for axis in range(3):
        vec.put(axes, first + axis, three[axis])
        vec.put(pivots, first + axis, at)


@compiled
def _moved(axes: Array2, pivots: Array2, at: Vector, turns: Array2) -> Vector:
    move = vec.ZERO
    for axis in range(AXES):
        move = vec.add(move, vec.scale(lever(axes, pivots, axis, at), turns[axis, _STEP]))
    return move


@compiled
def _add_reach(axes: Array2, pivots: Array2, at: Vector, move: Vector, damping: float, turns: Array2) -> None:
    """Add the least to the next step that makes it `move` what is `at` a place."""
    x, y, z = (damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping)
    for axis in range(AXES):
        arm = lever(axes, pivots, axis, at)
        eased = vec.scale(arm, _MOBILITY[axis] * turns[axis, _FREE])
        x, y = vec.add(x, vec.scale(eased, arm[0])), vec.add(y, vec.scale(eased, arm[1]))
        z = vec.add(z, vec.scale(eased, arm[2]))
    left = vec.subtract(move, _moved(axes, pivots, at, turns))
    force = vec.dot(left, vec.cross(y, z)), vec.dot(left, vec.cross(z, x)), vec.dot(left, vec.cross(x, y))
    force = vec.scale(force, 1 / vec.dot(x, vec.cross(y, z)))  # By Cramer's rule.
    for axis in range(AXES):
        turns[axis, _STEP] += _MOBILITY[axis] * turns[axis, _FREE] * vec.dot(lever(axes, pivots, axis, at), force)


@compiled
def _take_step(pose: Array2, side: int, turns: Array2) -> None:
    """No joint goes out of its range, or further out than it is."""
    joint = SHOULDERS[side]
    _step_by_euler(pose, joint - 2, _RANGES[0, side], _COLLAR, turns)
    _step_by_euler(pose, joint + 2, _RANGES[1, side], WRIST, turns)

    turn = rot.from_vector((turns[_SHOULDER, _STEP], turns[_SHOULDER + 1, _STEP], turns[_SHOULDER + 2, _STEP]))
    rot.put(pose, joint, _limited_shoulder(rot.multiply(turn, rot.get(pose, joint)), rot.get(pose, joint), side))
    bend = math.acos(clamp(rot.rotate(rot.get(pose, joint + 1), vec.Y)[1], -1.0, 1.0))
    rot.turn_joint(pose, joint + 1, rot.about(vec.X, bend - _stepped(bend, _STRAIGHTEST, _FOLDED, _ELBOW, turns)))


@compiled
def _step_by_euler(pose: Array2, joint: int, limits: Array2, first: int, turns: Array2) -> None:
    """The angles are those of turns about Z, then X, then Y."""
    x, y, z, w = rot.get(pose, joint)
    about_x = math.asin(clamp(2 * (w * x - y * z), -1.0, 1.0))
    about_y = math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
    about_z = math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))
    turn = rot.about(vec.Z, _stepped(about_z, limits[0, 2], limits[1, 2], first + 2, turns))
    turn = rot.multiply(rot.about(vec.X, _stepped(about_x, limits[0, 0], limits[1, 0], first, turns)), turn)
    turn = rot.multiply(rot.about(vec.Y, _stepped(about_y, limits[0, 1], limits[1, 1], first + 1, turns)), turn)
    rot.put(pose, joint, turn)


@compiled
def _stepped(angle: float, low: float, high: float, axis: int, turns: Array2) -> float:
    """As far as a limit stops an axis, the next steps are left to the others."""
    step = turns[axis, _STEP]
    reached = clamp(angle + step, min(low, angle), max(high, angle))
    turns[axis, _FREE] *= 1 - abs(angle + step - reached) / (abs(step) + 0.005)
    return reached


@compiled
def _limited_shoulder(shoulder: Rotation, before: Rotation, side: int) -> Rotation:
    centre = SHOULDER_CENTRE[0], SHOULDER_CENTRE[1], SHOULDER_CENTRE[2], SHOULDER_CENTRE[3]
    centre = (centre[0], -centre[1], -centre[2], centre[3]) if side else centre
    swing, twist = _swing_and_twist(rot.multiply(rot.inverse(centre), shoulder))
    if vec.length(swing) < SHOULDER_SWING and abs(twist) < SHOULDER_TWIST:
        return shoulder
    swung, twisted = _swing_and_twist(rot.multiply(rot.inverse(centre), before))
    swing = vec.scale(swing, min(max(SHOULDER_SWING, vec.length(swung)) / vec.length(swing), 1.0))
    twist = clamp(twist, min(-SHOULDER_TWIST, twisted), max(SHOULDER_TWIST, twisted))
    return rot.multiply(centre, rot.multiply(rot.from_vector(swing), rot.about(vec.Y, twist)))


@compiled
def _swing_and_twist(q: Rotation) -> tuple[Vector, float]:
    """A rotation vector, after an angle about Y."""
    sign = math.copysign(1.0, q[3])
    twist = 2 * math.atan2(sign * q[1], sign * q[3])
    return rot.to_vector(rot.multiply(rot.weighted_sum(q, sign, q, 0.0), rot.about(vec.Y, -twist))), twist
