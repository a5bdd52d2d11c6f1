"""The way from pose to pose."""

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array


class Curves:
    """Cubic splines through values at `knots` [s], read at `times`. They stop at every knot that is not `through`."""

    def __init__(self, knots: Array, through: NDArray[np.bool_], times: Array) -> None:
        spans = np.diff(knots)
        self._segment = np.clip(knots.searchsorted(times, side="right") - 1, 0, len(spans) - 1)
        self._span = spans[self._segment, None]
        self._u = np.clip((times - knots[self._segment])[:, None] / self._span, 0, 1)
        # Where it goes through, the slope is the one that keeps the acceleration continuous.
        slopes, values = np.eye(len(knots)), np.zeros((len(knots), len(knots)))
        for k in np.flatnonzero(through[1:-1]) + 1:
            a, b = 1 / spans[k - 1], 1 / spans[k]
            slopes[k, k - 1 : k + 2] = a, 2 * (a + b), b
            values[k, k - 1 : k + 2] = -3 * a * a, 3 * (a * a - b * b), 3 * b * b
        self._slopes = np.linalg.solve(slopes, values)

    def __call__(self, values: Array) -> Array:
        """(times, channels) for `values` (knots, channels)."""
        start, a, b, c = self._coefficients(values)
        return start + self._u * (a + self._u * (b + self._u * c))

    def rate(self, values: Array) -> Array:
        """The same curves' change in a second."""
        _, a, b, c = self._coefficients(values)
        return (a + self._u * (2 * b + 3 * self._u * c)) / self._span

    def eased(self, values: Array) -> Array:
        """As if it stopped at every knot, and so never beyond the values."""
        start, end = values[self._segment], values[self._segment + 1]
        eased: Array = start + (end - start) * self._u**2 * (3 - 2 * self._u)
        return eased

    def _coefficients(self, values: Array) -> tuple[Array, Array, Array, Array]:
        slopes = self._slopes @ values
        still = np.abs(np.diff(values, axis=0)).max(axis=1) < 1e-9
        slopes[:-1][still] = slopes[1:][still] = 0  # What is the same in two poses does not stir between them.
        start, rise = values[self._segment], values[self._segment + 1] - values[self._segment]
        leaving, arriving = slopes[self._segment] * self._span, slopes[self._segment + 1] * self._span
        return start, leaving, 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise
