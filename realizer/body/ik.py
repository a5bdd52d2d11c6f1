"""Analytic inverse kinematics for a limb of two bones, after Tolani, Goswami and Badler (2000)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from realizer.base.jit.kernels import compiled
from realizer.body import quaternion as quat
from realizer.body.easing import Numbers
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
    lift, bend = bone_angles(a, b, asked[..., 0])
    swivelled = quat.multiply(quat.between(limb.ahead, line), quat.about(-limb.ahead, swivel))
    return quat.multiply(swivelled, quat.about(X, limb.raised - limb.hinge * lift)), quat.about(X, limb.hinge * bend)


@compiled
def bone_angles(upper: Numbers, lower: Numbers, asked: Numbers) -> tuple[Numbers, Numbers]:
    """The upper bone's angle to the line to the end, and the middle joint's bend [rad], for a distance [m]."""
    distance = np.minimum(np.maximum(asked, np.abs(upper - lower) + 1e-3), _FULL_REACH * (upper + lower))
    lift = np.arccos((distance * distance + upper * upper - lower * lower) / (2 * distance * upper))
    return lift, bend_for(upper, lower, distance * distance)


@compiled
def bend_for(upper: Numbers | float, lower: Numbers | float, square: Numbers) -> Numbers:
    """The bend of the middle joint [rad] at which the distance from base to end has this `square` [m^2]."""
    cosine = (square - upper * upper - lower * lower) / (2 * upper * lower)
    bend: Numbers = np.arccos(np.minimum(np.maximum(cosine, -1.0), 1.0))
    return bend
