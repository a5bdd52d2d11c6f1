"""The second half of scheduling: among the times that keep the rules, those that the behaviors prefer."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from realizer.timing.admission import ORIGIN, Admission, Open
from realizer.timing.network import Edge
from realizer.timing.phases import Role, share
from realizer.timing.puzzle import Schedule
from realizer.timing.sketch import referents_first

_WIDEST_SPAN = 6
"""How many knots apart two points are still compared for room; it keeps long phrases linear."""


@dataclass(eq=False)
class _Cluster:
    """Behaviors that rules tie together."""

    lead: int
    """The point where its free behaviors start: the block's start, or later to make room for a preparation."""
    members: list[str] = field(default_factory=list)
    grounded: bool = False
    lead_is_used: bool = False
    lead_is_pinned: bool = False


class Settling:
    """Fixes durations and starts one by one; nothing that is fixed later can change what was fixed before."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._network = admission.network
        self._phrases = admission.puzzle.phrases
        self._knots = admission.knots
        self._anchored: dict[str | None, set[str]] = defaultdict(set)
        self._refers_to: dict[str, set[str | None]] = defaultdict(set)
        self._tied: set[str] = set()
        self._placed: set[str | None] = {None}
        place = {name: index for index, name in enumerate(self._knots)}
        for rule in admission.rules:
            terms = rule.terms
            for term in terms:
                self._anchored[term.behavior].add(term.point)
            if names := [term.behavior for term in terms if term.behavior]:
                referrer = rule.owner or max(names, key=place.__getitem__)
                if rule.ties[0].exact and any(term.behavior != referrer for term in terms):
                    self._tied.add(referrer)
                self._refers_to[referrer] |= {term.behavior for term in terms} - {referrer}
        for name in self._knots:
            if admission.puzzle.passed.get(name):
                self._refers_to[name].add(None)
        self._clusters = self._find_clusters()
        self.order = self._in_order()
        """Rigid behaviors that refer to nothing, then the document's order; but each after those it refers to."""

    def fix_durations(self, name: str) -> None:
        """Give the behavior the durations nearest to those it prefers: its stroke first, and its holds last."""
        phrase = self._phrases[name]
        if None in self._refers_to[name]:
            self._pin_lead(self._clusters[name])
        stretches = self._stretches(name)
        if len(stretches) > 1:
            wanted = self._wanted(name, stretches)
            for first, last in sorted(stretches, key=lambda s: min(p.role for p in phrase.phases[s[0] : s[1]])):
                self._fix(name, first, last, sum(wanted[first:last]))
        elif stretches:
            first, last = stretches[0]
            self._fix(name, first, last, phrase.offsets[last] - phrase.offsets[first])

    def reserve_stroke(self, name: str) -> None:
        """Give the behavior's stroke the time that it prefers, as far as can be, and leave its other phases open."""
        if None in self._refers_to[name]:
            self._pin_lead(self._clusters[name])
        for first, last in self._stretches(name):
            phases, a, b = self._phrases[name].phases[first:last], self._knots[name][first], self._knots[name][last]
            stroke = sum(phase.preferred for phase in phases if phase.role is Role.STROKE)
            if all(phase.role is Role.STROKE for phase in phases):
                self._fix(name, first, last, stroke)
            elif stroke:
                self._network.at_least(a.point, b.point, stroke + a.offset, Open.LEAST)

    def fix_start(self, name: str) -> None:
        """Start the behavior as early as it can, unless a tie or a behavior that is still to come decides that."""
        cluster, start = self._clusters[name], self._knots[name][0]
        if start.point != ORIGIN and name not in self._tied and self._refers_to[name] <= self._placed:
            gap, in_the_way = self._network.nearest(cluster.lead, start.point, 0)
            if not self._crushes(in_the_way):
                self._network.fix(cluster.lead, start.point, gap, None)
                cluster.lead_is_used = True
        self._placed.add(name)

    def schedule(self) -> Schedule:
        """The earliest times. Room made for a preparation delays every cluster that has no fixed time."""
        earliest = self._network.earliest(ORIGIN)
        times = {name: self._times(name, earliest) for name in self._knots}
        now = self._admission.puzzle.now
        prepared = (self._clusters[name] for name in times if times[name][0] == now and self._lead_in(name))
        lead = max((earliest[cluster.lead] for cluster in prepared), default=0)
        for name, cluster in self._clusters.items():
            instant = len(cluster.members) == 1 and times[name][0] == times[name][-1]  # An interrupt does not wait.
            if not (cluster.grounded or instant) and lead > earliest[cluster.lead]:
                times[name] = [time + lead - earliest[cluster.lead] for time in times[name]]
        return Schedule(times, self._admission.contradictions)

    def _in_order(self) -> list[str]:
        names = sorted(self._knots, key=lambda name: not (self._phrases[name].rigid and not self._refers_to[name]))
        place = {name: index for index, name in enumerate(names)}
        referents = {
            name: sorted(filter(None, others), key=place.__getitem__) for name, others in self._refers_to.items()
        }
        return referents_first(names, referents)

    def _find_clusters(self) -> dict[str, _Cluster]:
        neighbours: dict[str | None, set[str | None]] = defaultdict(set)
        for name, others in self._refers_to.items():
            neighbours[name] |= others
            for other in others:
                neighbours[other].add(name)
        clusters: dict[str, _Cluster] = {}
        for first in (name for name in self._knots if name not in clusters):
            cluster = _Cluster(self._network.add_point(0))
            self._network.at_least(ORIGIN, cluster.lead, 0, None)
            frontier: list[str | None] = [first]
            while frontier:
                member = frontier.pop()
                cluster.grounded |= member is None
                if member is not None and member not in clusters:
                    clusters[member] = cluster
                    frontier += neighbours[member]
        for name in self._knots:
            clusters[name].members.append(name)
        return clusters

    def _stretches(self, name: str) -> list[tuple[int, int]]:
        """The places of each two neighbouring knots that are not a fixed time apart."""
        knots = self._knots[name]
        return [(a, b) for a, b in pairwise(knots) if knots[a].point != knots[b].point]

    def _times(self, name: str, earliest: dict[int, int]) -> list[int]:
        pins = {place: earliest[point] + offset for place, (point, offset) in self._knots[name].items()}
        return self._phrases[name].through(pins)

    def _lead_in(self, name: str) -> int:
        return self._phrases[name].lead_in(self._anchored[name])

    def _wanted(self, name: str, stretches: list[tuple[int, int]]) -> list[int]:
        """The preferred durations, shared out anew wherever the rules leave less room, or more."""
        phases, knots = self._phrases[name].phases, self._knots[name]
        wanted = [phase.preferred for phase in phases]
        for width in range(min(len(stretches), _WIDEST_SPAN)):
            for (first, _), (_, last) in zip(stretches, stretches[width:], strict=False):
                a, b, total = knots[first], knots[last], sum(wanted[first:last])
                room = self._network.nearest(a.point, b.point, total + a.offset - b.offset)[0]
                if (room := room - a.offset + b.offset) != total:
                    wanted[first:last] = share(phases[first:last], room)
        return wanted

    def _pin_lead(self, cluster: _Cluster) -> None:
        """A fixed time has entered the cluster: hold its free behaviors, once preparations have their room."""
        if cluster.lead_is_pinned:
            return
        cluster.lead_is_pinned = True
        trial: list[Edge] = []
        for name in cluster.members if cluster.lead_is_used else ():
            offsets, lead_in = self._phrases[name].offsets, self._lead_in(name)
            for first, last in (stretch for stretch in self._stretches(name) if stretch[1] <= lead_in):
                trial += self._fix(name, first, last, offsets[last] - offsets[first])
        lead, in_the_way = self._network.nearest(ORIGIN, cluster.lead, 0)
        crushes = self._crushes(in_the_way)
        self._network.remove(trial)
        if not crushes:
            self._network.fix(ORIGIN, cluster.lead, lead, None)

    def _crushes(self, in_the_way: list[Edge]) -> bool:
        """Whether a point got as early as it did only by shrinking a phase that is still open to nothing."""
        return any(isinstance(edge.reason, Open) and not self._network.is_fixed(edge) for edge in in_the_way)

    def _fix(self, name: str, first: int, last: int, duration: int) -> list[Edge]:
        a, b = self._knots[name][first], self._knots[name][last]
        return self._network.fix(a.point, b.point, duration + a.offset - b.offset, None)
