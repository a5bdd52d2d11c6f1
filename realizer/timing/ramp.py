"""How a parameter of a behavior changes while that plays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

CURVES: Mapping[str, Callable[[float], float]] = {
    "linear": lambda u: u,
    "instant": lambda u: 1.0,
    "eased": lambda u: u * u * (3 - 2 * u),
    "ease-in": lambda u: u * u,
    "ease-out": lambda u: u * (2 - u),
}


@dataclass(frozen=True, slots=True)
class Ramp:
    """A value that follows a curve from the time `start` to `end` [s], and then stays."""

    start: float
    end: float
    initial: float
    target: float
    curve: str = "linear"

    def __call__(self, time: float) -> float:
        if time >= self.end:
            return self.target
        if time < self.start:
            return self.initial
        share = CURVES[self.curve]((time - self.start) / (self.end - self.start))
        return self.initial + share * (self.target - self.initial)
