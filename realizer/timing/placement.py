"""The quick way to schedule: each unit simply follows those that it refers to. Mostly, that keeps every constraint.

Otherwise the temporal network starts from these times. It puts any guess right, but for each wrong duration in a chain
it has to move all the rest. Times count from the block's start [µs].
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import accumulate, pairwise
from operator import ge, sub

from realizer.timing.constraint import Point, SchedulingProblem
from realizer.timing.phases import Role, share
from realizer.timing.unit import TimedUnit

_Dependency = tuple[Point, Point, bool]
"""A unit's own point, the time that it depends on, and whether it lies exactly there or only no earlier."""


def place_directly(problem: SchedulingProblem) -> tuple[dict[TimedUnit, list[int]], bool]:
    """Each unit's times; and whether they are final, in that they keep every constraint and leave nothing to choose."""
    dependencies: dict[TimedUnit, list[_Dependency]] = defaultdict(list)
    referents: dict[TimedUnit, list[TimedUnit | None]] = defaultdict(list)
    mentioned = mentioned_points(problem.pairs.values())
    is_final = True
    for constraint, pairs in problem.pairs.items():
        is_final &= constraint.exact and constraint.owner is not None
        for early, late in pairs:
            if constraint.exact and early.unit and (late.unit is None or early.unit is constraint.owner):
                dependencies[early.unit].append((early, late, True))
                referents[early.unit].append(late.unit)
            elif late.unit:
                dependencies[late.unit].append((late, early, constraint.exact))
                referents[late.unit].append(early.unit)

    times: dict[TimedUnit, list[int]] = {}
    grounded: set[TimedUnit | None] = {None, *problem.pinned}  # These depend on a fixed time.
    bridges = False  # Whether a unit depends both on a fixed time and on a unit that is free to start later.
    for unit in referents_first(problem.units, referents):
        pins, agrees = _pins(problem, unit, dependencies[unit], times)
        floats = False
        for other in referents[unit]:
            if other is None or (other in times and other in grounded):
                grounded.add(unit)
            elif other in times:
                floats = True
        bridges |= floats and unit in grounded
        own = times[unit] = times_through(unit, pins)
        done = len(problem.pinned.get(unit, ()))
        is_late = unit in grounded and done < len(own) and own[done] < problem.now
        is_final = is_final and agrees and not is_late
        if is_final and (len(pins) > 1 or unit in problem.least):
            is_final = _has_room(problem, unit, own, pins, mentioned[unit])

    # Those with no fixed time all start later, if one of them needs that for its preparation.
    floating = {unit: own for unit, own in times.items() if unit not in grounded}
    first = min(floating, key=lambda unit: floating[unit][0], default=None)
    if first and (delay := problem.now - floating[first][0]) > 0:
        prepares = preparation_phases(first, mentioned[first]) > 0
        is_final &= prepares and not bridges and all(own[0] < own[-1] for own in floating.values())
        times |= {unit: [time + delay for time in own] for unit, own in floating.items()}
    return times, is_final


def _pins(
    problem: SchedulingProblem, unit: TimedUnit, dependencies: list[_Dependency], times: Mapping[TimedUnit, list[int]]
) -> tuple[dict[int, int], bool]:
    """The times that are given for some of a unit's points, by index; and whether all that it depends on agrees."""
    pins = dict(enumerate(problem.pinned[unit])) if unit in problem.pinned else {}
    start, agrees = problem.now, True
    for own, referent, exact in dependencies:
        if (other := referent.unit) and other not in times:
            agrees = False
            continue
        place = unit.places[own.name]
        time = referent.offset - own.offset + (times[other][other.places[referent.name]] if other else 0)
        if not exact:
            start = max(start, time - unit.offsets[place])
        elif unit.rigid and pins:
            last = max(pins)
            agrees &= time == pins.get(place, pins[last] + unit.offsets[place] - unit.offsets[last])
        else:
            agrees &= time == pins.setdefault(place, time)
    return dict(sorted(pins.items())) if len(pins) > 1 else pins or {0: start}, agrees


def _has_room(
    problem: SchedulingProblem, unit: TimedUnit, times: list[int], pins: Mapping[int, int], mentioned: Set[str]
) -> bool:
    """Whether a unit has time enough, and only holds, preparation and retraction between two pins have changed."""
    done = len(problem.pinned.get(unit, ()))
    for first, last in pairwise(pins):
        if last >= done and times[last] - times[first] != unit.offsets[last] - unit.offsets[first]:
            if times[last] < times[first] or first < done < last:
                return False
            if not mentioned.isdisjoint(unit.points[first + 1 : last]):
                return False
            for place, phase in enumerate(unit.phases[first:last], first):
                if phase.role <= Role.STROKE and times[place + 1] - times[place] != phase.preferred:
                    return False
    if not (least := problem.least.get(unit)):
        return True
    ahead = max(done - 1, 0)
    return all(map(ge, map(sub, times[ahead + 1 :], times[ahead:]), least[ahead:]))


def mentioned_points(constraints: Iterable[Sequence[tuple[Point, Point]]]) -> dict[TimedUnit | None, set[str]]:
    """The points of each unit that these constraints' pairs name."""
    mentioned: dict[TimedUnit | None, set[str]] = defaultdict(set)
    for pairs in constraints:
        for early, late in pairs:
            mentioned[early.unit].add(early.name)
            mentioned[late.unit].add(late.name)
    return mentioned


def preparation_phases(unit: TimedUnit, mentioned: Set[str]) -> int:
    """How many of a unit's phases lie before the first point that the author has `mentioned`, if that is not `end`."""
    if unit.rigid:
        return 0
    return next((index for index, point in enumerate(unit.points[:-1]) if point in mentioned), 0)


def times_through(unit: TimedUnit, pins: Mapping[int, int]) -> list[int]:
    """Every point's time, given those at some indices, in order. Between two of them the phases share the time."""
    first, *later = pins
    start, durations = pins[first] - unit.offsets[first], list(unit.preferred)
    for last in later:
        if (total := pins[last] - pins[first]) != unit.offsets[last] - unit.offsets[first]:
            durations[first:last] = share(unit.phases[first:last], total)
        first = last
    return list(accumulate(durations, initial=start))


def referents_first(
    units: Iterable[TimedUnit], referents: Mapping[TimedUnit, Sequence[TimedUnit | None]]
) -> list[TimedUnit]:
    """The units in their order, but each after those that it refers to, unless those lead back to it."""
    order: dict[TimedUnit, None] = {}
    met: set[TimedUnit] = set()
    stack = list(units)[::-1]
    while stack:
        unit = stack[-1]
        if unit in met:
            order[stack.pop()] = None
        else:
            met.add(unit)
            for other in reversed(referents.get(unit, ())):
                if other and other not in met:
                    stack.append(other)
    return list(order)
