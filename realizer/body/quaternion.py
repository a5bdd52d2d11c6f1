"""Rotations as unit quaternions `x y z w`. Every function broadcasts over leading axes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
X, Y, Z = np.eye(3)

_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)[None, :])
_CROSSING = _CROSS.swapaxes(1, 2).reshape(3, 9)
_PRODUCT = np.zeros((4, 4, 4))
_PRODUCT[:3, :3, :3] = _CROSS
_PRODUCT[:3, :3, 3] = -np.eye(3)
_PRODUCT[3] = _PRODUCT[:, 3] = np.eye(4)
_CONJUGATE: Array = np.array([-1.0, -1.0, -1.0, 1.0])
_MIRROR: Array = np.array([1.0, -1.0, -1.0, 1.0])
_MATRIX = np.einsum("akm,mbi,b->abik", _PRODUCT[:, :3], _PRODUCT[:, :, :3], _CONJUGATE)
_TRANSFORM = np.zeros((4, 4, 4, 4))
_TRANSFORM[..., :3, :3], _TRANSFORM[..., 3, 3] = _MATRIX, np.eye(4)
_ONES = {size: np.ones((size, size)) for size in (2, 3, 4)}


def _bilinear(table: Array) -> Callable[[Array, Array], Array]:
    """The function that sums `a[i] * b[j] * table[i, j]`.

    numpy is slow along a short last axis, and quick at matrix products. So those pick the factors, and add up.
    """
    size = len(table)
    i, j = np.nonzero(table.any(axis=-1))
    firsts, seconds, sums = np.eye(size).take(i, 1), np.eye(size).take(j, 1), table[i, j]

    def product(a: Array, b: Array) -> Array:
        result: Array
        if a.shape == b.shape:
            terms = a.reshape(-1, size).dot(firsts) * b.reshape(-1, size).dot(seconds)
            result = terms.dot(sums).reshape(a.shape)
        else:
            result = ((a @ firsts) * (b @ seconds)) @ sums
        return result

    return product


def _quadratic(table: Array) -> Callable[[Array], Array]:
    """The function that sums `q[i] * q[j] * table[i, j]` for quaternions, from the ten squares that span those."""
    i, j = np.triu_indices(4)
    sides, shape = np.maximum(np.eye(4).take(i, 1), np.eye(4).take(j, 1)), table.shape[2:]
    at_sides = np.einsum("ia,ja,ijk->ak", sides, sides, table.reshape(4, 4, -1))
    sums = np.linalg.solve(np.square(sides.T @ sides), at_sides).round(9)

    def form(q: Array) -> Array:
        result: Array = np.square(q.reshape(-1, 4).dot(sides)).dot(sums).reshape(q.shape[:-1] + shape)
        return result

    return form


_cross, _product = _bilinear(_CROSS), _bilinear(_PRODUCT)
_matrix, _transform = _quadratic(_MATRIX), _quadratic(_TRANSFORM)


def _summed(a: Array) -> Array:
    """The sum over the last axis, in each place of that axis."""
    size = a.shape[-1]
    sums: Array = a.dot(_ONES[size]) if a.ndim < 3 else a.reshape(-1, size).dot(_ONES[size]).reshape(a.shape)
    return sums


def _length(a: Array) -> Array:
    """Never quite zero, so that it can be divided by."""
    length: Array = np.sqrt(np.vecdot(a, a) + 1e-300)[..., None]
    return length


def dot(a: Array, b: Array) -> Array:
    """The dot product over the last axis, which is kept with length 1."""
    product: Array = np.vecdot(a, b)[..., None]
    return product


def cross(a: Array, b: Array) -> Array:
    """The cross product of vectors."""
    return _cross(a, b)


def crossing(a: Array) -> Array:
    """The 3 x 3 matrix that takes a column vector `b` to `cross(a, b)`, and a row vector to `cross(b, a)`."""
    matrix: Array = a.reshape(-1, 3).dot(_CROSSING).reshape(*a.shape, 3)
    return matrix


def normalize(a: Array) -> Array:
    """Vectors or quaternions at unit length; zero stays zero."""
    return a / np.sqrt(_summed(a * a) + 1e-300)


def multiply(a: Array, b: Array) -> Array:
    """The rotation `b`, then `a`."""
    return _product(a, b)


def inverse(q: Array) -> Array:
    """The opposite rotation."""
    return q * _CONJUGATE


def to_matrix(q: Array) -> Array:
    """The 3 x 3 matrix that acts on column vectors."""
    return _matrix(q)


def to_transform(q: Array, shift: Array) -> Array:
    """The 4 x 4 matrix that turns by `q` and then moves by `shift`."""
    transform = _transform(q)
    transform[..., :3, 3] = shift
    return transform


def rotate(q: Array, vector: Array) -> Array:
    """`vector` turned by `q`."""
    turned: Array = np.vecdot(to_matrix(q), vector[..., None, :])
    return turned


def about(axis: Array, angle: ArrayLike) -> Array:
    """A turn of `angle` [rad] about a unit `axis`."""
    half = 0.5 * np.asarray(angle, dtype=np.float64)[..., None]
    vector = axis * np.sin(half)
    turn = np.empty((*vector.shape[:-1], 4))
    turn[..., :3], turn[..., 3:] = vector, np.cos(half)
    return turn


def _euler_sums() -> Array:
    """Products of sines are sums of sines. These are their weights, fitted to the turns by none or half a circle."""
    angles = np.pi * (np.arange(8)[:, None] >> np.arange(3) & 1)
    turns = multiply(about(Y, angles[:, 1]), multiply(about(X, angles[:, 0]), about(Z, angles[:, 2])))
    return np.linalg.solve(np.sin(angles @ _EULER_HALVES + _EULER_PHASES), turns).round(12)


_EULER_HALVES = np.tile([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1]], 2) / 2
_EULER_PHASES = np.repeat([0.0, np.pi / 2], 4)
_EULER_SUMS = _euler_sums()


def from_euler(angles: Array) -> Array:
    """Elckerlyc's Euler triple `rx, ry, rz` [rad]: about Z first, then X, then Y."""
    turn: Array = np.sin(angles @ _EULER_HALVES + _EULER_PHASES) @ _EULER_SUMS
    return turn


def to_euler(q: Array) -> Array:
    """The Euler triple that `from_euler` takes, with `rx` within a right angle."""
    m = to_matrix(q)
    rx = -np.arcsin(np.clip(m[..., 1, 2], -1, 1))
    return np.stack([rx, np.arctan2(m[..., 0, 2], m[..., 2, 2]), np.arctan2(m[..., 1, 0], m[..., 1, 1])], axis=-1)


def from_rotation_vector(vector: Array) -> Array:
    """The turn about `vector` by its length [rad]."""
    angle = _length(vector)
    half = 0.5 * angle
    return np.concatenate([vector * (np.sin(half) / angle), np.cos(half)], axis=-1)


def to_rotation_vector(q: Array) -> Array:
    """Axis times angle [rad], the short way round."""
    vector, w = q[..., :3], q[..., 3:]
    sine = _length(vector)
    scaled: Array = vector * np.copysign(2 * np.arctan2(sine, np.abs(w)) / sine, w)
    return scaled


def between(a: Array, b: Array) -> Array:
    """The shortest turn from direction `a` to direction `b`, both of unit length."""
    axis, w = cross(a, b), 1 + dot(a, b)
    opposite = w < 1e-12
    if np.count_nonzero(opposite):
        any_normal = cross(a, np.where(np.abs(a[..., :1]) < 0.9, X, Y))
        axis = np.where(opposite, any_normal, axis)
    return normalize(np.concatenate([axis, w], axis=-1))


def from_axes(x: Array, y: Array, z: Array) -> Array:
    """The rotation that takes X, Y and Z to these orthonormal axes."""
    matrix = np.stack(np.broadcast_arrays(x, y, z), axis=-1)
    # This is 4 q q^T; its longest row gives q without loss of precision.
    outer = (matrix.reshape(-1, 9) @ _MATRIX.reshape(16, 9).T).reshape(-1, 4, 4)
    outer = 0.5 * (outer + outer.swapaxes(1, 2)) + np.eye(4)
    longest = outer.diagonal(axis1=1, axis2=2).argmax(axis=1)
    return normalize(outer[np.arange(len(outer)), longest]).reshape(*matrix.shape[:-2], 4)


def blend(a: Array, b: Array, weight: Array) -> Array:
    """Normalized linear interpolation the short way; `weight` ends in an axis of length 1, or 4."""
    return normalize(a * (1 - weight) + b * np.copysign(weight, _summed(a * b)))


def slerp(a: Array, b: Array, weight: Array) -> Array:
    """Interpolation at constant angular speed; `weight` ends in an axis of length 1."""
    return multiply(a, from_rotation_vector(weight * to_rotation_vector(multiply(inverse(a), b))))


def unflipped(turns: Array) -> Array:
    """The same rotations (frames, ..., 4), each with the sign that is nearer to the one before."""
    before = np.concatenate([turns[:1], turns[:-1]])
    return turns * np.cumprod(np.where(dot(turns, before) < 0, -1, 1), axis=0)


def mirror(q: Array) -> Array:
    """The same turn on the other side of the body."""
    return q * _MIRROR


def aimed(q: Array, axis: Array, goal: Array) -> Array:
    """`q`, and then the shortest turn that lays `axis` along `goal`. Both are of unit length."""
    return multiply(between(rotate(q, axis), goal), q)
