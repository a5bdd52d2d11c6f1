"""The standing body as one chain from the floor up: ankles, knees, hips, waist, chest and neck.

Both feet stay where they stand, so the two legs move as one. The arms' masses ride on the chest. Angles are
zero in the rest pose: they are the sway that is added to whatever pose the plan has.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.base.jit.structs import Array1, Indices, Struct
from realizer.body.joint_limits import left_range
from realizer.body.joints import INDEX, JOINTS, ROOT, SIDES
from realizer.body.quaternion import Array, X, Z
from realizer.body.skeleton import Skeleton, forward_kinematics
from realizer.physics.chain import Chain
from realizer.physics.effects import LEG_LINKS, PARTS, SPINE_LINKS
from realizer.physics.masses import lumped, mass_model
from realizer.physics.newton_euler import BRANCHES

ANKLES, KNEES, HIPS, WAIST, CHEST, NECK = range(6)
_COLLARS, _SHOULDERS = ([f"{side}_{joint}" for side in SIDES] for joint in ("sternoclavicular", "shoulder"))
SWAYED = np.array([INDEX[joint] for joint in (ROOT, *LEG_LINKS, *SPINE_LINKS, *_COLLARS, *_SHOULDERS)])
"""The skeleton's joints that the column turns. The shoulders come last."""
ANGLES = 3 * (NECK + 1)
"""How many the column has."""
TILTS = 6
"""How many angles arms and head undo: the chest's tilt about each axis, then the neck's."""

# Each link's joints in the skeleton, and its segments.
_LINKS = {
    "ankles": (("l_ankle", "r_ankle"), ("l_knee", "r_knee")),
    "knees": (("l_knee", "r_knee"), ("l_hip", "r_hip")),
    "hips": (("l_hip", "r_hip"), (ROOT,)),
    "waist": (("vl3",), ("vl3",)),
    "chest": (("vt10",), ("vt10", *PARTS["l_arm"], *PARTS["r_arm"])),
    "neck": (("vc2",), ("skullbase",)),
}
_SPINE_RANGES = 0.75 * np.radians(
    [[[-25, -10, -25], [55, 10, 25]], [[-20, -35, -20], [35, 35, 20]], [[-60, -75, -45], [50, 75, 45]]]
)


@dataclass(frozen=True, eq=False)
class Spread(Struct):
    """From the column's angles and then the tilts to the joints `SWAYED`: a matrix, as its entries that are not 0."""

    sources: Indices
    joints: Indices
    axes: Indices
    weights: Array1


@dataclass(frozen=True, eq=False)
class Column:
    """The legs and the spine of one skeleton as a chain, and how that chain's angles map to the skeleton's joints."""

    standing: Chain
    seated: Chain
    """The spine alone, for when the plan moves the legs."""
    size: float
    root: Array
    """The skeleton's root, from the chest's joint [m]."""
    moment: Array
    """The branches' masses times their places from the root, at rest [kg m]."""
    bend: float
    """Of the knees at rest [rad]."""
    spread: Spread


def column_of(skeleton: Skeleton, rest: Array) -> Column:
    """`rest` has the local rotations of the rest pose."""
    return _column(skeleton, rest.tobytes())


@lru_cache(maxsize=32)
def _column(skeleton: Skeleton, rest: bytes) -> Column:
    model, rotations = mass_model(skeleton), np.frombuffer(rest).reshape(len(JOINTS), 4)
    posed = forward_kinematics(skeleton.offsets, np.zeros(3), rotations)
    joints = np.array([posed[0][[INDEX[name] for name in own]].mean(axis=0) for own, _ in _LINKS.values()])
    bend = float(2 * np.arcsin(rotations[INDEX["l_knee"], 0]))
    # The column runs up the legs, and the skeleton down, so their angles are opposite.
    legs = [np.sort(-0.8 * left_range(joint), axis=0) for joint in ("ankle", "knee", "hip")]
    legs[KNEES][1, 0] = bend / 2
    for limits in legs:
        limits[:, 1:] = np.abs(limits[:, 1:]).min(axis=0) * [[-1], [1]]
    names, offsets, ranges = (
        list(_LINKS),
        np.diff(joints, axis=0, prepend=joints[:1]),
        np.array([*legs, *_SPINE_RANGES]),
    )
    segments = [lumped(model, _LINKS[name][1], *posed, joint) for name, joint in zip(names, joints, strict=True)]
    standing, seated = (Chain(names[i:], offsets[i:], segments[i:], ranges[i:], "knees") for i in (ANKLES, WAIST))
    branches = lumped(model, [joint for branch in BRANCHES for joint in branch], *posed, np.zeros(3))
    stance = posed[0][INDEX["l_hip"], 0] / (joints[HIPS, 1] - joints[ANKLES, 1])
    matrix = np.array([_spread(angles.reshape(-1, 3), stance) for angles in np.eye(ANGLES + TILTS)])
    sources, swayed, axes = np.nonzero(matrix)
    spread = Spread(sources, swayed, axes, matrix[sources, swayed, axes])
    moment = branches.mass * branches.centre
    return Column(standing, seated, model.size, -joints[CHEST], moment, bend, spread)


def _spread(angles: Array, stance: float) -> Array:
    """To first order. `stance` is half the width of the hips over their height."""
    thigh = angles[ANKLES] + angles[KNEES]
    pelvis = thigh + angles[HIPS]
    # On two straight legs the pelvis cannot tilt sideways, so the waist does that for it.
    turns = {ROOT: pelvis * [1, 1, 0]}
    for side, sign in zip(SIDES, (1, -1), strict=True):
        stride = np.array([sign * stance * pelvis[1], 0, 0])
        turns[f"{side}_ankle"] = stride - angles[ANKLES]
        turns[f"{side}_knee"] = -angles[KNEES]
        turns[f"{side}_hip"] = thigh - turns[ROOT] - stride
    turns |= {joint: angles[list(_LINKS).index(link)] / 3 for joint, link in SPINE_LINKS.items()}
    turns["vl5"] = turns["vl5"] + pelvis - turns[ROOT]
    pitch, roll = -angles[-2] * [X, Z]
    turns |= {joint: turns[joint] - angles[-1] * (X + Z) / 2 for joint in ("vc4", "skullbase")}
    turns |= dict.fromkeys(_COLLARS, roll) | dict.fromkeys(_SHOULDERS, pitch)
    return np.array([turns[JOINTS[joint]] for joint in SWAYED])
