"""The measures of a body that its gait depends on, and the speeds and step times that follow from them.

Figures are those of an adult whose leg is 0.86 m from hip to ankle. Another body moves alike if its lengths go with
its leg, and its times and speeds with the root of that (Alexander and Jayes 1983).
"""

import math
from dataclasses import dataclass

from realizer.base.jit.structs import Struct
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, SIDES
from realizer.body.quaternion import Array, Z
from realizer.body.skeleton import Skeleton, forward_kinematics, leg_length
from realizer.body.vector import Vector
from realizer.scene.floor import Place, under

_ADULT_LEG = 0.86
_WALK_RATIO = 0.0064 * 60
"""A step's length times its duration [m s] is the same at any speed of walking (Sekiya and Nagasaki 1998)."""
_SLOWEST_STEP, _STEP_ON_THE_SPOT = 0.66, 0.46
"""The duration of the slowest step of a walk, and of one on the spot [s]."""


@dataclass(frozen=True, slots=True)
class Manner:
    """The speeds of one `manner` of a `<locomotion>`, for an adult."""

    speed: float
    """The usual one [m/s]."""
    runs_from: float
    """The speed at which walking turns into running."""


MANNERS = {"WALK": Manner(1.3, 2.1), "STROLL": Manner(0.85, 2.1), "RUN": Manner(2.8, 1.4)}
TOP_SPEED = 3.6


@dataclass(eq=False)
class Anatomy(Struct):
    """The legs and feet of one body: lengths [m] in its own space, as it stands at rest."""

    size: float
    """Its leg's length against the adult's."""
    pace: float
    """The factor of its times and speeds, against the adult's."""
    leg: float
    thigh: float
    root: Vector
    hip: Vector
    """The left one, from the root."""
    ankle: Vector
    """The left one, in the neutral pose."""
    stands_on: tuple[complex, complex]
    toed_out: tuple[float, float]
    """Where each ankle stands, the left first, and how far its toes are turned out [rad]."""
    ball: complex
    heel: complex
    """What the foot rolls over, from the ankle: the real part is ahead, and the imaginary part above."""

    @classmethod
    def of(cls, skeleton: Skeleton, root: Array, rotations: Array) -> "Anatomy":
        positions, orientations = forward_kinematics(skeleton.offsets, root, rotations)
        ankles = [INDEX[f"{side}_ankle"] for side in SIDES]
        toes = quat.rotate(orientations[ankles], Z)
        left, right = (Place(under(positions[a]), math.atan2(t[0], t[2])) for a, t in zip(ankles, toes, strict=True))
        leg, ankle = leg_length(skeleton), skeleton.centre("l_ankle")
        size, height = leg / _ADULT_LEG, float(ankle[1])
        _, up, ahead = (skeleton.centre("l_midtarsal") - ankle).tolist()
        ball = complex(ahead, up) if ahead > 0.05 * size else complex(0.13 * size, -height)
        hip = skeleton.centre("l_hip") - skeleton.offsets[0]
        heel, thigh = complex(-0.05 * size, -height), skeleton.length("l_knee")
        spots, headings = (left.spot, right.spot), (left.heading, right.heading)
        points = tuple(root.tolist()), tuple(hip.tolist()), tuple(ankle.tolist())
        return cls(size, math.sqrt(size), leg, thigh, *points, spots, headings, ball, heel)

    def step_time(self, speed: float, running: float) -> float:
        """From one footfall to the next [s]. `running` is from 0 to 1."""
        speed /= self.pace
        slowest = min(_SLOWEST_STEP, _STEP_ON_THE_SPOT + 0.4 * speed)
        walking = min(slowest, math.sqrt(_WALK_RATIO / max(speed, 0.01)))
        return self.pace * (walking + running * (0.42 - 0.018 * speed - walking))
