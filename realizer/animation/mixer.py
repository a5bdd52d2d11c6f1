"""Evaluating animation plans: any number of characters, each at any time, in one batch and with no side effects.

Python reads each layer's warp and weight; all that has to do with joints is done for the batch at once.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Self

import numpy as np

from realizer.animation.clip_passes import Aiming, add_pass, blend_pass, clip_passes
from realizer.animation.inertialization import FACE, SHIFT, STEP, TURNS, Poses, shown
from realizer.animation.layers import FaceLayer, Level, LipLayer
from realizer.animation.legs import gait_weight, is_changing_posture
from realizer.animation.looks import turn_to_targets
from realizer.animation.plan import AnimationPlan
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES, VISEMES
from realizer.body.quaternion import Array
from realizer.body.skeleton import ankle_lift, carrying_lift
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.gait.pose import GaitPass, GaitRow
from realizer.motion import gaze
from realizer.motion.floor import NEAR_FLOOR, kept_above_floor, lift_of_feet
from realizer.motion.idle_pose import IdlePose
from realizer.motion.pointing import aim_arms, stretch
from realizer.physics.column import SWAYED
from realizer.physics.trajectory import vector_at
from realizer.scene.floor import Place

_ALL = slice(None)
_AT_ORIGIN = Place()
_NO_SWAY = np.zeros(3 * len(SWAYED))
_GIRDLES = np.arange(-4, 0).reshape(2, 2).T
"""The places in `SWAYED` of each side's collarbone and shoulder."""
_PARTING = ("jawOpen", "mouthClose", "mouthFunnel", "mouthLowerDown", "mouthUpperUp", "tongueOut")
_CLOSING = np.outer(np.isin(VISEMES, ("PP", "FF")), [float(shape.startswith(_PARTING)) for shape in SHAPES])
"""(15, 52): the shapes that each viseme takes away."""
_BLANK, _SILENT = np.zeros(len(SHAPES)), np.zeros(len(VISEMES), np.float32)


def poses_of(plan: AnimationPlan, now: float, looking_back: bool = False) -> Poses:
    """A plan at `now` [s] and a `STEP` later. With `looking_back`, for a plan that ends, that step is extrapolated."""
    batch = PoseBatch([plan, plan], [now, now - STEP if looking_back else now + STEP])
    if looking_back:
        batch.rotations[1] = quat.slerp(batch.rotations[1], batch.rotations[0], np.array([2.0]))
        batch.shifts[1] = 2 * batch.shifts[0] - batch.shifts[1]
    return Poses(batch.rotations, batch.shifts, batch.faces)


class PoseBatch:
    """The poses of these plans at these times [s], with a row for each, and each in its body's own space."""

    def __init__(self, plans: Sequence[AnimationPlan], times: Sequence[float]) -> None:
        self._plans, self._times = plans, times
        self._offsets = offsets = np.array([plan.rest.skeleton.offsets for plan in plans])
        self.rotations = rotations = np.array([plan.rest.rotations for plan in plans])
        self.shifts = shifts = np.zeros((len(plans), 3))
        self.faces, self._sways = _mix_faces(plans, times), _sways(plans, times)
        gaits = [plan.gait for plan in plans]
        self._places = list(map(Gait.place, gaits, times))
        self._walking = [0.0] * len(plans)
        """How far a gait has each body, from 0 to 1."""
        self._walkers = [self._walker(body) for body, gait in enumerate(gaits) if gait.is_active]
        signals = [plan.idle for plan in plans]
        self._idle = idle = IdlePose(signals, times) if any(signals) else None

        body_passes, arm_passes, added_passes = clip_passes(plans, times, self._walking)
        for clips in body_passes:
            blend_pass(clips, rotations, shifts, self._aimed)
        if idle:
            idle.move_trunk(rotations, self._walking)
        gait_pass = GaitPass(self._walkers, rotations, shifts) if self._walkers else None
        self._lifts, self.roots = self._planted(_ALL)
        glances = idle.glances if idle else np.zeros((len(plans), 2))
        self._gaze_points = turn_to_targets(plans, times, offsets, self.roots, rotations, glances)
        if idle:
            idle.move_head(rotations)
        for clips in arm_passes:
            blend_pass(clips, rotations, shifts, self._aimed)
        overrides = [(body, override) for body, plan in enumerate(plans) for override in plan.overrides]
        for body, override in overrides:
            rotations[body, override.joints] = override(times[body])
        for clips in added_passes:
            add_pass(clips, rotations, shifts)
        if gait_pass and (added_passes or overrides):
            gait_pass.restore_legs(rotations, shifts)  # Nothing else is to move a foot that stands.
        if moved := [body for body, plan in enumerate(plans) if plan.moves_legs_late or plan.inertializations]:
            self._inertialize([body for body in moved if plans[body].inertializations])
            self._lifts[moved], self.roots[moved] = self._planted(moved)

    def finish(self) -> Self:
        """Add the physical sway and live input. Aim the eyes last, so that they stay on their point."""
        plans, times = self._plans, self._times
        self.planned = self.roots, self.rotations
        self.roots, self.rotations = self._swayed(_ALL)
        if driven := [(body, plan.live) for body, plan in enumerate(plans) if plan.live]:
            self.roots, self.rotations = self.roots.copy(), self.rotations.copy()
        for body, live in driven:
            live.move_body(times[body], self.roots[body], self.rotations[body], self._walking[body])
        if rows := [body for body, plan in enumerate(plans) if plan.body and is_changing_posture(plan, times[body])]:
            self.roots = self.roots.copy()
            self.roots[rows] += lift_of_feet(self._offsets[rows], self.roots[rows], self.rotations[rows])
        if low := np.flatnonzero(self.roots[:, 1] < NEAR_FLOOR * self._offsets[:, 0, 1]).tolist():
            self.rotations = self.rotations.copy()
            self.rotations[low] = kept_above_floor(self._offsets[low], self.roots[low], self.rotations[low])
        gaze.aim_eyes(self._offsets, self.roots, self.rotations, self._gaze_points)
        self.faces.clip(0, 1, out=self.faces)
        if self._idle:
            self._idle.move_face(self.faces, self.rotations)
        for body, live in driven:
            live.move_face(times[body], self.faces[body], self.rotations[body])
        return self

    def in_world(self) -> tuple[Array, Array, Array]:
        """The roots, rotations and faces, with each body where it stands."""
        if self._places.count(_AT_ORIGIN) == len(self._places):
            return self.roots, self.rotations, self.faces
        places = np.array([(spot.imag, 0.0, spot.real, heading) for spot, heading in self._places])
        headings, rotations = quat.about(quat.Y, places[:, 3]), self.rotations.copy()
        rotations[:, 0] = quat.multiply(headings, rotations[:, 0])
        return quat.rotate(headings, self.roots) + places[:, :3], rotations, self.faces

    def _walker(self, body: int) -> GaitRow:
        plan, time = self._plans[body], self._times[body]
        self._walking[body] = plan.gait.weight_at(time)
        weight = gait_weight(plan, time, self._walking[body])
        return GaitRow(body, plan.gait, time, weight, plan.rest.rotations if plan.body else None)

    def _planted(self, bodies: slice | list[int]) -> tuple[Array, Array]:
        """How far these poses lift the ankles, and the roots that put them back on the floor."""
        offsets = self._offsets[bodies]
        lifts = ankle_lift(offsets, self.rotations[bodies])
        return lifts, offsets[:, 0] - carrying_lift(lifts) + self.shifts[bodies]

    def _swayed(self, bodies: slice | list[int]) -> tuple[Array, Array]:
        """These bodies' roots and rotations, as the physical part moves them. The feet stay where the plan has them."""
        roots, rotations = self.roots[bodies], self.rotations[bodies]
        if self._sways is None:
            return roots, rotations
        rotations = rotations.copy()
        rotations[:, SWAYED] = quat.multiply(self._sways[bodies], rotations.take(SWAYED, 1))
        standing = (
            np.array([not plan.gait.is_active for plan in self._plans], float)[bodies, None] if self._walkers else 1.0
        )
        lifts = ankle_lift(self._offsets[bodies], rotations)
        return roots - carrying_lift(lifts, standing, since=self._lifts[bodies]), rotations

    def _aimed(self, arms: list[Aiming]) -> Array:
        """Solved on the swayed body, and then rid of what the sway will do to collarbones and shoulders."""
        bodies, sides = [arm.body for arm in arms], np.array([arm.aim.side for arm in arms])
        aims = [
            (*self._places[body].point_to_local(aim.target.at(self._times[body])), stretch(phase))
            for body, aim, phase in arms
        ]
        turns = aim_arms(self._offsets[bodies], *self._swayed(bodies), sides, np.array(aims))
        if self._sways is not None:
            girdles = self._sways[np.array(bodies)[:, None], _GIRDLES[sides]]
            turns[:, :2] = quat.multiply(quat.inverse(girdles), turns[:, :2])
        return turns

    def _inertialize(self, bodies: list[int]) -> None:
        if not bodies:
            return
        offsets = np.array([sum(each(self._times[b]) for each in self._plans[b].inertializations) for b in bodies])
        if self._walkers:
            offsets *= shown([self._walking[body] for body in bodies])
        turns = quat.from_rotation_vector(offsets[:, TURNS].reshape(len(bodies), -1, 3))
        self.rotations[bodies] = quat.multiply(turns, self.rotations[bodies])
        self.shifts[bodies] += offsets[:, SHIFT]
        self.faces[bodies] += offsets[:, FACE]


def _sways(plans: Sequence[AnimationPlan], times: Sequence[float]) -> Array | None:
    """(n, swayed joints, 4), unless no body sways."""
    bodies = [plan.physical_body for plan in plans]
    sways = [
        np.ravel([vector_at(body.sway.trajectory, time, j) for j in range(len(SWAYED))])
        if body and body.sway.is_active
        else None
        for body, time in zip(bodies, times, strict=True)
    ]
    if all(sway is None for sway in sways):
        return None
    vectors = np.array([_NO_SWAY if sway is None else sway for sway in sways])
    return quat.from_rotation_vector(vectors.reshape(len(sways), -1, 3))


def _mix_faces(plans: Sequence[AnimationPlan], times: Sequence[float]) -> Array:
    """(n, 52) weights for these plans at these times [s]."""
    faces = np.zeros((len(plans), len(SHAPES)))
    for layers in zip_longest(*[plan.faces for plan in plans]):
        _express(faces, layers, times)
    faces.clip(0, 1, out=faces)  # What lies beyond 1 is not seen, and would make lips that close or part the quicker.
    for lips in zip_longest(*[plan.lips for plan in plans]):
        for shapes in {id(layer.shapes): layer.shapes for layer in lips if layer}.values():
            _speak(faces, [layer if layer and layer.shapes is shapes else None for layer in lips], times, shapes)
    return faces


def _express(faces: Array, layers: Sequence[FaceLayer | None], times: Sequence[float]) -> None:
    """Lay one expression, or none, over each face."""
    kept, added, shapes = [1.0] * len(layers), [0.0] * len(layers), [_BLANK] * len(layers)
    ground = Level.GROUND
    for body, layer in enumerate(layers):
        if layer:
            time = times[body]
            weight = layer.weight.at(time)
            strength = weight + layer.peak.at(time) if layer.overshoot else weight
            added[body], shapes[body] = strength * layer.unit.parameter("intensity", time), layer.shapes_at(time)
            if layer.level is ground:
                kept[body] -= weight
    factors = np.array([kept, added])[..., None]
    faces *= factors[0]
    faces += np.array(shapes) * factors[1]


def _speak(faces: Array, lips: Sequence[LipLayer | None], times: Sequence[float], shapes: Array) -> None:
    """For lips that share their `shapes`. p, b, m, f and v close the mouth, whatever the expression."""
    weights, rows = [0.0] * len(lips), [_SILENT] * len(lips)
    for body, layer in enumerate(lips):
        if layer:
            weights[body], rows[body] = layer.weight.at(times[body]), layer.visemes_at(times[body])
    visemes = np.array(rows) * np.array(weights)[:, None]
    # Each viseme takes its share of the face to what it would be with that viseme alone.
    alone = np.minimum(faces[:, None] * (1 - _CLOSING) + shapes, 1)
    faces += (visemes[:, None] @ (alone - faces[:, None]))[:, 0]
