"""Easing functions. Most take a number or an array from 0 to 1, and rise smoothly from 0 to 1."""

from typing import TypeVar

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.body.quaternion import Array

_Share = TypeVar("_Share", float, Array)


@compiled
def smooth_step(u: _Share) -> _Share:
    """It has no speed at either end."""
    return u * u * (3.0 - 2.0 * u)


@compiled
def minimum_jerk(u: _Share) -> _Share:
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


def lift_to_clear(height: Array, softness: float) -> Array:
    """What raises a height to 0 or more. It sets in at `softness` above, so that what comes down is braked."""
    return np.maximum(-height - softness, 0) + np.clip(softness - height, 0, 2 * softness) ** 2 / (4 * softness)
