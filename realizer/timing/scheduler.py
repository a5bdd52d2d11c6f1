"""Giving timed units their times from a block's constraints: for the first time, and again whenever a peg moves.

Times are on the world's clock [µs]. `start` is the block's, and may be unknown.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import sub

from realizer.bml.model import Relation
from realizer.timing.constraint import Constraint, Contradiction, Point, Priority, SchedulingProblem
from realizer.timing.pegs import UNKNOWN, is_known
from realizer.timing.phases import MOVING, Role
from realizer.timing.placement import place_directly
from realizer.timing.solver import NetworkSolver
from realizer.timing.unit import COMMITMENT, TimedUnit

Pauses = Sequence[tuple[int, int]]
"""How far into a block each of its pauses fell, and how long that lasted."""
_Delays = Mapping[tuple[TimedUnit | None, str], int]
"""By unit and point: how much later than scheduled the body gets there."""


@dataclass(frozen=True)
class Scheduler:
    """Gives units their times. It keeps an author's even where no body could; what refers to a late point follows."""

    strokes_first: bool
    """Whether all strokes get their durations before any other phase; or else, as in SmartBody, each unit in turn."""

    def schedule(
        self, units: Sequence[TimedUnit], constraints: Sequence[Constraint], start: int, now: int
    ) -> list[Contradiction]:
        """Give new units their times. If constraints cannot hold, those are returned instead."""
        anchored: dict[TimedUnit | None, set[str]] = defaultdict(set)
        for constraint in constraints:
            for point in constraint.points:
                anchored[point.unit].add(point.name)
        for unit in units:
            unit.anchor(anchored[unit])
        contradictions = self._solve(_problem(units, constraints, start, now, (), {}, first=True), start)
        if faults := [each for each, priority in contradictions if priority is Priority.HARD]:
            return faults
        if delays := _delays(units):
            self._solve(_problem(units, constraints, start, now, (), delays), start)
        _leave_open(units)
        return []

    def reschedule(
        self, units: Sequence[TimedUnit], constraints: Sequence[Constraint], start: int, now: int, pauses: Pauses
    ) -> list[Contradiction]:
        """Solve again, with the past pinned. Constraints are now kept as nearly as can be; returns what to warn of."""
        expected = _delays(units)
        violated = self._solve(_problem(units, constraints, start, now, pauses, expected), start)
        if (delays := _delays(units)) != expected:
            violated = self._solve(_problem(units, constraints, start, now, pauses, delays), start)
        _leave_open(units)
        return [contradiction for contradiction, _ in violated if _is_impossible(contradiction)]

    def _solve(self, problem: SchedulingProblem, start: int) -> list[tuple[Contradiction, Priority]]:
        times, is_final = place_directly(problem)
        contradictions = []
        if not is_final:
            solver = NetworkSolver(problem, times)
            contradictions = [(each, problem.priorities[each.constraint]) for each in solver.contradictions]
            if any(priority is Priority.HARD for _, priority in contradictions):
                return contradictions
            times = solver.solve(strokes_first=self.strokes_first)
        for unit, own in times.items():
            unit.set_times([start + time for time in own], asked={})
        for (constraint, *_), _ in contradictions:
            if constraint.exact:
                _note_missed(list(chain(*problem.pairs[constraint])), start)
        return contradictions


SCHEDULERS = {"smartbody": Scheduler(strokes_first=False), "strokes-first": Scheduler(strokes_first=True)}


def _problem(
    units: Sequence[TimedUnit],
    constraints: Sequence[Constraint],
    start: int,
    now: int,
    pauses: Pauses,
    delays: _Delays,
    *,
    first: bool = False,
) -> SchedulingProblem:
    zero = start if is_known(start) else now
    pairs, priorities, pinned, least = {}, {}, {}, {}
    inner = Priority.HARD if first else Priority.INNER
    for constraint in constraints:
        points = _delayed(constraint, delays) if delays else constraint.points
        if constraint.outside or pauses:
            points = [point if point.unit else _as_offset(point, zero, pauses) for point in points]
        pairs[constraint] = _pairs(points, constraint.source.relation)
        priorities[constraint] = _outer_priority(constraint, zero, first) if constraint.outside else inner
    if not first or set(priorities.values()) - {Priority.HARD}:
        for unit in units:
            if past := _pinned_times(unit, now):
                pinned[unit] = [time - zero for time in past]
            least[unit] = _least_durations(unit, past, now)
    return SchedulingProblem(units, pairs, priorities, pinned, least, max(0, now - zero))


def _pairs(points: Sequence[Point], relation: Relation) -> list[tuple[Point, Point]]:
    """The first point with each other, the earlier of the two first."""
    pairs = []
    for other in points[1:]:
        pairs.append((other, points[0]) if relation == "before" else (points[0], other))
    return pairs


def _as_offset(point: Point, zero: int, pauses: Pauses) -> Point:
    """A peg's time, or one since the block's start, which each pause before it has delayed."""
    if point.peg:
        return Point(point.peg.time + point.offset - zero)
    offset = point.offset
    for at, length in pauses:
        if offset >= at:
            offset += length
    return Point(offset)


def _outer_priority(constraint: Constraint, zero: int, first: bool) -> Priority:
    # A time that has passed, or that nobody knows yet, is no reason to drop anything.
    times = [point.peg.time + point.offset for point in constraint.points if point.peg]
    if first and min(times) >= zero and is_known(max(times)):
        return Priority.HARD
    return Priority.LEADING if all(unit.rigid for unit in constraint.units) else Priority.OUTER


def _delays(units: Iterable[TimedUnit]) -> _Delays:
    """For the points that are still to come, and that constraints mention."""
    delays: dict[tuple[TimedUnit | None, str], int] = {}
    for unit in units:
        if unit.anchored and (performed := unit.performed_times()) != unit.times:
            for index, point in enumerate(unit.points):
                if index >= unit.passed and point in unit.anchored and performed[index] != unit.times[index]:
                    delays[unit, point] = performed[index] - unit.times[index]
    return delays


def _delayed(constraint: Constraint, delays: _Delays) -> list[Point]:
    """Its points, with those that it refers to as late as they come. What asked too much of a point stays as it is."""
    points = list(constraint.points)
    for index, point in enumerate(points):
        is_referent = constraint.owner is not None or (constraint.source.relation == "after" and index == 0)
        if is_referent and point.unit is not constraint.owner:
            points[index] = replace(point, offset=point.offset + delays.get((point.unit, point.name), 0))
    return points


def _pinned_times(unit: TimedUnit, now: int) -> list[int]:
    """The times of its first points that cannot change: those that it has passed, or is committed to."""
    count = unit.passed
    if not count:
        # A unit that plays whole, with no preparation, is committed to its very start.
        whole = unit.claim is not None and unit.claim.last == "end"
        if not (unit.times and whole and any(phase.role in MOVING for phase in unit.phases)):
            return []
    for index in range(unit.passed, len(unit.times)):
        if not now <= unit.times[index] <= now + COMMITMENT:
            break
        if index == 0 or (unit.phases[index - 1].role in MOVING and unit.phases[index - 1].preferred):
            count = index + 1
    return [*unit.reported[: unit.passed], *unit.times[unit.passed : count]]


def _least_durations(unit: TimedUnit, pinned: list[int], now: int) -> list[int]:
    """How short a peg can make each phase. A stroke goes at most twice as fast, and none need be longer than it was."""
    phases, times = unit.phases, unit.times
    if unit.rigid:
        return [0] * len(phases)
    usual = [phase.preferred // 2 if phase.role is Role.STROKE else phase.shortest for phase in phases]
    if unit.arrives_by:  # A gesture is made smaller rather than late.
        usual[0] = min(usual[0], COMMITMENT)
    least = list(map(min, usual, map(sub, times[1:], times))) if times else list(usual)
    current = len(pinned) - 1
    if 0 <= current < len(phases) and pinned[-1] <= now and usual[current]:
        left, preferred = times[current + 1] - now, phases[current].preferred
        needed = max(COMMITMENT, min(left, preferred) * usual[current] // preferred)
        least[current] = now - pinned[-1] + min(left, needed)
    if unit.not_before:
        least[-1] = max(least[-1], unit.not_before - times[-2])
    return least


def _note_missed(points: list[Point], start: int) -> None:
    """Tell units what a constraint asked of the points that miss it. A fixed time counts first, and then speech."""
    leader = sorted(points, key=lambda p: (p.unit is None, p.unit is not None and p.unit.rigid))[-1]
    wanted = leader.offset + (leader.unit.time(leader.name) if leader.unit else start)
    for point in points:
        if (unit := point.unit) and is_known(wanted) and unit.time(point.name) != wanted - point.offset:
            unit.set_times(unit.times, {**unit.asked, point.name: wanted - point.offset})


def _leave_open(units: Iterable[TimedUnit]) -> None:
    """Make the last points unknown of those that go on until they are stopped."""
    for unit in units:
        if unit.has_no_end:
            unit.set_times([*unit.times[: unit.leaving], *(max(UNKNOWN, time) for time in unit.times[unit.leaving :])])


def _is_impossible(contradiction: Contradiction) -> bool:
    """Whether it is worse than a point that comes late, a point that has passed, or a time that is still unknown."""
    constraint = contradiction.constraint
    if not all(is_known(peg.time) for each in (constraint, *contradiction.others) for peg in each.outside):
        return False
    to_come = [unit for unit, point in constraint.own if unit.places[point] >= unit.passed]
    if contradiction.others:
        return bool(to_come) and contradiction.miss > contradiction.leeway
    return bool(constraint.outside) and any(unit.rigid and unit.passed for unit in to_come)
