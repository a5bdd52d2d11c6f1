"""Who has which part of the body when. Holds and retractions yield; strokes do not."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate

from realizer.base.right_of_way import give_way
from realizer.timing.clock import UNKNOWN, is_known, micros
from realizer.timing.crowd import Crowd
from realizer.timing.phases import Role, share
from realizer.timing.retiming import get_ready
from realizer.timing.slot import Slot

OthersSince = Callable[[int], Iterable[Slot]]
"""The behaviors of other blocks that have a say over the body after a time."""

_LATENESS = micros(0.25)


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
    ranked = [other for other in others if other.parts] + claimants
    crowd, losses = Crowd(ranked), dict[Slot, Slot]()
    for rank, slot in enumerate(claimants, len(ranked) - len(claimants)):
        if not is_known(slot.times[0]) and slot.times[0] < UNKNOWN:
            get_ready(slot, _free_at(slot, (o for o in ranked if o is not slot and o not in losses), now))
        playing, juniors = [], []
        for place in crowd.near(slot):
            if place == rank or (other := ranked[place]) in losses or not slot.overlaps(other):
                continue
            if place > rank:
                juniors.append(other)
            elif other not in stopped_at or stopped_at[other] > slot.times[0]:
                playing.append(other)
        if winner := _take_parts(slot, playing, juniors):
            losses[slot] = winner
    return list(losses.items())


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


def _take_parts(slot: Slot, playing: Sequence[Slot], juniors: Sequence[Slot]) -> Slot | None:
    """Give `slot` the freest of its choices, or return the one of `playing` that leaves it none."""
    give_way()
    assert slot.claim is not None
    choices = [slot.parts] if slot.passed else list(slot.claim.choices)
    if len(choices) > 1 and (playing or juniors):
        bound = [o.claim.choices[0] for o in juniors if o.claim and len(o.claim.choices) == 1]
        taken = [other.parts for other in playing]
        choices.sort(key=lambda parts: (any(parts & t for t in taken), any(parts & b for b in bound)))
    planned, winner = slot.times, None
    for parts in choices:
        rivals = [other for other in playing if other.parts & parts]
        slot.times = _waiting_for(slot, rivals) if rivals else planned
        clash = next((rival for rival in rivals if _clash(slot, rival)), None)
        if clash is None:
            slot.parts, slot.rivals, slot.loses_to = parts, rivals, None
            return None
        slot.times, winner = planned, winner or clash
    slot.parts = choices[0]
    return winner


def reported_times(slot: Slot) -> list[int]:
    """The slot's times, with its hold and retraction cut short where a rival takes over for good."""
    times = list(slot.times)
    if not slot.rivals or (slot.has_no_end and "relax" in slot.pegs):  # Then its heir stops it.
        return times
    first, last = slot.core
    heirs = [r for r in slot.rivals if r.alive and r.core[0] > first and r.times[-1] >= times[-1]]
    if heirs:
        takeover = max(last, min(heir.times[0] for heir in heirs))
        for index in range(1, len(times)):
            if slot.is_free(index):
                times[index] = max(times[index - 1], min(times[index], takeover))
    return times


def _waiting_for(slot: Slot, rivals: Sequence[Slot]) -> list[int]:
    """The slot's times, with its way to the peak hurried so that it begins when earlier strokes have ended."""
    assert slot.claim is not None
    peak = slot.phrase.places[slot.claim.peak]
    pivot = next(index for index in range(peak + 1) if index == peak or not slot.is_free(index))
    ends = [rival.core[1] for rival in rivals if not _nested(slot, rival)]
    free_at = max((end for end in ends if end < slot.times[pivot]), default=0)
    phases, room = slot.phrase.phases[:pivot], slot.times[pivot] - free_at
    if not pivot or free_at <= slot.times[0] or room < sum(p.shortest for p in phases if p.role is Role.STROKE):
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
