"""What a motion unit is: a pose as a function of canonical time, which runs from 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton


@dataclass(frozen=True, slots=True)
class Durations:
    """How long a unit likes to last [s]. An author's explicit times win over all three."""

    preferred: float
    shortest: float
    longest: float
    recorded: bool = False
    """Whether a stroke that is played alone takes only its share of them, rather than all."""

    def scaled(self, factor: float) -> "Durations":
        """Those of a movement that is `factor` times as long."""
        return Durations(factor * self.preferred, factor * self.shortest, factor * self.longest)


@dataclass(frozen=True, slots=True)
class Poses:
    """What a motion unit gives, with a row for each sampled time."""

    rotations: Mapping[str, Array]
    """(samples, 4) local rotations, for the joints that the unit moves."""
    root: Array | None = None
    """(samples, 3): where the root is [m]. None leaves the feet where they stand."""


class MotionUnit(Protocol):
    """A movement as a function of canonical time. It is immutable and hashable, since its clips are cached."""

    def __hash__(self) -> int: ...

    @property
    def durations(self) -> Durations:
        """How long it likes to last."""
        ...

    @property
    def keys(self) -> Mapping[str, float]:
        """Its sync points in their order, each with its canonical time. The seven of a gesture are among them."""
        ...

    @property
    def parameters(self) -> Mapping[str, float]:
        """What can be set, with the defaults."""
        ...

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        """The poses at these canonical times. A value is one number, or one for each time."""
        ...
