"""The first half of scheduling: which of a block's hard constraints can hold together."""

from collections import defaultdict
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from realizer.timing.network import Edge, Network
from realizer.timing.puzzle import Contradiction, Firmness, Puzzle, Rule, Term
from realizer.timing.sketch import Sketch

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

    def __init__(self, puzzle: Puzzle, sketch: Sketch) -> None:
        self.puzzle = puzzle
        self.network = Network()
        self.network.add_point(0)
        self.knots = {name: self._lay_out(name, sketch.mentioned[name], sketch.times[name]) for name in puzzle.phrases}
        """For each kept behavior, by their places and in order: its start, and the points that anything ties down.

        No other point needs to be in the network, since it can follow from these.
        """
        self.rules: dict[Rule, list[Edge]] = {}
        """The kept rules."""
        self.contradictions: list[Contradiction] = []
        self._mentions: dict[str | None, list[Rule]] = defaultdict(list)
        rules = self._in_order()
        for rule in (rule for rule in rules if rule.firmness <= Firmness.LEADING):
            self._admit(rule)
        for name in (name for name in puzzle.least if name in self.knots):
            for (first, a), (last, b) in pairwise(self.knots[name].items()):
                if a.point != b.point and (least := sum(puzzle.least[name][first:last])):
                    self.network.at_least(a.point, b.point, least + a.offset, Open.LEAST)
        for rule in (rule for rule in rules if rule.firmness > Firmness.LEADING):
            self._admit(rule)

    def _spot(self, term: Term) -> Spot:
        if term.behavior is None:
            return Spot(ORIGIN, term.offset)
        point, offset = self.knots[term.behavior][self.puzzle.phrases[term.behavior].places[term.point]]
        return Spot(point, offset + term.offset)

    def _lay_out(self, name: str, mentioned: set[str], guess: list[int]) -> dict[int, Spot]:
        phrase, network, now = self.puzzle.phrases[name], self.network, self.puzzle.now
        knots = {place: Spot(ORIGIN, time) for place, time in enumerate(self.puzzle.passed.get(name, ()))}
        places = {phrase.places[point] for point in mentioned} | {min(len(knots), len(phrase.phases))}
        if not knots:
            knots[0] = Spot(network.add_point(guess[0]), 0)
            network.at_least(ORIGIN, knots[0].point, now, None)
        first = len(knots) - 1
        for last in sorted(place for place in places if place > first):
            point, offset = knots[first]
            if phrase.rigid:
                knots[last] = Spot(point, offset + phrase.offsets[last] - phrase.offsets[first])
            else:
                knots[last] = Spot(network.add_point(guess[last]), 0)
                network.at_least(point, knots[last].point, max(offset, now * (point == ORIGIN)), Open.ORDER)
            first = last
        return knots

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
        if any(name is not None and name not in self.knots for name in names):
            return
        edges: list[Edge] = []
        contradiction = None
        for tie in rule.ties:
            early, late = self._spot(tie.early), self._spot(tie.late)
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
            del self.knots[rule.owner]
            for mention in self._mentions[rule.owner]:
                self.network.remove(self.rules.pop(mention, ()))

    def _explain(self, rule: Rule, cycle: list[Edge], miss: int) -> Contradiction:
        rules = [edge.reason for edge in cycle if isinstance(edge.reason, Rule) and edge.reason is not rule]
        names = [term.behavior for other in (rule, *rules) for term in other.terms if term.behavior]
        leeway = sum(edge.gap for edge in cycle if edge.reason is Open.LEAST)
        too_early = any(edge.reason is None for edge in cycle)
        return Contradiction(rule, tuple(dict.fromkeys(rules)), tuple(dict.fromkeys(names)), miss, leeway, too_early)
