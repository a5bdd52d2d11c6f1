"""Changes of posture that a blend cannot make: steps, and getting down to the floor and up again.

Poses are whole, and in the body's own space: +Y is up, and the feet stand at the origin when at rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from realizer.body import blending, ik
from realizer.body import quaternion as quat
from realizer.body.easing import fade, lift_to_clear, minimum_jerk, smooth_step
from realizer.body.joints import INDEX, JOINTS, LEGS, SIDES, path_to, slice_of
from realizer.body.quaternion import Array, X, Y
from realizer.body.skeleton import Skeleton, follow, leg_length, neutral_poses, planted_root
from realizer.motion import effort
from realizer.motion.clip import Clip

TO_STANCE, TO_FLOOR, _STEP = 1.4, 3.8, 1.1
"""How long it takes to change the stance, to lie down, and to move one foot [s]."""
_ARRIVING = 0.6
"""A hand begins to take its place on the body when its shoulder and elbow have this far to turn [rad]."""
_ROWS_A_SECOND = 60
_LEGS = slice_of(LEGS)
_UPRIGHT = 0.88
"""Hips under this share of their standing height sit or crouch."""
_SINKING = 0.004
"""Hips that must sink begin to, this much earlier [m]."""

# In lengths of the leg.
_ON_FLOOR, _SEAT, _SEAT_GIVES = 0.3, 0.125, 0.05
"""Hips under the first height are on the floor. They rest at the second, and slow down over the third."""
_STAYS = 0.035
"""A foot that moves less than this takes no step."""
_LIFT, _ROUND_THE_OTHER = 0.07, np.array([0, 0.03, 0.13])
"""How far a foot that steps is lifted; and how much further it goes to cross the other, in the axes of the hips."""


class Pose(NamedTuple):
    """The local rotations of all joints, and the shift of the body. With a leading axis, a row of poses."""

    rotations: Array
    shift: Array
    """As in a `Clip`."""

    def after(self, clip: Clip) -> "Pose":
        """With the last pose of `clip` laid over it."""
        return Pose(clip.over(self.rotations, -1), self.shift if clip.shift is None else clip.shift[-1])

    def with_legs_of(self, other: "Pose") -> "Pose":
        rotations = self.rotations.copy()
        rotations[..., _LEGS, :] = other.rotations[..., _LEGS, :]
        return Pose(rotations, other.shift)

    def differs_from(self, other: "Pose") -> bool:
        return bool(np.abs(np.vecdot(self.rotations, other.rotations)).min() < 1 - 1e-8)

    def root(self, skeleton: Skeleton) -> Array:
        return planted_root(skeleton.offsets, self.rotations) + self.shift

    def placed_at(self, root: Array, skeleton: Skeleton) -> "Pose":
        return Pose(self.rotations, root - planted_root(skeleton.offsets, self.rotations))

    def is_on_floor(self, skeleton: Skeleton) -> bool:
        """Whether the body lies or sits there."""
        return bool(_hips(self, skeleton)[1] < _ON_FLOOR * leg_length(skeleton))


class Stage(NamedTuple):
    """One part of a change of posture: poses at even steps of time, from rest to rest."""

    poses: Pose
    seconds: float


@dataclass(frozen=True, eq=False)
class Change(Clip):
    """The clip of a whole change of posture. Unlike a posture's own clip, it is played at full weight."""

    seconds: float = 0.0
    """How long it takes with no hurry."""

    @classmethod
    def of(cls, stages: Sequence[Stage], posture: Clip) -> "Change":
        """The stages one after another, for the legs and the joints of the `posture` in which they end."""
        names = tuple(joint for joint in JOINTS if joint in LEGS or joint in posture.names)
        rotations, shifts = (np.concatenate(rows) for rows in zip(*(stage.poses for stage in stages), strict=True))
        table = quat.unflipped(rotations.take([INDEX[name] for name in names], 1))
        contacts = [contact.at_end(_arrived(rotations, SIDES[contact.side])) for contact in posture.contacts]
        seconds = sum(stage.seconds for stage in stages)
        return cls(posture.skeleton, names, table, shifts, contacts=contacts, seconds=seconds)


def resting_on_floor(clip: Clip) -> Clip:
    """A clip that ends on the floor, with the hips staying where they come down. From then on the feet are free."""
    skeleton, leg = clip.skeleton, leg_length(clip.skeleton)
    if clip.shift is not None or not Pose(neutral_poses(), np.zeros(3)).after(clip).is_on_floor(skeleton):
        return clip
    hips = _hips(Pose(clip.over(neutral_poses(), slice(None)), np.zeros(3)), skeleton)
    above = hips[:, 1] - _SEAT * leg
    low, high = -1.2 * _SEAT_GIVES * leg, -0.5 * _SEAT_GIVES * leg
    carried = np.minimum.accumulate(fade((above - low) / (high - low)))
    shift = np.cumsum(np.diff(hips, axis=0, prepend=hips[:1]) * (carried[:, None] - 1), axis=0)
    shift[:, 1] = lift_to_clear(above, _SEAT_GIVES * leg)
    return replace(clip, shift=shift)


def needs_steps(start: Pose, end: Pose, skeleton: Skeleton) -> bool:
    """Whether a foot has to be put elsewhere."""
    return any(_foot_moves(side, start, end, skeleton) for side in SIDES)


def blended(start: Pose, clip: Clip, seconds: float) -> Stage:
    """The clip, faded in as it plays. That is how a posture is taken when the feet stay."""
    weights = minimum_jerk(_shares(seconds))
    return Stage(_mixed(start, _along(clip, start, weights), weights), seconds)


def stepped(start: Pose, end: Pose, skeleton: Skeleton, clip: Clip | None = None) -> Stage:
    """Each foot that has to move is lifted and put down, one after the other. `clip` moves the rest of the body."""
    rise = {side: _foot(side, end, skeleton)[0][1] - _foot(side, start, skeleton)[0][1] for side in SIDES}
    moving = sorted((side for side in SIDES if _foot_moves(side, start, end, skeleton)), key=rise.__getitem__)
    stepping = _STEP * (1.5 if len(moving) == 2 else 1.0)
    seconds = max(stepping, effort.easy_time(effort.travel(start.rotations, end.rotations)))
    shares = _shares(seconds)
    weights = minimum_jerk(shares)
    legs = _mixed(start, end, weights)
    rotations = (blended(start, clip, seconds).poses.with_legs_of(legs) if clip else legs).rotations
    roots = start.root(skeleton) + weights[:, None] * (end.root(skeleton) - start.root(skeleton))
    turns = dict(zip(moving, [(0.1, 0.52), (0.5, 0.92)] if len(moving) == 2 else [(0.1, 0.92)], strict=False))
    for side in SIDES:
        first, last = turns.get(side, (0.0, 1.0))
        _step(side, rotations, roots, np.clip((shares - first) / (last - first), 0, 1), start, end, skeleton)
    return Stage(Pose(rotations, np.zeros(3)).placed_at(roots, skeleton), seconds)


def lying_down(start: Pose, clip: Clip) -> Stage:
    """Along a clip that ends on the floor, from where that is nearest to `start`."""
    poses = clip.over(start.rotations, slice(None))[:, _LEGS]
    nearness = np.abs(np.vecdot(poses, start.rotations[_LEGS])) @ effort.LEVERS[_LEGS]
    first = min(int(nearness.argmax()) / clip.steps, 0.5)
    seconds = TO_FLOOR * (1 - first / 2)
    shares = _shares(seconds)
    along = _along(clip, start, first + (1 - first) * (shares + smooth_step(shares)) / 2)
    return Stage(_mixed(start, along, fade(shares / 0.3)), seconds)


def getting_up(start: Pose, clip: Clip, end: Pose) -> Stage:
    """Back along the clip by which `start` came to be on the floor."""
    (rotations, shifts), seconds = lying_down(end, clip)
    return Stage(_mixed(start, Pose(rotations[::-1], shifts[::-1]), fade(_shares(seconds) / 0.3)), seconds)


def on_feet_of(clip: Clip, rest: Pose, held: Pose) -> Clip:
    """A clip that moves the legs from `rest`, for a body that a posture has `held`: the feet stay where they are.

    The hips move from there as far as they would have from rest. One who sits or crouches keeps the legs still.
    """
    skeleton = clip.skeleton
    if not rest.with_legs_of(held).differs_from(rest) or held.is_on_floor(skeleton):
        return clip
    if _hips(held, skeleton)[1] < _UPRIGHT * _hips(rest, skeleton)[1]:
        return clip.only(set(JOINTS).difference(LEGS), shift=False)
    own = Pose(clip.over(rest.rotations, slice(None)), rest.shift if clip.shift is None else clip.shift)
    rotations, roots = own.with_legs_of(held).rotations, held.root(skeleton) + own.root(skeleton) - rest.root(skeleton)
    turns = quat.multiply(own.rotations[:, 0], quat.inverse(rest.rotations[0]))
    rotations[:, 0] = quat.multiply(turns, rotations[:, 0])
    roots[:, 1] -= np.maximum(*(_overreach(side, rotations, roots, held, skeleton) for side in SIDES))
    for side in SIDES:
        _put_foot(side, rotations, roots, *_foot(side, held, skeleton), skeleton)
    names = tuple(joint for joint in JOINTS if joint in LEGS or joint in clip.names)
    table = quat.unflipped(rotations.take([INDEX[name] for name in names], 1))
    return replace(clip, names=names, table=table, shift=roots - planted_root(skeleton.offsets, rotations))


def _arrived(rotations: Array, side: str) -> Array:
    """From 0 to 1: how near an arm is in each of these poses to the last."""
    arm = rotations[:, [INDEX[f"{side}_shoulder"], INDEX[f"{side}_elbow"]]]
    return fade(1 - 2 * np.arccos(np.minimum(np.abs(np.vecdot(arm, arm[-1])), 1)).sum(axis=1) / _ARRIVING)


def _overreach(side: str, rotations: Array, roots: Array, held: Pose, skeleton: Skeleton) -> Array:
    """How far the hips must sink for this leg to reach its foot's place, and be no straighter than `held` [m]."""
    hip, ankle = path_to(f"{side}_hip"), _foot(side, held, skeleton)[0]
    leg = held.root(skeleton) + follow(skeleton.offsets, held.rotations, hip)[0] - ankle
    x, y, z = (roots + follow(skeleton.offsets, rotations, hip)[0] - ankle).T
    spare: Array = np.sqrt(np.maximum(leg @ leg - x**2 - z**2, 0)) - y
    return lift_to_clear(spare, _SINKING)


def _step(side: str, rotations: Array, roots: Array, shares: Array, start: Pose, end: Pose, skeleton: Skeleton) -> None:
    """Bend one leg of `rotations`, in place, so that its foot is this far on its way."""
    (before, turned), (after, turns_to) = _foot(side, start, skeleton), _foot(side, end, skeleton)
    way = fade((shares - 0.2) / (0.8 - 0.2))[:, None]
    goals = before + way * (after - before)
    if _foot_moves(side, start, end, skeleton):
        goals += np.sin(np.pi * smooth_step(shares))[:, None] * _LIFT * leg_length(skeleton) * Y
        other = _foot(SIDES[side == "l"], end, skeleton)[0]
        if (before[0] - other[0]) * (after[0] - other[0]) < 0:
            goals += np.sin(np.pi * way) * quat.rotate(end.rotations[0], _ROUND_THE_OTHER) * leg_length(skeleton)

    leg = [INDEX[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle")]
    rotations[:, leg] = quat.blend(start.rotations[leg], end.rotations[leg], way[:, None])
    _put_foot(side, rotations, roots, goals, quat.blend(turned, turns_to, way), skeleton)


def _put_foot(side: str, rotations: Array, roots: Array, goals: Array, turned: Array, skeleton: Skeleton) -> None:
    """Bend one leg of `rotations`, in place, so that its ankle has these positions and orientations."""
    hip, knee, ankle = leg = [INDEX[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle")]
    socket, pelvis = follow(skeleton.offsets, rotations, path_to(f"{side}_hip")[:-1])
    goals = quat.rotate(quat.inverse(pelvis), goals - roots - socket) - skeleton.offsets[hip]
    ankles = np.array([goals, follow(skeleton.offsets, rotations, leg)[0]])
    wanted, bent = ik.bend_for(skeleton.length(JOINTS[knee]), skeleton.length(JOINTS[ankle]), np.vecdot(ankles, ankles))
    rotations[:, knee] = quat.multiply(quat.about(X, wanted - bent), rotations[:, knee])
    reached = quat.normalize(follow(skeleton.offsets, rotations, leg)[0])
    rotations[:, hip] = quat.multiply(quat.between(reached, quat.normalize(goals)), rotations[:, hip])
    shank = quat.multiply(pelvis, quat.multiply(rotations[:, hip], rotations[:, knee]))
    rotations[:, ankle] = quat.multiply(quat.inverse(shank), turned)


def _foot(side: str, pose: Pose, skeleton: Skeleton) -> tuple[Array, Array]:
    """The ankle's position and orientation."""
    position, orientation = follow(skeleton.offsets, pose.rotations, path_to(f"{side}_ankle"))
    return pose.root(skeleton) + position, orientation


def _foot_moves(side: str, start: Pose, end: Pose, skeleton: Skeleton) -> bool:
    way = _foot(side, end, skeleton)[0] - _foot(side, start, skeleton)[0]
    return bool(np.linalg.norm(way) > _STAYS * leg_length(skeleton))


def _hips(pose: Pose, skeleton: Skeleton) -> Array:
    """The point between them."""
    left, right = (follow(skeleton.offsets, pose.rotations, path_to(f"{side}_hip"))[0] for side in SIDES)
    return pose.root(skeleton) + (left + right) / 2


def _along(clip: Clip, under: Pose, phases: Array) -> Pose:
    """The clip at these canonical times, over a pose."""
    rows = np.minimum((phases * clip.steps).astype(int), clip.steps - 1)
    shares = (phases * clip.steps - rows)[:, None]
    rotations = np.tile(under.rotations, (len(rows), 1, 1))
    rotations[:, clip.joints] = quat.blend(clip.table[rows], clip.table[rows + 1], shares[:, None])
    if clip.shift is None:
        return Pose(rotations, under.shift)
    return Pose(rotations, clip.shift[rows] + shares * (clip.shift[rows + 1] - clip.shift[rows]))


def _mixed(start: Pose, end: Pose, weights: Array) -> Pose:
    """A pose for each weight."""
    rotations = blending.blend(start.rotations, end.rotations, weights[:, None, None], slice(None))
    return Pose(rotations, start.shift + weights[:, None] * (end.shift - start.shift))


def _shares(seconds: float) -> Array:
    return np.linspace(0, 1, round(seconds * _ROWS_A_SECOND))
