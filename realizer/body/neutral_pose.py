"""Bringing an avatar from its file's units, axes and rest pose to ours: metres, +Y up, and H-Anim's neutral pose.

Points are joint centres at rest. A turn is a rotation in the world, about the bone's joint.
"""

from collections.abc import Mapping

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.joints import FINGERS, SIDES
from realizer.body.quaternion import Array, Y, Z
from realizer.body.standard import STANDARD_HEIGHT, midpoint, relative_size

_PLAUSIBLE_HEIGHTS = (0.5, 2.6)
_USUAL_HEIGHTS = (1.0, 2.2)
_UNITS = (0.01, 0.001, 0.1, 0.0254, 100.0)
_FALLBACK_HEIGHT = 1.7

THUMB_DIRECTION = quat.normalize(Z - Y)
# The sine of the least bend from which an elbow's hinge can be told.
_CLEAR_BEND = np.sin(np.radians(20))
# An end node further off its finger's line than this is no fingertip.
_TIP_COSINE = 0.5


def metres_per_unit(points: Mapping[str, Array]) -> float:
    """1 for a figure of plausible height; else the unit that explains its size, or what makes it human."""
    height = STANDARD_HEIGHT * relative_size(points)
    if _PLAUSIBLE_HEIGHTS[0] <= height <= _PLAUSIBLE_HEIGHTS[1]:
        return 1.0
    fitting = (unit for unit in _UNITS if _USUAL_HEIGHTS[0] <= height * unit <= _USUAL_HEIGHTS[1])
    return next(fitting, _FALLBACK_HEIGHT / height)


def upright(points: Mapping[str, Array]) -> Array:
    """The rotation (3, 3) from the file's axes to ours, found from where the joints are."""
    # No body is plumb, so a file's axis that is nearly up is up.
    up = _snap(quat.normalize(points["skullbase"] - midpoint(points, "knee")), degrees=15)
    across = points["l_hip"] - points["r_hip"] + points["l_shoulder"] - points["r_shoulder"]
    left = _snap(quat.normalize(across - up * (across @ up)), degrees=3)
    forward = quat.normalize(quat.cross(left, up))
    if np.linalg.norm(forward) < 0.5:
        raise RealizerError("the bones do not form a body: its left and right cannot be told apart")
    feet = [(f"{side}_ankle", f"{side}_midtarsal") for side in SIDES]
    if all(
        ankle in points and toes in points and quat.normalize(points[toes] - points[ankle]) @ forward < -0.3
        for ankle, toes in feet
    ):
        raise RealizerError("the skeleton is mirrored: the bones named left are on the body's right")
    return np.array([quat.cross(up, forward), up, forward])


def _snap(direction: Array, degrees: float) -> Array:
    near_axis = np.abs(direction) > np.cos(np.radians(degrees))
    return np.sign(direction) * near_axis if near_axis.any() else direction


def neutral_turns(points: Mapping[str, Array], tips: Mapping[str, Array]) -> dict[str, Array]:
    """The turn of each limb bone in `points`. `tips` has, by joint, where bones end that have an end node.

    The trunk, head and collarbones are taken to be neutral at rest. Bones left out turn with their parents.
    """
    turns: dict[str, Array] = {}
    for side in SIDES:
        own_points, own_tips = (
            {joint[2:]: point for joint, point in by_joint.items() if joint.startswith(f"{side}_")}
            for by_joint in (points, tips)
        )
        limbs = _leg(own_points) | _arm(own_points, own_tips)
        turns |= {f"{side}_{joint}": turn for joint, turn in limbs.items()}
    return turns


def _face(turn: Array, vector: Array) -> Array:
    """`turn`, and then as much about the vertical as brings `vector` to the front."""
    x, _, z = quat.rotate(turn, vector)
    return quat.multiply(quat.about(Y, -np.arctan2(x, z)), turn)


def _leg(points: Mapping[str, Array]) -> dict[str, Array]:
    turns = {"hip": quat.aimed(quat.IDENTITY, quat.normalize(points["knee"] - points["hip"]), -Y)}
    if "ankle" in points:
        turns["knee"] = quat.aimed(turns["hip"], quat.normalize(points["ankle"] - points["knee"]), -Y)
        # However the legs are spread, the feet stand flat at rest: they only turn to the front.
        toes = points.get("midtarsal", points["ankle"]) - points["ankle"]
        reaches_forward = toes[2] > 0.2 * np.linalg.norm(toes)
        turns["ankle"] = _face(quat.IDENTITY, toes) if reaches_forward else quat.IDENTITY
    return turns


def _arm(points: Mapping[str, Array], tips: Mapping[str, Array]) -> dict[str, Array]:
    shoulder = quat.aimed(quat.IDENTITY, quat.normalize(points["elbow"] - points["shoulder"]), -Y)
    if "wrist" not in points:
        return {"shoulder": shoulder}
    forearm = quat.normalize(points["wrist"] - points["elbow"])
    x, _, z = quat.rotate(shoulder, forearm)
    if np.hypot(x, z) > _CLEAR_BEND:
        shoulder = _face(shoulder, forearm)
    elbow = quat.aimed(shoulder, quat.normalize(forearm), -Y)
    turns = {"shoulder": shoulder, "elbow": elbow, "wrist": _hand(elbow, points)}
    for finger in FINGERS:
        turns |= _digit(turns["wrist"], finger, -Y, points, tips)
    return turns | _digit(turns["wrist"], "thumb", THUMB_DIRECTION, points, tips)


def _hand(forearm_turn: Array, points: Mapping[str, Array]) -> Array:
    knuckles = [points[f"{finger}1"] for finger in FINGERS if f"{finger}1" in points]
    if not knuckles:
        return forearm_turn
    turn = quat.aimed(forearm_turn, quat.normalize(np.mean(knuckles, axis=0) - points["wrist"]), -Y)
    # With the palm toward the thigh, the index finger is in front of the others.
    return _face(turn, knuckles[0] - knuckles[-1]) if len(knuckles) > 1 else turn


def _digit(
    turn: Array, digit: str, goal: Array, points: Mapping[str, Array], tips: Mapping[str, Array]
) -> dict[str, Array]:
    joints = [f"{digit}{n}" for n in (1, 2, 3) if f"{digit}{n}" in points]
    turns = {}
    for joint, following in zip(joints, [*joints[1:], None], strict=False):
        bone = (points[following] if following else tips.get(joint, points[joint])) - points[joint]
        if following or quat.rotate(turn, quat.normalize(bone)) @ goal > _TIP_COSINE:
            turn = quat.aimed(turn, quat.normalize(bone), goal)
        turns[joint] = turn
    return turns
