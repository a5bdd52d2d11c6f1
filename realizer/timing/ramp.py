"""How a parameter of a behavior changes while that plays."""

from dataclasses import dataclass

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct

Cubic = tuple[float, float, float, float]
"""From the share of a ramp's time that has passed to the share of its way: the terms, the constant one first."""

CURVES: dict[str, Cubic] = {
    "linear": (0, 1, 0, 0),
    "instant": (1, 0, 0, 0),
    "eased": (0, 0, 3, -2),
    "ease-in": (0, 0, 1, 0),
    "ease-out": (0, 2, -1, 0),
}


@dataclass(eq=False)
class Ramp(Struct):
    """A value that follows a curve from the time `start` to `end` [s], and then stays."""

    start: float
    end: float
    initial: float
    target: float
    curve: Cubic = CURVES["linear"]

    def __call__(self, time: float) -> float:
        return ramp_at(self, time)


@compiled
def ramp_at(ramp: Ramp, time: float) -> float:
    if time >= ramp.end:
        return ramp.target
    if time < ramp.start:
        return ramp.initial
    u, (a, b, c, d) = (time - ramp.start) / (ramp.end - ramp.start), ramp.curve
    return ramp.initial + (a + u * (b + u * (c + u * d))) * (ramp.target - ramp.initial)
