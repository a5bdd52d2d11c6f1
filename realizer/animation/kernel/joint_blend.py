"""Blending one joint of a pose toward a layer's, without leaving its range on the way."""

import math

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.blending import blend_joint
from realizer.body.easing import clamp
from realizer.body.joint_limits import left_range
from realizer.body.joints import INDEX
from realizer.body.rotation import Rotation

WRISTS = INDEX["l_wrist"], INDEX["r_wrist"]
_LEFT_WRIST, _RIGHT_WRIST = WRISTS
_FOLDED, _STRAIGHT = map(float, left_range("elbow")[:, 0])
_LEAST, _MOST = map(math.sin, left_range("wrist")[:, 0])


@compiled
def blend_in_range(pose: Array2, joint: int, goal: Rotation, weight: float) -> None:
    """The straight way between two poses of a wrist may bend it further sideways than either does. That is undone."""
    own = rot.get(pose, joint)
    blend_joint(pose, joint, goal, weight)
    if joint in (_LEFT_WRIST, _RIGHT_WRIST):
        first, last = sideways_bend(own), sideways_bend(goal)
        straighten_wrist(pose, joint, min(first, last), max(first, last))


@compiled
def sideways_bend(wrist: Rotation) -> float:
    """The sine of it."""
    return -rot.rotate(wrist, vec.Z)[1]


@compiled
def straighten_wrist(pose: Array2, joint: int, least: float, most: float) -> None:
    """Keep its `sideways_bend` in its range, or from `least` to `most` where those lie further out."""
    x, y, z = rot.rotate(rot.get(pose, joint), vec.Z)
    excess = clamp(-y, min(least, _LEAST), max(most, _MOST)) + y
    if excess:
        rot.turn_joint(pose, joint, rot.from_vector(vec.scale((z, 0.0, -x), excess / max(x * x + z * z, 0.5))))


@compiled
def hinge_angle(elbow: Rotation) -> float:
    """About X [rad]; below 0 it is bent."""
    _, y, z = rot.rotate(elbow, vec.Y)
    return math.atan2(z, y) if z < 0 or y > 0 else math.atan2(z, y) - math.tau


@compiled
def stop_elbow(pose: Array2, joint: int, least: float, most: float) -> None:
    """Keep its `hinge_angle` in its range, or from `least` to `most` where those lie further out."""
    angle = hinge_angle(rot.get(pose, joint))
    excess = clamp(angle, min(least, _FOLDED), max(most, _STRAIGHT)) - angle
    if excess:
        rot.turn_joint(pose, joint, rot.about(vec.X, excess))
