"""Letting arms hang under a trunk that leans."""

import math

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.blending import angle_between
from realizer.body.easing import ramp
from realizer.body.joints import INDEX, SPINE
from realizer.body.reach import SHOULDERS

_SPINE = np.array([INDEX[joint] for joint in SPINE])
_MOST = 0.45
"""A spine that is bent much further than this [rad] is on its way to the floor, and has the arms go along."""
_POSED = 0.5
"""An arm whose shoulder and elbow are this far from rest is held there, and does not hang [rad]."""


@compiled
def hang_arms(rest: Array2, walking: float, pose: Array2) -> None:
    """Right after the postures: arms that those leave at rest do not tilt with the spine's bend."""
    bend = 0.0
    for joint in _SPINE:
        bend += 2 * (pose[joint, 0] * math.copysign(1.0, pose[joint, 3]) - rest[joint, 0])
    if not bend:
        return
    bend /= 1 + (bend / _MOST) ** 6
    for shoulder in SHOULDERS:
        away = 0.0
        for joint in (shoulder, shoulder + 1):
            away += angle_between(rot.get(pose, joint), rot.get(rest, joint), joint)
        rot.turn_joint(pose, shoulder, rot.about(vec.X, -bend * (1 - walking) * (1 - ramp(away, 0.0, _POSED))))
