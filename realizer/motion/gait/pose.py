"""From a gait to joints. Python works out where pelvis and feet are, and numpy solves the legs of a batch."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.joints import FINGERS, INDEX, LEGS, SIDES
from realizer.body.quaternion import Array
from realizer.body.stance import planted_root
from realizer.motion.gait.gait import Gait
from realizer.scene.floor import ramp

_TRUNK = ("vl5", "vl1", "vt6", "vc4", "skullbase")
_ARMS = tuple(f"{side}_{joint}" for joint in ("shoulder", "elbow") for side in SIDES)
_KNUCKLES = tuple(f"{side}_{finger}{n}" for finger in FINGERS for n in (1, 2) for side in SIDES)
_UPPER = np.array([INDEX[joint] for joint in (*_TRUNK, *_ARMS, *_KNUCKLES)])
_FIST = quat.about(quat.Z, np.resize([-0.75, 0.75], len(_KNUCKLES)))
"""A runner's hands close loosely."""
_HIPS, _KNEES, _ANKLES, _TOES = (
    [INDEX[f"{side}_{joint}"] for side in SIDES] for joint in ("hip", "knee", "ankle", "midtarsal")
)
_OWN = slice(len(LEGS))

_STRAIGHTEST, _SOFTNESS = 0.9985, 0.003
"""A leg stretches to this share of its length at most, and the pelvis gives way over about this height [m]."""
_HEAD_LEAD = 0.85
"""The furthest that the head turns ahead of the body [rad]."""
_BUSY_ARM = 0.7
"""An arm that a posture turns this far from rest [rad] does not swing."""

_Triple = tuple[float, float, float]


class Strides:
    """The poses of these gaits at their times, each in its body's own space. `offsets` has a skeleton for each."""

    def __init__(self, gaits: Sequence[tuple[Gait, float]], offsets: Array) -> None:
        self.weights = np.array([min(max(gait.weight(time).real, 0.0), 1.0) for gait, time in gaits])
        """How far each has the body."""
        rows = np.array([_outline(gait, time) for gait, time in gaits])
        roots, ankles, turns = rows[:, 0], rows[:, 1:3], quat.from_euler(rows[:, 3:])
        pelvis, feet = turns[:, :1], turns[:, 1:3]
        self._upper = np.hstack([turns[:, 5:], np.broadcast_to(_FIST, (len(gaits), *_FIST.shape))])
        self._running = np.array([[gait.running(time).real] for gait, time in gaits])

        back = quat.inverse(pelvis)
        goals = quat.rotate(back, ankles - roots[:, None]) - offsets[:, 1:2] - offsets[:, _HIPS]
        toed_out = np.array([[own.heading for own in gait.build.stance] for gait, _ in gaits])
        swivels = rows[:, 4:6, 1] - toed_out - rows[:, 3:4, 1]
        hips, knees = ik.reach(ik.LEG, -offsets[:, _KNEES, 1], -offsets[:, _ANKLES, 1], goals, 0.85 * swivels)
        legs = self._legs = np.tile(quat.IDENTITY, (len(gaits), len(LEGS), 1))
        legs[:, :1], legs[:, _HIPS], legs[:, _KNEES], legs[:, _TOES] = pelvis, hips, knees, turns[:, 3:5]
        legs[:, _ANKLES] = quat.multiply(quat.inverse(quat.multiply(hips, knees)), quat.multiply(back, feet))
        self._shifts = roots - planted_root(offsets, legs)

    def lay_legs(self, rotations: Array, shifts: Array, bodies: Sequence[int]) -> None:
        """Take over the legs of these rows, in place. The root has then to be planted."""
        weights = self.weights[:, None]
        rotations[bodies, _OWN] = quat.blend(rotations[bodies, _OWN], self._legs, weights[:, None])
        shifts[bodies] += weights * (self._shifts - shifts[bodies])
        self._laid = rotations[bodies, _OWN], shifts[bodies]

    def keep_legs(self, rotations: Array, shifts: Array, bodies: Sequence[int]) -> None:
        """Undo what has been done to the legs since they were laid, as far as the gait has them."""
        weights = self.weights[:, None]
        rotations[bodies, _OWN] = quat.blend(rotations[bodies, _OWN], self._laid[0], weights[:, None])
        shifts[bodies] += weights * (self._laid[1] - shifts[bodies])

    def add_swing(self, rotations: Array, bodies: Sequence[int], rests: Array) -> None:
        """Add the turns of trunk, head and arms to these rows, in place."""
        places = np.array(bodies)[:, None], _UPPER
        posed, arms = rotations[places], slice(len(_TRUNK), -len(_KNUCKLES))
        away = 2 * np.sqrt(np.abs(1 - np.vecdot(posed[:, arms], rests[:, _UPPER[arms]]) ** 2))
        busy = np.minimum((away[:, :2] + away[:, 2:]) / _BUSY_ARM, 1)
        weights = np.repeat(self.weights[:, None], len(_UPPER), axis=1)
        weights[:, len(_TRUNK) :] *= np.tile(1 - busy**2 * (3 - 2 * busy), (len(_UPPER) - len(_TRUNK)) // 2)
        weights[:, -len(_KNUCKLES) :] *= self._running
        rotations[places] = quat.multiply(quat.blend(quat.IDENTITY, self._upper, weights[..., None]), posed)


def _outline(gait: Gait, time: float) -> list[_Triple]:
    """The positions of the root and the ankles; then Euler triples for pelvis, feet, toes and `_TRUNK` and `_ARMS`."""
    build, body = gait.build, gait.place(time)
    feet = [step.foot(time, body, build) for step in gait.feet]
    running = min(max(gait.running(time).real, 0.0), 1.0)
    onward = (gait.path.velocity(time) / body.ahead).real / build.pace
    vigour = 1.6 * math.tanh(onward / 1.42) / 1.16
    """1 at the usual speed of a walk."""

    def rhythm(peak: float) -> float:
        return sum(step.swell(time, peak) for step in gait.steps)

    # Each is 1 at some moment of the left foot's step: its landing, its taking the weight, and its midstance.
    reach, load, stance = rhythm(-0.04), rhythm(0.2), rhythm(0.52 - 0.2 * running)
    planted = (feet[0].yaw + feet[1].yaw - build.stance[0].heading - build.stance[1].heading) / 2
    yaw = 0.45 * planted - vigour * (0.085 + 0.02 * running) * reach
    roll = (0.02 + 0.04 * abs(vigour)) * load
    sway = build.size * (0.04 - 0.02 * ramp(abs(vigour), 0, 1) - 0.012 * running) * stance

    # A walker vaults over a leg, and is lowest between two. A runner sinks into it, and is highest in the air.
    dip = (1 - running) * (0.002 + 0.04 * vigour**2 * rhythm(0.06) ** 2) + running * (0.008 + 0.064 * rhythm(0.27) ** 2)
    x, standing, z = build.root.tolist()
    root, hip = complex(z, x + sway), build.hip.tolist()
    reaches = []
    for sign, foot in zip((1, -1), feet, strict=True):
        across = abs(foot.spot - root - complex(hip[2], sign * hip[0] - roll * hip[1]) * cmath.rect(1, yaw))
        upright = math.sqrt(max((_STRAIGHTEST * build.leg) ** 2 - across**2, (0.6 * build.leg) ** 2))
        reaches.append(upright - hip[1] - sign * roll * hip[0])
    # The pelvis comes down for a foot on the floor. One in the air comes up instead.
    level = _least(
        standing - build.size * dip, *(f.height + r + 0.15 * f.aloft for f, r in zip(feet, reaches, strict=True))
    )
    heights = [
        f.height - _least(0, f.height + r - level, softness=_SOFTNESS * f.aloft) if f.aloft else f.height
        for f, r in zip(feet, reaches, strict=True)
    ]

    urge = (gait.path.acceleration(time) / body.ahead) * 0.012
    lean = 0.035 * vigour + 0.1 * running + urge.real
    lead = _HEAD_LEAD * math.tanh((gait.glance(time).real - body.heading) / _HEAD_LEAD)
    chest = vigour * (0.05 + 0.09 * running) * reach + 0.15 * lead
    head, nod = (lead - chest) / 2, 0.05 * abs(vigour) - lean
    return [
        (root.imag, level, root.real),
        *((foot.spot.imag, height, foot.spot.real) for foot, height in zip(feet, heights, strict=True)),
        (0.6 * lean, yaw, roll),
        *((foot.pitch, foot.yaw, 0.0) for foot in feet),
        *((-foot.toes, 0.0, 0.0) for foot in feet),
        (0.2 * lean, 0.25 * (chest - yaw), -0.7 * roll - urge.imag),
        (0.2 * lean, 0.35 * (chest - yaw), -0.5 * roll),
        (0.0, 0.4 * (chest - yaw), 0.1 * roll),
        (0.5 * nod, head, 0.1 * roll + urge.imag),
        (0.5 * nod, head, 0.0),
        *_arms(vigour, running, rhythm(0.02), rhythm(0.14)),
    ]


def _arms(vigour: float, running: float, swing: float, later: float) -> list[_Triple]:
    """Each goes back as its leg goes forward. The forearm trails the upper arm, and rises on the way forward."""
    shoulders, elbows = [], []
    for sign in (1, -1):
        back = vigour * (0.12 + 0.26 * sign * swing) + running * (0.1 + 0.08 * sign * swing)
        shoulders.append((back, 0.0, -sign * 0.02 * abs(vigour) + sign * 0.08 * running))
        bend = abs(vigour) * (0.14 - 0.2 * sign * later) * (1 - 0.3 * running) + 1.35 * running
        elbows.append((-bend, 0.0, 0.0))
    return [*shoulders, *elbows]


def _least(*heights: float, softness: float = _SOFTNESS) -> float:
    """A minimum with no corner."""
    lowest = min(heights)
    return lowest - softness * math.log(sum(math.exp((lowest - height) / softness) for height in heights))
