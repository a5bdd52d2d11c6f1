"""The shapes of a left hand that hangs from a wrist at the origin, with its palm toward -X."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.arm_spheres import ArmSpheres, arm_spheres
from realizer.body.collision import hand_points
from realizer.body.joint_limits import left_range
from realizer.body.joints import ARM, FINGERS, INDEX, mirrored
from realizer.body.quaternion import Array, X
from realizer.body.skeleton import Skeleton, forward_kinematics, neutral_poses
from realizer.body.unit import MotionUnit

DIGIT_JOINTS = ARM["l"][5:]
CURLS = np.linspace(-0.45, 0.75, 6)
"""How much further than in its shape a finger may bend at the knuckle, to lie on a surface [rad]."""
_SHARES = {"1": 1.0, "2": 0.9, "3": 0.5}
_CURLING = np.array([[_SHARES.get(joint.removeprefix(f"l_{f}"), 0.0) for joint in DIGIT_JOINTS] for f in FINGERS])
_MOST_BENT = np.array([left_range("index2")[0, 2] * 0.8] * len(DIGIT_JOINTS))
_STRAIGHTEST = np.array([0.2 if joint.endswith("1") else 0.0 for joint in DIGIT_JOINTS])
_DIGITS = [INDEX[joint] for joint in DIGIT_JOINTS]
_THICKNESS = 0.16
"""From the bones to the skin of the palm, in lengths of the palm."""


class HandShape(NamedTuple):
    """The joints and the points of a hand."""

    turns: Array
    """A rotation vector for each of `DIGIT_JOINTS`."""
    points: dict[str, Array]
    """Where each part that can be put in a place is."""
    spheres: Array
    """(curls, spheres, 3): the hand's own, with the fingers at each of `CURLS`."""


@lru_cache(maxsize=256)
def shape_of(unit: MotionUnit, skeleton: Skeleton) -> HandShape:
    """The last pose of a unit's right hand; of its left one, if it has no other."""
    given = unit.sample(np.ones(1), skeleton, {}).rotations
    poses = neutral_poses(1 + len(CURLS))
    for joint in DIGIT_JOINTS:
        if mirrored(joint) in given:
            poses[0, INDEX[joint]] = quat.mirror(given[mirrored(joint)][0])
        elif joint in given:
            poses[0, INDEX[joint]] = given[joint][0]
    turns = quat.to_rotation_vector(poses[0, _DIGITS])
    poses[1:, _DIGITS] = quat.from_rotation_vector(curled(turns, CURLS[:, None] * np.ones(len(FINGERS))))
    positions, orientations = forward_kinematics(skeleton.offsets, np.zeros(3), poses)
    positions -= positions[0, INDEX["l_wrist"]].copy()
    joints, spheres = hand_points(skeleton, "l", positions[0], orientations[0]), arm_spheres(skeleton)
    knuckles = joints[2:6].mean(axis=0)
    middle, skin = 0.65 * knuckles, _THICKNESS * np.linalg.norm(knuckles) * X
    points = {"wrist": joints[0], "palm": middle - skin, "back": middle + skin, "knuckles": knuckles}
    points |= {"thumb": joints[11], "index": joints[12], "fingertips": joints[12:15].mean(axis=0)}
    return HandShape(turns, points, spheres.centres(positions[1:], orientations[1:])[:, _in_hand(spheres)[0]])


def curled(turns: Array, curls: Array) -> Array:
    """The `turns` (..., digit joints, 3) of a shape, with its fingers bent further by `curls` (..., 4)."""
    bends = turns[..., 2]
    further = np.clip(bends - curls @ _CURLING, np.minimum(bends, _MOST_BENT), np.maximum(bends, _STRAIGHTEST))
    return np.asarray(turns + (further - bends)[..., None] * [0, 0, 1])


def curled_spheres(shapes: Array, curls: Array, spheres: ArmSpheres) -> Array:
    """(poses, n, spheres, 3), from each pose's `HandShape.spheres` and `curls` (poses, n, 4)."""
    places = (curls @ _in_hand(spheres)[1] - CURLS[0]) / (CURLS[1] - CURLS[0])
    before = places.astype(int).clip(0, len(CURLS) - 2)
    poses, each = np.arange(len(shapes))[:, None, None], np.arange(shapes.shape[2])
    first, second = shapes[poses, before, each], shapes[poses, before + 1, each]
    return np.asarray(first + (places - before)[..., None] * (second - first))


@lru_cache(maxsize=32)
def _in_hand(spheres: ArmSpheres) -> tuple[NDArray[np.bool_], Array]:
    """Which spheres are the hand's, and (fingers, those) which of them each finger has."""
    own = ~spheres.of("shoulder", "elbow")
    return own, np.array([spheres.of(*(f"{finger}{n}" for n in (1, 2, 3)))[own] for finger in FINGERS], dtype=float)
