"""The peg board of a world: every block's pegs, and the spreading of a move from one block to the next."""

from collections.abc import Hashable, Iterable

from realizer.timing.claims import share_body
from realizer.timing.link import Broken
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Scheduler
from realizer.timing.slot import Slot
from realizer.timing.timeline import Timeline

_ROUNDS = 8
"""Blocks mostly follow earlier ones, so one round settles the board; a cut retraction takes another."""


class PegBoard:
    """The timelines that have not ended, in the order of their arrival, each on the body that performs it."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.timelines: dict[Timeline, Hashable] = {}
        self._followed: dict[Timeline, list[Peg]] = {}

    def slots_on(self, body: Hashable, but: Iterable[Timeline] = ()) -> list[Slot]:
        """The behaviors that have a say over `body`. Those that are paused have none."""
        others = self.timelines.keys() - but
        sharing = (t for t, on in self.timelines.items() if on == body and t in others and not t.hold)
        return [slot for timeline in sharing for slot in timeline.slots.values() if slot.parts or slot.stops]

    def add(self, timeline: Timeline, body: Hashable) -> None:
        """Hang a solved timeline on the board."""
        self.timelines[timeline] = body
        self._followed[timeline] = timeline.followed()
        for peg in timeline.followed():
            peg.followers.add(timeline)
        self._publish(timeline)

    def make_wait(self, timeline: Timeline, peg: Peg) -> None:
        """Have a timeline that has not started wait for `peg` too."""
        timeline.after.append(peg)
        self._follow(timeline, peg)

    def make_last(self, timeline: Timeline, peg: Peg) -> None:
        """Have a timeline last until `peg` too."""
        timeline.until.append(peg)
        self._follow(timeline, peg)

    def _follow(self, timeline: Timeline, peg: Peg) -> None:
        self._followed[timeline].append(peg)
        peg.followers.add(timeline)
        timeline.stale = True

    def downstream(self, timelines: Iterable[Timeline]) -> set[Timeline]:
        """These timelines, and all whose times depend on theirs."""
        found, frontier = set(timelines), list(timelines)
        while frontier:
            followers = {follower for peg in frontier.pop().pegs() for follower in peg.followers}
            frontier += (new := [t for t in followers - found if isinstance(t, Timeline)])
            found.update(new)
        return found

    def remove(self, timeline: Timeline) -> None:
        """Take an ended timeline off. Its pegs keep their times, for those who still refer to them."""
        del self.timelines[timeline]
        for peg in self._followed.pop(timeline):
            peg.followers.discard(timeline)
        rivals = {rival for slot in timeline.slots.values() for rival in slot.rivals}
        for slot in timeline.slots.values():
            slot.alive, slot.rivals, slot.stops, slot.loses_to = False, [], [], None
        self._publish_owners(rivals)

    def settle(self, now: int) -> list[tuple[Timeline, Broken]]:
        """Solve again whatever follows a peg that has moved. Returns the links that can no longer hold."""
        bent = []
        for _ in range(_ROUNDS):
            for timeline, body in self.timelines.items():
                if timeline.stale and timeline.hold and timeline.started:
                    timeline.stale = False  # Resuming catches up with what has moved.
                    timeline.publish()
                    timeline.version += 1
                elif timeline.stale:
                    bent += [(timeline, broken) for broken in timeline.retime(self.scheduler, now)]
                    self._share(timeline, body, now)
                    self._publish(timeline)
            if not any(timeline.stale for timeline in self.timelines):
                break
        return bent

    def _share(self, timeline: Timeline, body: Hashable, now: int) -> None:
        """No behavior is dropped for a clash that may pass: its loser is only marked."""
        others = self.slots_on(body, but=[timeline])
        for slot, winner in share_body(timeline.slots.values(), others, max(now, timeline.start.time)):
            loser, winner = (winner, slot) if slot.passed else (slot, winner)
            loser.loses_to = winner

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
