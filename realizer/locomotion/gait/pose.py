"""The pose of a walker: legs solved from the feet, and the sway of pelvis, trunk, head and arms.

The amounts follow the usual curves of gait analysis (Perry 1992, Winter 1991), and grow with the speed. The few angles
are worked out in plain Python, which is quicker than numpy.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.easing import ramp
from realizer.body.joints import FINGERS, INDEX, JOINTS, LEGS, ROOT, SIDES
from realizer.body.quaternion import Array
from realizer.body.skeleton import carrying_lift
from realizer.locomotion.gait.anatomy import Anatomy
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.gait.step import Foot

_TRUNK = ("vl5", "vl1", "vt10", "vt6", "vc4", "skullbase")
_ARMS = [INDEX[f"{side}_{joint}"] for side in SIDES for joint in ("shoulder", "elbow")]
_KNUCKLES = [INDEX[f"{side}_{finger}{n}"] for side in SIDES for finger in FINGERS for n in (1, 2)]
_UPPER = [*(INDEX[joint] for joint in _TRUNK), *_ARMS, *_KNUCKLES]
_LEG = ("hip", "knee", "ankle", "midtarsal")
_LOWER = np.array([INDEX[ROOT], *(INDEX[f"{side}_{joint}"] for side in SIDES for joint in _LEG)])
_PARENTS = (0, 0, 1, 2, 3, 0, 5, 6, 7)
_NEUTRAL_LEGS = np.tile(quat.IDENTITY, (1, len(LEGS), 1))

_STRAIGHTEST, _SOFTNESS = 0.998, 0.004
"""A leg stretches to this share of its length at most, and the pelvis gives way over about this height [m]."""
_BUSY_ARM = 0.7
"""An arm that a posture turns this far from rest [rad] does not swing."""
_FIST = 0.75
"""How far a runner's fingers close [rad]."""

_Turn = tuple[float, float, float, float]


_HEAD_LEAD = 0.85
"""The furthest that the head turns ahead of the body [rad]."""


class GaitRow(NamedTuple):
    """One body of a batch of poses that is walking, and the blend weight of its gait."""

    body: int
    gait: Gait
    time: float
    weight: float
    rest: Array | None
    """The rotations at rest, if a posture may have taken the arms from there."""


class GaitPass:
    """The stage of the mixer that blends gaits into a batch's `rotations` and `shifts`, in place, when it is made.

    The roots have then to be planted.
    """

    def __init__(self, walkers: Sequence[GaitRow], rotations: Array, shifts: Array) -> None:
        self._bodies = np.array([walker.body for walker in walkers])
        self._weights = np.array([[walker.weight] for walker in walkers])
        links, added, places, lifts = [], [], [], []
        for body, gait, time, weight, rest in walkers:
            cycle = _WalkCycle(gait, time)
            legs, lift = cycle.legs()
            upper = cycle.trunk(weight) + cycle.arms(weight, _free_arms(rotations[body], rest))
            links += legs
            added += upper
            places += [body * len(JOINTS) + joint for joint in _UPPER[: len(upper)]]
            lifts.append(lift)
        # One product makes the legs' turns local, and adds the others to the pose.
        poses, turned, count = rotations.reshape(-1, 4), np.array(places), len(links)
        parents = [_inverse(links[row + parent]) for row in range(0, count, len(_LOWER)) for parent in _PARENTS]
        parents[:: len(_LOWER)] = [(0.0, 0.0, 0.0, 1.0)] * len(walkers)
        products = quat.multiply(_rows(parents + added), np.concatenate([_rows(links), poses[turned]]))
        poses[turned], pose = products[count:], _NEUTRAL_LEGS.repeat(len(walkers), axis=0)
        pose[:, _LOWER] = products[:count].reshape(len(walkers), -1, 4)
        self._legs = self._blend_legs(rotations, shifts, pose, carrying_lift(np.array(lifts)))

    def restore_legs(self, rotations: Array, shifts: Array) -> None:
        """Undo what later stages have done to the legs, by the weight of the gait."""
        self._blend_legs(rotations, shifts, *self._legs)

    def _blend_legs(self, rotations: Array, shifts: Array, legs: Array, shift: Array) -> tuple[Array, Array]:
        bodies, weights = self._bodies, self._weights
        if weights.min() < 1:
            legs = quat.blend(rotations[bodies, : len(LEGS)], legs, weights[:, None])
            shift = shifts[bodies] + weights * (shift - shifts[bodies])
        rotations[bodies, : len(LEGS)], shifts[bodies] = legs, shift
        return legs, shift


class _WalkCycle:
    """A walker at one time, in its own space. Angles are pitch, yaw and roll [rad]: about X, Y and Z."""

    def __init__(self, gait: Gait, time: float) -> None:
        anatomy, body = gait.anatomy, gait.place(time)
        self.anatomy, self.time = anatomy, time
        self.feet = left, right = [step.foot(time, body, anatomy) for step in gait.feet]
        self.steps = [step for step in gait.steps if time < step.land + 1.6 * step.period]
        self.running = running = min(max(gait.running(time).real, 0.0), 1.0)
        self.vigour = vigour = 1.38 * math.tanh((gait.path.velocity(time) / body.ahead).real / anatomy.pace / 1.42)
        """1 at the usual speed of a walk, and below 0 going backward."""
        self.landing, self.loading = self.rhythm(0.0), self.rhythm(0.18)
        turned = (left.yaw + right.yaw - anatomy.stance[0].heading - anatomy.stance[1].heading) / 2
        self.yaw = 0.45 * turned - vigour * (0.085 + 0.02 * running) * self.landing
        self.roll = (0.02 + 0.04 * abs(vigour)) * self.loading
        self.tilt = 0.012 * gait.path.acceleration(time) / body.ahead
        """Into the acceleration: the real part forward, and the imaginary part to the left."""
        self.lean = 0.035 * vigour + 0.1 * running + self.tilt.real
        self.head_lead = _HEAD_LEAD * math.tanh((gait.head_heading(time).real - body.heading) / _HEAD_LEAD)

    def rhythm(self, peak: float) -> float:
        """1 this share of a step after the left foot lands, and -1 after the right."""
        return sum([step.phase_pulse(self.time, peak) for step in self.steps])

    def root(self) -> tuple[complex, float]:
        """Its spot, and its height if the legs reach [m]."""
        running, vigour, size = self.running, self.vigour, self.anatomy.size
        sway = (0.04 - 0.02 * ramp(abs(vigour), 0, 1) - 0.012 * running) * self.rhythm(0.52 - 0.2 * running)
        # A walker vaults over a leg, and is lowest between two. A runner sinks into it, and is highest in the air.
        lowest = self.rhythm(0.03 + 0.24 * running) ** 2
        dip = (1 - running) * (0.002 + 0.042 * vigour**2 * lowest) + running * (0.008 + 0.064 * lowest)
        x, y, z = self.anatomy.root
        return complex(z, x + size * sway), y - size * dip

    def legs(self) -> tuple[list[_Turn], list[tuple[float, float, float]]]:
        """The orientations of the joints `_LOWER`; and how far each ankle is from where it is when neutral [m]."""
        anatomy, pitch, yaw, roll = self.anatomy, 0.6 * self.lean, self.yaw, self.roll
        root_spot, root_height = self.root()
        longest, slack = _STRAIGHTEST * anatomy.leg, anatomy.size * (0.1 + 0.15 * self.running)
        upright = complex(anatomy.hip[1], anatomy.hip[2]) * cmath.rect(1, pitch)
        hips, highest = [], [root_height]
        for sign, foot in zip((1, -1), self.feet, strict=True):
            frontal = complex(sign * anatomy.hip[0], upright.real) * cmath.rect(1, roll)
            spot, height = root_spot + complex(upright.imag, frontal.real) * cmath.rect(1, yaw), frontal.imag
            reach = math.sqrt(max(longest**2 - abs(foot.spot - spot) ** 2, (0.6 * longest) ** 2)) - height
            hips.append((foot, spot, height, foot.height + reach))
            # The pelvis comes down for a foot on the floor. One in the air comes up instead.
            highest.append(foot.height + reach + slack * foot.aloft**2)
        level = _soft_minimum(*highest)
        turns, lifts = [_turn(pitch, yaw, roll)], []
        for side, (foot, spot, height, reach) in enumerate(hips):
            raised = -_soft_minimum(0, reach - level, softness=_SOFTNESS * foot.aloft) if foot.aloft else 0.0
            knee = yaw + 0.85 * (foot.yaw - anatomy.stance[side].heading - yaw)
            turns += _leg(anatomy, foot, foot.spot - spot, level + height - foot.height - raised, knee)
            x, y, z = anatomy.ankle
            lifts.append((foot.spot.imag - x * (1 - 2 * side), foot.height + raised - y, foot.spot.real - z))
        return turns, lifts

    def trunk(self, weight: float) -> list[_Turn]:
        """What is added to the joints `_TRUNK`."""
        lean, roll = self.lean, self.roll
        chest = self.vigour * (0.05 + 0.09 * self.running) * self.landing + 0.15 * self.head_lead
        twist, head, nod = chest - self.yaw, (self.head_lead - chest) / 2, (0.05 * abs(self.vigour) - lean) / 2
        angles = [
            (0.2 * lean, 0.12 * twist, -0.7 * roll - self.tilt.imag),
            (0.2 * lean, 0.13 * twist, -0.5 * roll),
            (0.0, 0.35 * twist, 0.0),
            (0.0, 0.4 * twist, 0.1 * roll),
            (nod, head, 0.1 * roll + self.tilt.imag),
            (nod, head, 0.0),
        ]
        return [_turn(x * weight, y * weight, z * weight) for x, y, z in angles]

    def arms(self, weight: float, free: Sequence[float]) -> list[_Turn]:
        """What is added to `_ARMS`, and in a run to `_KNUCKLES`, as far as each arm is `free`."""
        running, vigour, arms, fists = self.running, self.vigour, [], []
        for sign, freedom in zip((1, -1), free, strict=True):
            # Each arm goes back as its leg goes forward. The forearm trails, and rises on the way forward.
            back = vigour * (0.12 + 0.26 * sign * self.landing) + running * (0.1 + 0.08 * sign * self.landing)
            bend = abs(vigour) * (0.14 - 0.2 * sign * self.loading) * (1 - 0.3 * running) + 1.35 * running
            out, share = sign * (0.08 * running - 0.02 * abs(vigour)), weight * freedom
            arms += [_turn(back * share, 0.0, out * share), _turn(-bend * share, 0.0, 0.0)]
            if running > 1e-6:
                fists += [_turn(0.0, 0.0, -sign * _FIST * running * weight * freedom)] * (len(_KNUCKLES) // 2)
        return arms + fists


def _leg(anatomy: Anatomy, foot: Foot, way: complex, drop: float, knee: float) -> list[_Turn]:
    """Thigh, shank, foot and toes. The ankle is `way` from the hip and `drop` below it; `knee` is a yaw."""
    way /= cmath.rect(1, knee)
    roll, below = math.atan2(way.imag, drop), math.hypot(way.imag, drop)
    length = min(max(math.hypot(way.real, below), 0.3 * anatomy.leg), 0.9999 * anatomy.leg)
    thigh, shank = anatomy.thigh, anatomy.leg - anatomy.thigh
    line = -math.atan2(way.real, below)
    at_hip = math.acos(min((length**2 + thigh**2 - shank**2) / (2 * length * thigh), 1.0))
    at_ankle = math.acos(min((length**2 + shank**2 - thigh**2) / (2 * length * shank), 1.0))
    return [
        _turn(line - at_hip, knee, roll),
        _turn(line + at_ankle, knee, roll),
        _turn(foot.pitch, foot.yaw, 0.0),
        _turn(foot.pitch - foot.toes, foot.yaw, 0.0),
    ]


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


def _inverse(turn: _Turn) -> _Turn:
    x, y, z, w = turn
    return -x, -y, -z, w


def _rows(turns: list[_Turn]) -> Array:
    return np.fromiter(chain.from_iterable(turns), float).reshape(-1, 4)


def _soft_minimum(*heights: float, softness: float = _SOFTNESS) -> float:
    """A minimum with no corner."""
    lowest = min(heights)
    return lowest - softness * math.log(sum(math.exp((lowest - height) / softness) for height in heights))
