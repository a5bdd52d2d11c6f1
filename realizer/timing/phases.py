"""A behavior as the scheduler sees it: sync points, and the phases between them."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import accumulate

from realizer.timing.clock import micros


class Role(IntEnum):
    """What a phase is for, which decides how readily it gives way: the later here, the sooner."""

    FIXED = auto()
    """Cannot stretch at all: speech."""
    STROKE = auto()
    TRANSIT = auto()
    """Preparation or retraction."""
    HOLD = auto()


@dataclass(frozen=True, slots=True)
class Phase:
    """Durations in microseconds. They are wishes, unless the role is FIXED: an author's times win."""

    role: Role
    preferred: int
    shortest: int
    longest: int

    @classmethod
    def lasting(cls, role: Role, seconds: float, shrink: float = 0.7, stretch: float = 1.5) -> "Phase":
        """A phase that prefers `seconds`, and still looks right from `shrink` to `stretch` times that."""
        preferred = micros(seconds)
        if role is Role.FIXED:
            return cls(role, preferred, preferred, preferred)
        return cls(role, preferred, 0 if role is Role.HOLD else round(preferred * shrink), round(preferred * stretch))


@dataclass(frozen=True)
class Phrase:
    """Sync points in time order, from `start` to `end`, with one phase between each two."""

    points: tuple[str, ...]
    phases: tuple[Phase, ...]

    @cached_property
    def rigid(self) -> bool:
        """Whether it can only be moved as a whole."""
        return all(phase.role is Role.FIXED for phase in self.phases)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each point's index."""
        return {point: index for index, point in enumerate(self.points)}

    @cached_property
    def offsets(self) -> list[int]:
        """Each point's time from `start`, if every phase has the duration that it prefers."""
        return list(accumulate((phase.preferred for phase in self.phases), initial=0))

    def lead_in(self, tied: Container[str]) -> int:
        """How many phases are preparation: those before the first point that the author `tied`, if not `end`."""
        return 0 if self.rigid else next((index for index, point in enumerate(self.points[:-1]) if point in tied), 0)

    def through(self, pins: Mapping[int, int]) -> list[int]:
        """Every point's time, given those at some places, in order. Between two the time is shared out."""
        offsets, times, first = self.offsets, list[int](), 0
        for last, time in pins.items():
            if not times or time - times[-1] == offsets[last] - offsets[first]:
                shift = time - offsets[last]
                times[first:] = [shift + offset for offset in offsets[first : last + 1]]
            elif last - first > 1:
                times[first:] = accumulate(share(self.phases[first:last], time - times[-1]), initial=times[-1])
            else:
                times.append(time)
            first = last
        shift = times[-1] - offsets[first]
        return times + [shift + offset for offset in offsets[first + 1 :]]


def share(phases: Sequence[Phase], total: int) -> list[int]:
    """Divide `total` over `phases`: holds give way first, then preparation and retraction, then the stroke.

    Past what those can give, all phases shrink or stretch in proportion.
    """
    durations = [phase.preferred for phase in phases]
    excess = total - sum(durations)
    holds = [index for index, phase in enumerate(phases) if phase.role is Role.HOLD]
    if excess > 0 and holds:
        durations[holds[-1]] += excess
        return durations
    for role in (Role.HOLD, Role.TRANSIT, Role.STROKE):
        room = [abs((p.longest if excess > 0 else p.shortest) - p.preferred) * (p.role is role) for p in phases]
        taken = max(-sum(room), min(excess, sum(room)))
        durations = [duration + part for duration, part in zip(durations, _split(taken, room), strict=True)]
        excess -= taken
        if not excess:
            return durations
    return _split(total, [phase.preferred for phase in phases])


def _split(total: int, weights: Sequence[int]) -> list[int]:
    """Whole parts in proportion to `weights` that add up to `total`."""
    if not any(weights):
        weights = [1] * len(weights)
    parts, left = [], sum(weights)
    for weight in weights:
        parts.append(total * weight // left if weight else 0)
        total, left = total - parts[-1], left - weight
    return parts
