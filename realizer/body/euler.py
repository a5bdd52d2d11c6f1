"""Rotations as three angles [rad], in any order of X, Y and Z. The order `ZXY` is the product Rz Rx Ry."""

import numpy as np

from realizer.body.quaternion import Array


def from_angles(angles: Array, order: str) -> Array:
    """The rotations (..., 4) of angles (..., 3)."""
    from scipy.spatial.transform import Rotation

    rows = Rotation.from_euler(order, angles.reshape(-1, 3)).as_quat()
    return np.asarray(rows).reshape(*angles.shape[:-1], 4)


def to_angles(turns: Array, order: str) -> Array:
    """Of the two triples that give each rotation, the smaller. So an elbow past a right angle is still just bent."""
    from scipy.spatial.transform import Rotation

    rows = Rotation.from_quat(turns.reshape(-1, 4)).as_euler(order, suppress_warnings=True)
    angles = rows.reshape(*turns.shape[:-1], 3)
    return np.where(_size(_other_triple(angles)) < _size(angles), _other_triple(angles), angles)


def unbroken(angles: Array) -> Array:
    """The same rotations (frames, ..., 3) with no leap between frames, for programs that interpolate angles."""
    swaps = _size(_other_triple(angles[1:]) - angles[:-1]) < _size(angles[1:] - angles[:-1])
    swapped = np.cumsum(np.concatenate([np.zeros((1, *swaps.shape[1:]), dtype=bool), swaps]), axis=0) % 2 == 1
    return np.unwrap(np.where(swapped, _other_triple(angles), angles), axis=0)


def _other_triple(angles: Array) -> Array:
    return _wrapped(np.pi + angles * [1, -1, 1])


def _wrapped(angles: Array) -> Array:
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def _size(angles: Array) -> Array:
    return np.asarray(np.abs(_wrapped(angles)).sum(axis=-1, keepdims=True))
