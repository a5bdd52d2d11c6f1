"""Which unit has which part of the body when [µs].

Holds and retractions yield to a later unit. Two gestures that would otherwise conflict also give up the ends of their
strokes. One that a rule added gives way to any other.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, islice, product, takewhile
from operator import itemgetter

from realizer.timing.pegs import UNKNOWN, is_known, micros
from realizer.timing.phases import Role, share
from realizer.timing.unit import FOLLOW_THROUGH, TimedUnit
from realizer.timing.unit_index import PartIndex, UnitIndex

OthersSince = Callable[[int], Iterable[TimedUnit]]
"""The units of other blocks that have a say over the body after a time."""

_LATENESS = micros(0.25)
_BETWEEN_STROKES = micros(0.3)
"""No arm makes the strokes of two gestures nearer together than this."""
_MOST_DELAY = micros(3)
"""A gesture that would come later than this for want of an arm no longer goes with its word."""
_NO_PARTS = frozenset[str]()
_SUCCESSORS = 4
"""Only the first to take a part over cuts a hold short. The others are kept in case that one is withdrawn."""


def share_body(units: Collection[TimedUnit], others_since: OthersSince, now: int) -> dict[TimedUnit, TimedUnit]:
    """Give one block's units their parts beside the others, which came first; what is required goes before the rest.

    Returns each unit that finds its parts taken, with the one that has them.
    """
    claimants = [unit for unit in units if unit.claim and not unit.finished]
    if not claimants:
        return {}
    claimants.sort(key=lambda unit: not unit.behavior.required)
    others = list(others_since(min(now, *[unit.times[0] for unit in claimants])))
    earlier = [other for other in others if other.parts]
    if not _are_contested(claimants, earlier):
        for unit in claimants:
            unit.take_parts(_choices(unit)[0])
        return {}

    _put_in_order(claimants, earlier)
    stopped_at: dict[TimedUnit, int] = {}
    for stopper in (*others, *units):
        for stopped in stopper.stops:
            stopped_at[stopped] = min(stopper.times[0], stopped_at.get(stopped, stopper.times[0]))
    allocation, losses = _Allocation(earlier, claimants, stopped_at), dict[TimedUnit, TimedUnit]()
    for place, unit in enumerate(claimants, len(earlier)):
        if unit.awaits_stroke:
            _get_ready(
                unit, [other for other in (*earlier, *claimants) if other is not unit and other not in losses], now
            )
        if winner := allocation.give_parts(unit, place):
            losses[unit] = winner
    if allocation.has_overlaps:
        _find_contenders(earlier, [unit for unit in claimants if unit not in losses], stopped_at)
    return losses


def conflicts(unit: TimedUnit, other: TimedUnit) -> bool:
    """Whether pegs have moved these two onto the same part, for longer than a point that came late would explain."""
    if not other.alive or unit.parts.isdisjoint(other.parts) or not is_known(other.times[0]):
        return False
    if not (_overlaps(unit, other.times) and _cores_overlap(unit, other)) or _can_follow(unit, other):
        return False
    early, late = sorted((unit.core, other.core))
    return (
        unit.gives_way_to(other) or early[1] - late[0] > min(_LATENESS, (late[1] - late[0]) // 2) or early[0] == late[0]
    )


def _choices(unit: TimedUnit) -> list[frozenset[str]]:
    assert unit.claim is not None
    return [unit.parts] if unit.passed else list(unit.claim.choices)


def _are_contested(claimants: Sequence[TimedUnit], earlier: Sequence[TimedUnit]) -> bool:
    """Whether any two want the same part at once, or one has to get ready for an unknown time."""
    wishes = []
    for unit in claimants:
        if unit.awaits_stroke:
            return True
        wishes.append((unit.times[0], unit.times[-1], _NO_PARTS.union(*_choices(unit))))
    if earlier:
        wanted = _NO_PARTS.union(*[parts for _, _, parts in wishes])
        wishes += [(other.times[0], other.times[-1], other.parts & wanted) for other in earlier]
    free_at: dict[str, int] = {}
    for start, end, parts in sorted(wishes, key=itemgetter(0, 1)):
        for part in parts:
            if start < free_at.get(part, start):
                return True
            free_at[part] = end
    return False


class _Allocation:
    """Gives out parts in the order of rank. It looks only at the units that can matter, however many overlap."""

    def __init__(
        self, earlier: Sequence[TimedUnit], claimants: Sequence[TimedUnit], stopped_at: Mapping[TimedUnit, int]
    ) -> None:
        self.has_overlaps = False
        """Whether any part was given to two that play at once."""
        self._index, self._stopped_at = UnitIndex([*earlier, *claimants]), stopped_at
        self._automatic = sum(1 << n for n, unit in enumerate([*earlier, *claimants]) if unit.behavior.automatic)
        self._given, self._without_choice = PartIndex(), PartIndex()
        for place, unit in enumerate(earlier):
            self._given.add(place, unit.parts)
        for place, unit in enumerate(claimants, len(earlier)):
            if unit.claim and len(unit.claim.choices) == 1:
                self._without_choice.add(place, unit.claim.choices[0])

    def give_parts(self, unit: TimedUnit, place: int) -> TimedUnit | None:
        """Give a unit the freest of its choices, or return the one of higher rank that leaves it none."""
        assert unit.claim is not None
        index, planned, choices, winner = self._index, unit.times, _choices(unit), None
        during = index.during(unit)
        if len(choices) > 1:
            lower = during >> (place + 1) << (place + 1)
            # What a rule added changes neither the hand of what was asked for, nor that which is nearer to a target.
            minded = (
                during if unit.behavior.automatic and unit.behavior.kind != "pointing" else during & ~self._automatic
            )
            choices.sort(key=lambda parts: self._demand(parts, minded, lower & minded, planned))
        for is_hurried, parts in product((False, True) if unit.arrives_by else (False,), choices):
            if contenders := during & self._given.using(parts) & ~index.nested_with(unit):
                in_preparation = index.core_ends.after(planned[0]) & index.core_ends.before(unit.time(unit.claim.peak))
                before = self._playing(contenders & in_preparation, planned)
                _wait_for(unit, (other for other in before if not other.gives_way_to(unit)))
            if is_hurried:
                _cut_in(unit, self._conflicts(unit, contenders, planned))
            rivals = self._conflicts(unit, contenders, planned)
            if (conflict := next((r for r in rivals if not (is_hurried and _can_follow(unit, r))), None)) is None:
                unit.take_parts(parts)
                for other in self._playing(during & self._given.using(parts) & self._automatic, planned):
                    if other.gives_way_to(unit):
                        other.lose_to(unit)
                self.has_overlaps |= bool(during & self._given.using(parts))
                self._given.add(place, parts)
                return None
            unit.set_times(planned)
            winner = winner or conflict
        unit.take_parts(choices[0], uncontested=False)
        return winner

    def _demand(self, parts: frozenset[str], during: int, lower: int, times: Sequence[int]) -> tuple[bool, bool]:
        """Whether these parts are in use at these times, and whether a unit of lower rank can use no others."""
        taken, needed = during & self._given.using(parts), lower & self._without_choice.using(parts)
        return any(self._playing(taken, times)), any(_overlaps(each, times) for each in self._index.members(needed))

    def _conflicts(self, unit: TimedUnit, contenders: int, planned: Sequence[int]) -> Iterator[TimedUnit]:
        if not contenders or (unit.claim and unit.claim.yields):
            return iter(())
        index, (first, last) = self._index, unit.core
        near = contenders & ~index.yielding
        if not unit.behavior.automatic:
            near &= ~self._automatic & ~index.core_ends.before(first) & ~index.core_starts.after(last)
        elif unit.passed:  # It is only covered.
            near &= self._automatic
        return (contender for contender in self._playing(near, planned) if _cores_overlap(unit, contender))

    def _playing(self, units: int, times: Sequence[int]) -> Iterator[TimedUnit]:
        """Those of them that do play at these times. Some have come to start later than the index has it."""
        for unit in self._index.members(units):
            if _overlaps(unit, times) and self._stopped_at.get(unit, UNKNOWN) > times[0]:
                yield unit


def _put_in_order(claimants: Sequence[TimedUnit], earlier: Sequence[TimedUnit]) -> None:
    """A gesture that may be late, and finds no arm in time, starts after the stroke of the one that has its arm."""
    last_on: dict[str, TimedUnit] = {}

    def delay(unit: TimedUnit, parts: frozenset[str]) -> int:
        strokes = (last_on[part].time("stroke") for part in parts if part in last_on)
        too_near = (stroke for stroke in strokes if unit.time("stroke") - stroke < _BETWEEN_STROKES)
        soonest = max(unit.time("stroke") - unit.times[0] + FOLLOW_THROUGH, _BETWEEN_STROKES)
        return max((stroke + soonest - unit.time("stroke") for stroke in too_near), default=0)

    waiting = set(claimants)
    for unit in (*(other for other in earlier if other.block_id == claimants[0].block_id), *claimants):
        if not (unit.behavior.may_be_late and unit.arrives_by and is_known(unit.times[-1])):
            continue
        parts = unit.parts
        if unit in waiting and not unit.passed:
            parts = min(_choices(unit), key=partial(delay, unit))
            if delay(unit, parts) > _MOST_DELAY:
                continue
            unit.shift(delay(unit, parts))
        last_on |= dict.fromkeys(parts, unit)


def _get_ready(unit: TimedUnit, others: Iterable[TimedUnit], now: int) -> None:
    """Let a gesture prepare as soon as its arm is free, and hold, since nobody knows when its stroke will be."""
    wanted, free_at = _choices(unit)[0], now
    for other in others:
        if is_known(other.times[0]) and wanted & (other.parts or _choices(other)[0]):
            free_at = max(free_at, other.core[1])
    preparation, *rest = unit.phases
    if rest and rest[0].role is Role.HOLD and unit.is_free(0) and unit.is_free(1) and is_known(free_at):
        unit.set_times([free_at, free_at + preparation.preferred, *unit.times[2:]])


def _wait_for(unit: TimedUnit, contenders: Iterable[TimedUnit]) -> None:
    """Hurry a unit's way to its peak, so that it begins when the strokes of these contenders have ended."""
    if not (pivot := _first_fixed(unit)):
        return
    free_at = max((contender.core[1] for contender in contenders if contender.core[1] < unit.times[pivot]), default=0)
    if unit.times[pivot] - free_at >= sum(phase.shortest for phase in unit.phases[:pivot] if phase.role is Role.STROKE):
        _start_at(unit, free_at, pivot)


def _cut_in(unit: TimedUnit, contenders: Iterable[TimedUnit]) -> None:
    """Hurry a gesture's way to its peak, so that it begins just after the stroke of the gesture before it."""
    if pivot := _first_fixed(unit):
        gestures = takewhile(partial(_can_follow, unit), contenders)
        ends = (gesture.time(gesture.peaks[1]) + FOLLOW_THROUGH for gesture in gestures)
        _start_at(unit, max((end for end in ends if end < unit.times[pivot]), default=0), pivot)


def _first_fixed(unit: TimedUnit) -> int:
    """The index of its peak, or of an earlier point that may not be moved."""
    assert unit.claim is not None
    peak = unit.places[unit.claim.peak]
    return next(index for index in range(peak + 1) if index == peak or not unit.is_free(index))


def _start_at(unit: TimedUnit, start: int, pivot: int) -> None:
    """If that is later, with the point at the index `pivot` where it is."""
    if start > unit.times[0]:
        durations = share(unit.phases[:pivot], unit.times[pivot] - start)
        unit.set_times([*accumulate(durations, initial=start), *unit.times[pivot + 1 :]])


def _can_follow(a: TimedUnit, b: TimedUnit) -> bool:
    """Whether these are gestures, of which one arm can make the one right after the other."""
    if not (a.arrives_by and b.arrives_by) or a.behavior.automatic != b.behavior.automatic:
        return False
    early, late = (a, b) if a.time("stroke") < b.time("stroke") else (b, a)
    return late.time(late.peaks[0]) - early.time(early.peaks[1]) >= _BETWEEN_STROKES


def _find_contenders(
    earlier: Sequence[TimedUnit], granted: Sequence[TimedUnit], stopped_at: Mapping[TimedUnit, int]
) -> None:
    """Tell each granted unit which takes its part over for good, or loses it so."""
    units = sorted([unit for unit in (*earlier, *granted) if is_known(unit.times[0])], key=lambda unit: unit.times[0])
    index, parts, new = UnitIndex(units), PartIndex(), set(granted)
    for place, unit in enumerate(units):
        parts.add(place, unit.parts)
    for unit in units:
        outlasting = index.core_starts.after(unit.core[0]) & ~index.ends.before(unit.times[-1])
        for successor in islice(index.members(outlasting & index.during(unit) & parts.using(unit.parts)), _SUCCESSORS):
            own, other = (successor, unit) if successor in new else (unit, successor)
            if own in new and stopped_at.get(other, UNKNOWN) > own.times[0]:
                own.add_contender(other)


def _overlaps(unit: TimedUnit, times: Sequence[int]) -> bool:
    return is_known(unit.times[0]) and unit.times[0] < times[-1] and times[0] < unit.times[-1]


def _cores_overlap(a: TimedUnit, b: TimedUnit) -> bool:
    """Whether they need the body at once. One that yields never does, and nor does a state inside another."""
    assert a.claim is not None and b.claim is not None
    outer, inner = sorted((a.times, b.times), key=lambda times: times[0] - times[-1])
    inside = outer[0] <= inner[0] and inner[-1] <= outer[-1] and (outer[0], outer[-1]) != (inner[0], inner[-1])
    if a.claim.yields or b.claim.yields or (inside and a.claim.steady and b.claim.steady):
        return False
    if a.behavior.automatic != b.behavior.automatic:  # Then the preparations count too.
        return a.times[0] < b.core[1] and b.times[0] < a.core[1]
    early, late = sorted((a.core, b.core))
    return late[0] < early[1] or early == late
