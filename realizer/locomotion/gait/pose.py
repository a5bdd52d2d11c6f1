"""From a gait to joints. The few angles of a walker are worked out in plain Python, which is quicker than numpy."""

import cmath
import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import FINGERS, INDEX, JOINTS, LEGS, ROOT, SIDES
from realizer.body.quaternion import Array
from realizer.body.skeleton import carrying_lift
from realizer.locomotion.gait.build import Build
from realizer.locomotion.gait.carriage import Angles, Carriage, carriage_of
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.gait.step import Foot
from realizer.scene.floor import ramp

_TRUNK = ("vl5", "vl1", "vt10", "vt6", "vc4", "skullbase")
_ARMS = [INDEX[f"{side}_{joint}"] for side in SIDES for joint in ("shoulder", "elbow")]
_KNUCKLES = [INDEX[f"{side}_{finger}{n}"] for side in SIDES for finger in FINGERS for n in (1, 2)]
_UPPER = [*(INDEX[joint] for joint in _TRUNK), *_ARMS, *_KNUCKLES]
_LEG = ("hip", "knee", "ankle", "midtarsal")
_LINKS = np.array([INDEX[ROOT], *(INDEX[f"{side}_{joint}"] for side in SIDES for joint in _LEG)])
_PARENTS = (0, 0, 1, 2, 3, 0, 5, 6, 7)
_AT_EASE = np.tile(quat.IDENTITY, (1, len(LEGS), 1))

_STRAIGHTEST, _SOFTNESS = 0.998, 0.004
"""A leg stretches to this share of its length at most, and the pelvis gives way over about this height [m]."""
_BUSY_ARM = 0.7
"""An arm that a posture turns this far from rest [rad] does not swing."""
_FIST = 0.75
"""How far a runner's fingers close [rad]."""

_Turn = tuple[float, float, float, float]


class Walking(NamedTuple):
    """A row of a batch that has a gait."""

    body: int
    gait: Gait
    time: float
    weight: float
    rest: Array | None
    """The rotations at rest, if a posture may have taken the arms from there."""


class Strides:
    """Making one lays the gaits over `rotations` and `shifts`, in place. The roots have then to be planted."""

    def __init__(self, walkers: Sequence[Walking], rotations: Array, shifts: Array) -> None:
        self._bodies = np.array([walker.body for walker in walkers])
        self._weights = np.array([[walker.weight] for walker in walkers])
        links, added, places, lifts = [], [], [], []
        for body, gait, time, weight, rest in walkers:
            carriage = carriage_of(gait, time)
            legs, lift = _legs(gait.build, carriage)
            upper = _upper(carriage, weight, _free_arms(rotations[body], rest))
            links += legs
            added += upper
            places += [body * len(JOINTS) + joint for joint in _UPPER[: len(upper)]]
            lifts.append(lift)
        # One product makes the legs' turns local, and adds the others to the pose.
        poses, turned, count = rotations.reshape(-1, 4), np.array(places), len(links)
        parents = [_undone(links[row + parent]) for row in range(0, count, len(_LINKS)) for parent in _PARENTS]
        parents[:: len(_LINKS)] = [(0.0, 0.0, 0.0, 1.0)] * len(walkers)
        products = quat.multiply(_rows(parents + added), np.concatenate([_rows(links), poses[turned]]))
        poses[turned], pose = products[count:], _AT_EASE.repeat(len(walkers), axis=0)
        pose[:, _LINKS] = products[:count].reshape(len(walkers), -1, 4)
        self._laid = self._lay(rotations, shifts, pose, carrying_lift(np.array(lifts)))

    def keep_legs(self, rotations: Array, shifts: Array) -> None:
        """Undo what has been done to the legs since, as far as the gait has them."""
        self._lay(rotations, shifts, *self._laid)

    def _lay(self, rotations: Array, shifts: Array, legs: Array, shift: Array) -> tuple[Array, Array]:
        bodies, weights = self._bodies, self._weights
        if weights.min() < 1:
            legs = quat.blend(rotations[bodies, : len(LEGS)], legs, weights[:, None])
            shift = shifts[bodies] + weights * (shift - shifts[bodies])
        rotations[bodies, : len(LEGS)], shifts[bodies] = legs, shift
        return legs, shift


def _legs(build: Build, carriage: Carriage) -> tuple[list[_Turn], list[tuple[float, float, float]]]:
    """In the body's space: how the pelvis and the links are turned; and each ankle from where it is when neutral."""
    pitch, yaw, roll = carriage.pelvis
    hips = []
    for sign in (1, -1):
        upright = complex(build.hip[1], build.hip[2]) * cmath.rect(1, pitch)
        frontal = complex(sign * build.hip[0], upright.real) * cmath.rect(1, roll)
        hips.append((carriage.spot + complex(upright.imag, frontal.real) * cmath.rect(1, yaw), frontal.imag))
    longest = _STRAIGHTEST * build.leg
    reaches = [
        math.sqrt(max(longest**2 - abs(foot.spot - spot) ** 2, (0.6 * longest) ** 2)) - height
        for foot, (spot, height) in zip(carriage.feet, hips, strict=True)
    ]
    # The pelvis comes down for a foot on the floor. One in the air comes up instead.
    give = build.size * (0.1 + 0.15 * carriage.running)
    slack = (foot.height + reach + give * foot.aloft**2 for foot, reach in zip(carriage.feet, reaches, strict=True))
    level = _least(carriage.height, *slack)
    turns, lifts = [_turn(*carriage.pelvis)], []
    for side, (foot, (spot, height), reach) in enumerate(zip(carriage.feet, hips, reaches, strict=True)):
        raised = -_least(0, foot.height + reach - level, softness=_SOFTNESS * foot.aloft) if foot.aloft else 0.0
        knee = yaw + 0.85 * (foot.yaw - build.stance[side].heading - yaw)
        turns += _leg(build, foot, foot.spot - spot, level + height - foot.height - raised, knee)
        x, y, z = build.ankle
        lifts.append((foot.spot.imag - x * (1 - 2 * side), foot.height + raised - y, foot.spot.real - z))
    return turns, lifts


def _leg(build: Build, foot: Foot, way: complex, drop: float, knee: float) -> list[_Turn]:
    """Thigh, shank, foot and toes. The ankle is `way` from the hip and `drop` below it; `knee` is a yaw."""
    way /= cmath.rect(1, knee)
    roll, below = math.atan2(way.imag, drop), math.hypot(way.imag, drop)
    length = min(max(math.hypot(way.real, below), 0.3 * build.leg), 0.9999 * build.leg)
    thigh, shank = build.thigh, build.leg - build.thigh
    line = -math.atan2(way.real, below)
    at_hip = math.acos(min((length**2 + thigh**2 - shank**2) / (2 * length * thigh), 1.0))
    at_ankle = math.acos(min((length**2 + shank**2 - thigh**2) / (2 * length * shank), 1.0))
    return [
        _turn(line - at_hip, knee, roll),
        _turn(line + at_ankle, knee, roll),
        _turn(foot.pitch, foot.yaw, 0.0),
        _turn(foot.pitch - foot.toes, foot.yaw, 0.0),
    ]


def _upper(carriage: Carriage, weight: float, free: Sequence[float]) -> list[_Turn]:
    """What is added to the joints `_UPPER`; to the knuckles only in a run."""

    def scaled(angles: Angles, share: float) -> _Turn:
        return _turn(angles[0] * share, angles[1] * share, angles[2] * share)

    turns = [scaled(angles, weight) for angles in carriage.trunk]
    turns += [scaled(angles, weight * free[index // 2]) for index, angles in enumerate(carriage.arms)]
    for sign, share in zip((-1, 1), free, strict=True) if carriage.running > 1e-6 else ():
        turns += [_turn(0.0, 0.0, sign * _FIST * carriage.running * weight * share)] * (len(_KNUCKLES) // 2)
    return turns


def _free_arms(pose: Array, rest: Array | None) -> Sequence[float]:
    """How far each is free to swing, from 0 to 1."""
    if rest is None:
        return 1.0, 1.0
    away = 2 * np.sqrt(np.abs(1 - np.vecdot(pose[_ARMS], rest[_ARMS]) ** 2))
    return [1 - ramp(angle, 0.0, _BUSY_ARM) for angle in away.reshape(2, -1).sum(axis=1).tolist()]


def _turn(pitch: float, yaw: float, roll: float) -> _Turn:
    """The quaternion that turns about X first, then Z, then Y."""
    sx, cx, sy, cy = math.sin(pitch / 2), math.cos(pitch / 2), math.sin(yaw / 2), math.cos(yaw / 2)
    sz, cz = math.sin(roll / 2), math.cos(roll / 2)
    x, y, z, w = cz * sx, sz * sx, sz * cx, cz * cx
    return cy * x + sy * z, cy * y + sy * w, cy * z - sy * x, cy * w - sy * y


def _undone(turn: _Turn) -> _Turn:
    x, y, z, w = turn
    return -x, -y, -z, w


def _rows(turns: list[_Turn]) -> Array:
    return np.fromiter(chain.from_iterable(turns), float).reshape(-1, 4)


def _least(*heights: float, softness: float = _SOFTNESS) -> float:
    """A minimum with no corner."""
    lowest = min(heights)
    return lowest - softness * math.log(sum(math.exp((lowest - height) / softness) for height in heights))
