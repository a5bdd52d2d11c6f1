"""A hand shape as numbers: its joints' rotations, and where that puts the points of the hand."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.collision import hand_points
from realizer.body.joints import ARM, INDEX, mirrored
from realizer.body.quaternion import Array, X
from realizer.body.skeleton import Skeleton, forward_kinematics, neutral_poses
from realizer.body.unit import MotionUnit

DIGIT_JOINTS = ARM["l"][5:]
_THICKNESS = 0.16
"""From the bones to the skin of the palm, in lengths of the palm."""


class Shape(NamedTuple):
    """Of a left hand that hangs from a wrist at the origin, with its palm toward -X."""

    turns: Array
    """A rotation vector for each of `DIGIT_JOINTS`."""
    points: Array
    contacts: dict[str, Array]


@lru_cache(maxsize=256)
def shape_of(unit: MotionUnit, skeleton: Skeleton) -> Shape:
    """The last pose of a unit's right hand; of its left one, if it has no other."""
    given = unit.sample(np.ones(1), skeleton, {}).rotations
    pose = neutral_poses()
    for joint in DIGIT_JOINTS:
        if mirrored(joint) in given:
            pose[INDEX[joint]] = quat.mirror(given[mirrored(joint)][0])
        elif joint in given:
            pose[INDEX[joint]] = given[joint][0]
    points = hand_points(skeleton, "l", *forward_kinematics(skeleton.offsets, np.zeros(3), pose))
    points -= points[0]
    knuckles = points[2:6].mean(axis=0)
    middle, skin = 0.65 * knuckles, _THICKNESS * np.linalg.norm(knuckles) * X
    contacts = {"wrist": points[0], "palm": middle - skin, "back": middle + skin, "knuckles": knuckles}
    contacts |= {"thumb": points[11], "index": points[12], "fingertips": points[12:15].mean(axis=0)}
    return Shape(quat.to_rotation_vector(pose[[INDEX[joint] for joint in DIGIT_JOINTS]]), points, contacts)
