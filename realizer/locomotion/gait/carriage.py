"""How a walker carries itself over its feet: the sway of pelvis, trunk, head and arms.

The amounts follow the usual curves of gait analysis (Perry 1992, Winter 1991), and grow with the speed.
"""

import math
from typing import NamedTuple

from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.gait.step import Foot
from realizer.scene.floor import ramp

Angles = tuple[float, float, float]
"""Pitch, yaw and roll [rad]: about X, Y and Z."""

_HEAD_LEAD = 0.85
"""The furthest that the head turns ahead of the body [rad]."""


class Carriage(NamedTuple):
    """In the body's own space."""

    spot: complex
    height: float
    """Of the root, if the legs reach [m]."""
    pelvis: Angles
    feet: list[Foot]
    trunk: list[Angles]
    """Added to four joints of the spine and two of the neck, from below."""
    arms: list[Angles]
    """Added to shoulder and elbow, the left first."""
    running: float


def carriage_of(gait: Gait, time: float) -> Carriage:
    build, body = gait.build, gait.place(time)
    feet = [step.foot(time, body, build) for step in gait.feet]
    running = min(max(gait.running(time).real, 0.0), 1.0)
    # 1 at the usual speed of a walk, and below 0 going backward.
    vigour = 1.38 * math.tanh((gait.path.velocity(time) / body.ahead).real / build.pace / 1.42)
    steps = [step for step in gait.steps if time < step.land + 1.6 * step.period]

    def rhythm(peak: float) -> float:
        """1 this share of a step after the left foot lands, and -1 after the right."""
        return sum([step.swell(time, peak) for step in steps])

    landing, loading, standing = rhythm(0.0), rhythm(0.18), rhythm(0.52 - 0.2 * running)
    turned = (feet[0].yaw + feet[1].yaw - build.stance[0].heading - build.stance[1].heading) / 2
    yaw = 0.45 * turned - vigour * (0.085 + 0.02 * running) * landing
    roll = (0.02 + 0.04 * abs(vigour)) * loading
    sway = (0.04 - 0.02 * ramp(abs(vigour), 0, 1) - 0.012 * running) * standing
    # A walker vaults over a leg, and is lowest between two. A runner sinks into it, and is highest in the air.
    lowest = rhythm(0.03 + 0.24 * running) ** 2
    dip = (1 - running) * (0.002 + 0.042 * vigour**2 * lowest) + running * (0.008 + 0.064 * lowest)

    urge = 0.012 * gait.path.acceleration(time) / body.ahead
    lean = 0.035 * vigour + 0.1 * running + urge.real
    lead = _HEAD_LEAD * math.tanh((gait.glance(time).real - body.heading) / _HEAD_LEAD)
    chest = vigour * (0.05 + 0.09 * running) * landing + 0.15 * lead
    twist, head, nod = chest - yaw, (lead - chest) / 2, (0.05 * abs(vigour) - lean) / 2
    trunk = [
        (0.2 * lean, 0.12 * twist, -0.7 * roll - urge.imag),
        (0.2 * lean, 0.13 * twist, -0.5 * roll),
        (0.0, 0.35 * twist, 0.0),
        (0.0, 0.4 * twist, 0.1 * roll),
        (nod, head, 0.1 * roll + urge.imag),
        (nod, head, 0.0),
    ]
    # Each arm goes back as its leg goes forward. The forearm trails, and rises on the way forward.
    arms: list[Angles] = []
    for sign in (1, -1):
        back = vigour * (0.12 + 0.26 * sign * landing) + running * (0.1 + 0.08 * sign * landing)
        bend = abs(vigour) * (0.14 - 0.2 * sign * loading) * (1 - 0.3 * running) + 1.35 * running
        arms += [(back, 0.0, sign * (0.08 * running - 0.02 * abs(vigour))), (-bend, 0.0, 0.0)]
    x, y, z = build.root
    spot, height = complex(z, x + build.size * sway), y - build.size * dip
    return Carriage(spot, height, (0.6 * lean, yaw, roll), feet, trunk, arms, running)
