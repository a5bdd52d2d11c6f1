"""The times of a block that has ended, on the world's clock [µs], with nothing that was needed to find them."""

from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from realizer.timing.peg import Peg
from realizer.timing.timeline import Timeline


class PastSlot(NamedTuple):
    """It can be referred to as a `Slot` can."""

    name: str
    points: Sequence[str]
    times: Sequence[int]

    @property
    def pegs(self) -> dict[str, Peg]:
        return {point: Peg(time) for point, time in zip(self.points, self.times, strict=True)}


class PastTimeline(NamedTuple):
    """It can be referred to as a `Timeline` can."""

    start: Peg
    end: Peg
    slots: Mapping[str, PastSlot]

    @classmethod
    def of(cls, timeline: Timeline) -> "PastTimeline":
        slots = {
            name: PastSlot(name, slot.phrase.points, array("q", [peg.time for peg in slot.pegs.values()]))
            for name, slot in timeline.slots.items()
        }
        return cls(Peg(timeline.start.time), Peg(timeline.end.time), slots)
