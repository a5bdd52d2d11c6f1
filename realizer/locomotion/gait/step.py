"""One footstep: the swing of a foot, and how it then stands and rolls."""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct
from realizer.body.easing import ramp
from realizer.locomotion.gait.anatomy import Anatomy
from realizer.locomotion.gait.quintic import Quintic, value_at
from realizer.scene.floor import Place, local_spot

_HEEL_LEAVES, _TOES_LEAVE, _PUSH_OFF = 0.13, 0.55, 1.15
"""The heel rises from when the ankle is the first behind the body [m]; at the second, by the third [rad]."""
_STEEPEST = 1.35
_HEEL_OFF, HEEL_OFF_TIME = 0.22, 0.2
"""On the spot too the heel leaves first: by this much [rad], over this time [s]."""
_FOOT_FLAT = 0.26
"""The share of a step in which the sole comes down after the heel."""


class Foot(NamedTuple):
    """An ankle in the body's own space [m], and its foot's angles [rad]."""

    spot: complex
    height: float
    yaw: float
    pitch: float
    toes: float
    aloft: float
    """0 on the floor, and 1 in the middle of a swing."""


@dataclass(eq=False)
class Step(Struct):
    """One swing of a foot, and the stance after it. Times are the world's [s].

    It is planned one step ahead; where it lands is revised until late in its swing. So the kernel gets a copy.
    """

    side: int
    """0 is left, 1 right."""
    planned: float
    lift: float
    land: float
    swing: float
    period: float
    """As planned: how long it is in the air, and from one footfall to the next."""
    path: Quintic
    """Where the ankle would be if the foot were flat."""
    turn: Quintic
    roll: Quintic
    """The foot's pitch, toes down [rad]."""
    strike: float = 0.0
    """How far the toes are up when the heel lands [rad]."""
    heights: tuple[float, float] = (0.0, 0.0)
    """How far it is lifted early in its swing, and late [m]."""
    running: float = 0.0
    lifts_again: float = math.inf
    """When the foot is to lift again."""

    @classmethod
    def standing(cls, side: int, place: Place) -> "Step":
        """A foot that landed on this place long before the time 0."""
        path, turn = Quintic.linear(place.spot), Quintic.linear(place.heading)
        return cls(side, -11.0, -10.0, -9.6, 0.4, 0.5, path, turn, Quintic.linear(0))

    @property
    def sign(self) -> int:
        """1 for the left foot, -1 for the right."""
        return 1 - 2 * self.side

    @property
    def next_lift(self) -> float:
        """When the other foot is due."""
        return self.land - self.swing + self.period

    @property
    def footprint(self) -> Place:
        return Place(self.path(self.land), self.turn(self.land).real)


@compiled
def phase_pulse(step: Step, time: float, peak: float) -> float:
    """From 0 to its `sign` and back, over two steps. Those of a row of steps add up to a cosine.

    It peaks this share of a step after the foot lands.
    """
    top = step.land + peak * step.period
    u = (time - top) / (step.period if time > top else min(step.period, top - step.planned))
    return (1 - 2 * step.side) * (0.5 + 0.5 * math.cos(math.pi * u)) if -1 < u < 1 else 0.0


@compiled
def pitch_at(step: Step, time: float, body: Place, anatomy: Anatomy) -> float:
    """Toes down [rad]."""
    behind = -local_spot(body, value_at(step.path, time)).real / anatomy.size + 0.05 * step.running
    rise = _PUSH_OFF * math.pow(max(behind - _HEEL_LEAVES, 0.0) / (_TOES_LEAVE - _HEEL_LEAVES), 2.9)
    rise /= math.pow(1 + (rise / _STEEPEST) ** 4, 0.25)
    rise = math.hypot(rise, _HEEL_OFF * ramp(time - step.lifts_again, -HEEL_OFF_TIME, HEEL_OFF_TIME / 2))
    if time < step.land:
        return value_at(step.roll, time).real + rise * ramp(time, 0.4 * step.lift + 0.6 * step.land, step.land)
    return rise - step.strike * (1 - ramp(time, step.land, step.land + _FOOT_FLAT * step.period))


@compiled
def foot_at(step: Step, time: float, body: Place, anatomy: Anatomy) -> Foot:
    pitch, yaw = pitch_at(step, time, body, anatomy), value_at(step.turn, time).real - body.heading
    u = min(max((time - step.lift) / (step.land - step.lift), 0.0), 1.0)
    aloft = 16 * (u * (1 - u)) ** 2
    # On the floor it rolls over the ball or the heel. In the air the one passes smoothly into the other.
    on_ball = (pitch + math.hypot(pitch, 0.3 * aloft)) / 2
    rolled = anatomy.ball * (1 - cmath.rect(1.0, -on_ball)) + anatomy.heel * (1 - cmath.rect(1.0, on_ball - pitch))
    arc = 15 * (step.heights[0] * u**1.35 * (1 - u) ** 3 + step.heights[1] * u**3 * (1 - u) ** 1.35)
    spot = local_spot(body, value_at(step.path, time)) + cmath.rect(rolled.real, yaw)
    toes = on_ball if u == 1 else on_ball * (1 - ramp(u, 0.0, 0.4))
    return Foot(spot, anatomy.ankle[1] + rolled.imag + arc, yaw, pitch, toes, 4 * u * (1 - u))
