"""Keeping the feet on the floor."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, SIDES
from realizer.body.quaternion import Array

_LEGS = np.array([[INDEX[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle")] for side in SIDES])
_PELVIS = INDEX["sacroiliac"]
_WEIGHT_SHIFT = 0.03
"""A foot this much higher than the other [m] carries a third as much weight."""


def planted_root(offsets: Array, rotations: Array) -> Array:
    """Where the root is (..., 3) if the feet that carry the body stay where they stand in the neutral pose."""
    neutral = offsets[..., _PELVIS, None, :] + offsets[..., _LEGS, :].sum(axis=-2)
    ankles = offsets[..., _LEGS[:, 2], :]
    for bone in (1, 0):
        ankles = offsets[..., _LEGS[:, bone], :] + quat.rotate(rotations[..., _LEGS[:, bone], :], ankles)
    for joint, origin in ((_PELVIS, offsets[..., _PELVIS, None, :]), (0, 0.0)):
        ankles = origin + quat.rotate(rotations[..., joint, None, :], ankles)
    root: Array = offsets[..., 0, :] - carrying_lift(ankles - neutral)
    return root


def carrying_lift(lift: Array) -> Array:
    """The mean (..., 3) of how far both ankles are moved (..., 2, 3), each by the weight that it carries."""
    load = np.exp((lift[..., 1:2].min(axis=-2, keepdims=True) - lift[..., 1:2]) / _WEIGHT_SHIFT)
    mean: Array = (lift * load).sum(axis=-2) / load.sum(axis=-2)
    return mean
