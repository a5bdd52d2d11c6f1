"""The splines of Elckerlyc's formulas. Every argument is a number, or an array with one for each time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array

_NOISE = np.random.default_rng(0).random(256)


def hermite(*arguments: Array) -> Array:
    """`hermite(x, m0, mn, p0, ..., pk)`: point i lies at x = i; the outer tangents are m0 and mn."""
    x, first, last, *values = _columns(arguments)
    points = np.array(values)
    tangents = np.concatenate([[first], (points[2:] - points[:-2]) / 2, [last]])
    x = np.clip(np.nan_to_num(x), 0, len(points) - 1)
    segment = np.minimum(x.astype(int), len(points) - 2)
    return _cubic(x - segment, segment, points, tangents[:-1], tangents[1:])


def tcbspline(*arguments: Array) -> Array:
    """`tcbspline(t, m0, mn, p0, t0, [p, t, T, C, B]..., pn, tn)`: a Kochanek-Bartels spline."""
    t, first, last, *rest = _columns(arguments)
    inner = np.array(rest[2:-2]).reshape(-1, 5, len(t))
    points = np.concatenate([[rest[0]], inner[:, 0], [rest[-2]]])
    times = np.concatenate([[rest[1]], inner[:, 1], [rest[-1]]])
    tension, continuity, bias = inner[:, 2], inner[:, 3], inner[:, 4]
    spans, steps = np.diff(times, axis=0), np.diff(points, axis=0)
    behind, ahead = (1 + bias) * steps[:-1], (1 - bias) * steps[1:]
    # Each tangent is scaled by the other segment's length. Elckerlyc does so, and its files count on it.
    scale = (1 - tension) / (spans[:-1] + spans[1:])
    leaving = ((1 + continuity) * behind + (1 - continuity) * ahead) * scale * spans[:-1]
    arriving = ((1 - continuity) * behind + (1 + continuity) * ahead) * scale * spans[1:]
    segment, column = (t >= times[1:-1]).sum(axis=0), np.arange(len(t))
    u = np.clip(np.nan_to_num((t - times[segment, column]) / spans[segment, column], nan=1.0), 0, 1)
    return _cubic(u, segment, points, np.concatenate([[first], leaving]), np.concatenate([arriving, [last]]))


def noise(x: Array, period: Array) -> Array:
    """Smooth values from about 0 to 1 that repeat every `period`, and are the same in every run."""
    x, period = _columns((x, period))
    whole, count = np.floor(np.nan_to_num(x)), np.clip(np.nan_to_num(period), 1, len(_NOISE)).astype(int)
    before, a, b, after = (_NOISE[((whole + step) % count).astype(int)] for step in range(-1, 3))
    return hermite(x - whole, (b - before) / 2, (after - a) / 2, a, b)


def _columns(arguments: Sequence[Array]) -> list[Array]:
    return list(np.broadcast_arrays(*map(np.atleast_1d, arguments)))


def _cubic(u: Array, segment: NDArray[np.intp], points: Array, leaving: Array, arriving: Array) -> Array:
    column = np.arange(len(u))
    p0, p1 = points[segment, column], points[segment + 1, column]
    a, b = leaving[segment, column], arriving[segment, column]
    value: Array = p0 + u * (a + u * (3 * (p1 - p0) - 2 * a - b + u * (2 * (p0 - p1) + a + b)))
    return value
