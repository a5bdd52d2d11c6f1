"""An author's constraints with their references resolved, and the problem that they set a solver."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import IntEnum, auto
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from realizer.base.record import record
from realizer.bml.model import SyncConstraint
from realizer.timing.pegs import TimePeg
from realizer.timing.unit import TimedUnit

_PEG = attrgetter("peg")


@record
class Point:
    """A time: `offset` [µs] after the sync point `name` of a `unit`, after a `peg`, or else after the block's start."""

    offset: int
    unit: TimedUnit | None = None
    name: str = ""
    peg: TimePeg | None = None
    """One that is not this block's to move."""


class Constraint:
    """The other points lie at, before or after the first, as `source.relation` says. It holds or fails as a whole."""

    def __init__(self, source: SyncConstraint, points: Sequence[Point]) -> None:
        self.source, self.points, self.exact = source, points, source.relation == "synchronize"
        self.owner = points[0].unit if source.behavior else None
        """The unit that has it as an attribute, and is dropped if it cannot hold."""
        self.outside: tuple[TimePeg, ...] = tuple(filter(None, map(_PEG, points)))
        """The pegs of other blocks, and of anticipators."""

    @cached_property
    def own(self) -> list[tuple[TimedUnit, str]]:
        """The sync points of its own block."""
        return [(point.unit, point.name) for point in self.points if point.unit]

    @cached_property
    def units(self) -> set[TimedUnit]:
        return {point.unit for point in self.points if point.unit}

    def without(self, units: Set[TimedUnit]) -> "Constraint | None":
        """What is left of it when these units are gone, if anything."""
        left = [point for point in self.points if point.unit not in units]
        if len(left) == len(self.points):
            return self
        if len(left) < 2 or (not self.exact and self.points[0].unit in units):
            return None
        return Constraint(self.source, left)


def connected(constraints: Iterable[Constraint], units: Set[TimedUnit]) -> set[TimedUnit]:
    """These units, and all that constraints tie to them."""
    constraints_of: dict[TimedUnit, list[Constraint]] = defaultdict(list)
    for constraint in constraints:
        for unit in constraint.units:
            constraints_of[unit].append(constraint)
    found, frontier = set(units), list(units)
    while frontier:
        for constraint in constraints_of[frontier.pop()]:
            if not constraint.units <= found:
                frontier += constraint.units - found
                found |= constraint.units
    return found


class Priority(IntEnum):
    """The order in which constraints are admitted. All but HARD are kept as nearly as can be, and drop nothing."""

    HARD = auto()
    LEADING = auto()
    """Ties speech to a peg outside the block. It comes even before the least durations of limbs."""
    INNER = auto()
    OUTER = auto()


class SchedulingProblem(NamedTuple):
    """What a solver is given. Times count from the block's start [µs], and no point has a peg."""

    units: Sequence[TimedUnit]
    """In the document's order."""
    pairs: Mapping[Constraint, Sequence[tuple[Point, Point]]]
    """The second point of each pair is at the first; or, unless the constraint is exact, after it."""
    priorities: Mapping[Constraint, Priority]
    pinned: Mapping[TimedUnit, Sequence[int]]
    """For a unit that is playing: the times of its first points, which cannot change."""
    least: Mapping[TimedUnit, Sequence[int]]
    """How short INNER and OUTER constraints may make each phase."""
    now: int
    """No other point may lie before this."""


class Contradiction(NamedTuple):
    """A constraint that cannot hold beside the `others`, and the order and length of these `units`."""

    constraint: Constraint
    others: tuple[Constraint, ...]
    units: tuple[TimedUnit, ...]
    miss: int
    """By how much [µs]."""
    leeway: int
    """How much of that is owed to least durations."""
    too_early: bool
    """Whether something would have to begin before the block does."""
