"""What has joints in place of the layers, and the offsets that keep a body from jumping."""

from realizer.animation.kernel.joint_blend import WRISTS, hinge_angle, sideways_bend, stop_elbow, straighten_wrist
from realizer.animation.kernel.tables import PlanTable, TransitionCurve
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.blending import decayed
from realizer.body.joints import JOINTS, LEGS
from realizer.body.vector import Vector
from realizer.physics.trajectory import rotation_at

_LEG_JOINTS = len(LEGS)
_SHIFT = 3 * len(JOINTS)
_FACE = _SHIFT + 3
"""Where these begin in the arrays of an inertialization."""


@compiled
def override(plan: PlanTable, time: float, pose: Array2) -> None:
    """Transitions, and arms that hang."""
    for curve in plan.transitions:
        _follow(curve, time, pose)
    for arm in plan.hanging_arms:
        for place in range(len(arm.joints)):
            rot.put(pose, arm.joints[place], rotation_at(arm, time, place))


@compiled
def inertialize(plan: PlanTable, time: float, walking: float, pose: Array2, shift: Vector, face: Array1) -> Vector:
    """Add the offsets, and return the shift. As far as a gait has the legs, a foot that stands stays."""
    if not len(plan.inertializations):
        return shift
    planned = sideways_bend(rot.get(pose, WRISTS[0])), sideways_bend(rot.get(pose, WRISTS[1]))
    elbows = hinge_angle(rot.get(pose, WRISTS[0] - 1)), hinge_angle(rot.get(pose, WRISTS[1] - 1))
    for joint in range(len(pose)):
        shown = 1 - walking if joint < _LEG_JOINTS else 1.0
        rot.turn_joint(pose, joint, rot.from_vector(vec.scale(_vector(plan, time, 3 * joint), shown)))
    for side in range(2):  # An offset that runs on takes no wrist or elbow out of its range.
        least = most = planned[side]
        folded = straight = elbows[side]
        for each in plan.inertializations:
            least, most = min(least, each.wrist_bends[side]), max(most, each.wrist_bends[side])
            folded, straight = min(folded, each.elbow_angles[side]), max(straight, each.elbow_angles[side])
        straighten_wrist(pose, WRISTS[side], least, most)
        stop_elbow(pose, WRISTS[side] - 1, folded, straight)
    for shape in range(len(face)):
        face[shape] += _offset(plan, time, _FACE + shape)
    return vec.add(shift, vec.scale(_vector(plan, time, _SHIFT), 1 - walking))


@compiled
def _follow(curve: TransitionCurve, time: float, pose: Array2) -> None:
    share = min((time - curve.start) / curve.lasts, curve.last_share)
    for place in range(len(curve.joints)):
        turn = vec.ZERO
        for power in range(len(curve.powers) - 1, -1, -1):
            turn = vec.scale(vec.add(turn, vec.get(curve.powers[power], place)), share)
        rot.put(pose, curve.joints[place], rot.multiply(rot.get(curve.origin, place), rot.from_vector(turn)))


@compiled
def _vector(plan: PlanTable, time: float, first: int) -> Vector:
    return _offset(plan, time, first), _offset(plan, time, first + 1), _offset(plan, time, first + 2)


@compiled
def _offset(plan: PlanTable, time: float, index: int) -> float:
    total = 0.0
    for each in plan.inertializations:
        total += decayed(each.position[index], each.velocity[index], each.durations[index], time - each.start)
    return total
