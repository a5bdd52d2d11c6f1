"""The first half of scheduling: which of a block's hard constraints can hold together."""

from collections import defaultdict
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from realizer.timing.network import Edge, Network
from realizer.timing.phases import Role
from realizer.timing.puzzle import Contradiction, Firmness, Puzzle, Rule, Term

ORIGIN = 0
"""The network's point for the block's start."""


class Open(Enum):
    """The reason for an edge along a phase."""

    ORDER = auto()
    LEAST = auto()


class Spot(NamedTuple):
    """A fixed distance after a point of the network. Rigid phases and the past need no points of their own."""

    point: int
    offset: int


class Admission:
    """A network with the behaviors and rules that were let in, in SmartBody's order.

    What is required goes first, then rigid behaviors, then the document's order. A behavior whose own rule
    contradicts those before it is dropped; of a rule that has no owner, only the rule is.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.network = Network()
        self.network.add_point(0)
        self.spots = {name: self._lay_out(name) for name in puzzle.phrases}
        """Each kept behavior's sync points, by name and in order."""
        self.rules: dict[Rule, list[Edge]] = {}
        """The kept rules."""
        self.contradictions: list[Contradiction] = []
        self._mentions: dict[str | None, list[Rule]] = defaultdict(list)
        rules = self._in_order()
        for rule in (rule for rule in rules if rule.firmness <= Firmness.LEADING):
            self._admit(rule)
        for name in (name for name in puzzle.least if name in self.spots):
            for (a, b), least in zip(pairwise(self.spots[name].values()), puzzle.least[name], strict=True):
                if least and a.point != b.point:
                    self.network.at_least(a.point, b.point, least + a.offset, Open.LEAST)
        for rule in (rule for rule in rules if rule.firmness > Firmness.LEADING):
            self._admit(rule)

    def spot(self, term: Term) -> Spot:
        """Where a term lies in the network."""
        point, offset = (ORIGIN, 0) if term.behavior is None else self.spots[term.behavior][term.point]
        return Spot(point, offset + term.offset)

    def _lay_out(self, name: str) -> dict[str, Spot]:
        phrase, network, time = self.puzzle.phrases[name], self.network, self.puzzle.now
        spots = [Spot(ORIGIN, passed) for passed in self.puzzle.passed.get(name, ())]
        if not spots:
            spots.append(Spot(network.add_point(time), 0))
            network.at_least(ORIGIN, spots[0].point, self.puzzle.now, None)
        for phase in phrase.phases[len(spots) - 1 :]:
            point, offset = spots[-1]
            time += phase.preferred
            if phase.role is Role.FIXED:
                spots.append(Spot(point, offset + phase.preferred))
                continue
            spots.append(Spot(network.add_point(time), 0))
            network.at_least(point, spots[-1].point, max(offset, self.puzzle.now * (point == ORIGIN)), Open.ORDER)
        return dict(zip(phrase.points, spots, strict=True))

    def _in_order(self) -> list[Rule]:
        phrases = self.puzzle.phrases
        rank = {name: index for index, name in enumerate(sorted(phrases, key=lambda n: not phrases[n].rigid))}

        def order(rule: Rule) -> tuple[int, bool, int]:
            # A rule with no owner comes after every behavior, so that it never costs one.
            place = len(rank) if rule.owner is None else rank[rule.owner]
            return rule.firmness, not rule.required, place

        return sorted(self.puzzle.rules, key=order)

    def _admit(self, rule: Rule) -> None:
        names = {term.behavior for term in rule.terms}
        if any(name is not None and name not in self.spots for name in names):
            return
        edges: list[Edge] = []
        contradiction = None
        for tie in rule.ties:
            early, late = self.spot(tie.early), self.spot(tie.late)
            for a, b in ((early, late), (late, early))[: 1 + tie.exact]:
                edge, in_the_way = self.network.at_least(a.point, b.point, a.offset - b.offset, rule)
                edges.append(edge)
                if edge.gap < a.offset - b.offset and contradiction is None:
                    contradiction = self._explain(rule, in_the_way, a.offset - b.offset - edge.gap)
        if contradiction is not None:
            self.contradictions.append(contradiction)
        if contradiction is None or rule.firmness is not Firmness.HARD:
            self.rules[rule] = edges
            for name in names:
                self._mentions[name].append(rule)
            return
        self.network.remove(edges)
        if rule.owner is not None:
            del self.spots[rule.owner]
            for mention in self._mentions[rule.owner]:
                self.network.remove(self.rules.pop(mention, ()))

    def _explain(self, rule: Rule, cycle: list[Edge], miss: int) -> Contradiction:
        rules = [edge.reason for edge in cycle if isinstance(edge.reason, Rule) and edge.reason is not rule]
        names = [term.behavior for other in (rule, *rules) for term in other.terms if term.behavior]
        leeway = sum(edge.gap for edge in cycle if edge.reason is Open.LEAST)
        too_early = any(edge.reason is None for edge in cycle)
        return Contradiction(rule, tuple(dict.fromkeys(rules)), tuple(dict.fromkeys(names)), miss, leeway, too_early)
