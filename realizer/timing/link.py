"""An author's constraint, with its references resolved to points and pegs."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from functools import cached_property

from realizer.bml.model import Constraint, Relation
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Term


@dataclass(frozen=True, slots=True)
class Outside:
    """A time that is not this block's to choose: `offset` [µs] after a peg of someone else's."""

    peg: Peg
    offset: int


Side = Term | Outside


@dataclass(frozen=True, eq=False)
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

    @cached_property
    def terms(self) -> list[Term]:
        """The sides that are points of its own block's behaviors."""
        return [side for side in self.sides if isinstance(side, Term) and side.behavior]

    @cached_property
    def outside(self) -> list[Outside]:
        """The sides that lie outside its block."""
        return [side for side in self.sides if isinstance(side, Outside)]

    @cached_property
    def behaviors(self) -> set[str]:
        """The behaviors of its own block that it names."""
        return {term.behavior for term in self.terms if term.behavior}

    def with_peg(self, old: Peg, new: Peg) -> "Link":
        """The same link, tied to another peg."""
        sides = (replace(s, peg=new) if isinstance(s, Outside) and s.peg is old else s for s in self.sides)
        return replace(self, sides=tuple(sides))

    def without(self, behaviors: Set[str]) -> "Link | None":
        """What is left of it when these behaviors are gone, if anything."""
        left = tuple(side for side in self.sides if not _is_of(side, behaviors))
        if len(left) == len(self.sides):
            return self
        if len(left) < 2 or (self.relation != "synchronize" and _is_of(self.sides[0], behaviors)):
            return None
        return replace(self, sides=left)


@dataclass(frozen=True, slots=True)
class Broken:
    """A link that cannot hold, the links that it contradicts, the behaviors involved, and by how much [µs]."""

    link: Link
    others: tuple[Link, ...]
    behaviors: tuple[str, ...]
    miss: int
    too_early: bool


def connected(links: Iterable[Link], behaviors: Set[str]) -> set[str]:
    """These behaviors, and all that links tie to them."""
    neighbours: dict[str, set[str]] = {}
    for link in links if behaviors else ():
        for name in link.behaviors:
            neighbours.setdefault(name, set()).update(link.behaviors)
    found, frontier = set(behaviors), list(behaviors)
    while frontier:
        new = neighbours.get(frontier.pop(), set()) - found
        found |= new
        frontier += new
    return found


def _is_of(side: Side, behaviors: Set[str]) -> bool:
    return isinstance(side, Term) and side.behavior in behaviors
