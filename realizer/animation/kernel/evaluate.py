"""The kernel: any plans, each at any time, to poses."""

from collections.abc import Sequence

from realizer.animation.kernel import (
    arms,
    clips,
    contact,
    crouch,
    face,
    feet,
    floor,
    gaze,
    hanging,
    idle,
    idle_face,
    legs,
    live,
    overrides,
    walk,
)
from realizer.animation.kernel.tables import Ankles, PlanTable
from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array1, Array2, Array3, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.joints import LEGS
from realizer.body.vector import Vector
from realizer.locomotion.gait.gait import place_at, weight_of_gait

SHIFT, PLANNED_ROOT, OWN_ROOT, ROOT = range(4)
"""The rows of a body's `points`: how far layers have moved it from over its feet, and the root of each of its poses."""

_LEG_JOINTS = len(LEGS)


@Kernel
def evaluate(
    plans: Sequence[PlanTable],
    times: Sequence[float],
    finishes: bool,
    planned: Array3,
    own: Array3,
    in_world: Array3,
    points: Array3,
    faces: Array2,
) -> None:
    """Fill a row of each array for each plan. It has no other effect, but on a `LiveResult`.

    `planned` is the pose of the layers. Only if it `finishes` are there `own`, which has physics, live input and the
    eyes too, and `in_world`, which is that where the body stands. `planned` and `own` may have one row for all.
    """
    for body in range(len(plans)):
        plan, time, marks = plans[body], times[body], points[body]
        pose, finished = planned[body % len(planned)], own[body % len(own)]
        walking = weight_of_gait(plan.gait, time)
        face.mix_face(plan, time, faces[body])
        shift, gaze_point = _mix_body(plan, time, walking, pose)
        shift = overrides.inertialize(plan, time, walking, pose, shift, faces[body])
        root, ankles = feet.planted(plan.rest.offsets, pose, shift)
        vec.put(marks, SHIFT, shift)
        vec.put(marks, PLANNED_ROOT, root)
        if finishes:
            rot.copy(pose, finished)
            root = _finish(plan, time, walking, root, ankles, gaze_point, pose, finished, faces[body])
            vec.put(marks, OWN_ROOT, root)
            rot.copy(finished, in_world[body])
            vec.put(marks, ROOT, _put_in_place(plan, time, root, in_world[body]))


@compiled
def _mix_body(plan: PlanTable, time: float, walking: float, pose: Array2) -> tuple[Vector, Vector]:
    """The layers, lowest first. Returns the body's shift, and the point at which the eyes are to look.

    The trunk is finished before gaze, pointing and contacts are solved, so what BML aims stays aimed.
    """
    rot.copy(plan.rest.rotations, pose)
    shift = clips.blend_body(plan, time, walking, pose)
    hanging.hang_arms(plan.rest.rotations, walking, pose)
    room, hands, signals = idle.room_to_lean(pose), arms.hands_of(plan, time, walking), plan.idle
    idle.add_moods(plan, time, room, pose)
    if signals:
        idle.move_trunk(signals, time, walking, room, hands, pose)
    gait_weight, walking_legs = 0.0, scratch(_LEG_JOINTS, 4)
    if plan.gait.walk:
        gait_weight = legs.gait_weight(plan, time, walking)
        shift = walk.blend_walk(plan, plan.gait.walk, time, gait_weight, pose, shift)
        rot.copy(pose, walking_legs)
    root, ankles = feet.planted(plan.rest.offsets, pose, shift)
    gaze_point = gaze.turn_to_targets(plan, time, root, pose)
    if signals:
        idle.move_head(plan, signals, time, room, hands, pose)
        arms.raise_hands(plan, time, walking, pose)
    clips.blend_arms(plan, time, root, ankles, pose)
    if signals:
        arms.vary_arms(plan, signals, time, walking, hands, pose)
    overrides.override(plan, time, pose)
    added = clips.add_clips(plan, time, pose)
    contact.keep_contacts(plan, time, walking, root, ankles, pose)
    if plan.gait.walk:  # Nothing else is to move a foot that stands.
        walk.blend_legs(pose, walking_legs, gait_weight)
    return vec.add(shift, vec.scale(added, 1 - gait_weight)), gaze_point


@compiled
def _finish(
    plan: PlanTable,
    time: float,
    walking: float,
    planned_root: Vector,
    ankles: Ankles,
    gaze_point: Vector,
    planned: Array2,
    pose: Array2,
    weights: Array1,
) -> Vector:
    """Add the physical sway and live input. Aim the eyes last, so that they stay on their point. Returns the root."""
    offsets = plan.rest.offsets
    root = feet.add_sway(plan, time, planned_root, ankles, pose)
    crouch.keep_feet(plan, time, walking, planned_root, planned, root, pose)
    if plan.live:
        root = live.move_body(plan.live, offsets, walking, root, pose)
    if legs.is_changing_posture(plan, time):
        root = floor.with_soles_on_floor(offsets, root, pose)
    floor.keep_above_floor(offsets, root, pose)
    gaze.aim_eyes(offsets, root, pose, gaze_point)
    face.clamp_weights(weights)
    if plan.idle:
        idle_face.move_face(plan.idle, time, pose, weights)
    if plan.live:
        live.move_face(plan.live, pose, weights)
    return root


@compiled
def _put_in_place(plan: PlanTable, time: float, root: Vector, pose: Array2) -> Vector:
    """From the body's own space to the world. Returns the root."""
    spot, heading = place_at(plan.gait, time)
    turn = rot.about(vec.Y, heading)
    rot.turn_joint(pose, 0, turn)
    return vec.add(rot.rotate(turn, root), (spot.imag, 0.0, spot.real))
