"""The peg board of a world: every block's pegs, and the spreading of a move from one block to the next."""

from collections.abc import Container, Hashable, Iterable, Iterator
from operator import attrgetter

from realizer.timing.claims import share_body
from realizer.timing.link import Broken
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Scheduler
from realizer.timing.slot import Slot
from realizer.timing.timeline import Timeline

_ROUNDS = 8
"""Blocks mostly follow earlier ones, so one round settles the board; a cut retraction takes another."""
_IS_STALE = attrgetter("stale")


class PegBoard:
    """The timelines that have not ended, in the order of their arrival, each on the body that performs it."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.timelines: dict[Timeline, Hashable] = {}
        self._followed: dict[Timeline, list[Peg]] = {}

    def slots_on(self, body: Hashable, but: Container[Timeline]) -> Iterator[Slot]:
        """The behaviors that have a say over `body`. Those that are paused have none."""
        for timeline, on in self.timelines.items():
            if on == body and not timeline.hold and timeline not in but:
                for slot in timeline.slots.values():
                    if slot.parts or slot.stops:
                        yield slot

    def add(self, timeline: Timeline, body: Hashable) -> None:
        """Hang a solved timeline on the board."""
        self.timelines[timeline] = body
        self._followed[timeline] = timeline.followed()
        for peg in self._followed[timeline]:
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
        self._close_up(timeline)
        rivals = {rival for slot in timeline.slots.values() for rival in slot.rivals}
        for slot in timeline.slots.values():
            slot.alive, slot.rivals, slot.stops, slot.loses_to = False, [], [], None
        self._publish_owners(rivals)

    def _close_up(self, gone: Timeline) -> None:
        """Those that were queued behind one that never started now wait for what that waited for."""
        for follower in gone.done.followers:
            if isinstance(follower, Timeline) and gone in follower.behind:
                follower.behind.remove(gone)
                for ahead in () if gone.started else gone.behind - follower.behind:
                    follower.behind.add(ahead)
                    self.make_wait(follower, ahead.done)
        gone.behind.clear()

    def settle(self, now: int) -> list[tuple[Timeline, Broken]]:
        """Solve again whatever follows a peg that has moved. Returns the links that can no longer hold."""
        bent = []
        for _ in range(_ROUNDS):
            timeline = None
            for timeline in filter(_IS_STALE, self.timelines):
                if timeline.hold and timeline.started:
                    timeline.stale, timeline.changed = False, True  # Resuming catches up with what has moved.
                    timeline.publish()
                else:
                    bent += [(timeline, broken) for broken in timeline.retime(self.scheduler, now)]
                    self._share(timeline, now)
                    self._publish(timeline)
            if timeline is None:
                break
        return bent

    def _share(self, timeline: Timeline, now: int) -> None:
        """No behavior is dropped for a clash that may pass: its loser is only marked."""
        others = self.slots_on(self.timelines[timeline], but=[timeline])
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
        self._publish_owners(rivals.difference(timeline.slots.values()))

    def _publish_owners(self, slots: set[Slot]) -> None:
        for timeline in self.timelines if slots else ():
            if not slots.isdisjoint(timeline.slots.values()):
                timeline.publish()
