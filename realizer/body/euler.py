"""Rotations as three angles [rad], in any order of X, Y and Z. The order `ZXY` is the product Rz Rx Ry."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array

_LOCKED = 1e-7


def from_angles(angles: Array, order: str) -> Array:
    """The rotations (..., 4) of angles (..., 3)."""
    first, second, third = (quat.about(np.eye(3)["XYZ".index(axis)], angles[..., n]) for n, axis in enumerate(order))
    return quat.multiply(first, quat.multiply(second, third))


def to_angles(turns: Array, order: str) -> Array:
    """Of the two triples that give each rotation, the smaller. So an elbow past a right angle is still just bent."""
    i, j, k = map("XYZ".index, order)
    sign, m = 1.0 if (j - i) % 3 == 1 else -1.0, quat.to_matrix(turns)
    across = np.hypot(m[..., i, i], m[..., i, j])
    third = np.where(across < _LOCKED, 0.0, np.arctan2(-sign * m[..., i, j], m[..., i, i]))
    # Taken from what the third leaves, the first is right even where the two turn about one axis.
    column = np.cos(third)[..., None] * m[..., j] + sign * np.sin(third)[..., None] * m[..., i]
    first = np.arctan2(sign * column[..., k], column[..., j])
    angles = np.stack([first, np.arctan2(sign * m[..., i, k], across), third], axis=-1)
    return np.where(_size(_twin(angles)) < _size(angles), _twin(angles), angles)


def unbroken(angles: Array) -> Array:
    """The same rotations (frames, ..., 3) with no leap between frames, for programs that interpolate angles."""
    swaps = _size(_twin(angles[1:]) - angles[:-1]) < _size(angles[1:] - angles[:-1])
    swapped = np.cumsum(np.concatenate([np.zeros((1, *swaps.shape[1:]), dtype=bool), swaps]), axis=0) % 2 == 1
    return np.unwrap(np.where(swapped, _twin(angles), angles), axis=0)


def _twin(angles: Array) -> Array:
    return _wrapped(np.pi + angles * [1, -1, 1])


def _wrapped(angles: Array) -> Array:
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def _size(angles: Array) -> Array:
    return np.asarray(np.abs(_wrapped(angles)).sum(axis=-1, keepdims=True))
