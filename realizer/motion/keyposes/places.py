"""The named places of gesture space and of the body, for a left hand; +X is out."""

import numpy as np

from realizer.body.collision import collision_model
from realizer.body.joints import EYES
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton

_ADULT_ARM = 0.52

SIDEWAYS = {
    "opposite": (-0.7, 0.0),
    "centre": (0.0, 0.0),
    "inner": (0.55, 0.0),
    "side": (1.0, 0.0),
    "outer": (1.0, 0.15),
    "wide": (1.0, 0.33),
}
"""A share of the way to the shoulder, and metres beyond."""
_TRUNK_HEIGHTS = {"thigh": -0.15, "hip": 0.05, "waist": 0.33, "ribs": 0.53, "chest": 0.74, "shoulder": 1.0}
"""Shares of the way from the hips to the shoulders."""
_HEAD_HEIGHTS = {"chin": -0.9, "eyes": 0.0, "crown": 1.1, "overhead": 2.2}
"""In half heights of the head, from the eyes."""
HEIGHTS = (*_TRUNK_HEIGHTS, *_HEAD_HEIGHTS)
_BEFORE_CHEST = {"near": 0.07, "ahead": 0.17, "far": 0.32}
DEPTHS = ("behind", "beside", *_BEFORE_CHEST)

_ON_SOLIDS = {
    "crown": ("head", 0.2, 1.0, 0.0),
    "forehead": ("head", 0.0, 0.4, 0.98),
    "temple": ("head", 0.9, 0.25, 0.55),
    "eye": ("head", 0.38, -0.1, 1.0),
    "ear": ("head", 1.05, -0.25, -0.1),
    "nose": ("head", 0.0, -0.35, 1.14),
    "cheek": ("head", 0.72, -0.55, 0.62),
    "mouth": ("head", 0.0, -0.65, 1.03),
    "chin": ("head", 0.0, -1.0, 0.88),
    "nape": ("head", 0.0, -0.75, -0.85),
    "shoulder": ("chest", 0.95, 0.95, -0.1),
    "chest": ("chest", 0.0, 0.15, 1.0),
    "belly": ("belly", 0.0, -0.1, 1.0),
    "back": ("belly", 0.0, -0.6, -1.05),
    "hip": ("belly", 1.0, -0.35, 0.0),
}
"""In the radii of a solid, from its centre."""
_ON_THIGH = {"thigh": (0.8, -0.35, 0.0), "lap": (0.1, -0.5, 0.75), "knee": (0.05, -0.92, 0.6)}
"""Out and forward in half widths of the hips, and up in lengths of the thigh."""
ON_BODY = (*_ON_SOLIDS, *_ON_THIGH)


def arm_scale(skeleton: Skeleton) -> float:
    """What an adult's metre comes to on this body."""
    return (skeleton.length("l_elbow") + skeleton.length("l_wrist")) / _ADULT_ARM


def locate(place: tuple[str, str, str] | str, skeleton: Skeleton) -> tuple[str, Array]:
    """The joint that a place moves with, and where it is from that joint [m]."""
    solids = collision_model(skeleton).solids
    if isinstance(place, tuple):
        return "vt1", _in_space(*place, skeleton) - skeleton.centre("vt1")
    if place in _ON_THIGH:
        width = skeleton.centre("l_hip")[0]
        return "l_hip", np.array(_ON_THIGH[place]) * [width, skeleton.length("l_knee"), width]
    solid = solids[_ON_SOLIDS[place][0]]
    return solid.joint, solid.centre + solid.radii * _ON_SOLIDS[place][1:] - skeleton.centre(solid.joint)


def _in_space(sideways: str, height: str, depth: str, skeleton: Skeleton) -> Array:
    hip, shoulder, eye = (skeleton.centre(joint) for joint in ("l_hip", "l_shoulder", EYES[0]))
    solids, scale = collision_model(skeleton).solids, arm_scale(skeleton)
    share, beyond = SIDEWAYS[sideways]
    if height in _TRUNK_HEIGHTS:
        y = hip[1] + _TRUNK_HEIGHTS[height] * (shoulder[1] - hip[1])
    else:
        y = eye[1] + _HEAD_HEIGHTS[height] * solids["head"].radii[1]
    middle, deep = solids["chest"].centre[2], solids["chest"].radii[2]
    depths = {word: middle + deep + gap * scale for word, gap in _BEFORE_CHEST.items()}
    depths |= {"behind": middle - deep - 0.05 * scale, "beside": middle}
    return np.array([share * shoulder[0] + beyond * scale, y, depths[depth]])
