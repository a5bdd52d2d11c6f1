"""A smooth trajectory of a number, or of a spot on the floor, that can be given a new goal at any moment."""

from dataclasses import dataclass

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct


@dataclass(eq=False)
class Quintic(Struct):
    """A polynomial in the time since `start`, for `seconds`. Before and after that it is a straight line."""

    start: float
    seconds: float
    terms: tuple[complex, complex, complex, complex, complex, complex]
    final_velocity: complex = 0j

    @classmethod
    def linear(cls, value: complex, velocity: complex = 0j, start: float = 0.0) -> "Quintic":
        """A constant value, or one at a constant velocity."""
        return cls(start, 0.0, (value, velocity, 0, 0, 0, 0), velocity)

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def __call__(self, time: float) -> complex:
        return value_at(self, time)

    def velocity(self, time: float) -> complex:
        return velocity_at(self, time)

    def acceleration(self, time: float) -> complex:
        return acceleration_at(self, time)

    def to_velocity(self, now: float, velocity: complex, seconds: float) -> "Quintic":
        """From its state at `now` to this velocity, with the least jerk."""
        v, a = self.velocity(now), self.acceleration(now)
        gain = velocity - v
        third, fourth = (gain - 2 * a * seconds / 3) / seconds**2, (a * seconds / 2 - gain) / (2 * seconds**3)
        return Quintic(now, seconds, (self(now), v, a / 2, third, fourth, 0), velocity)

    def to_rest(self, now: float, value: complex, seconds: float) -> "Quintic":
        """From its state at `now` to rest at this value, with the least jerk."""
        p, v, a = self(now), self.velocity(now), self.acceleration(now)
        way, run, bend = value - p, v * seconds, a * seconds**2 / 2
        third, fourth, fifth = 10 * way - 6 * run - 3 * bend, 8 * run + 3 * bend - 15 * way, 6 * way - 3 * run - bend
        return Quintic(now, seconds, (p, v, a / 2, third / seconds**3, fourth / seconds**4, fifth / seconds**5))

    def to_rest_cubic(self, now: float, value: complex, seconds: float) -> "Quintic":
        """Like `to_rest`, with the least acceleration. That sets in at once, as when a foot swings."""
        p, v = self(now), self.velocity(now)
        way, run = value - p, v * seconds
        return Quintic(now, seconds, (p, v, (3 * way - 2 * run) / seconds**2, (run - 2 * way) / seconds**3, 0, 0))


@compiled
def value_at(curve: Quintic, time: float) -> complex:
    t, beyond = time - curve.start, 0.0
    if t > curve.seconds:
        t, beyond = curve.seconds, t - curve.seconds
    a, b, c, d, e, f = curve.terms
    if t < 0:
        return a + b * t
    return a + t * (b + t * (c + t * (d + t * (e + t * f)))) + curve.final_velocity * beyond


@compiled
def velocity_at(curve: Quintic, time: float) -> complex:
    t = max(time - curve.start, 0.0)
    _, b, c, d, e, f = curve.terms
    return curve.final_velocity if t >= curve.seconds else b + t * (2 * c + t * (3 * d + t * (4 * e + t * 5 * f)))


@compiled
def acceleration_at(curve: Quintic, time: float) -> complex:
    t = max(time - curve.start, 0.0)
    _, _, c, d, e, f = curve.terms
    return 0j if t >= curve.seconds else 2 * c + t * (6 * d + t * (12 * e + t * 20 * f))
