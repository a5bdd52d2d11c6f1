"""Blending live input over a finished pose."""

from realizer.animation.kernel import feet
from realizer.animation.kernel.face import clamp_weights
from realizer.animation.kernel.tables import (
    AHEAD,
    FOOT_GOAL,
    FOOT_SHIFT,
    HIPS,
    HIPS_WAY,
    MOVED,
    ORIGIN,
    SHOWN_ROOT,
    Ankles,
    LiveTable,
)
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.joints import EYES, INDEX, LEGS
from realizer.body.vector import Vector

_LEG_JOINTS = len(LEGS)
_EYES = INDEX[EYES[0]], INDEX[EYES[1]]
_HEIGHT_TOLERANCE = 0.05
"""Hips that are no more than this too high [m] belong to a model of other proportions, and are not in a jump."""


@compiled
def move_body(live: LiveTable, offsets: Array2, walking: float, root: Vector, pose: Array2) -> Vector:
    """Returns the root. The lower foot stays on the floor, and legs that walk are left to the gait."""
    result, planned = live.result, feet.ankle_lifts(offsets, pose)
    if _is_shown(live):
        for joint in range(len(pose)):
            result.weights[joint] = live.weights[joint] * (1 - walking if joint < _LEG_JOINTS else 1.0)
            _blend(live, joint, result.weights[joint], pose)
        rot.copy(pose, result.unplaced)
    root = vec.add(root, _planting(live, planned, feet.ankle_lifts(offsets, pose)))
    root = _put_in_place(live, walking, root, pose)
    rot.copy(pose, result.shown)
    vec.put(result.vectors, SHOWN_ROOT, root)
    return root


@compiled
def move_face(live: LiveTable, pose: Array2, face: Array1) -> None:
    """The face and the eyes, after those have been aimed."""
    for eye in _EYES:
        rot.put(pose, eye, rot.blend(rot.get(pose, eye), rot.get(live.rotations, eye), live.weights[eye]))
    for shape in range(len(face)):
        face[shape] += live.shape_weights[shape] * (live.shapes[shape] - face[shape]) + live.lips[shape]
    clamp_weights(face)


@compiled
def _is_shown(live: LiveTable) -> bool:
    total = 0.0
    for weight in live.weights:
        total += weight
    return total > 0


@compiled
def _blend(live: LiveTable, joint: int, weight: float, pose: Array2) -> None:
    """An ease keeps to the way round that it began with, also when the two poses pass a half turn apart."""
    result, planned = live.result, rot.get(pose, joint)
    difference = rot.multiply(rot.inverse(planned), rot.get(live.rotations, joint))
    before = rot.get(result.differences, joint) if 1e-6 <= weight <= 1 - 1e-6 else rot.IDENTITY
    if rot.dot(difference, before) < 0:
        difference = -difference[0], -difference[1], -difference[2], -difference[3]
    turn = rot.to_vector(difference)
    rot.put(result.differences, joint, difference)
    vec.put(result.easing, joint, vec.scale(rot.rotate(planned, turn), live.waited_for[joint] * (0 < weight < 1)))
    rot.put(pose, joint, rot.multiply(planned, rot.from_vector(vec.scale(turn, weight))))


@compiled
def _planting(live: LiveTable, planned: Ankles, driven: Ankles) -> Vector:
    """What undoes, by the root, the change from one lift of the ankles to another.

    Only the choice of foot is smoothed, since the root would leap when the weight goes to another foot far away.
    """
    x, y, z = vec.subtract(feet.carried(planned, planned, 1.0), feet.carried(driven, driven, 1.0))
    mean = vec.subtract(feet.carried(planned, planned, 0.0), feet.carried(driven, driven, 0.0))
    vec.put(live.result.vectors, FOOT_GOAL, (x - mean[0], 0.0, z - mean[2]))
    return vec.add((mean[0], y, mean[2]), vec.get(live.shifts, FOOT_SHIFT))


@compiled
def _put_in_place(live: LiveTable, walking: float, root: Vector, pose: Array2) -> Vector:
    """Move a pose that stands on the floor to where a tracker has it. No foot goes below. Returns the root."""
    vectors, turn = live.result.vectors, rot.get(live.turn, 0)
    x, y, z = vec.subtract(vec.get(live.shifts, HIPS), root)
    way = x, max(min(y, 2 * (y - _HEIGHT_TOLERANCE)), 0.0), z
    moved = rot.rotate(turn, vec.scale(way, live.hips_weight[0] * (1 - walking)))
    moved = vec.add(moved, vec.get(live.shifts, ORIGIN))
    vec.put(vectors, HIPS_WAY, way)
    vec.put(vectors, MOVED, moved)
    vec.put(vectors, AHEAD, rot.rotate(turn, vec.Z))
    rot.turn_joint(pose, 0, turn)
    return vec.add(rot.rotate(turn, root), moved)
