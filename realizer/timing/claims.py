"""Who has which part of the body when. Holds and retractions yield; strokes do not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from realizer.timing.clock import is_known
from realizer.timing.peg import Peg
from realizer.timing.phases import Phrase, Role, share


@dataclass(frozen=True, slots=True)
class Claim:
    """The parts that a behavior needs to itself from its point `first` to its point `last`."""

    choices: tuple[frozenset[str], ...]
    """Any one of these sets will do; the first is preferred."""
    first: str
    peak: str
    last: str
    steady: bool = False
    """A state, such as a gaze: a shorter one may play inside it, and a hold that the author timed is claimed."""


@dataclass(eq=False)
class Slot:
    """One behavior on the board. Times are on the world's clock [µs]."""

    name: str
    phrase: Phrase
    claim: Claim | None = None
    required: bool = False
    block: str = ""
    anchored: set[str] = field(default_factory=set)
    """The points that rules mention, which no claim may move."""
    asked: dict[str, int] = field(default_factory=dict)
    """The times that rules give outright for some of those."""
    parts: frozenset[str] = frozenset()
    """Which of its choices it got."""
    times: list[int] = field(default_factory=list)
    """The times that it moves by. A part that is taken over early does not hurry the others."""
    pegs: dict[str, Peg] = field(init=False)
    """The times that are reported, and that other blocks refer to."""
    passed: int = 0
    rivals: list["Slot"] = field(default_factory=list)
    """Those that want one of its parts while it plays."""
    alive: bool = True

    def __post_init__(self) -> None:
        self.pegs = {point: Peg() for point in self.phrase.points}

    def time(self, point: str) -> int:
        """When it moves through `point`."""
        return self.times[self.phrase.points.index(point)]

    def is_free(self, index: int) -> bool:
        """Whether its point at `index` may give way."""
        point = self.phrase.points[index]
        return index >= self.passed and point not in self.anchored and not self.pegs[point].followers

    @property
    def core(self) -> tuple[int, int]:
        """From when to when it cannot yield."""
        assert self.claim is not None
        timed_hold = self.claim.steady and not self.anchored.isdisjoint(self.phrase.points[-2:])
        return self.time(self.claim.first), self.times[-2] if timed_hold else self.time(self.claim.last)

    def overlaps(self, other: "Slot") -> bool:
        """Whether both play at some moment."""
        together = self.times[0] < other.times[-1] and other.times[0] < self.times[-1]
        return together and is_known(self.times[0]) and is_known(other.times[0])


def take_parts(slot: Slot, seniors: Iterable[Slot], juniors: Sequence[Slot] = ()) -> Slot | None:
    """Give `slot` the freest of its choices, or return the senior that leaves it none."""
    if slot.claim is None:
        return None
    playing = [other for other in seniors if other.parts and slot.overlaps(other)]
    choices = [slot.parts] if slot.passed else list(slot.claim.choices)
    if len(choices) > 1:
        bound = [o.claim.choices[0] for o in juniors if o.claim and len(o.claim.choices) == 1 and slot.overlaps(o)]
        taken = [other.parts for other in playing]
        choices.sort(key=lambda parts: (any(parts & t for t in taken), any(parts & b for b in bound)))
    planned, winner = slot.times, None
    for parts in choices:
        rivals = [other for other in playing if other.parts & parts]
        slot.times = _waiting_for(slot, rivals)
        clash = next((rival for rival in rivals if _clash(slot, rival)), None)
        if clash is None:
            slot.parts, slot.rivals = parts, rivals
            return None
        slot.times, winner = planned, winner or clash
    slot.parts = choices[0]
    return winner


def reported_times(slot: Slot) -> list[int]:
    """The slot's times, with its hold and retraction cut short where a rival takes over for good."""
    times = list(slot.times)
    if not slot.rivals:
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
    peak = slot.phrase.points.index(slot.claim.peak)
    pivot = next(index for index in range(peak + 1) if index == peak or not slot.is_free(index))
    ends = [rival.core[1] for rival in rivals if not _nested(slot, rival)]
    free_at = max((end for end in ends if end < slot.times[pivot]), default=0)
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
    return not _nested(a, b) and (late[0] < early[1] or early == late)
