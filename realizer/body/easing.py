"""Easing functions. Most take a number or an array from 0 to 1, and rise smoothly from 0 to 1."""

from typing import TypeVar

import numpy as np

from realizer.body.quaternion import Array

_Share = TypeVar("_Share", float, Array)


def smooth_step(u: _Share) -> _Share:
    """It has no speed at either end."""
    return u * u * (3.0 - 2.0 * u)


def minimum_jerk(u: _Share) -> _Share:
    """It has neither speed nor acceleration at its ends, as when people reach."""
    return u * u * u * (10.0 + u * (6.0 * u - 15.0))


def fade(u: Array) -> Array:
    """`smooth_step` of any numbers: 0 below 0, and 1 above 1."""
    return smooth_step(np.minimum(np.maximum(u, 0.0), 1.0))


def ramp(value: float, low: float, high: float) -> float:
    """For one number: 0 up to `low`, 1 from `high` on, and a smooth step between them."""
    u = (value - low) / (high - low)
    return 0.0 if u <= 0 else 1.0 if u >= 1 else u * u * (3 - 2 * u)


def lift_to_clear(height: Array, softness: float) -> Array:
    """What raises a height to 0 or more. It sets in at `softness` above, so that what comes down is braked."""
    return np.maximum(-height - softness, 0) + np.clip(softness - height, 0, 2 * softness) ** 2 / (4 * softness)
