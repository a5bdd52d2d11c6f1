"""One rotation as a unit quaternion, a tuple `x y z w`, for compiled code. `quaternion` has them in arrays."""

import math

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import vector as vec
from realizer.body.vector import Vector

Rotation = tuple[float, float, float, float]

IDENTITY: Rotation = (0.0, 0.0, 0.0, 1.0)


@compiled
def get(rows: Array2, row: int) -> Rotation:
    """A row of an array (n, 4), such as a joint of a pose."""
    return rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3]


@compiled
def put(rows: Array2, row: int, q: Rotation) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = q


@compiled
def copy(source: Array2, rows: Array2) -> None:
    """Fill `rows` with the first of the `source`."""
    for row in range(len(rows)):
        put(rows, row, get(source, row))


@compiled
def turn_joint(pose: Array2, joint: int, turn: Rotation) -> None:
    """Turn a joint further, about its parent's axes."""
    put(pose, joint, multiply(turn, get(pose, joint)))


@compiled
def multiply(a: Rotation, b: Rotation) -> Rotation:
    """The rotation `b`, then `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by + ay * bw + az * bx - ax * bz,
        aw * bz + az * bw + ax * by - ay * bx,
        aw * bw - ax * bx - ay * by - az * bz,
    )


@compiled
def inverse(q: Rotation) -> Rotation:
    return -q[0], -q[1], -q[2], q[3]


@compiled
def rotate(q: Rotation, v: Vector) -> Vector:
    """`v` turned by `q`."""
    x, y, z, w = q
    tx, ty, tz = 2 * (y * v[2] - z * v[1]), 2 * (z * v[0] - x * v[2]), 2 * (x * v[1] - y * v[0])
    return v[0] + w * tx + y * tz - z * ty, v[1] + w * ty + z * tx - x * tz, v[2] + w * tz + x * ty - y * tx


@compiled
def dot(a: Rotation, b: Rotation) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@compiled
def normalize(q: Rotation) -> Rotation:
    x, y, z, w = q
    factor = 1 / math.sqrt(x * x + y * y + z * z + w * w + 1e-300)
    return x * factor, y * factor, z * factor, w * factor


@compiled
def weighted_sum(a: Rotation, of_a: float, b: Rotation, of_b: float) -> Rotation:
    """Not of unit length."""
    return a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b, a[3] * of_a + b[3] * of_b


@compiled
def blend(a: Rotation, b: Rotation, weight: float) -> Rotation:
    """Normalized linear interpolation the short way."""
    return normalize(weighted_sum(a, 1 - weight, b, math.copysign(weight, dot(a, b))))


@compiled
def about(axis: Vector, angle: float) -> Rotation:
    """A turn of `angle` [rad] about a unit `axis`."""
    sine = math.sin(angle / 2)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(angle / 2)


@compiled
def from_vector(v: Vector) -> Rotation:
    """The turn about `v` by its length [rad]."""
    angle = vec.length(v)
    return about(vec.scale(v, 1 / angle), angle)


@compiled
def to_vector(q: Rotation) -> Vector:
    """Axis times angle [rad]. That is more than a half turn if `w` is negative."""
    x, y, z, w = q
    sine = vec.length((x, y, z))
    return vec.scale((x, y, z), 2 * math.atan2(sine, w) / sine)


@compiled
def between(a: Vector, b: Vector) -> Rotation:
    """The shortest turn from direction `a` to direction `b`, both of unit length."""
    w = 1 + vec.dot(a, b)
    if w < 1e-12:  # They are opposite, so any normal will do.
        b = vec.X if abs(a[0]) < 0.9 else vec.Y
    x, y, z = vec.cross(a, b)
    return normalize((x, y, z, w))
