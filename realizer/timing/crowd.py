"""Finding the few behaviors that may get in one's way, among the many that use the same body."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

from realizer.timing.clock import UNKNOWN, is_known
from realizer.timing.slot import Slot


class _Row(NamedTuple):
    """Those that may want the same parts, by their starts."""

    parts: frozenset[str]
    starts: Sequence[float]
    reaches: Sequence[float]
    """The latest end so far."""
    places: Sequence[int]


class Crowd:
    """Slots with claims. They may begin later than they did when it was made, or get ready for an unknown time."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        spans: dict[frozenset[str], list[tuple[float, float, int]]] = defaultdict(list)
        for place, slot in enumerate(slots):
            assert slot.claim is not None
            if (start := slot.times[0]) < UNKNOWN:
                spans[slot.claim.parts].append((start if is_known(start) else -inf, slot.times[-1], place))
        self._rows = []
        for parts, row in spans.items():
            starts, ends, places = zip(*sorted(row), strict=True)
            self._rows.append(_Row(parts, starts, list(accumulate(ends, max)), places))

    def near(self, slot: Slot) -> list[int]:
        """The places, in order, of all that may want one of its parts while it plays; and maybe of a few more."""
        assert slot.claim is not None
        found: list[int] = []
        for parts, starts, reaches, places in self._rows if is_known(slot.times[0]) else ():
            if not parts.isdisjoint(slot.claim.parts):
                found += places[bisect_right(reaches, slot.times[0]) : bisect_left(starts, slot.times[-1])]
        return sorted(found)
