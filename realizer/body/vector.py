"""One vector as a tuple `x y z`, for compiled code."""

import math

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2

Vector = tuple[float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)
X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)


@compiled
def get(rows: Array2, row: int) -> Vector:
    """A row of an array (n, 3)."""
    return rows[row, 0], rows[row, 1], rows[row, 2]


@compiled
def put(rows: Array2, row: int, v: Vector) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2] = v


@compiled
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@compiled
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def scale(v: Vector, factor: float) -> Vector:
    return v[0] * factor, v[1] * factor, v[2] * factor


@compiled
def lerp(a: Vector, b: Vector, share: float) -> Vector:
    """This share of the way from `a` to `b`."""
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def length(v: Vector) -> float:
    """Never quite zero, so that it can be divided by."""
    return math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-300)


@compiled
def normalize(v: Vector) -> Vector:
    """At unit length; zero stays zero."""
    return scale(v, 1 / length(v))
