"""Finding timed units by their times and body parts, without a look at each one.

A set of units is an integer, whose bit n stands for the unit at place n. So sets are combined with `&`, `|` and `~`.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import or_

from realizer.timing.pegs import UNKNOWN, is_known
from realizer.timing.unit import TimedUnit


class TimeIndex:
    """One time for each unit [µs]."""

    def __init__(self, times: Sequence[int]) -> None:
        places = sorted(range(len(times)), key=times.__getitem__)
        self._times = [times[place] for place in places]
        self._earliest = list(accumulate([1 << place for place in places], or_, initial=0))

    def before(self, time: int) -> int:
        """The units whose time is earlier."""
        return self._earliest[bisect_left(self._times, time)]

    def after(self, time: int) -> int:
        """The units whose time is later."""
        return self._earliest[-1] ^ self._earliest[bisect_right(self._times, time)]


class PartIndex:
    """Which units have which body parts."""

    def __init__(self) -> None:
        self._by_parts: dict[frozenset[str], int] = defaultdict(int)

    def add(self, place: int, parts: frozenset[str]) -> None:
        self._by_parts[parts] |= 1 << place

    def using(self, wanted: frozenset[str]) -> int:
        """The units that have any of these parts."""
        found = 0
        for parts, units in self._by_parts.items():
            if not parts.isdisjoint(wanted):
                found |= units
        return found


class UnitIndex:
    """Units with claims, by the times that they have when it is made."""

    def __init__(self, units: Sequence[TimedUnit]) -> None:
        self._units = units
        starts, cores = [], []
        self.yielding = self._steady = 0
        for place, unit in enumerate(units):
            assert unit.claim is not None
            may_get_ready = unit.awaits_stroke
            starts.append(-UNKNOWN if may_get_ready else unit.times[0])
            cores.append((-UNKNOWN, unit.core[1]) if may_get_ready else unit.core)
            self.yielding |= unit.claim.yields << place
            self._steady |= (unit.claim.steady and not may_get_ready) << place
        self.starts, self.ends = TimeIndex(starts), TimeIndex([unit.times[-1] for unit in units])
        self.core_starts, self.core_ends = map(TimeIndex, zip(*cores, strict=True))

    def during(self, unit: TimedUnit) -> int:
        """The units that play at some moment of this one."""
        if not is_known(unit.times[0]):
            return 0
        return self.starts.before(unit.times[-1]) & self.ends.after(unit.times[0])

    def nested_with(self, unit: TimedUnit) -> int:
        """For a state: the states that lie wholly inside or around it."""
        if not (unit.claim and unit.claim.steady):
            return 0
        around = ~self.starts.after(unit.times[0]) & ~self.ends.before(unit.times[-1])
        inside = ~self.starts.before(unit.times[0]) & ~self.ends.after(unit.times[-1])
        return (around ^ inside) & self._steady

    def members(self, units: int) -> Iterator[TimedUnit]:
        """In the order of their places."""
        while units:
            lowest = units & -units
            yield self._units[lowest.bit_length() - 1]
            units ^= lowest
