"""Who has which part of the body when. Holds and retractions yield; strokes do not."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice

from realizer.timing.clock import UNKNOWN, is_known, micros
from realizer.timing.phases import Role, share
from realizer.timing.retiming import get_ready
from realizer.timing.slot import Slot
from realizer.timing.slot_index import PartIndex, SlotIndex

OthersSince = Callable[[int], Iterable[Slot]]
"""The behaviors of other blocks that have a say over the body after a time."""

_LATENESS = micros(0.25)
_HEIRS = 4
"""Only the first to take a part over cuts a hold short. The others are kept in case that one is withdrawn."""


def share_body(slots: Collection[Slot], others_since: OthersSince, now: int) -> list[tuple[Slot, Slot]]:
    """Give one block's `slots` their parts beside the others, which came first; what is required goes before the rest.

    Returns each slot that finds its parts taken, with the one that has them.
    """
    claimants = sorted([slot for slot in slots if slot.claim and not slot.finished], key=lambda s: not s.required)
    if not claimants:
        return []
    others = list(others_since(min(now, *[slot.times[0] for slot in claimants])))
    stopped_at: dict[Slot, int] = {}
    for stopper in (*others, *slots):
        for stopped in stopper.stops:
            stopped_at[stopped] = min(stopper.times[0], stopped_at.get(stopped, stopper.times[0]))
    earlier = [other for other in others if other.parts]
    sharing, losses = _Sharing(earlier, claimants, stopped_at), dict[Slot, Slot]()
    for place, slot in enumerate(claimants, len(earlier)):
        if not is_known(slot.times[0]) and slot.times[0] < UNKNOWN:
            rest = (other for other in (*earlier, *claimants) if other is not slot and other not in losses)
            get_ready(slot, _free_at(slot, rest, now))
        if winner := sharing.give_parts(slot, place):
            losses[slot] = winner
    if sharing.has_overlaps:
        _link_heirs(earlier, [slot for slot in claimants if slot not in losses], stopped_at)
    return list(losses.items())


class _Sharing:
    """Gives out parts in the order of rank. It looks only at the slots that can matter, however many overlap."""

    def __init__(self, earlier: Sequence[Slot], claimants: Sequence[Slot], stopped_at: Mapping[Slot, int]) -> None:
        self.has_overlaps = False
        """Whether any part was given to two that play at once."""
        self._index, self._stopped_at = SlotIndex([*earlier, *claimants]), stopped_at
        self._given, self._without_choice = PartIndex(), PartIndex()
        for place, slot in enumerate(earlier):
            self._given.add(place, slot.parts)
        for place, slot in enumerate(claimants, len(earlier)):
            if slot.claim and len(slot.claim.choices) == 1:
                self._without_choice.add(place, slot.claim.choices[0])

    def give_parts(self, slot: Slot, place: int) -> Slot | None:
        """Give `slot` the freest of its choices, or return the one of higher rank that leaves it none."""
        assert slot.claim is not None
        planned, during, winner = slot.times, self._index.during(slot), None
        choices = [slot.parts] if slot.passed else list(slot.claim.choices)
        if len(choices) > 1:
            juniors = during >> (place + 1) << (place + 1)
            choices.sort(key=lambda parts: self._demand(parts, during, juniors, planned))
        for parts in choices:
            if rivals := during & self._given.using(parts) & ~self._index.nested_with(slot):
                slot.times = _waiting_for(slot, self._ending_in_preparation(slot, rivals))
            if (clash := self._first_clash(slot, rivals, planned)) is None:
                slot.parts, slot.rivals, slot.loses_to = parts, [], None
                self.has_overlaps |= bool(during & self._given.using(parts))
                self._given.add(place, parts)
                return None
            slot.times, winner = planned, winner or clash
        slot.parts = choices[0]
        return winner

    def _demand(self, parts: frozenset[str], during: int, juniors: int, times: Sequence[int]) -> tuple[bool, bool]:
        """Whether these parts are in use at these times, and whether one of lower rank can use no others."""
        taken, needed = during & self._given.using(parts), juniors & self._without_choice.using(parts)
        return any(self._playing(taken, times)), any(_overlaps(each, times) for each in self._index.members(needed))

    def _ending_in_preparation(self, slot: Slot, rivals: int) -> Iterator[Slot]:
        assert slot.claim is not None
        ends = self._index.core_ends
        return self._playing(rivals & ends.after(slot.times[0]) & ends.before(slot.time(slot.claim.peak)), slot.times)

    def _first_clash(self, slot: Slot, rivals: int, planned: Sequence[int]) -> Slot | None:
        if not rivals or (slot.claim and slot.claim.yields):
            return None
        index, (first, last) = self._index, slot.core
        near = rivals & ~index.yielding & ~index.core_ends.before(first) & ~index.core_starts.after(last)
        return next((rival for rival in self._playing(near, planned) if _clash(slot, rival)), None)

    def _playing(self, slots: int, times: Sequence[int]) -> Iterator[Slot]:
        """Those of them that do play at these times. Some have come to start later than the index has it."""
        for slot in self._index.members(slots):
            if _overlaps(slot, times) and self._stopped_at.get(slot, UNKNOWN) > times[0]:
                yield slot


def _overlaps(slot: Slot, times: Sequence[int]) -> bool:
    return is_known(slot.times[0]) and slot.times[0] < times[-1] and times[0] < slot.times[-1]


def _link_heirs(earlier: Sequence[Slot], granted: Sequence[Slot], stopped_at: Mapping[Slot, int]) -> None:
    """Make a rival of each granted slot and whichever takes its part over for good, or loses it so."""
    slots = sorted([slot for slot in (*earlier, *granted) if is_known(slot.times[0])], key=lambda slot: slot.times[0])
    index, parts, new = SlotIndex(slots), PartIndex(), set(granted)
    for place, slot in enumerate(slots):
        parts.add(place, slot.parts)
    for slot in slots:
        outlasting = index.core_starts.after(slot.core[0]) & ~index.ends.before(slot.times[-1])
        for heir in islice(index.members(outlasting & index.during(slot) & parts.using(slot.parts)), _HEIRS):
            own, other = (heir, slot) if heir in new else (slot, heir)
            if own in new and stopped_at.get(other, UNKNOWN) > own.times[0]:
                own.rivals.append(other)


def clashes(slot: Slot, other: Slot) -> bool:
    """Whether pegs have moved these two onto the same part, for longer than a key that came late would explain."""
    if not other.alive or slot.parts.isdisjoint(other.parts) or not slot.overlaps(other) or not _clash(slot, other):
        return False
    early, late = sorted((slot.core, other.core))
    return early[1] - late[0] > min(_LATENESS, (late[1] - late[0]) // 2) or early[0] == late[0]


def _free_at(slot: Slot, others: Iterable[Slot], now: int) -> int:
    """When all that is planned for the part that `slot` prefers has been done."""
    assert slot.claim is not None
    wanted = slot.claim.choices[0]
    sharing = (o for o in others if o.claim and is_known(o.times[0]) and wanted & (o.parts or o.claim.choices[0]))
    return max([now, *(other.core[1] for other in sharing)])


def reported_times(slot: Slot) -> list[int]:
    """The slot's times, with its hold and retraction cut short where a rival takes over for good."""
    times = list(slot.performed_times)
    if not slot.rivals or (slot.has_no_end and "relax" in slot.pegs):  # Then its heir stops it.
        return times
    first, last = slot.core
    heirs = [r for r in slot.rivals if r.alive and r.core[0] > first and r.times[-1] >= slot.times[-1]]
    if heirs and slot.claim and not slot.claim.finishes:
        takeover = max(last, times[slot.phrase.places[slot.claim.last]], min(heir.times[0] for heir in heirs))
        for index in range(1, len(times)):
            if slot.is_free(index):
                times[index] = max(times[index - 1], min(times[index], takeover))
    return times


def _waiting_for(slot: Slot, rivals: Iterable[Slot]) -> list[int]:
    """The slot's times, with its way to the peak hurried so that it begins when earlier strokes have ended."""
    assert slot.claim is not None
    peak = slot.phrase.places[slot.claim.peak]
    pivot = next(index for index in range(peak + 1) if index == peak or not slot.is_free(index))
    if not pivot:
        return slot.times
    free_at = max((rival.core[1] for rival in rivals if rival.core[1] < slot.times[pivot]), default=0)
    phases, room = slot.phrase.phases[:pivot], slot.times[pivot] - free_at
    if free_at <= slot.times[0] or room < sum(p.shortest for p in phases if p.role is Role.STROKE):
        return slot.times
    return [*accumulate(share(phases, room), initial=free_at), *slot.times[pivot + 1 :]]


def _nested(a: Slot, b: Slot) -> bool:
    outer, inner = sorted((a.times, b.times), key=lambda times: times[0] - times[-1])
    inside = outer[0] <= inner[0] and inner[-1] <= outer[-1] and (outer[0], outer[-1]) != (inner[0], inner[-1])
    return inside and all(slot.claim and slot.claim.steady for slot in (a, b))


def _clash(a: Slot, b: Slot) -> bool:
    early, late = sorted((a.core, b.core))
    shared = _nested(a, b) or any(slot.claim and slot.claim.yields for slot in (a, b))
    return not shared and (late[0] < early[1] or early == late)
