"""The parameters of a behavior that can be turned while it plays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from realizer.motion.easing import smooth_step

CURVES: Mapping[str, Callable[[float], float]] = {
    "linear": lambda u: u,
    "instant": lambda u: 1.0,
    "eased": smooth_step,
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


class Dials:
    """All the layers of one behavior share them."""

    def __init__(self, values: Mapping[str, float], most: float | None = None) -> None:
        self.most = most
        """If it is given, each goes from 0 to this."""
        self.values = dict(values)
        """Each parameter as it was planned."""
        self.ramps: dict[str, Ramp] = {}
        """The latest change of each that has had one."""

    def at(self, name: str, time: float) -> float:
        """One parameter at a time [s]."""
        ramp = self.ramps.get(name)
        return ramp(time) if ramp else self.values[name]
