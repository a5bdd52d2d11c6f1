"""Easing functions. Most take a number or an array from 0 to 1, and rise smoothly from 0 to 1."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.body.quaternion import Array

Numbers = TypeVar("Numbers", float, Array)
"""Baking has arrays of what the kernel has one of."""


def smooth_step(u: Numbers) -> Numbers:
    """It has no speed at either end."""
    return u * u * (3.0 - 2.0 * u)


@compiled
def minimum_jerk(u: Numbers) -> Numbers:
    """It has neither speed nor acceleration at its ends, as when people reach."""
    return u * u * u * (10.0 + u * (6.0 * u - 15.0))


def fade(u: Array) -> Array:
    """`smooth_step` of any numbers: 0 below 0, and 1 above 1."""
    return smooth_step(np.minimum(np.maximum(u, 0.0), 1.0))


@compiled
def ramp(value: float, low: float, high: float) -> float:
    """For one number: 0 up to `low`, 1 from `high` on, and a smooth step between them."""
    u = (value - low) / (high - low)
    return 0.0 if u <= 0 else 1.0 if u >= 1 else u * u * (3 - 2 * u)


@compiled
def clamp(value: float, low: float, high: float) -> float:
    """One number, kept from `low` to `high`."""
    return low if value < low else high if value > high else value


@compiled
def interval_at(place: float, count: int) -> tuple[int, float]:
    """Of `count` intervals of length 1: the nearest to a place, and the share of it. Even for NaN that one exists."""
    index = count - 1 if place >= count else int(place) if place > 0 else 0
    return index, place - index


@compiled
def interval_of(values: Sequence[float] | Array, value: float) -> tuple[int, float]:
    """Between two or more rising values: the interval that is nearest to `value`, and the share of it, up to 1."""
    low, high = 0, len(values) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if values[middle] <= value else (low, middle)
    span = values[high] - values[low]
    return low, min((value - values[low]) / span, 1.0) if span else 1.0


@compiled
def lift_to_clear(height: Numbers, softness: float) -> Numbers:
    """What raises a height to 0 or more. It sets in at `softness` above, so that what comes down is braked."""
    inside = np.minimum(np.maximum(softness - height, 0.0), 2 * softness)
    lift: Numbers = np.maximum(-height - softness, 0.0) + inside * inside / (4 * softness)
    return lift
