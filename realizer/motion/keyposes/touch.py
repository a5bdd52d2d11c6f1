"""Laying hands on what they touch, and taking them out of what they are in: damped least squares on the fitted arms.

Positions are in the chest's axes [m]. An arm is a row of numbers: the wrist's goal, the elbow's lift, the wrist's Euler
triple, and how much further each finger is curled. A right arm has those of its mirror image.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.arm_spheres import ArmSpheres, arm_spheres
from realizer.body.joint_limits import past_shoulder_limit
from realizer.body.joints import FINGERS, JOINTS
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.surface import body_surface
from realizer.motion.arm import Arm
from realizer.motion.keyposes.arm_fit import Body, Fit
from realizer.motion.keyposes.hand_shapes import CURLS, curled_spheres, shape_of
from realizer.motion.keyposes.places import arm_scale
from realizer.motion.keyposes.poses import ELBOW, Hand
from realizer.motion.keyposes.wrist import wrist_range

_GOAL, _LIFT, _ANGLES, _CURLS = slice(0, 3), 3, slice(4, 7), slice(7, 11)
_UNITS = np.array([1.0] * 3 + [8.0] * 4 + [12.0] * 4)
"""How much of each number moves the hand about a metre."""
_NUDGE = 1e-5
_NUDGES = _NUDGE * np.vstack([np.zeros(len(_UNITS)), np.diag(_UNITS)])
_STEPS = (0.03, 0.03, 0.02, 0.015, 0.012, 0.009, 0.006, 0.004, 0.003, 0.002, 0.001)
"""The longest of each round [m]."""

# Errors that count alike [m, rad].
_GAP, _HAND_INSIDE, _FOREARM_INSIDE, _ASIDE, _LYING = 0.002, 0.003, 0.006, 0.012, 0.025
_TURNED, _LIFTED, _CURLED, _PAST_LIMIT, _STEP = 0.2, 0.25, 0.6, 0.02, 0.02
_SOFT = 0.004
"""A surface begins to push this far out, so that the rounds do not go in and out of it [m]."""
_GIVE = 0.004
"""A hand that touches nothing may be this far inside [m]."""
_REACH = 0.1
_FLIPS = {"l": np.ones(3), "r": np.array([-1.0, 1.0, 1.0])}

Mask = NDArray[np.bool_]


class _Placed(NamedTuple):
    """An arm in each pose. The second axis has it as it is, and then with each of its numbers nudged."""

    spheres: Array
    point: Array
    hand: Array
    past_limit: Array


class _Gaps(NamedTuple):
    """From each sphere of an arm to each obstacle: the parts of the body, and then the spheres of the other arm."""

    sizes: Array
    """(poses, obstacles, spheres)"""
    body_normals: Array
    centres: Array
    other_centres: Array

    def normals(self, obstacles: NDArray[np.intp]) -> Array:
        """(poses, spheres, 3), for one obstacle of each sphere."""
        poses, spheres = np.arange(len(obstacles))[:, None], np.arange(obstacles.shape[1])
        count = self.body_normals.shape[1]
        away = quat.normalize(self.centres - self.other_centres[poses, np.maximum(obstacles - count, 0)])
        return np.where(obstacles[..., None] < count, self.body_normals[poses, obstacles % count, spheres], away)


def settled(
    hands: Mapping[str, Sequence[Hand]],
    fits: Mapping[str, Fit],
    body: Body,
    shrugs: Mapping[str, Array],
    skeleton: Skeleton,
) -> dict[str, Fit]:
    """The `fits` of each side. Only those poses change in which a hand touches something, or is inside something."""
    arms = {side: _Solver(side, hands[side], fit, shrugs[side], body, skeleton) for side, fit in fits.items()}
    pairs = zip(hands.get("l", ()), hands.get("r", ()), strict=False)
    alike = [
        n for n, (left, right) in enumerate(pairs) if left.keeps_directions and left == replace(right, line=left.line)
    ]
    for step in _STEPS:
        placed = {side: arm.placed() for side, arm in arms.items()}
        for side, arm in arms.items():  # Each sees the other as it was, so that a symmetric pose stays so.
            arm.improve(placed[side], next((placed[other] for other in arms if other != side), None), step)
        if alike:  # No avatar is quite symmetric, and of two hands in one place either may go over the other.
            arms["l"].average_with(arms["r"], alike)
        if not any(arm.active.any() for arm in arms.values()):
            return dict(fits)
    return {side: arm.result() for side, arm in arms.items()}


@lru_cache(maxsize=32)
def _parts(spheres: ArmSpheres) -> dict[str, Mask]:
    """The spheres of each part that can touch or be touched."""
    of, places = spheres.of, np.arange(len(spheres.radii))
    upper, lower = np.flatnonzero(of("shoulder")), np.flatnonzero(of("elbow"))
    return {
        "upper_arm": of("shoulder"),
        "elbow": np.isin(places, [upper[-1], lower[0]]),
        "forearm": of("elbow"),
        "hand": ~of("shoulder", "elbow"),
        "wrist": places == lower[-1],
        "palm": of("wrist"),
        "back": of("wrist"),
        "knuckles": of(*(f"{finger}{n}" for finger in FINGERS for n in (1, 2))),
        "thumb": of("thumb3"),
        "index": of("index3"),
        "fingertips": of("index3", "middle3", "ring3"),
        "pads": of(*(f"{finger}3" for finger in FINGERS)),
    }


class _Solver:
    """One arm in all poses."""

    def __init__(
        self, side: str, hands: Sequence[Hand], fit: Fit, shrugs: Array, body: Body, skeleton: Skeleton
    ) -> None:
        self._arm, self._flip, self._fit, self._shrugs = Arm.of(skeleton, side), _FLIPS[side], fit, shrugs[:, None]
        self._body, self._surface, self._spheres = body, body_surface(skeleton), arm_spheres(skeleton)
        self._scale, self._parts = arm_scale(skeleton), _parts(self._spheres)
        shapes = [shape_of(hand.shape, skeleton) for hand in hands]
        self._shapes = np.array([shape.spheres for shape in shapes])
        self._points = np.array([[shape.points[hand.part]] for shape, hand in zip(shapes, hands, strict=True)])
        nothing = np.zeros_like(self._parts["hand"])
        self._touching = np.array([self._parts[hand.part] if hand.touches else nothing for hand in hands])
        self._touched = np.array(
            [
                [*[h.touches == "body"] * len(self._surface.parts), *self._parts.get(h.touches or "", nothing)]
                for h in hands
            ]
        )
        # The fingers of a palm that lies on something close on that, unless it is the other palm.
        self._lies = np.array([[hand.part == "palm" and hand.touches not in (None, "hand")] for hand in hands])
        self._first = np.hstack([fit.wrists, fit.lifts, fit.angles, fit.curls])
        self._numbers = self._first.copy()
        ends = [*[(-np.inf, np.inf)] * 3, np.radians(ELBOW), *wrist_range(hands[0]).T, *[CURLS[[0, -1]]] * 4]
        self._low, self._high = np.array(ends).T
        self._turned = _TURNED / 2 if hands[0].keeps_directions else _TURNED
        self._wanted: Array | None = None
        self._nearest = np.zeros(len(hands), np.intp)
        self.active: Mask = np.array([bool(hand.touches) for hand in hands])

    def placed(self) -> _Placed:
        numbers = self._numbers[:, None] + (_NUDGES if self.active.any() else _NUDGES[:1])
        bones = self._arm.reach(numbers[..., _GOAL], numbers[..., _LIFT], self._shrugs)
        hand = quat.multiply(bones.forearm, quat.from_euler(numbers[..., _ANGLES]))
        upper_arm = quat.multiply(bones.collar, bones.shoulder)
        offsets, parts = self._spheres.offsets, self._parts
        links = (
            (bones.at_elbow, upper_arm, offsets[parts["upper_arm"]] + [0, self._arm.upper, 0]),
            (bones.at_elbow, bones.forearm, offsets[parts["forearm"]]),
            (bones.at_wrist, hand, curled_spheres(self._shapes, numbers[..., _CURLS], self._spheres)),
        )
        spheres = [at[..., None, :] + own @ quat.to_matrix(turn).swapaxes(-1, -2) for at, turn, own in links]
        point = bones.at_wrist + quat.rotate(hand, self._points)
        return _Placed(np.concatenate(spheres, axis=-2) * self._flip, point, hand, past_shoulder_limit(bones.shoulder))

    def improve(self, own: _Placed, other: _Placed | None, step: float) -> None:
        gaps = self._gaps(own, other)
        self.active = self.active | (gaps.sizes[..., self._parts["hand"]].min(axis=(1, 2)) < -_GIVE)
        if own.point.shape[1] == 1:
            return
        errors = self._errors(own, gaps)
        slopes = (errors[:, 1:] - errors[:, :1]) / _NUDGE
        pull = -np.vecdot(slopes, errors[:, :1])
        slopes[((self._numbers <= self._low) & (pull < 0)) | ((self._numbers >= self._high) & (pull > 0))] = 0
        slopes[:, _CURLS] *= self._lies[..., None]
        stiffness = slopes @ slopes.swapaxes(1, 2) + np.eye(len(_UNITS)) / _STEP**2
        move = np.linalg.solve(stiffness, -slopes @ errors[:, 0, :, None])[..., 0]
        move *= 0.6 if other else 0.9  # The other arm goes part of the way too.
        move /= np.maximum(np.abs(move).max(axis=1, keepdims=True) / (step * self._scale), 1)
        self._numbers = np.clip(self._numbers + self.active[:, None] * move * _UNITS, self._low, self._high)

    def average_with(self, other: "_Solver", poses: list[int]) -> None:
        """Make both arms the same in these poses."""
        self._numbers[poses] = other._numbers[poses] = (self._numbers[poses] + other._numbers[poses]) / 2

    def result(self) -> Fit:
        numbers, parts = self._numbers, list(self._surface.parts.values())
        on_body = self._touched[:, 0]
        joints = [
            JOINTS[parts[part].joint] if touches else joint
            for joint, part, touches in zip(self._fit.joints, self._nearest, on_body, strict=True)
        ]
        return self._fit._replace(
            wrists=numbers[:, _GOAL],
            lifts=numbers[:, _LIFT, None],
            angles=numbers[:, _ANGLES],
            curls=numbers[:, _CURLS],
            distances=np.linalg.norm(self.placed().point[:, 0] - self._fit.targets, axis=1),
            joints=joints,
        )

    def _gaps(self, own: _Placed, other: _Placed | None) -> _Gaps:
        centres, radii = own.spheres[:, 0], self._spheres.radii
        sizes, normals = self._surface.distances(centres, *self._body, _REACH * self._scale)
        others = other.spheres[:, 0] if other else centres
        if other:
            squares = np.vecdot(others, others)[..., None] + np.vecdot(centres, centres)[:, None]
            lengths = np.sqrt(np.abs(squares - 2 * others @ centres.swapaxes(1, 2)))
            sizes = np.concatenate([sizes, lengths - radii[:, None]], axis=1)
        return _Gaps(sizes - radii, normals, centres, others)

    def _errors(self, own: _Placed, gaps: _Gaps) -> Array:
        """(poses, nudges, errors), each against what it may be."""
        moves, parts = own.spheres - own.spheres[:, :1], self._parts
        count = len(self._surface.parts)

        def nearest(sizes: Array, first: int = 0) -> Array:
            """(poses, nudges, spheres): each sphere's gap to the nearest of the obstacles from the `first` on."""
            normals = gaps.normals(first + sizes.argmin(axis=1))
            return np.asarray(sizes.min(axis=1)[:, None] + np.einsum("pnsk,psk->pns", moves, normals))

        # The body and the other arm are apart, since a hand may lie between them.
        weights = parts["hand"] / _HAND_INSIDE + parts["forearm"] / _FOREARM_INSIDE
        kinds = zip(np.split(gaps.sizes, [count], axis=1), (0, count), strict=True)
        inside = [weights * _pressed(nearest(sizes, first)) for sizes, first in kinds if sizes.size]
        sizes = np.where(self._touched[:, : gaps.sizes.shape[1], None], gaps.sizes, 1.0)
        self._nearest = np.where(self._touching[:, None], sizes[:, :count], 1.0).min(axis=2).argmin(axis=1)
        to_touched, touches = nearest(sizes), self._touching.any(axis=1, keepdims=True)
        closest = np.where(self._touching, to_touched[:, 0], 1.0).argmin(axis=1)
        gap = to_touched[np.arange(len(moves)), :, closest] * touches
        lying = (parts["pads"] & self._lies) + 0.7 * (parts["palm"] & self._touching)

        self._wanted = own.hand[:, :1] if self._wanted is None else self._wanted
        numbers = (self._numbers - self._first)[:, None] + _NUDGES
        # A hand that is placed by the other arm knows its place only roughly.
        aside = np.where(self._touched[:, count:].any(axis=1), 2 * _ASIDE, _ASIDE)[:, None, None]
        errors = [
            *inside,
            gap[..., None] / _GAP,
            lying[:, None] * np.tanh(to_touched / (2 * _LYING)) * 2,
            (own.point - self._fit.targets[:, None]) / aside,
            quat.to_rotation_vector(quat.multiply(own.hand, quat.inverse(self._wanted))) / self._turned,
            numbers[..., _LIFT, None] / _LIFTED,
            numbers[..., _CURLS] / _CURLED,
            own.past_limit[..., None] / _PAST_LIMIT,
        ]
        return np.concatenate(errors, axis=-1)


def _pressed(gaps: Array) -> Array:
    """How far inside, with a soft beginning."""
    return np.asarray(np.maximum(-gaps - _SOFT, 0) + np.clip(_SOFT - gaps, 0, 2 * _SOFT) ** 2 / (4 * _SOFT))
