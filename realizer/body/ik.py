"""Analytic inverse kinematics for a limb of two bones, after Tolani, Goswami and Badler (2000)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, X, Y, Z

_FULL_REACH = 0.999


@dataclass(frozen=True, eq=False)
class Limb:
    """Which way a limb bends. With its end toward `ahead` and no swivel, its hinge lies along X."""

    ahead: Array
    raised: float
    """The turn about X that takes it from straight down to `ahead` [rad]."""
    hinge: float
    """The sign of a bend about X."""


ARM = Limb(ahead=Z, raised=-np.pi / 2, hinge=-1.0)
LEG = Limb(ahead=-Y, raised=0.0, hinge=1.0)


def reach(limb: Limb, upper: ArrayLike, lower: ArrayLike, goal: Array, swivel: ArrayLike) -> tuple[Array, Array]:
    """The rotations of the base and middle joints that put a limb's end on `goal`, or as near as it gets.

    `upper` and `lower` are the bones' lengths [m]. `goal` (..., 3) is from the base joint, in the axes of
    its parent. `swivel` [rad] turns the middle joint about the line to the goal: for an arm that reaches
    forward, toward -X.
    """
    a, b = np.asarray(upper, dtype=np.float64), np.asarray(lower, dtype=np.float64)
    asked = np.sqrt(quat.dot(goal, goal))
    line = np.where(asked > 1e-9, goal / (asked + 1e-300), limb.ahead)
    distance = np.minimum(np.maximum(asked[..., 0], np.abs(a - b) + 1e-3), _FULL_REACH * (a + b))

    square, a_square, b_square = distance * distance, a * a, b * b
    lift = np.arccos((square + a_square - b_square) / (2 * distance * a))
    bend = np.arccos((square - a_square - b_square) / (2 * a * b))
    swivelled = quat.multiply(quat.between(limb.ahead, line), quat.about(-limb.ahead, swivel))
    return quat.multiply(swivelled, quat.about(X, limb.raised - limb.hinge * lift)), quat.about(X, limb.hinge * bend)


def bend_for(upper: Array | float, lower: Array | float, square: Array | float) -> Array:
    """The bend of the middle joint [rad] at which the distance from base to end has this `square` [m^2]."""
    bend: Array = np.arccos(np.clip((square - upper**2 - lower**2) / (2 * upper * lower), -1, 1))
    return bend
