"""The named places of gesture space and of the body, for a left hand; +X is out."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body.collision import collision_model
from realizer.body.joints import EYES, JOINTS, NECK
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, forward_kinematics, neutral_poses
from realizer.body.surface import body_surface

_ADULT_ARM = 0.52
EYE_HEIGHT = 0.59
"""An adult's, over `vl5` [m]."""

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


@dataclass(frozen=True, slots=True)
class FromSpine:
    """A place as the sum of two vectors from `vl5` [m]. If that is inside the body, the place is in front of it."""

    on_an_adult: tuple[float, float, float]
    """Its height scales with that of the eyes, and the rest with the arm."""
    on_anyone: tuple[float, float, float]


Place = tuple[str, str, str] | str | FromSpine
"""The first is words for side, height and depth in gesture space; the second is one of `ON_BODY`."""


class _OnBody(NamedTuple):
    """A place is where a line leaves the body."""

    part: str
    through: tuple[float, float, float]
    """A point of the line, in the measures of that part: see `_measures`."""
    outward: tuple[float, float, float]


_ON_BODY = {
    "crown": _OnBody("head", (0.15, 1.0, -0.7), (0, 1, 0)),
    "forehead": _OnBody("head", (0.0, 0.42, 0.2), (0, 0, 1)),
    "temple": _OnBody("head", (0.6, 0.3, -0.2), (0.9, 0, 0.44)),
    "eye": _OnBody("head", (0.28, 0.0, 0.2), (0, 0, 1)),
    "ear": _OnBody("head", (0.7, -0.17, -0.75), (1, 0, 0)),
    "nose": _OnBody("head", (0.0, -0.32, 0.3), (0, 0, 1)),
    "cheek": _OnBody("head", (0.45, -0.5, -0.1), (0.8, 0, 0.6)),
    "mouth": _OnBody("head", (0.0, -0.63, 0.2), (0, 0, 1)),
    "chin": _OnBody("head", (0.0, -1.0, 0.1), (0, -0.6, 0.8)),
    "nape": _OnBody("head", (0.0, -0.7, -1.4), (0, 0, -1)),
    "neck": _OnBody("neck", (0.0, 0.55, 0.0), (1, 0, 0)),
    "shoulder": _OnBody("chest", (0.8, 1.1, -0.1), (0, 1, 0)),
    "chest": _OnBody("chest", (0.0, 0.78, 0.6), (0, 0, 1)),
    "belly": _OnBody("belly", (0.0, 0.32, 0.6), (0, 0, 1)),
    "back": _OnBody("belly", (0.0, 0.11, -0.6), (0, 0, -1)),
    "hip": _OnBody("belly", (0.8, 0.21, 0.15), (1, 0, 0)),
    "thigh": _OnBody("left thigh", (0.8, -0.35, 0.0), (1, 0, 0)),
    "lap": _OnBody("left thigh", (0.1, -0.5, 0.75), (0, 0, 1)),
    "knee": _OnBody("left thigh", (0.05, -0.92, 0.6), (0, 0, 1)),
}
ON_BODY = tuple(_ON_BODY)
_LINE = np.linspace(-0.2, 0.2, 201)[:, None]
"""Where along its line a place is looked for, on an adult [m]."""
_FORWARD = np.linspace(0, 0.5, 51)[:, None] * [0, 0, 1]
_WRIST = 0.05
"""Its thickness [m]."""
_LIFTED = 0.02
"""A hand that is this far outward of a place does not touch it [m]."""


def is_on_surface(place: str, offset: tuple[float, float, float]) -> bool:
    """Whether this offset from a place on the body leads along the body, rather than away from it."""
    return sum(a * b for a, b in zip(offset, _ON_BODY[place].outward, strict=True)) < _LIFTED


def arm_scale(skeleton: Skeleton) -> float:
    """What an adult's metre comes to on this body."""
    return (skeleton.length("l_elbow") + skeleton.length("l_wrist")) / _ADULT_ARM


def locate(place: Place, skeleton: Skeleton) -> tuple[str, Array]:
    """The joint that a place moves with, and where it is from that joint [m]."""
    if isinstance(place, str):
        return _on_body(place, skeleton)
    point = _from_spine(place, skeleton) if isinstance(place, FromSpine) else _in_space(*place, skeleton)
    return "vt1", point - skeleton.centre("vt1")


@lru_cache(maxsize=256)
def _from_spine(place: FromSpine, skeleton: Skeleton) -> Array:
    origin, scale = skeleton.centre("vl5"), arm_scale(skeleton)
    height = (skeleton.centre(EYES[0]) - origin)[1] / EYE_HEIGHT
    line = origin + np.multiply(place.on_an_adult, [scale, height, scale]) + place.on_anyone + scale * _FORWARD
    gaps = body_surface(skeleton).distances(line, *_standing(skeleton), _WRIST)[0].min(axis=0)
    return np.asarray(line[(gaps >= scale * _WRIST / 2).argmax()])


@lru_cache(maxsize=32)
def _standing(skeleton: Skeleton) -> tuple[Array, Array]:
    return forward_kinematics(skeleton.offsets, skeleton.offsets[0], neutral_poses())


@lru_cache(maxsize=256)
def _on_body(place: str, skeleton: Skeleton) -> tuple[str, Array]:
    part, through, outward = _ON_BODY[place]
    body, (origin, units) = body_surface(skeleton), _measures(part, skeleton)
    line = origin + units * through + arm_scale(skeleton) * _LINE * outward
    inside = np.flatnonzero(body.distances(line, *_standing(skeleton), 0.0)[0].min(axis=0) < 0)
    joint = JOINTS[body.parts[part].joint]
    # Only as far as the line stays inside: further on it may meet another part.
    last = inside[np.diff(inside, append=len(line) + 1) > 1] if len(inside) else np.array([len(line) // 2])
    return joint, line[last[np.abs(last - len(line) // 2).argmin()]] - skeleton.centre(joint)


def _measures(part: str, skeleton: Skeleton) -> tuple[Array, Array]:
    """The origin of the places on a part, and their units along each axis [m]."""
    hip, shoulder, eye, neck, skull = map(skeleton.centre, ("l_hip", "l_shoulder", EYES[0], NECK[0], NECK[-1]))
    if part == "head":  # From between the eyes, in their height above the chin.
        profile = body_surface(skeleton).parts[part].profile + skull
        chin = profile[(profile @ [0, -1, 1]).argmax()]
        return eye * [0, 1, 1], np.full(3, max(eye[1] - chin[1], 2 * eye[0]))
    if part == "neck":
        return neck, np.full(3, skull[1] - neck[1])
    if part == "left thigh":
        return hip, np.array([hip[0], skeleton.length("l_knee"), hip[0]])
    return np.array([0, hip[1], (hip[2] + shoulder[2]) / 2]), np.array([shoulder[0], shoulder[1] - hip[1], shoulder[0]])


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
