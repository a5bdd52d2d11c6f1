"""What a body can still change of a plan that it is carrying out. Times are on the world's clock [µs]."""

from realizer.timing.clock import is_known, micros
from realizer.timing.phases import Role
from realizer.timing.slot import Slot

COMMITMENT = micros(0.1)
"""A limb that is this near to a key no longer hears of changes to it."""
MOVING = (Role.STROKE, Role.TRANSIT)


def pinned_times(slot: Slot, now: int) -> list[int]:
    """The times of its first points that cannot change: those that it has passed, or is committed to."""
    count = slot.passed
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

    A stroke goes at most twice as fast as it prefers. No phase need be longer than it has been planned.
    """
    least: list[int] = []
    if slot.phrase.rigid:
        return [0] * len(slot.phrase.phases)
    for index, phase in enumerate(slot.phrase.phases):
        shortest = phase.preferred // 2 if phase.role is Role.STROKE else phase.shortest
        if slot.times and index == len(pinned) - 1 and pinned[-1] <= now and shortest:
            left = slot.times[index + 1] - now
            needed = max(COMMITMENT, min(left, phase.preferred) * shortest // phase.preferred)
            shortest = now - pinned[-1] + min(left, needed)
        elif slot.times:
            shortest = min(shortest, slot.times[index + 1] - slot.times[index])
        least.append(shortest)
    if slot.not_before:
        least[-1] = max(least[-1], slot.not_before - slot.times[-2])
    return least


def get_ready(slot: Slot, free_at: int) -> None:
    """Let a gesture prepare at `free_at` and hold, in place of starting shortly before a time that nobody knows."""
    preparation, *rest = slot.phrase.phases
    if rest and rest[0].role is Role.HOLD and slot.is_free(0) and slot.is_free(1) and is_known(free_at):
        slot.times = [free_at, free_at + preparation.preferred, *slot.times[2:]]
