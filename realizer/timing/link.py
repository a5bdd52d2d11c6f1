"""An author's constraint, with its references resolved to points and pegs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from realizer.bml.model import SyncConstraint
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Term


@dataclass(frozen=True, slots=True)
class Outside:
    """A time that is not this block's to choose: `offset` [µs] after a peg of someone else's."""

    peg: Peg
    offset: int


Side = Term | Outside


class Link:
    """The other sides lie at, before or after the first."""

    __slots__ = ("behaviors", "outside", "relation", "sides", "source", "terms")

    def __init__(self, source: SyncConstraint, sides: Sequence[Side]) -> None:
        self.source, self.relation, self.sides = source, source.relation, sides
        self.terms: list[Term] = []
        """The sides that are points of its own block's behaviors."""
        self.behaviors: set[str] = set()
        """Those behaviors."""
        self.outside: list[Outside] = []
        """The sides that lie outside its block."""
        for side in sides:
            if isinstance(side, Outside):
                self.outside.append(side)
            elif side.behavior:
                self.terms.append(side)
                self.behaviors.add(side.behavior)

    def with_peg(self, old: Peg, new: Peg) -> "Link":
        """The same link, tied to another peg."""
        sides = (replace(s, peg=new) if isinstance(s, Outside) and s.peg is old else s for s in self.sides)
        return Link(self.source, list(sides))

    def delayed(self, delays: Mapping[tuple[str | None, str], int]) -> "Link":
        """The same link, for points of behaviors that come this much later than planned [µs].

        What refers to such a point follows it. The rule that asked too much of it stays as it is.
        """
        sides = list(self.sides)
        for index, side in enumerate(sides):
            is_referent = self.source.behavior is not None or (self.relation == "after" and index == 0)
            if is_referent and isinstance(side, Term) and side.behavior != self.source.behavior:
                sides[index] = side._replace(offset=side.offset + delays.get((side.behavior, side.point), 0))
        return Link(self.source, sides)

    def without(self, behaviors: Set[str]) -> "Link | None":
        """What is left of it when these behaviors are gone, if anything."""
        left = tuple(side for side in self.sides if not _is_of(side, behaviors))
        if len(left) == len(self.sides):
            return self
        if len(left) < 2 or (self.relation != "synchronize" and _is_of(self.sides[0], behaviors)):
            return None
        return Link(self.source, left)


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
    links_of: dict[str, list[Link]] = defaultdict(list)
    for link in links if behaviors else ():
        for name in link.behaviors:
            links_of[name].append(link)
    found, frontier = set(behaviors), list(behaviors)
    while frontier:
        for link in links_of[frontier.pop()]:
            if not link.behaviors <= found:
                frontier += link.behaviors - found
                found |= link.behaviors
    return found


def _is_of(side: Side, behaviors: Set[str]) -> bool:
    return isinstance(side, Term) and side.behavior in behaviors
