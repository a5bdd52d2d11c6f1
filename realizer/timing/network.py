"""A simple temporal network that always holds one solution.

An edge says that one point lies at least some gap after another. Everything rests on one operation:
push a point later, and with it whatever its edges drag along, nearest slack first.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf

_MANY = 16


@dataclass(slots=True, eq=False)
class Edge:
    """`time[to] >= time[source] + gap`, for the sake of `reason`."""

    source: int
    to: int
    gap: int
    reason: object


class TemporalNetwork:
    """Points are numbered in the order in which they are added."""

    def __init__(self) -> None:
        self._times: list[int] = []
        self._edges: list[list[Edge]] = []
        self._edges_into: list[list[Edge]] = []

    def add_point(self, time: int) -> int:
        """A new point. A `time` near its final one saves pushing."""
        self._times.append(time)
        self._edges.append([])
        self._edges_into.append([])
        return len(self._times) - 1

    def nearest(self, a: int, b: int, gap: int) -> tuple[int, list[Edge]]:
        """The value of `time[b] - time[a]` nearest to `gap` that the edges allow, and the edges in the way."""
        missing = gap - self._times[b] + self._times[a]
        if not missing:
            return gap, []
        in_the_way = self._push(b, missing, a) if missing > 0 else self._push(a, -missing, b)
        return self._times[b] - self._times[a], in_the_way

    def at_least(self, a: int, b: int, gap: int, reason: object) -> tuple[Edge, list[Edge]]:
        """Keep `b` at `gap` after `a` or later; or as far after as can be, given the edges returned too."""
        missing = gap - self._times[b] + self._times[a]
        if missing <= 0:
            return self._add(a, b, gap, reason), []
        in_the_way = self._push(b, missing, a)
        return self._add(a, b, min(gap, self._times[b] - self._times[a]), reason), in_the_way

    def fix(self, a: int, b: int, gap: int, reason: object) -> list[Edge]:
        """Keep `time[b] - time[a]` at the value nearest to `gap`. Returns the new edges."""
        gap, _ = self.nearest(a, b, gap)
        return [self._add(a, b, gap, reason), self._add(b, a, -gap, reason)]

    def is_fixed(self, edge: Edge) -> bool:
        """Whether another edge leads straight back, so that this one's gap cannot grow."""
        return any(back.to == edge.source and back.gap == -edge.gap for back in self._edges[edge.to])

    def remove(self, edges: Iterable[Edge]) -> None:
        """Take edges out again."""
        for edge in edges:
            self._edges[edge.source].remove(edge)
            self._edges_into[edge.to].remove(edge)

    def earliest(self, origin: int) -> dict[int, int]:
        """The earliest time, from `origin`, of every point that has to lie after it."""
        slacks, _ = self._slacks(origin, inf, stop=None)
        return {point: self._times[point] - self._times[origin] - slack for point, slack in slacks.items()}

    def _is_tight(self, edge: Edge) -> bool:
        return self._times[edge.to] - self._times[edge.source] == edge.gap

    def _add(self, source: int, to: int, gap: int, reason: object) -> Edge:
        edge = Edge(source, to, gap, reason)
        self._edges[source].append(edge)
        self._edges_into[to].append(edge)
        return edge

    def _push(self, point: int, amount: int, still: int) -> list[Edge]:
        """Move `point` later by `amount`, or by less if that would move `still`: then say by which edges."""
        slacks, reached_by = self._slacks(point, amount, stop=still)
        amount = slacks.get(still, amount)
        for moved, slack in slacks.items():
            self._times[moved] += amount - slack
        path = []
        if still in slacks:
            while still != point:
                path.append(reached_by[still])
                still = path[-1].source
        return path

    def _slacks(self, start: int, limit: float, stop: int | None) -> tuple[dict[int, int], dict[int, Edge]]:
        """Dijkstra: how far `start` can move before each point must, for slacks under `limit`."""
        times, slacks, reached_by = self._times, {}, {}
        best = {start: 0}
        queue = [(0, start)]
        into_stop = () if stop is None else self._edges_into[stop]
        while queue:
            slack, point = heappop(queue)
            if point in slacks:
                continue
            slacks[point] = slack
            if point == stop:
                break
            edges = self._edges[point]
            if len(edges) > len(into_stop) + _MANY:  # The block's start has an edge to every behavior.
                edges = [edge for edge in into_stop if edge.source == point and self._is_tight(edge)] or edges
            for edge in edges:
                further = slack + times[edge.to] - times[point] - edge.gap
                if further < best.get(edge.to, limit):
                    best[edge.to], reached_by[edge.to] = further, edge
                    if edge.to == stop and further == slack:  # No other way can be shorter.
                        return slacks | {stop: slack}, reached_by
                    heappush(queue, (further, edge.to))
        return slacks, reached_by
