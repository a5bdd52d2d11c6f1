"""Keeping both feet in their places while physics bends the knees.

The physical legs bend as one. Under a pelvis that the plan turns, that would put one foot in the air or in the floor.
"""

import numpy as np

from realizer.animation.kernel.feet import ankle_lifts
from realizer.animation.kernel.floor import turn_in_own_space
from realizer.animation.kernel.tables import PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import ramp
from realizer.body.ik import bend_for
from realizer.body.joints import INDEX, SIDES
from realizer.body.rotation import Rotation
from realizer.body.skeleton import locate_joint
from realizer.body.vector import Vector
from realizer.physics.column import SWAYED
from realizer.physics.trajectory import has_motion, vector_at

_BENT = 0.1, 0.3
"""Over this bend of the knees the legs come to be solved [rad]. A straight one would snap to reach a little further."""
_PARTED = 0.003, 0.006
"""Likewise over this move of one foot against the other [m]."""
_KNEE = SWAYED.tolist().index(INDEX["l_knee"])
_HIPS, _KNEES, _ANKLES = (np.array([INDEX[f"{side}_{joint}"] for side in SIDES]) for joint in ("hip", "knee", "ankle"))


@compiled
def keep_feet(
    plan: PlanTable, time: float, walking: float, planned_root: Vector, planned: Array2, root: Vector, pose: Array2
) -> None:
    """Solve the legs of a `pose` that has the sway, so that the feet are where the `planned` one has them."""
    sway, offsets = plan.sway, plan.rest.offsets
    if not (sway and has_motion(sway)):
        return
    share = (1 - walking) * ramp(vector_at(sway, time, _KNEE)[0], _BENT[0], _BENT[1])
    if share:
        parted = vec.length(vec.subtract(_stance(offsets, pose), _stance(offsets, planned)))
        share *= ramp(parted, _PARTED[0], _PARTED[1])
    if share:
        for side in range(2):
            place, facing = locate_joint(offsets, root, pose, _ANKLES[side])
            planned_place, planned_facing = locate_joint(offsets, planned_root, planned, _ANKLES[side])
            move = vec.scale(vec.subtract(planned_place, place), share)
            _move_foot(offsets, pose, side, move, rot.blend(facing, planned_facing, share))


@compiled
def _stance(offsets: Array2, pose: Array2) -> Vector:
    """From the right ankle to the left."""
    left, right = ankle_lifts(offsets, pose)
    return vec.subtract(left, right)


@compiled
def _move_foot(offsets: Array2, pose: Array2, side: int, move: Vector, facing: Rotation) -> None:
    """By the joints of its leg. `facing` is the orientation that it is to have."""
    hip, knee, ankle = _HIPS[side], _KNEES[side], _ANKLES[side]
    top, _ = locate_joint(offsets, vec.ZERO, pose, hip)
    reach = vec.subtract(locate_joint(offsets, vec.ZERO, pose, ankle)[0], top)
    goal, thigh, shank = vec.add(reach, move), offsets[knee, 1], offsets[ankle, 1]
    bend = bend_for(thigh, shank, vec.dot(goal, goal)) - bend_for(thigh, shank, vec.dot(reach, reach))
    rot.turn_joint(pose, knee, rot.about(vec.X, bend))
    reach = vec.subtract(locate_joint(offsets, vec.ZERO, pose, ankle)[0], top)
    turn_in_own_space(offsets, pose, hip, rot.between(vec.normalize(reach), vec.normalize(goal)))
    _, turned = locate_joint(offsets, vec.ZERO, pose, ankle)
    turn_in_own_space(offsets, pose, ankle, rot.multiply(facing, rot.inverse(turned)))
