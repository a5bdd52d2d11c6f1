"""The peg board of a world: every block's pegs, and the spreading of a move from one block to the next."""

from collections.abc import Hashable

from realizer.timing.claims import Slot
from realizer.timing.puzzle import Scheduler
from realizer.timing.timeline import Broken, Timeline

_ROUNDS = 8
"""Blocks follow earlier ones, so one round nearly always settles the board; a cut retraction takes another."""


class PegBoard:
    """The timelines that have not ended, in the order of their arrival, each on the body that performs it."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.timelines: dict[Timeline, Hashable] = {}

    def slots_on(self, body: Hashable, but: Timeline | None = None) -> list[Slot]:
        """The behaviors that hold parts of `body`."""
        sharing = (timeline for timeline, on in self.timelines.items() if on == body and timeline is not but)
        return [slot for timeline in sharing for slot in timeline.slots.values() if slot.parts]

    def add(self, timeline: Timeline, body: Hashable) -> None:
        """Hang a solved timeline on the board."""
        self.timelines[timeline] = body
        for peg in timeline.followed():
            peg.followers.add(timeline)
        self._publish(timeline)

    def remove(self, timeline: Timeline) -> None:
        """Take an ended timeline off. Its pegs keep their times, for those who still refer to them."""
        del self.timelines[timeline]
        for peg in timeline.followed():
            peg.followers.discard(timeline)
        rivals = {rival for slot in timeline.slots.values() for rival in slot.rivals}
        for slot in timeline.slots.values():
            slot.alive, slot.rivals = False, []
        self._publish_owners(rivals)

    def settle(self, now: int) -> list[tuple[Timeline, Broken]]:
        """Solve again whatever follows a peg that has moved. Returns the links that had to bend."""
        bent = []
        for _ in range(_ROUNDS):
            for timeline, body in self.timelines.items():
                if timeline.stale:
                    bent += [(timeline, b) for b in timeline.solve(self.scheduler, now, strict=False)]
                    timeline.claim(self.slots_on(body, but=timeline))
                    self._publish(timeline)
            if not any(timeline.stale for timeline in self.timelines):
                break
        return bent

    def _publish(self, timeline: Timeline) -> None:
        rivals = set()
        for slot in timeline.slots.values():
            for rival in slot.rivals:
                rivals.add(rival)
                if slot not in rival.rivals:
                    rival.rivals.append(slot)
        timeline.publish()
        self._publish_owners(rivals - set(timeline.slots.values()))

    def _publish_owners(self, slots: set[Slot]) -> None:
        for timeline in self.timelines if slots else ():
            if not slots.isdisjoint(timeline.slots.values()):
                timeline.publish()
