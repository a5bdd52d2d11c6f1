"""Analytic inverse kinematics for a limb of two bones, after Tolani, Goswami and Badler (2000)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, X, Y, Z

_FULL_REACH = 0.999


@dataclass(frozen=True, eq=False)
class Limb:
    """Which way a limb bends: with its end toward `ahead` and no swivel, the middle joint lies toward `bulge`."""

    ahead: Array
    bulge: Array
    hinge: float
    """The sign of a bend about X."""


ARM = Limb(ahead=Z, bulge=-Y, hinge=-1.0)
LEG = Limb(ahead=-Y, bulge=Z, hinge=1.0)


def reach(limb: Limb, upper: ArrayLike, lower: ArrayLike, goal: Array, swivel: ArrayLike) -> tuple[Array, Array]:
    """The rotations of the base and middle joints that put a limb's end on `goal`, or as near as it gets.

    `upper` and `lower` are the bones' lengths [m]. `goal` (..., 3) is from the base joint, in the axes of
    its parent. `swivel` [rad] turns the middle joint about the line to the goal: for an arm that reaches
    forward, toward -X.
    """
    a, b, turn = (np.asarray(value, dtype=np.float64)[..., None] for value in (upper, lower, swivel))
    asked = np.sqrt(quat.dot(goal, goal))
    line = np.where(asked > 1e-9, quat.normalize(goal), limb.ahead)
    distance = np.clip(asked, np.abs(a - b) + 1e-3, _FULL_REACH * (a + b))

    unswivelled = quat.rotate(quat.between(limb.ahead, line), limb.bulge)
    bulge = np.cos(turn) * unswivelled + np.sin(turn) * quat.cross(unswivelled, line)
    cos_lift = (distance**2 + a**2 - b**2) / (2 * distance * a)
    upper_bone = cos_lift * line + np.sqrt(1 - cos_lift**2) * bulge
    hinge_axis = limb.hinge * quat.cross(bulge, line)
    base = quat.from_axes(hinge_axis, -upper_bone, quat.cross(upper_bone, hinge_axis))

    bend = np.arccos((distance**2 - a**2 - b**2) / (2 * a * b))
    return base, quat.about(X, limb.hinge * bend[..., 0])
