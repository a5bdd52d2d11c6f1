"""The turns that bring an avatar from its own rest pose to H-Anim's neutral one.

Points are joint centres at rest, in our axes [m]. A turn is a rotation in the world, about the bone's joint.
"""

from collections.abc import Mapping

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import FINGERS, SIDES
from realizer.body.quaternion import Array, Y, Z

THUMB_DIRECTION = quat.normalize(Z - Y)
# The sine of the least bend from which an elbow's hinge can be told.
_CLEAR_BEND = np.sin(np.radians(20))
# An end node further off its finger's line than this is no fingertip.
_TIP_COSINE = 0.5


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


def _aim(turn: Array, bone: Array, goal: Array) -> Array:
    """`turn`, and then the least that lays `bone` along `goal`."""
    return quat.multiply(quat.between(quat.rotate(turn, quat.normalize(bone)), goal), turn)


def _face(turn: Array, vector: Array) -> Array:
    """`turn`, and then as much about the vertical as brings `vector` to the front."""
    x, _, z = quat.rotate(turn, vector)
    return quat.multiply(quat.about(Y, -np.arctan2(x, z)), turn)


def _leg(points: Mapping[str, Array]) -> dict[str, Array]:
    turns = {"hip": _aim(quat.IDENTITY, points["knee"] - points["hip"], -Y)}
    if "ankle" in points:
        turns["knee"] = _aim(turns["hip"], points["ankle"] - points["knee"], -Y)
        # However the legs are spread, the feet stand flat at rest: they only turn to the front.
        toes = points.get("midtarsal", points["ankle"]) - points["ankle"]
        reaches_forward = toes[2] > 0.2 * np.linalg.norm(toes)
        turns["ankle"] = _face(quat.IDENTITY, toes) if reaches_forward else quat.IDENTITY
    return turns


def _arm(points: Mapping[str, Array], tips: Mapping[str, Array]) -> dict[str, Array]:
    shoulder = _aim(quat.IDENTITY, points["elbow"] - points["shoulder"], -Y)
    if "wrist" not in points:
        return {"shoulder": shoulder}
    forearm = quat.normalize(points["wrist"] - points["elbow"])
    x, _, z = quat.rotate(shoulder, forearm)
    if np.hypot(x, z) > _CLEAR_BEND:
        shoulder = _face(shoulder, forearm)
    elbow = _aim(shoulder, forearm, -Y)
    turns = {"shoulder": shoulder, "elbow": elbow, "wrist": _hand(elbow, points)}
    for finger in FINGERS:
        turns |= _digit(turns["wrist"], finger, -Y, points, tips)
    return turns | _digit(turns["wrist"], "thumb", THUMB_DIRECTION, points, tips)


def _hand(forearm_turn: Array, points: Mapping[str, Array]) -> Array:
    knuckles = [points[f"{finger}1"] for finger in FINGERS if f"{finger}1" in points]
    if not knuckles:
        return forearm_turn
    turn = _aim(forearm_turn, np.mean(knuckles, axis=0) - points["wrist"], -Y)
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
            turn = _aim(turn, bone, goal)
        turns[joint] = turn
    return turns
