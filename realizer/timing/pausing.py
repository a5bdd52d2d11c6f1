"""A pause is time put into a block at one moment; until it is over, nobody knows how much."""

from dataclasses import dataclass, replace

from realizer.timing.clock import UNKNOWN
from realizer.timing.phases import Phase, Role
from realizer.timing.retiming import MOVING
from realizer.timing.slot import Slot


@dataclass(frozen=True, slots=True)
class Hold:
    """What a pause that falls at the time `at` [µs] keeps back: each slot's points from this index on."""

    at: int
    first_held: dict[Slot, int]

    @classmethod
    def begin(cls, slots: list[Slot], at: int) -> "Hold":
        """Park every point from `at` on."""
        hold = cls(at, {slot: index for slot in slots if (index := _first_held(slot, at)) < len(slot.times)})
        for slot, index in hold.first_held.items():
            if slot.phrase.rigid and index:
                slot.pauses = [*slot.pauses, (slot.played_by(at), UNKNOWN)]
            _delay(slot, index, UNKNOWN)
        return hold

    @property
    def stops_a_movement(self) -> bool:
        """Whether something is held on its way to a key, and so needs a moment to get going again."""
        return any(index and slot.phrase.phases[index - 1].role in MOVING for slot, index in self.first_held.items())

    def end(self, length: int) -> None:
        """Give the parked points their times, now that the pause's length is known."""
        for slot, index in self.first_held.items():
            _delay(slot, index, length - UNKNOWN)
            if slot.phrase.rigid and index:
                slot.pauses = [*slot.pauses[:-1], *([(slot.pauses[-1][0], length)] if length else [])]
                phases = list(slot.phrase.phases)
                phases[index - 1] = Phase(Role.FIXED, *[phases[index - 1].preferred + length] * 3)
                slot.phrase = replace(slot.phrase, phases=tuple(phases))


def _delay(slot: Slot, index: int, delay: int) -> None:
    slot.times = [*slot.times[:index], *(time + delay for time in slot.times[index:])]


def _first_held(slot: Slot, at: int) -> int:
    """A movement that is under way is finished first, unless it leads to a point that is tied to something."""
    points, phases = slot.phrase.points, slot.phrase.phases
    first = next((i for i in range(slot.passed, len(points)) if slot.times[i] >= at), len(points))
    last = first
    while 0 < last < len(points) and phases[last - 1].role in MOVING:
        last += 1
    return last if slot.anchored.isdisjoint(point for point in points[first:last] if point != "end") else first
