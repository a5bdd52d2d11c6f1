"""The pose of a walker: legs solved from the feet, and the sway of pelvis, trunk, head and arms.

The amounts follow the usual curves of gait analysis (Perry 1992, Winter 1991), and grow with the speed. Angles are
pitch, yaw and roll [rad]: about X, Y and Z. Spots are complex numbers, as in `scene.floor`.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from realizer.animation.kernel import feet
from realizer.animation.kernel.tables import PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp, ramp
from realizer.body.joints import FINGERS, INDEX, LEGS, SIDES
from realizer.body.rotation import Rotation
from realizer.body.vector import Vector
from realizer.locomotion.gait.anatomy import Anatomy
from realizer.locomotion.gait.gait import Walk, place_at
from realizer.locomotion.gait.quintic import acceleration_at, value_at, velocity_at
from realizer.locomotion.gait.step import Foot, foot_at, phase_pulse

_TRUNK = np.array([INDEX[joint] for joint in ("vl5", "vl1", "vt10", "vt6", "vc4", "skullbase")])
_ARMS = np.array([[INDEX[f"{side}_{joint}"] for joint in ("shoulder", "elbow")] for side in SIDES])
_KNUCKLES = np.array([[INDEX[f"{side}_{finger}{n}"] for finger in FINGERS for n in (1, 2)] for side in SIDES])
_LEGS = np.array([[INDEX[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle", "midtarsal")] for side in SIDES])
_LEG_JOINTS = len(LEGS)

_STRAIGHTEST, _SOFTNESS = 0.998, 0.004
"""A leg stretches to this share of its length at most, and the pelvis gives way over about this height [m]."""
_BUSY_ARM = 0.7
"""An arm that a posture turns this far from rest does not swing."""
_FIST = 0.75
"""How far a runner's fingers close."""
_HEAD_LEAD = 0.85
"""The furthest that the head turns ahead of the body."""


class _Cycle(NamedTuple):
    """Where a walker is in its cycle of steps, and what follows from that."""

    running: float
    vigour: float
    """1 at the usual speed of a walk, and below 0 going backward."""
    landing: float
    loading: float
    """1 as the left foot lands, or takes the weight; and -1 for the right."""
    yaw: float
    roll: float
    """Of the pelvis."""
    lean: float
    bank: float
    """Of the trunk: forward, and into a curve to the left."""
    head_lead: float


@compiled
def blend_walk(plan: PlanTable, walk: Walk, time: float, weight: float, pose: Array2, shift: Vector) -> Vector:
    """Lay the walk over a pose by its weight. Returns the body's shift, blended likewise."""
    anatomy, body = walk.anatomy, place_at(plan.gait, time)
    left, right = foot_at(walk.feet[0], time, body, anatomy), foot_at(walk.feet[1], time, body, anatomy)
    cycle, legs = _cycle_at(walk, time, body.heading, left.yaw + right.yaw), scratch(_LEG_JOINTS, 4)
    _sway_trunk(cycle, weight, pose)
    for side in range(2):
        freedom = _freedom(pose, plan.rest.rotations, side) if len(plan.body) else 1.0
        _swing_arm(cycle, side, weight * freedom, pose)

    spot, height = _root(walk, cycle, time)
    slack = anatomy.size * (0.1 + 0.15 * cycle.running)
    left_hip, right_hip = _hip(anatomy, cycle, 1.0, spot, left), _hip(anatomy, cycle, -1.0, spot, right)
    # The pelvis comes down for a foot on the floor. One in the air comes up instead.
    height = _soft_minimum(height, left_hip.highest + slack * left.aloft**2, _SOFTNESS)
    height = _soft_minimum(height, right_hip.highest + slack * right.aloft**2, _SOFTNESS)
    for joint in range(len(legs)):
        rot.put(legs, joint, rot.IDENTITY)
    rot.put(legs, 0, _turn(0.6 * cycle.lean, cycle.yaw, cycle.roll))
    ankles = (
        _leg(anatomy, cycle, 0, left, left_hip, height, legs),
        _leg(anatomy, cycle, 1, right, right_hip, height, legs),
    )
    blend_legs(pose, legs, weight)
    return vec.lerp(shift, feet.carried(ankles, ankles, 1.0), weight)


@compiled
def blend_legs(pose: Array2, legs: Array2, weight: float) -> None:
    """Blend the first joints of a pose toward these."""
    for joint in range(len(legs)):
        turn = rot.get(legs, joint)
        rot.put(pose, joint, rot.blend(rot.get(pose, joint), turn, weight) if weight < 1 else turn)


@compiled
def _cycle_at(walk: Walk, time: float, heading: float, yaws_of_feet: float) -> _Cycle:
    anatomy, ahead = walk.anatomy, cmath.rect(1.0, heading)
    running = clamp(value_at(walk.running, time).real, 0.0, 1.0)
    vigour = 1.38 * math.tanh((velocity_at(walk.path, time) / ahead).real / anatomy.pace / 1.42)
    landing, loading = _rhythm(walk, time, 0.0), _rhythm(walk, time, 0.18)
    turned = (yaws_of_feet - anatomy.toed_out[0] - anatomy.toed_out[1]) / 2
    yaw, roll = 0.45 * turned - vigour * (0.085 + 0.02 * running) * landing, (0.02 + 0.04 * abs(vigour)) * loading
    tilt = 0.012 * acceleration_at(walk.path, time) / ahead
    head_lead = _HEAD_LEAD * math.tanh((value_at(walk.head_heading, time).real - heading) / _HEAD_LEAD)
    lean = 0.035 * vigour + 0.1 * running + tilt.real
    return _Cycle(running, vigour, landing, loading, yaw, roll, lean, tilt.imag, head_lead)


@compiled
def _rhythm(walk: Walk, time: float, peak: float) -> float:
    """1 this share of a step after the left foot lands, and -1 after the right."""
    total = 0.0
    for step in walk.steps:
        total += phase_pulse(step, time, peak)
    return total


@compiled
def _root(walk: Walk, cycle: _Cycle, time: float) -> tuple[complex, float]:
    """Its spot, and its height if the legs reach [m]."""
    running, vigour, size = cycle.running, cycle.vigour, walk.anatomy.size
    sway = (0.04 - 0.02 * ramp(abs(vigour), 0.0, 1.0) - 0.012 * running) * _rhythm(walk, time, 0.52 - 0.2 * running)
    # A walker vaults over a leg, and is lowest between two. A runner sinks into it, and is highest in the air.
    lowest = _rhythm(walk, time, 0.03 + 0.24 * running) ** 2
    dip = (1 - running) * (0.002 + 0.042 * vigour**2 * lowest) + running * (0.008 + 0.064 * lowest)
    x, y, z = walk.anatomy.root
    return complex(z, x + size * sway), y - size * dip


class _Hip(NamedTuple):
    spot: complex
    height: float
    """Above the root [m]."""
    highest: float
    """The height of the root at which its leg just reaches the foot [m]."""


@compiled
def _hip(anatomy: Anatomy, cycle: _Cycle, sign: float, root: complex, foot: Foot) -> _Hip:
    longest = _STRAIGHTEST * anatomy.leg
    upright = complex(anatomy.hip[1], anatomy.hip[2]) * cmath.rect(1.0, 0.6 * cycle.lean)
    frontal = complex(sign * anatomy.hip[0], upright.real) * cmath.rect(1.0, cycle.roll)
    spot = root + complex(upright.imag, frontal.real) * cmath.rect(1.0, cycle.yaw)
    reach = math.sqrt(max(longest**2 - abs(foot.spot - spot) ** 2, (0.6 * longest) ** 2))
    return _Hip(spot, frontal.imag, foot.height + reach - frontal.imag)


@compiled
def _leg(anatomy: Anatomy, cycle: _Cycle, side: int, foot: Foot, hip: _Hip, height: float, legs: Array2) -> Vector:
    """Solve one of the `legs`, for a root at this height. Returns how far the ankle is from its neutral place."""
    raised = -_soft_minimum(0.0, hip.highest - height, _SOFTNESS * foot.aloft) if foot.aloft else 0.0
    knee = cycle.yaw + 0.85 * (foot.yaw - anatomy.toed_out[side] - cycle.yaw)
    way, drop = (foot.spot - hip.spot) / cmath.rect(1.0, knee), height + hip.height - foot.height - raised
    roll, below = math.atan2(way.imag, drop), math.hypot(way.imag, drop)
    length = clamp(math.hypot(way.real, below), 0.3 * anatomy.leg, 0.9999 * anatomy.leg)
    thigh, shank, line = anatomy.thigh, anatomy.leg - anatomy.thigh, -math.atan2(way.real, below)
    at_hip = math.acos(min((length**2 + thigh**2 - shank**2) / (2 * length * thigh), 1.0))
    at_ankle = math.acos(min((length**2 + shank**2 - thigh**2) / (2 * length * shank), 1.0))
    orientations = (
        rot.get(legs, 0),
        _turn(line - at_hip, knee, roll),
        _turn(line + at_ankle, knee, roll),
        _turn(foot.pitch, foot.yaw, 0.0),
        _turn(foot.pitch - foot.toes, foot.yaw, 0.0),
    )
    for link in range(4):
        rot.put(legs, _LEGS[side, link], rot.multiply(rot.inverse(orientations[link]), orientations[link + 1]))
    x, y, z = anatomy.ankle
    return foot.spot.imag - x * (1 - 2 * side), foot.height + raised - y, foot.spot.real - z


@compiled
def _sway_trunk(cycle: _Cycle, weight: float, pose: Array2) -> None:
    lean, roll = cycle.lean, cycle.roll
    chest = cycle.vigour * (0.05 + 0.09 * cycle.running) * cycle.landing + 0.15 * cycle.head_lead
    twist, head, nod = chest - cycle.yaw, (cycle.head_lead - chest) / 2, (0.05 * abs(cycle.vigour) - lean) / 2
    angles = (
        (0.2 * lean, 0.12 * twist, -0.7 * roll - cycle.bank),
        (0.2 * lean, 0.13 * twist, -0.5 * roll),
        (0.0, 0.35 * twist, 0.0),
        (0.0, 0.4 * twist, 0.1 * roll),
        (nod, head, 0.1 * roll + cycle.bank),
        (nod, head, 0.0),
    )
    for place in range(len(angles)):
        x, y, z = vec.scale(angles[place], weight)
        rot.turn_joint(pose, _TRUNK[place], _turn(x, y, z))


@compiled
def _swing_arm(cycle: _Cycle, side: int, weight: float, pose: Array2) -> None:
    """Each arm goes back as its leg goes forward. The forearm trails, and rises on the way forward."""
    running, vigour, sign = cycle.running, cycle.vigour, 1.0 - 2 * side
    back = vigour * (0.12 + 0.26 * sign * cycle.landing) + running * (0.1 + 0.08 * sign * cycle.landing)
    bend = abs(vigour) * (0.14 - 0.2 * sign * cycle.loading) * (1 - 0.3 * running) + 1.35 * running
    out = sign * (0.08 * running - 0.02 * abs(vigour))
    rot.turn_joint(pose, _ARMS[side, 0], _turn(back * weight, 0.0, out * weight))
    rot.turn_joint(pose, _ARMS[side, 1], rot.about(vec.X, -bend * weight))
    fist = rot.about(vec.Z, -sign * _FIST * running * weight)
    for knuckle in _KNUCKLES[side]:
        rot.turn_joint(pose, knuckle, fist)


@compiled
def _freedom(pose: Array2, rest: Array2, side: int) -> float:
    """How far a posture leaves an arm free to swing, from 0 to 1."""
    away = 0.0
    for joint in _ARMS[side]:
        away += 2 * math.sqrt(abs(1 - rot.dot(rot.get(pose, joint), rot.get(rest, joint)) ** 2))
    return 1 - ramp(away, 0.0, _BUSY_ARM)


@compiled
def _turn(pitch: float, yaw: float, roll: float) -> Rotation:
    """About X first, then Z, then Y."""
    return rot.multiply(rot.about(vec.Y, yaw), rot.multiply(rot.about(vec.Z, roll), rot.about(vec.X, pitch)))


@compiled
def _soft_minimum(a: float, b: float, softness: float) -> float:
    """A minimum with no corner."""
    return min(a, b) - softness * math.log(1 + math.exp(-abs(a - b) / softness))
