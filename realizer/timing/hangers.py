"""Most behaviors hang by one point, with room to spare. They follow it with no scheduler, to keep retiming quick."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from realizer.timing.clock import is_known, micros
from realizer.timing.link import Link
from realizer.timing.puzzle import Term
from realizer.timing.slot import Slot

_ROOM = micros(0.5)
"""One that starts sooner than this is likely to be squeezed, and is left to the scheduler at once."""


class Hanger(NamedTuple):
    """A behavior that has yet to start, tied by its point `own` to the point `hook` of another and by nothing else."""

    slot: Slot
    own: Term
    hook: Term

    def times(self, slots: Mapping[str, Slot]) -> list[int]:
        """Its preferred times about its hook."""
        offsets, hook = self.slot.phrase.offsets, slots[self.hook.behavior or ""].time(self.hook.point)
        start = hook + self.hook.offset - self.own.offset - offsets[self.slot.phrase.places[self.own.point]]
        return [start + offset for offset in offsets]


def find_hangers(slots: Mapping[str, Slot], links: Sequence[Link], now: int) -> dict[Link, Hanger]:
    """By the link that each hangs by."""
    count = Counter(term.behavior for link in links for term in link.terms)
    hangers = {}
    for link in links:
        if link.source.behavior and len(link.terms) == 2 and count[link.source.behavior] == 1:
            slot, (own, hook) = slots[link.source.behavior], link.terms
            if count[hook.behavior] > 1 and is_known(slot.times[0]) and slot.times[0] > now + _ROOM:
                hangers[link] = Hanger(slot, own, hook)
    return hangers
