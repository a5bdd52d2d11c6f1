"""The splines that lead from one key pose to the next."""

from functools import cached_property

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import NDArray

from realizer.body.easing import smooth_step
from realizer.body.quaternion import Array

# The quintics that have a unit acceleration at the start, or at the end, and nothing else at either.
_STARTING, _ENDING = np.array([[0, 0, 0.5, -1.5, 1.5, -0.5], [0, 0, 0, 0.5, -1, 0.5]])[..., None, None]


class Curves:
    """Splines through values at `knots` [s], read at `times`. They stop at every knot that is not `through`.

    From rest and to rest they have minimum jerk. Where they only turn round, they swing like a pendulum.
    """

    def __init__(self, knots: Array, through: NDArray[np.bool_], times: Array) -> None:
        spans = np.diff(knots)
        self._segment = np.clip(knots.searchsorted(times, side="right") - 1, 0, len(spans) - 1)
        self._spans, self._through = spans[:, None], through
        self._u = np.clip((times - knots[self._segment])[:, None] / self._spans[self._segment], 0, 1)

    def __call__(self, values: Array) -> Array:
        """(times, channels) for `values` (knots, channels)."""
        return self._at_times(self._coefficients(values))

    def rate(self, values: Array) -> Array:
        """The same curves' change in a second."""
        return self._at_times(polynomial.polyder(self._coefficients(values)) / self._spans)

    def eased(self, values: Array) -> Array:
        """Never beyond the values: a channel passes a knot only if it goes on the same way, and otherwise stops."""
        rates, slopes = np.diff(values, axis=0) / self._spans, np.zeros(values.shape)
        onward = np.maximum(rates[:-1] * rates[1:], 0) * self._through[1:-1, None]
        np.divide(2 * onward, rates[:-1] + rates[1:], out=slopes[1:-1], where=onward > 0)
        u, first, second = self._u, self._segment, self._segment + 1
        passing = self._spans[first] * u * (1 - u) * (slopes[first] * (1 - u) - slopes[second] * u)
        return np.asarray(values[first] + (values[second] - values[first]) * smooth_step(u) + passing)

    @cached_property
    def _slopes(self) -> Array:
        """From the values to their slopes. Where it goes through, that keeps the acceleration continuous."""
        count, spans = len(self._through), self._spans[:, 0]
        slopes, values = np.eye(count), np.zeros((count, count))
        for k in np.flatnonzero(self._through[1:-1]) + 1:
            a, b = 1 / spans[k - 1], 1 / spans[k]
            slopes[k, k - 1 : k + 2] = a, 2 * (a + b), b
            values[k, k - 1 : k + 2] = -3 * a * a, 3 * (a * a - b * b), 3 * b * b
        return np.asarray(np.linalg.solve(slopes, values))

    def _at_times(self, coefficients: Array) -> Array:
        return np.asarray(polynomial.polyval(self._u, coefficients[:, self._segment], tensor=False))

    def _coefficients(self, values: Array) -> Array:
        """(6, segments, channels), the constant first."""
        rise = np.diff(values, axis=0)
        still = np.concatenate([[True], np.abs(rise).max(axis=1) < 1e-9, [True]])
        moving = ~(still[:-1] | still[1:])[:, None]  # What is the same in two poses does not stir between them.
        slopes = self._slopes @ values * moving
        leaving, arriving = slopes[:-1] * self._spans, slopes[1:] * self._spans
        square, cube = 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise
        cubic = np.array([values[:-1], leaving, square, cube, 0 * rise, 0 * rise])
        return np.asarray(
            cubic - _STARTING * 2 * square * ~moving[:-1] - _ENDING * (2 * square + 6 * cube) * ~moving[1:]
        )
