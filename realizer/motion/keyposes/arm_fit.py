"""Fitting an arm to each pose: the elbow and the forearm's twist that come nearest to it within the joints' limits.

The arm is a left one, so +X is out, and all is in the chest's axes.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.collision import collision_model
from realizer.body.joint_limits import past_shoulder_limit
from realizer.body.joints import FINGERS, INDEX
from realizer.body.quaternion import Array, Y, Z
from realizer.body.skeleton import Skeleton, forward_kinematics
from realizer.motion.arm import Arm, Bones
from realizer.motion.keyposes.hand_shapes import shape_of
from realizer.motion.keyposes.places import arm_scale, locate
from realizer.motion.keyposes.poses import ELBOW, Hand, Pose
from realizer.motion.keyposes.wrist import nearest_wrist, wrist_range

_LIFTS, _EXACT_LIFTS = np.radians(np.arange(-24.0, 113, 8)), np.radians(np.linspace(*ELBOW, 25))
_EASY_LIFT, _EASY_TWIST = np.radians(27), np.radians(-15)
_WRIST_STRAIN = np.array([1.0, 0.1, 0.25])
_ARM_RADIUS = 0.035
_OFF, _MISSED = np.radians([10, 18, 20]), [0.0, 1.0, 4.0]
"""What it costs an exact hand to be turned off by these angles."""
_CHANGING = np.array([1.0, 0.0, 0.3, 0.0])
"""The cost of a change of the lift, and of the wrist's angles."""
_QUICKEST = np.radians([250, 200, 450, 400])
"""The same four change by at most this much in a second [rad]."""
_SOFTNESS = 0.02
"""Lifts whose costs differ by less than this are averaged, so that the choice is not tied to those that are tried."""


class Body(NamedTuple):
    """All joints in each pose."""

    positions: Array
    orientations: Array

    @classmethod
    def in_chest(cls, poses: Array, skeleton: Skeleton) -> "Body":
        """For whole `poses` (poses, joints, 4)."""
        positions, orientations = forward_kinematics(skeleton.offsets, np.zeros(3), poses)
        to_chest = quat.inverse(orientations[:, INDEX["vt1"], None])
        positions -= positions[:, [INDEX["vt1"]]]
        return cls(quat.rotate(to_chest, positions), quat.multiply(to_chest, orientations))


class Fit(NamedTuple):
    """The arm that comes nearest to each pose, one to a row."""

    wrists: Array
    lifts: Array
    angles: Array
    """The wrist's Euler triple: toward the little finger, the forearm's twist, and toward the back of the hand."""
    curls: Array
    """How much further than in its shape each finger is bent [rad]."""
    targets: Array
    distances: Array
    """Where the hand was asked to be, and how far it is from there [m]."""
    turns: Array
    """How far it is turned from how it was asked to be [rad]."""
    joints: Sequence[str | None]
    """That of the part of the body which it touches."""


def fit(hands: Sequence[Hand], arm: Arm, skeleton: Skeleton, body: Body, shrugs: Array, size: float) -> Fit:
    """The `body` is mirrored for a right arm."""
    model, scale = collision_model(skeleton), arm_scale(skeleton)
    wanted = _HandGoals(hands, arm, skeleton, shrugs)
    targets = _targets(hands, skeleton, *body, size)[:, None]

    free = np.array([[hand.elbow is None] for hand in hands])
    lifts = np.where(
        free, _EXACT_LIFTS if hands[0].keeps_directions else _LIFTS, [[hand.elbow or 0.0] for hand in hands]
    )
    tried = wanted.attempt(targets, lifts)
    limb = np.concatenate([tried.bones.at_elbow, (tried.bones.at_elbow + tried.bones.at_wrist) / 2], axis=1)
    sunk = np.linalg.norm(model.way_out(limb, *body, _ARM_RADIUS * scale), axis=-1).max(axis=-1)
    costs = (
        0.5 * (lifts - _EASY_LIFT) ** 2
        + tried.angles**2 @ _WRIST_STRAIN
        + 2 * tried.turn**2
        + 20 * past_shoulder_limit(tried.bones.shoulder)
        + 300 * (sunk.reshape(len(hands), 2, -1).max(axis=1) / scale) ** 2
    )
    if hands[0].keeps_directions:
        costs = _with_neighbours(costs + np.interp(tried.turn, _OFF, _MISSED), lifts, tried.angles)
    weights = np.exp((costs.min(axis=1, keepdims=True) - costs) / _SOFTNESS)
    lifts = (weights * lifts).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)

    best = wanted.attempt(targets, lifts)
    distances = np.linalg.norm(best.bones.at_wrist + quat.rotate(best.hand, wanted.points) - targets, axis=-1)
    curls, wrists = np.zeros((len(hands), len(FINGERS))), best.bones.at_wrist[:, 0]
    return Fit(
        wrists, lifts, best.angles[:, 0], curls, targets[:, 0], distances[:, 0], best.turn[:, 0], [None] * len(hands)
    )


def spread_out(fitted: Fit, poses: Sequence[Pose]) -> Fit:
    """A wrist that cannot do as it is asked may flip from one limit to the other. The poses on the way share that."""
    rows = np.hstack([fitted.lifts, fitted.angles])
    for order in (range(len(poses)), reversed(range(len(poses)))):
        for before, n in pairwise(order):
            if poses[n].through:
                most = _QUICKEST * abs(poses[n].time - poses[before].time)
                rows[n] = np.clip(rows[n], rows[before] - most, rows[before] + most)
    return fitted._replace(lifts=rows[:, :1], angles=rows[:, 1:])


def _with_neighbours(costs: Array, lifts: Array, angles: Array) -> Array:
    """For each pose and lift, the least cost of all poses with it, if every change from one to the next costs too."""
    states = np.concatenate([lifts[..., None], angles], axis=-1)
    changes = ((states[:-1, :, None] - states[1:, None]) ** 2) @ _CHANGING
    before, after = np.zeros_like(costs), np.zeros_like(costs)
    for n in range(len(changes)):
        before[n + 1] = ((before[n] + costs[n])[:, None] + changes[n]).min(axis=0)
        after[-n - 2] = (after[-n - 1] + costs[-n - 1] + changes[-n - 1]).min(axis=1)
    return before + costs + after


def _targets(hands: Sequence[Hand], skeleton: Skeleton, positions: Array, orientations: Array, size: float) -> Array:
    places, scale = [locate(hand.place, skeleton) for hand in hands], arm_scale(skeleton)
    rows = np.arange(len(hands)), np.array([INDEX[joint] for joint, _ in places])
    offsets = np.array([point for _, point in places]) + scale * np.array([hand.offset for hand in hands])
    targets = positions[rows] + quat.rotate(orientations[rows], offsets)
    # A larger movement grows away from the body and from the other hand, and is made a little further out.
    low, high = targets.min(axis=0), targets.max(axis=0)
    anchor = np.array([np.clip(0, low[0], high[0]), (low[1] + high[1]) / 2, low[2]])
    resized = anchor * [(2 + size) / 3, 1, (4 + size) / 5] + size * (targets - anchor)
    return np.asarray(np.where([[isinstance(hand.place, str)] for hand in hands], targets, resized))


class _Attempt(NamedTuple):
    """A solved arm, its wrist's angles, the hand's orientation, and how far that is off [rad]."""

    bones: Bones
    angles: Array
    hand: Array
    turn: Array


class _HandGoals:
    """What the poses ask of the hand. Arrays are (poses, attempts, ...)."""

    def __init__(self, hands: Sequence[Hand], arm: Arm, skeleton: Skeleton, shrugs: Array) -> None:
        self._arm, self._shrugs, self._first = arm, shrugs[:, None], hands[0]
        self.points = np.array([[shape_of(hand.shape, skeleton).points[hand.part]] for hand in hands])
        self._palms = np.array([[hand.palm or (0.0, 0.0, 0.0)] for hand in hands])
        self._fingers = np.array([[hand.fingers or (0.0, 0.0, 0.0)] for hand in hands])
        self._is_relative = np.array([[[hand.palm_is_relative]] for hand in hands])
        self._has_palm, self._has_fingers = (v.any(axis=-1, keepdims=True) for v in (self._palms, self._fingers))

    def attempt(self, targets: Array, lifts: Array) -> _Attempt:
        """Where the wrist must be depends on how the hand is turned, and that on the forearm; so go round."""
        goals = np.broadcast_to(targets, (*lifts.shape, 3))
        shares = [1.0, 0.7, 0.7, 0.7, 0.7, 0.7] if self.points.any() else [1.0]
        for share in shares:
            bones = self._arm.reach(goals, lifts, self._shrugs)
            wanted = self._orientation(bones.forearm)
            wrist = quat.multiply(quat.inverse(bones.forearm), wanted)
            angles = np.clip(quat.to_euler(wrist), *wrist_range(self._first))
            if self._first.keeps_directions:
                angles, missed = nearest_wrist(wrist, angles, np.hstack([self._has_palm, self._has_fingers])[..., 0])
            hand = quat.multiply(bones.forearm, quat.from_euler(angles))
            goals = goals + share * (targets - quat.rotate(hand, self.points) - goals)
        turn = missed if self._first.keeps_directions else 2 * np.arccos(np.minimum(np.abs(np.vecdot(hand, wanted)), 1))
        return _Attempt(bones, angles, hand, turn)

    def _orientation(self, forearm: Array) -> Array:
        easy = quat.to_matrix(quat.multiply(forearm, quat.about(Y, _EASY_TWIST)))
        along = 0.01 * Y - easy[..., 1]  # With the palm straight ahead of the forearm, the fingers go up.
        fixed = self._palms * ~self._is_relative
        fingers = np.where(self._has_fingers, self._fingers, along - fixed * quat.dot(along, fixed))
        fingers = quat.normalize(fingers + 1e-9)
        palm = np.where(self._is_relative, quat.rotate(quat.between(Z, fingers), self._palms), fixed)
        palm = np.where(self._has_palm, palm, quat.rotate(quat.between(-easy[..., 1], fingers), -easy[..., 0]))
        palm = quat.normalize(palm - fingers * quat.dot(palm, fingers))
        return quat.from_axes(-palm, -fingers, quat.cross(palm, fingers))
