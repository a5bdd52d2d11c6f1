"""The general way to schedule, on a temporal network. Times count from the block's start [µs].

First the constraints are admitted, and only then are durations chosen: choosing them unit by unit while admitting would
drop behaviors from blocks that are feasible.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from realizer.timing.constraint import Constraint, Contradiction, Point, Priority, SchedulingProblem
from realizer.timing.network import Edge, TemporalNetwork
from realizer.timing.phases import Role, share
from realizer.timing.placement import mentioned_points, preparation_phases, referents_first, times_through
from realizer.timing.unit import TimedUnit

_START = 0
"""The network's node for the block's start."""
_ORDER, _LEAST = "order", "least"
"""The reasons for an edge along a phase: its ends keep their order, or it has a least duration."""
_WIDEST_SPAN = 6
"""How many nodes apart two points are still compared for room; it keeps long speeches linear."""


class _Anchor(NamedTuple):
    """A fixed distance after a node of the network. Rigid phases and the past need no nodes of their own."""

    node: int
    offset: int


@dataclass(eq=False)
class _Cluster:
    """Units that constraints tie together."""

    lead: int
    """The node at which its free units start: the block's start, or later to make room for a preparation."""
    members: list[TimedUnit] = field(default_factory=list)
    grounded: bool = False
    """Whether any of them depends on a fixed time."""
    lead_is_used: bool = False
    lead_is_pinned: bool = False


class NetworkSolver:
    """Making one admits the constraints, in SmartBody's order: required ones, those of rigid units, the document's.

    A unit whose own HARD constraint contradicts those before it is left out, so that the rest can still be judged.
    """

    def __init__(self, problem: SchedulingProblem, guess: Mapping[TimedUnit, list[int]]) -> None:
        self.contradictions: list[Contradiction] = []
        self._problem, self._network = problem, TemporalNetwork()
        self._network.add_point(0)
        self._mentioned = mentioned_points(problem.pairs.values())
        self._anchors = {unit: self._add_unit(unit, guess[unit]) for unit in problem.units}
        """For each unit, by index and in order: its start, and the points that anything ties down. The rest follow."""
        self._admitted: dict[Constraint, list[Edge]] = {}
        self._constraints_of: dict[TimedUnit, list[Constraint]] = defaultdict(list)
        self._refers_to: dict[TimedUnit, set[TimedUnit | None]] = defaultdict(set)
        """None stands for a fixed time."""
        self._clusters: dict[TimedUnit, _Cluster] = {}

        ranks = {unit: rank for rank, unit in enumerate(sorted(problem.units, key=lambda unit: not unit.rigid))}

        def order(constraint: Constraint) -> tuple[bool, int]:
            # One with no owner comes after every unit, so that it never costs one.
            return not constraint.source.required, ranks[constraint.owner] if constraint.owner else len(ranks)

        constraints = sorted(problem.pairs, key=order)
        for priority in Priority:
            if priority is Priority.INNER:
                self._add_least_durations()
            for constraint in constraints:
                if problem.priorities[constraint] is priority:
                    self._admit(constraint)

    def solve(self, *, strokes_first: bool) -> dict[TimedUnit, list[int]]:
        """Among the times that keep the constraints, those that the units prefer. What is fixed first stays."""
        tied, placed = self._find_referents(), set[TimedUnit | None]([None])
        self._find_clusters()
        # Rigid units that refer to nothing, then the document's order; but each after those that it refers to.
        units = sorted(self._anchors, key=lambda unit: not unit.rigid or bool(self._refers_to[unit]))
        ranks = {unit: rank for rank, unit in enumerate(units)}
        referents = {unit: sorted(filter(None, self._refers_to[unit]), key=ranks.__getitem__) for unit in units}
        order = referents_first(units, referents)

        def place(unit: TimedUnit) -> None:
            if unit not in tied and self._refers_to[unit] <= placed:
                self._fix_start(unit)
            placed.add(unit)

        if strokes_first:
            for unit in order:
                self._reserve_stroke(unit)
                if unit.rigid:
                    place(unit)
        for unit in order:
            self._fix_durations(unit)
            place(unit)
        return self._earliest_times()

    def _add_unit(self, unit: TimedUnit, guess: list[int]) -> dict[int, _Anchor]:
        network, now = self._network, self._problem.now
        anchors = {place: _Anchor(_START, time) for place, time in enumerate(self._problem.pinned.get(unit, ()))}
        places = {unit.places[point] for point in self._mentioned[unit]} | {min(len(anchors), len(unit.phases))}
        if not anchors:
            anchors[0] = _Anchor(network.add_point(guess[0]), 0)
            network.at_least(_START, anchors[0].node, now, None)
        first = len(anchors) - 1
        for last in sorted(place for place in places if place > first):
            node, offset = anchors[first]
            if unit.rigid:
                anchors[last] = _Anchor(node, offset + unit.offsets[last] - unit.offsets[first])
            else:
                anchors[last] = _Anchor(network.add_point(guess[last]), 0)
                network.at_least(node, anchors[last].node, max(offset, now if node == _START else 0), _ORDER)
            first = last
        return anchors

    def _add_least_durations(self) -> None:
        for unit, durations in self._problem.least.items():
            for (first, a), (last, b) in pairwise(self._anchors.get(unit, {}).items()):
                if a.node != b.node and (least := sum(durations[first:last])):
                    self._network.at_least(a.node, b.node, least + a.offset, _LEAST)

    def _admit(self, constraint: Constraint) -> None:
        if not constraint.units <= self._anchors.keys():
            return
        edges: list[Edge] = []
        holds = True
        for early, late in self._problem.pairs[constraint]:
            ends = self._anchor_of(early), self._anchor_of(late)
            for a, b in (ends, ends[::-1]) if constraint.exact else (ends,):
                edge, in_the_way = self._network.at_least(a.node, b.node, a.offset - b.offset, constraint)
                edges.append(edge)
                if holds and (miss := a.offset - b.offset - edge.gap) > 0:
                    self.contradictions.append(self._explain(constraint, in_the_way, miss))
                    holds = False
        if holds or self._problem.priorities[constraint] is not Priority.HARD:
            self._admitted[constraint] = edges
            for unit in constraint.units:
                self._constraints_of[unit].append(constraint)
            return
        self._network.remove(edges)
        if constraint.owner:
            del self._anchors[constraint.owner]
            for other in self._constraints_of[constraint.owner]:
                self._network.remove(self._admitted.pop(other, ()))

    def _anchor_of(self, point: Point) -> _Anchor:
        node, offset = self._anchors[point.unit][point.unit.places[point.name]] if point.unit else (_START, 0)
        return _Anchor(node, offset + point.offset)

    def _explain(self, constraint: Constraint, cycle: list[Edge], miss: int) -> Contradiction:
        reasons = dict.fromkeys(edge.reason for edge in cycle)
        others = tuple(each for each in reasons if isinstance(each, Constraint) and each is not constraint)
        points = [point for each in (constraint, *others) for point in chain(*self._problem.pairs[each])]
        units = tuple(dict.fromkeys(point.unit for point in points if point.unit))
        leeway = sum(edge.gap for edge in cycle if edge.reason is _LEAST)
        return Contradiction(constraint, others, units, miss, leeway, too_early=None in reasons)

    def _find_referents(self) -> set[TimedUnit]:
        """Fill in what each unit refers to. Returns those that a constraint places exactly."""
        tied, ranks = set(), {unit: rank for rank, unit in enumerate(self._anchors)}
        for constraint in self._admitted:
            if constraint.units:
                referrer = constraint.owner or max(constraint.units, key=ranks.__getitem__)
                referents = {point.unit for point in constraint.points} - {referrer}
                self._refers_to[referrer] |= referents
                if constraint.exact and referents:
                    tied.add(referrer)
        for unit in self._problem.pinned:
            self._refers_to[unit].add(None)
        return tied

    def _find_clusters(self) -> None:
        neighbours: dict[TimedUnit | None, set[TimedUnit | None]] = defaultdict(set)
        for unit, others in self._refers_to.items():
            neighbours[unit] |= others
            for other in others:
                neighbours[other].add(unit)
        for unit in self._anchors:
            if unit not in self._clusters:
                cluster = _Cluster(self._network.add_point(0))
                self._network.at_least(_START, cluster.lead, 0, None)
                frontier: list[TimedUnit | None] = [unit]
                while frontier:
                    member = frontier.pop()
                    cluster.grounded |= member is None
                    if member and member not in self._clusters:
                        self._clusters[member] = cluster
                        frontier += neighbours[member]
            self._clusters[unit].members.append(unit)

    def _reserve_stroke(self, unit: TimedUnit) -> None:
        """Give a unit's stroke the time that it prefers, as far as can be, and leave its other phases open."""
        self._pin_lead(unit)
        for first, last in self._spans(unit):
            phases, a, b = unit.phases[first:last], self._anchors[unit][first], self._anchors[unit][last]
            stroke = sum(phase.preferred for phase in phases if phase.role is Role.STROKE)
            if all(phase.role is Role.STROKE for phase in phases):
                self._fix(unit, first, last, stroke)
            elif stroke:
                self._network.at_least(a.node, b.node, stroke + a.offset, _LEAST)

    def _fix_durations(self, unit: TimedUnit) -> None:
        """Give a unit the durations nearest to those it prefers: its stroke first, and its holds last."""
        self._pin_lead(unit)
        spans, anchors = self._spans(unit), self._anchors[unit]
        wanted = [phase.preferred for phase in unit.phases]
        # Wherever the constraints leave less room, or more, the phases share that anew.
        for width in range(min(len(spans), _WIDEST_SPAN) if len(spans) > 1 else 0):
            for (first, _), (_, last) in zip(spans, spans[width:], strict=False):
                a, b, total = anchors[first], anchors[last], sum(wanted[first:last])
                room = self._network.nearest(a.node, b.node, total + a.offset - b.offset)[0] - a.offset + b.offset
                if room != total:
                    wanted[first:last] = share(unit.phases[first:last], room)
        for first, last in sorted(spans, key=lambda span: min(phase.role for phase in unit.phases[slice(*span)])):
            self._fix(unit, first, last, sum(wanted[first:last]))

    def _fix_start(self, unit: TimedUnit) -> None:
        """Start a unit as early as it can."""
        cluster, start = self._clusters[unit], self._anchors[unit][0].node
        if start != _START:
            gap, in_the_way = self._network.nearest(cluster.lead, start, 0)
            if not self._collapses_a_phase(in_the_way):
                self._network.fix(cluster.lead, start, gap, None)
                cluster.lead_is_used = True

    def _pin_lead(self, unit: TimedUnit) -> None:
        """If a unit brings a fixed time into its cluster, hold the free ones there, once preparations have room."""
        cluster = self._clusters[unit]
        if cluster.lead_is_pinned or None not in self._refers_to[unit]:
            return
        cluster.lead_is_pinned = True
        trial: list[Edge] = []
        if cluster.lead_is_used:
            for member in cluster.members:
                preparation = preparation_phases(member, self._mentioned[member])
                for first, last in self._spans(member):
                    if last <= preparation:
                        trial += self._fix(member, first, last, member.offsets[last] - member.offsets[first])
        lead, in_the_way = self._network.nearest(_START, cluster.lead, 0)
        collapses = self._collapses_a_phase(in_the_way)
        self._network.remove(trial)
        if not collapses:
            self._network.fix(_START, cluster.lead, lead, None)

    def _earliest_times(self) -> dict[TimedUnit, list[int]]:
        """Room that was made for a preparation delays every cluster that has no fixed time."""
        earliest, times, lead = self._network.earliest(_START), {}, 0
        for unit, anchors in self._anchors.items():
            pins = {place: earliest[node] + offset for place, (node, offset) in anchors.items()}
            times[unit] = times_through(unit, pins)
            if times[unit][0] == self._problem.now and preparation_phases(unit, self._mentioned[unit]):
                lead = max(lead, earliest[self._clusters[unit].lead])
        for unit, cluster in self._clusters.items():
            instant = len(cluster.members) == 1 and times[unit][0] == times[unit][-1]  # An interrupt does not wait.
            if not (cluster.grounded or instant) and lead > earliest[cluster.lead]:
                times[unit] = [time + lead - earliest[cluster.lead] for time in times[unit]]
        return times

    def _spans(self, unit: TimedUnit) -> list[tuple[int, int]]:
        """The indices of each two neighbouring anchors that are not a fixed time apart."""
        anchors = self._anchors[unit]
        return [(a, b) for a, b in pairwise(anchors) if anchors[a].node != anchors[b].node]

    def _collapses_a_phase(self, in_the_way: list[Edge]) -> bool:
        """Whether a point got as early as it did only by shrinking a phase that is still open to nothing."""
        return any(edge.reason in (_ORDER, _LEAST) and not self._network.is_fixed(edge) for edge in in_the_way)

    def _fix(self, unit: TimedUnit, first: int, last: int, duration: int) -> list[Edge]:
        a, b = self._anchors[unit][first], self._anchors[unit][last]
        return self._network.fix(a.node, b.node, duration + a.offset - b.offset, None)
