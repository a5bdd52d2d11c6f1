"""An author's constraint, with its references resolved to points and pegs."""

from collections.abc import Set
from dataclasses import dataclass, replace

from realizer.bml.model import Constraint, Relation
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Term


@dataclass(frozen=True, slots=True)
class Outside:
    """A time that is not this block's to choose: `offset` [µs] after a peg of someone else's."""

    peg: Peg
    offset: int


Side = Term | Outside


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """The other sides lie at, before or after the first."""

    source: Constraint
    sides: tuple[Side, ...]

    @property
    def relation(self) -> Relation:
        """How the other sides lie to the first."""
        return self.source.relation

    @property
    def pairs(self) -> list[tuple[Side, Side]]:
        """Each two sides that are tied, the earlier first."""
        first, *others = self.sides
        return [(other, first) if self.relation == "before" else (first, other) for other in others]

    @property
    def behaviors(self) -> set[str]:
        """The behaviors of its own block that it names."""
        return {side.behavior for side in self.sides if isinstance(side, Term) and side.behavior}

    def without(self, behaviors: Set[str]) -> "Link | None":
        """What is left of it when these behaviors are gone, if anything."""
        left = tuple(side for side in self.sides if not _is_of(side, behaviors))
        if len(left) == len(self.sides):
            return self
        if len(left) < 2 or (self.relation != "synchronize" and _is_of(self.sides[0], behaviors)):
            return None
        return replace(self, sides=left)


def _is_of(side: Side, behaviors: Set[str]) -> bool:
    return isinstance(side, Term) and side.behavior in behaviors
