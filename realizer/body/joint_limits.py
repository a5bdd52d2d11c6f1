"""How far an adult's joints turn. The values are the usual clinical ones."""

from collections.abc import Mapping

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import EYES, FINGERS, INDEX, JAW, JOINTS, NECK, SIDES, SPINE
from realizer.body.quaternion import Array, Y

_Range = tuple[float, float]

# Degrees about X, Y and Z, as an Euler triple, on the left side. The joints of a group share one range.
_LEFT: Mapping[tuple[str, ...], tuple[_Range, _Range, _Range]] = {
    ("hip",): ((-120, 30), (-40, 45), (-30, 45)),
    ("knee",): ((0, 140), (-10, 10), (0, 0)),
    ("ankle",): ((-35, 50), (-15, 15), (-35, 15)),  # Under the body's weight it bends further than by itself.
    ("sternoclavicular", "acromioclavicular"): ((0, 0), (-20, 20), (-10, 40)),
    ("elbow",): ((-150, 0), (-90, 90), (0, 0)),
    ("wrist",): ((-20, 30), (-90, 90), (-80, 70)),  # The forearm's twist is usually given to the wrist.
    **{(f"{finger}0", f"{finger}1"): ((-20, 20), (-10, 10), (-90, 30)) for finger in FINGERS},
    **{(f"{finger}2",): ((0, 0), (0, 0), (-100, 0)) for finger in FINGERS},
    **{(f"{finger}3",): ((0, 0), (0, 0), (-80, 5)) for finger in FINGERS},
}
_MIDDLE = {
    SPINE[:3]: ((-25, 55), (-10, 10), (-25, 25)),
    SPINE[3:]: ((-20, 35), (-35, 35), (-20, 20)),
    NECK: ((-60, 50), (-75, 75), (-45, 45)),
}
_THUMB = {"thumb1": 70, "thumb2": 55, "thumb3": 80}
"""Its axes lie askew, so only the size of each turn is limited."""

SHOULDER_CENTRE = quat.between(-Y, quat.normalize(np.array([0.75, -0.25, 0.6])))
SHOULDER_SWING, SHOULDER_TWIST = np.radians(115), np.radians(110)
"""The upper arm stays in a cone about the middle of its range, in which a twist has one meaning everywhere."""

_OTHERS = {"sacroiliac": 20, JAW: 30, **dict.fromkeys(EYES, 50)} | {
    f"{side}_{joint}": most
    for side in SIDES
    for joint, most in {**_THUMB, "subtalar": 35, "midtarsal": 70, "metatarsal": 70}.items()
}
_GROUPS = _MIDDLE | {tuple(f"{side}_{joint}" for joint in group): r for side in SIDES for group, r in _LEFT.items()}
_MEMBERS = np.array([[joint in group for joint in JOINTS] for group in _GROUPS], dtype=float)
_LOW, _HIGH = np.radians(list(_GROUPS.values())).transpose(2, 0, 1)
_HINGES = [INDEX[f"{side}_{joint}"] for side in SIDES for joint in ("hip", "knee", "elbow")]
_SHOULDERS = [INDEX[f"{side}_shoulder"] for side in SIDES]
_ON_THE_RIGHT = np.array([[joint.startswith("r_")] for joint in JOINTS])


def within_limits(rotations: Array, slack: float) -> Array:
    """A whole pose (joints, 4), with no joint further out of range than `slack` [rad]. The root is free."""
    left = np.where(_ON_THE_RIGHT, quat.mirror(rotations), rotations)
    angles = quat.to_euler(left)
    angles[_HINGES] = _hinge_first(left[_HINGES])
    sums = _MEMBERS @ angles
    allowed = np.clip(sums, _LOW - slack, _HIGH + slack)
    angles *= _MEMBERS.T @ np.divide(allowed, sums, out=np.ones_like(sums), where=sums != 0)
    kept = np.where(_MEMBERS.sum(axis=0)[:, None] > 0, quat.from_euler(angles), left)
    bend, twist, aside = quat.about(np.eye(3)[:, None], angles[_HINGES].T)
    kept[_HINGES] = quat.multiply(bend, quat.multiply(aside, twist))
    others = [INDEX[joint] for joint in _OTHERS]
    kept[others] = _at_most(left[others], np.radians(list(_OTHERS.values()))[:, None])
    kept[_SHOULDERS] = within_shoulder_limit(left[_SHOULDERS])
    return np.where(_ON_THE_RIGHT, quat.mirror(kept), kept)


def within_shoulder_limit(left: Array) -> Array:
    """Rotations (..., 4) of a left shoulder, brought into its range."""
    turns = quat.multiply(quat.inverse(SHOULDER_CENTRE), left)
    twists = quat.normalize(turns * [0, 1, 0, 1] + 1e-12 * quat.IDENTITY)
    swings = _at_most(quat.multiply(turns, quat.inverse(twists)), SHOULDER_SWING)
    return quat.multiply(SHOULDER_CENTRE, quat.multiply(swings, _at_most(twists, SHOULDER_TWIST)))


def _at_most(turns: Array, angle: Array | float) -> Array:
    vectors = quat.to_rotation_vector(turns)
    sizes = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return quat.from_rotation_vector(vectors * np.minimum(angle / sizes, 1))


def left_range(joint: str) -> Array:
    """(2, 3): the least and the greatest Euler triple [rad] of a left joint, named without its side."""
    return np.radians(next(ranges for group, ranges in _LEFT.items() if group[0] == joint)).T


def past_shoulder_limit(left: Array) -> Array:
    """By how much [rad] rotations (..., 4) of a left shoulder are out of range."""
    x, y, z, w = np.moveaxis(quat.multiply(quat.inverse(SHOULDER_CENTRE), left), -1, 0)
    swing, twist = 2 * np.arctan2(np.hypot(x, z), np.hypot(y, w)), 2 * np.arctan2(np.abs(y), np.abs(w))
    past: Array = np.maximum(np.maximum(swing - SHOULDER_SWING, twist - SHOULDER_TWIST), 0)
    return past


def past_limits(rotations: Array) -> dict[str, Array]:
    """For whole poses (..., joints, 4): by how much [rad] each joint, or each group by its name, is out of range."""
    past = {
        " + ".join(group): _past(rotations[..., [INDEX[joint] for joint in group], :], ranges)
        for group, ranges in _MIDDLE.items()
    }
    for side, as_left in zip(SIDES, (rotations, quat.mirror(rotations)), strict=True):
        for group, ranges in _LEFT.items():
            turns = as_left[..., [INDEX[f"{side}_{joint}"] for joint in group], :]
            name = group[-1] if group[0].endswith("0") else group[0]
            past[f"{side}_{name}"] = _past(turns, ranges, hinged=group[0] in ("hip", "knee", "elbow"))
        for joint, most in _THUMB.items():
            angle = 2 * np.arccos(np.minimum(np.abs(as_left[..., INDEX[f"{side}_{joint}"], 3]), 1))
            past[f"{side}_{joint}"] = np.maximum(angle - np.radians(most), 0)
        past[f"{side}_shoulder"] = past_shoulder_limit(as_left[..., INDEX[f"{side}_shoulder"], :])
    return past


def _past(turns: Array, ranges: tuple[_Range, ...], hinged: bool = False) -> Array:
    low, high = np.radians(ranges).T
    angles = (_hinge_first(turns) if hinged else quat.to_euler(turns)).sum(axis=-2)
    past: Array = np.maximum(np.maximum(low - angles, angles - high), 0).max(axis=-1)
    return past


def _hinge_first(turns: Array) -> Array:
    """Angles about X, Y and Z such that the turn about X is outermost, and so may pass a right angle."""
    m = quat.to_matrix(turns)
    bend, twist = np.arctan2(m[..., 2, 1], m[..., 1, 1]), np.arctan2(m[..., 0, 2], m[..., 0, 0])
    return np.stack([bend, twist, -np.arcsin(np.clip(m[..., 0, 1], -1, 1))], axis=-1)
