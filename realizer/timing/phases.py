"""The phases between a behavior's sync points, and how they share the time that they get [µs]."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from realizer.timing.pegs import micros


class Role(IntEnum):
    """What a phase is for, which decides how readily it stretches or shrinks: the later here, the sooner."""

    FIXED = auto()
    """Cannot stretch at all: speech."""
    STROKE = auto()
    TRANSIT = auto()
    """Preparation or retraction."""
    HOLD = auto()


MOVING = (Role.STROKE, Role.TRANSIT)


class Phase(NamedTuple):
    """The durations are preferences, unless the role is FIXED: an author's times win."""

    role: Role
    preferred: int
    shortest: int
    longest: int
    least: int = 0
    """No preference: the body cannot do it in less, so the point that ends it then comes late."""


def phase(role: Role, seconds: float, shrink: float = 0.7, stretch: float = 1.5, least: float = 0) -> Phase:
    """A phase that prefers `seconds`, and still looks right from `shrink` to `stretch` times that."""
    preferred = micros(seconds)
    if role is Role.FIXED:
        return fixed_phase(preferred)
    shortest = 0 if role is Role.HOLD else round(preferred * shrink)
    return Phase(role, preferred, shortest, round(preferred * stretch), min(micros(least), preferred))


def fixed_phase(length: int) -> Phase:
    """A phase that lasts exactly this long."""
    return Phase(Role.FIXED, length, length, length)


def share(phases: Sequence[Phase], total: int) -> list[int]:
    """Divide `total` over `phases`: holds change first, then preparation and retraction, then the stroke.

    Past what those can give, all phases shrink or stretch in proportion.
    """
    if len(phases) == 1:
        return [total]
    durations = [phase.preferred for phase in phases]
    excess = total - sum(durations)
    for role in (Role.HOLD, Role.TRANSIT, Role.STROKE):
        own = [index for index, phase in enumerate(phases) if phase.role is role]
        if own and excess > 0 and role is Role.HOLD:
            durations[own[-1]] += excess
            return durations
        if len(own) == 1 and phases[own[0]].shortest <= durations[own[0]] + excess <= phases[own[0]].longest:
            durations[own[0]] += excess
            return durations
        room = [abs((phases[i].longest if excess > 0 else phases[i].shortest) - durations[i]) for i in own]
        taken = max(-sum(room), min(excess, sum(room)))
        for index, part in zip(own, _split(taken, room), strict=True):
            durations[index] += part
        if not (excess := excess - taken):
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
