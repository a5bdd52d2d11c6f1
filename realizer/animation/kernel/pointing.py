"""Aiming an arm and its index finger at a point. A `side` is 0 for the left arm and 1 for the right one."""

import math

import numpy as np

from realizer.animation.kernel import feet
from realizer.animation.kernel.tables import Ankles, PlanTable
from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array2, Array3, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp, ramp
from realizer.body.ik import bone_angles
from realizer.body.joints import INDEX, SIDES
from realizer.body.rotation import Rotation
from realizer.body.skeleton import locate_joint
from realizer.body.vector import Vector
from realizer.locomotion.gait.gait import place_at
from realizer.motion.arm import collarbone_angles, shrug_for
from realizer.motion.gaze import bearing, toward
from realizer.physics.column import SWAYED
from realizer.physics.trajectory import has_motion, rotation_at
from realizer.scene.floor import local_point
from realizer.scene.targets import TargetMotion, position_at

AIMED = ("sternoclavicular", "shoulder", "elbow", "wrist")
ArmTurns = tuple[Rotation, Rotation, Rotation, Rotation]
"""The local rotations of the joints `AIMED`."""

STROKE = 0.75
"""The canonical time at which a pointing arm is stretched the most."""

_BONES = ("sternoclavicular", "acromioclavicular", "shoulder", "elbow", "wrist", "index0", "index1")
_COLLAR, _BLADE, _SHOULDER, _ELBOW, _WRIST, _PALM, _KNUCKLE = range(len(_BONES))
_JOINTS = np.array([[INDEX[f"{side}_{bone}"] for bone in _BONES] for side in SIDES])
_IN_SWAY = np.array([[list(SWAYED).index(joint) for joint in arm[[_COLLAR, _SHOULDER]]] for arm in _JOINTS])
_CHEST = INDEX["vt1"]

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
_SWIVEL, _WRIST_BEND, _PRONATION = 0.4, 1.3, 0.95
_OPPOSITE = 1.2
"""Within this angle [rad] of straight back along the forearm, no way to bend is better, so the wrist straightens."""


@compiled
def aimed_arm(
    plan: PlanTable,
    time: float,
    target: TargetMotion,
    side: int,
    phase: float,
    root: Vector,
    ankles: Ankles,
    pose: Array2,
) -> ArmTurns:
    """Solved on the swayed body, and then rid of what the sway will do to the collarbone and the shoulder."""
    swayed, point = scratch(len(pose), 4), local_point(place_at(plan.gait, time), position_at(target, time))
    rot.copy(pose, swayed)
    root = feet.add_sway(plan, time, root, ankles, swayed)
    collar, shoulder, elbow, wrist = _solve(plan.rest.offsets, root, swayed, side, point, phase)
    if plan.sway and has_motion(plan.sway):
        collar = rot.multiply(rot.inverse(rotation_at(plan.sway, time, _IN_SWAY[side, 0])), collar)
        shoulder = rot.multiply(rot.inverse(rotation_at(plan.sway, time, _IN_SWAY[side, 1])), shoulder)
    return collar, shoulder, elbow, wrist


@Kernel
def tabulate_pointing(offsets: Array2, root: Vector, pose: Array2, side: int, point: Vector, table: Array3) -> None:
    """Fill the first columns of a clip's table with the joints `AIMED`, as a body that stands still would point."""
    for row in range(len(table)):
        turns = _solve(offsets, root, pose, side, point, row / (len(table) - 1))
        for column in range(len(turns)):
            rot.put(table[row], column, turns[column])


@compiled
def _solve(offsets: Array2, root: Vector, pose: Array2, side: int, point: Vector, phase: float) -> ArmTurns:
    """All is in the axes of the chest: first from the collarbone's pivot, and then from the shoulder."""
    joints, outward = _JOINTS[side], 1.0 - 2 * side
    stretch = 0.76 + 0.18 * math.sin(phase / STROKE * math.pi / 2)  # A thrust, and a slight recoil.
    position, chest = locate_joint(offsets, root, pose, _CHEST)
    target = rot.rotate(rot.inverse(chest), vec.subtract(point, position))
    target = vec.subtract(target, vec.get(offsets, joints[_COLLAR]))

    collar = _collarbone(vec.scale(vec.normalize(target), stretch), outward)
    blade = rot.multiply(collar, rot.get(pose, joints[_BLADE]))
    target = vec.subtract(target, rot.rotate(collar, vec.get(offsets, joints[_BLADE])))
    target = vec.subtract(target, rot.rotate(blade, vec.get(offsets, joints[_SHOULDER])))

    upper, lower = -offsets[joints[_ELBOW], 1], -offsets[joints[_WRIST], 1]
    _, y, _, w = rot.multiply(rot.inverse(rot.get(pose, 0)), chest)
    goal = _wrist_goal(target, math.atan2(2 * w * y, w * w - y * y), outward, upper + lower, stretch)
    lift, bend = bone_angles(upper, lower, vec.length(goal))
    swivelled = rot.multiply(rot.between(vec.Z, vec.normalize(goal)), rot.about(vec.Z, _SWIVEL * outward))
    base, elbow = rot.multiply(swivelled, rot.about(vec.X, lift - math.pi / 2)), rot.about(vec.X, -bend)

    seen = rot.rotate(rot.inverse(rot.multiply(base, elbow)), vec.subtract(target, goal))
    x, _, z = vec.add(vec.get(offsets, joints[_PALM]), vec.get(offsets, joints[_KNUCKLE]))
    wrist = _wrist(seen, (x, 0.0, z), rot.about(vec.Y, -outward * _PRONATION))
    return collar, rot.multiply(rot.inverse(blade), base), elbow, wrist


@compiled
def _collarbone(wrist: Vector, outward: float) -> Rotation:
    """Its rotation for a wrist here, in arm's lengths."""
    up, forward = shrug_for(outward * wrist[0], wrist[1], wrist[2])
    yaw, roll = collarbone_angles(up, forward)
    return rot.multiply(rot.about(vec.Y, outward * yaw), rot.about(vec.Z, outward * roll))


@compiled
def _wrist_goal(target: Vector, twist: float, outward: float, length: float, stretch: float) -> Vector:
    """Where the wrist goes, for a chest with this `twist` against the hips [rad].

    Which way the arm goes round is decided against the hips, so that a turn of the chest never sends it to the far
    side. How far it gets is decided against the chest.
    """
    yaw, pitch, distance = bearing(target)
    yaw, coming_round = _within_range(outward * (yaw + twist))
    yaw = clamp(yaw - outward * twist, _FROM_CHEST[0], _FROM_CHEST[1])
    followed = ramp(distance, 0.0, _NEAR_SHOULDER)
    line = toward(followed * outward * yaw, followed * (pitch + _DROP * math.cos(pitch)))
    drawn_in = _DRAWN_IN * coming_round * math.cos(pitch) ** 2  # Straight above or below, every sway changes the yaw.
    return vec.scale(line, stretch * clamp(distance - _HAND_ROOM, 0.6 * length, length) * (1 - drawn_in))


@compiled
def _within_range(yaw: float) -> tuple[float, float]:
    """The bearing that a left arm takes for a target at this one [rad], and how far it is coming round, up to 1."""
    around = (yaw - _BEHIND[0]) % math.tau + _BEHIND[0]
    behind = 1 - ramp(around, _BEHIND[0], _BEHIND[1])
    return clamp(around, -_ACROSS, _OUTWARD) + (_ACROSS + _OUTWARD) * behind, 4 * behind * (1 - behind)


@compiled
def _wrist(target: Vector, knuckle: Vector, pronation: Rotation) -> Rotation:
    """Its rotation for a `target` in the forearm's axes. The `knuckle` is beside the line through the hand [m]."""
    wrist = pronation
    for _ in range(2):  # Which side the finger lies on depends on the answer.
        x, y, z = way = vec.subtract(target, rot.rotate(wrist, knuckle))
        angle = math.atan2(math.hypot(x, z), -y)
        bend = min(angle, _WRIST_BEND) * ramp(math.pi - angle, 0.0, _OPPOSITE) * ramp(vec.length(way), 0.0, _NEAR_WRIST)
        wrist = rot.multiply(rot.about(vec.normalize((-z, 0.0, x)), bend), pronation)
    return wrist
