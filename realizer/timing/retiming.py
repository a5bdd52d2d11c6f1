"""What a body can still change of a plan that it is carrying out. Times are on the world's clock [µs]."""

from operator import sub

from realizer.timing.clock import is_known, micros
from realizer.timing.phases import Role
from realizer.timing.slot import Slot

COMMITMENT = micros(0.1)
"""A limb that is this near to a key no longer hears of changes to it."""
MOVING = (Role.STROKE, Role.TRANSIT)


def pinned_times(slot: Slot, now: int) -> list[int]:
    """The times of its first points that cannot change: those that it has passed, or is committed to."""
    count = slot.passed
    if not count and (not slot.times or slot.times[0] > now + COMMITMENT):
        return []
    # A unit that plays whole, with no preparation, has a key at its very start.
    whole = slot.claim is not None and slot.claim.last == "end"
    keyed_start = whole and any(phase.role in MOVING for phase in slot.phrase.phases)
    for index in range(slot.passed, len(slot.times)) if slot.passed or keyed_start else ():
        if not now <= slot.times[index] <= now + COMMITMENT:
            break
        if index == 0 or ((phase := slot.phrase.phases[index - 1]).role in MOVING and phase.preferred):
            count = index + 1
    return [*(peg.time for peg in list(slot.pegs.values())[: slot.passed]), *slot.times[slot.passed : count]]


def least_durations(slot: Slot, pinned: list[int], now: int) -> list[int]:
    """How short each phase can be made for the sake of a peg. A key that needs less than that comes late.

    No phase need be longer than it has been planned.
    """
    phases, times, usual = slot.phrase.phases, slot.times, slot.phrase.quickest
    if slot.phrase.rigid:
        return [0] * len(phases)
    least = list(map(min, usual, map(sub, times[1:], times))) if times else list(usual)
    if times and 0 <= (index := len(pinned) - 1) < len(phases) and pinned[-1] <= now and usual[index]:
        left, preferred = times[index + 1] - now, phases[index].preferred
        needed = max(COMMITMENT, min(left, preferred) * usual[index] // preferred)
        least[index] = now - pinned[-1] + min(left, needed)
    if slot.not_before:
        least[-1] = max(least[-1], slot.not_before - slot.times[-2])
    return least


def get_ready(slot: Slot, free_at: int) -> None:
    """Let a gesture prepare at `free_at` and hold, in place of starting shortly before a time that nobody knows."""
    preparation, *rest = slot.phrase.phases
    if rest and rest[0].role is Role.HOLD and slot.is_free(0) and slot.is_free(1) and is_known(free_at):
        slot.times = [free_at, free_at + preparation.preferred, *slot.times[2:]]
