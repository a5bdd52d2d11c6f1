"""A pose and a face as a row of numbers, each with its step: the root's position, three for each joint, and weights.

A joint's three are its modified Rodrigues parameters. They have no gimbal lock, an error in them never grows on the
way to a rotation, and that way needs no sine, so every decoder gets the same bits.
"""

from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joints import EYES, INDEX, JOINTS, LEGS, NECK, SPINE
from realizer.body.quaternion import Array

VERSION = 1
QUALITIES = range(1, 32)
USUAL_QUALITY = 8

_ROOT_STEP = 0.000125
"""[m]"""
_TURN_STEP = np.radians(0.1) / 4
_TRUNK_STEP = _TURN_STEP / 2
"""A step there moves all that hangs on it, and the face is where people look."""
_WEIGHT_STEP = 1 / 512
_FINE = (*LEGS, *SPINE, *NECK, *EYES)
_FIRST_JOINTS = ("vl5", EYES[0], "l_sternoclavicular", "l_thumb1", "r_sternoclavicular", "r_thumb1")
_FIRST_SHAPES = (SHAPES[0], "jawForward", "browDownLeft")
_FACE = 3 + 3 * len(JOINTS)


@dataclass(frozen=True, slots=True)
class Coding:
    """How frames are quantized: all that a decoder has to be told."""

    version: int
    quality: int
    steps: list[float]
    """For each parameter."""
    groups: list[int]
    """How many parameters each has. One that is at rest costs a single decision."""

    @classmethod
    def at(cls, quality: int) -> Self:
        """The coding of a quality: 1 is the finest, and 31 the coarsest."""
        if not isinstance(quality, Integral) or quality not in QUALITIES:
            raise RealizerError(f"the quality must be a whole number from {QUALITIES[0]} to {QUALITIES[-1]}")
        turns = np.repeat([_TRUNK_STEP if joint in _FINE else _TURN_STEP for joint in JOINTS], 3)
        steps = quality * np.r_[[_ROOT_STEP] * 3, turns, [_WEIGHT_STEP] * len(SHAPES)]
        firsts = [*(3 + 3 * INDEX[joint] for joint in _FIRST_JOINTS), *(_FACE + SHAPE_INDEX[s] for s in _FIRST_SHAPES)]
        return cls(
            VERSION, int(quality), [float(f"{s:.4g}") for s in steps], np.diff([0, *firsts, len(steps)]).tolist()
        )

    def check(self) -> None:
        """Raise if it is not one that we can decode."""
        require_version(self.version)
        fits = len(self.steps) == sum(self.groups) == _FACE + len(SHAPES) and min(self.groups) > 0
        if not (fits and all(0 < step <= 1 for step in self.steps)):
            raise RealizerError("the compact data is damaged: its steps and groups do not fit our joints and face")


def require_version(version: int) -> None:
    """Raise for a version of the coding that is not ours."""
    if version != VERSION:
        raise RealizerError(f"this is version {version} of the compact coding; this release reads version {VERSION}")


def to_parameters(root: Array, rotations: Array, face: Array) -> Array:
    """(..., parameters), from root (..., 3), rotations (..., joints, 4) and face (..., 52)."""
    w = rotations[..., 3:]
    turns = rotations[..., :3] / (w + np.copysign(1, w))
    return np.concatenate([root, turns.reshape(*root.shape[:-1], -1), face], axis=-1)


def from_parameters(values: Array) -> tuple[Array, Array, Array]:
    """The root, rotations and face that `to_parameters` took."""
    turns = values[..., 3:_FACE].reshape(*values.shape[:-1], -1, 3)
    squares = turns * turns
    size = squares[..., :1] + squares[..., 1:2] + squares[..., 2:]
    rotations = np.concatenate([2 * turns, 1 - size], axis=-1) / (1 + size)
    return values[..., :3], rotations, values[..., _FACE:].clip(0, 1)
