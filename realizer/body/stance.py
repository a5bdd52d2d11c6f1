"""Keeping the feet on the floor."""

import numpy as np

from realizer.body.joints import SIDES, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import chained

_LEGS = np.array([path_to(f"{side}_ankle") for side in SIDES])
_WEIGHT_SHIFT = 0.03
"""A foot this much higher than the other [m] carries a third as much weight."""


def planted_root(offsets: Array, rotations: Array) -> Array:
    """Where the root is (..., 3) if the feet that carry the body stay where they stand in the neutral pose."""
    root: Array = offsets[..., 0, :] - carrying_lift(ankle_lift(offsets, rotations))
    return root


def ankle_lift(offsets: Array, rotations: Array) -> Array:
    """How far each ankle is from its neutral place (..., 2, 3), with the root in its own."""
    bones = offsets.take(_LEGS, -2)
    lift: Array = chained(bones, rotations.take(_LEGS, -2))[..., :3, 3] - np.add.reduce(bones, -2)
    return lift


def carrying_lift(lift: Array) -> Array:
    """The mean (..., 3) of how far both ankles are moved (..., 2, 3), each by the weight that it carries."""
    right = lift[..., 1, :]
    to_left = lift[..., 0, :] - right
    mean: Array = right + to_left * (0.5 - 0.5 * np.tanh(to_left[..., 1:2] / (2 * _WEIGHT_SHIFT)))
    return mean
