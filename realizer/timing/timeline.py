"""One block on the peg board: its rules stay alive, and are solved again when a peg that they name moves."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from math import inf

from realizer.timing.claims import reported_times
from realizer.timing.clock import UNKNOWN, is_known
from realizer.timing.link import Broken, Link, connected
from realizer.timing.pausing import Hold
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Scheduler
from realizer.timing.slot import Slot
from realizer.timing.solving import Solving

_Delays = dict[tuple[str | None, str], int]
"""By behavior and point: how much later than planned the body gets there [µs]."""


@dataclass(slots=True)
class Notices:
    """Where the timelines of one board call for attention, so that those that wait in a queue cost nothing."""

    stale: set["Timeline"] = field(default_factory=set)
    """These have to be solved again."""
    changed: set["Timeline"] = field(default_factory=set)
    """The times of these may be other than when they were last taken out."""


@dataclass(eq=False, slots=True)
class Timeline:
    """All times are on the world's clock [µs]."""

    slots: dict[str, Slot]
    links: list[Link]
    ready_at: int
    """It starts then, or when all of `after` have passed. Unknown until a preplanned block is activated."""
    after: list[Peg] = field(default_factory=list)
    behind: set["Timeline"] = field(default_factory=set)
    """If it waits for all that came before it: the last of those, through which it waits for the rest."""
    until: list[Peg] = field(default_factory=list)
    """It does not end before these."""
    start: Peg = field(default_factory=Peg)
    subsides: Peg = field(default_factory=Peg)
    """When every behavior has passed its `relax`, or its `end` if it has none."""
    done: Peg = field(default_factory=Peg)
    """When all has ended but the behaviors that have no end."""
    end: Peg = field(default_factory=Peg)
    started: bool = False
    hold: Hold | None = None
    """Set while it is paused."""
    number: int = 0
    """Its place in the order of arrival."""
    notices: Notices = field(default_factory=Notices)
    busy_until: float = inf
    """After this, none of its behaviors has a say over the body."""
    _published: dict[Slot, list[int]] = field(default_factory=dict)
    _lasted_until: int = 0
    _pauses: list[tuple[int, int]] = field(default_factory=list)
    _seen: dict[Peg, int] = field(default_factory=dict)
    _touched: set[str] = field(default_factory=set)
    _bent: set[object] = field(default_factory=set)

    def plan(self, scheduler: Scheduler, now: int) -> list[Broken]:
        """Work out its times for the first time. If any links cannot hold, they are returned instead."""
        for slot in self.slots.values():
            slot.times, slot.anchored = [], set()
        for link in self.links:
            for term in link.terms:
                self.slots[term.behavior or ""].anchored.add(term.point)
        return self._solve(self.slots, scheduler, now, first=True)

    def retime(self, scheduler: Scheduler, now: int) -> list[Broken]:
        """Solve again what is linked to the pegs that have moved. Returns the links that have newly had to bend."""
        names = self._touched
        moved = {peg for peg, time in self._seen.items() if peg.time != time}
        origin = self._origin(now)
        for link in self.links:
            if link.outside and (origin != self.start.time or any(side.peg in moved for side in link.outside)):
                names |= link.behaviors
        for slot in self.slots.values() if origin != self.start.time else ():
            slot.times = [time + origin - self.start.time for time in slot.times]
            slot.asked = {point: time + origin - self.start.time for point, time in slot.asked.items()}
        linked = connected(self.links, names)
        slots = {name: slot for name, slot in self.slots.items() if name in linked}
        bent = [broken for broken in self._solve(slots, scheduler, now) if broken.link.source not in self._bent]
        self._bent |= {broken.link.source for broken in bent}
        return bent

    def publish(self) -> None:
        """Put its times on its pegs."""
        earliest = max(self.start.time, self._lasted_until, *(peg.time for peg in self.until))
        moved, ends, done, subsided = False, [earliest], [earliest], [earliest]
        for slot in self.slots.values():
            if (times := reported_times(slot)) != self._published.get(slot):
                self._published[slot] = times
                for peg, time in islice(zip(slot.pegs.values(), times, strict=True), slot.passed, None):
                    moved |= peg.move(time)
            ends.append(end := slot.pegs["end"].time)
            if slot.has_no_end:
                done.append(staying := slot.pegs[slot.phrase.points[slot.leaving - 1]].time)
                subsided.append(staying)
            else:
                done.append(end)
                subsided.append(slot.pegs["relax"].time if "relax" in slot.pegs else end)
        moved |= self.done.move(max(done))
        if self.end.move(max(ends)) | self.subsides.move(max(subsided)) | moved:
            self.notices.changed.add(self)
        self.busy_until = max([inf if slot.stops else slot.times[-1] for slot in self.slots.values()], default=0)

    def go_stale(self) -> None:
        """Have it solved again when the board is next settled."""
        self.notices.stale.add(self)

    def drop(self, names: Iterable[str], now: int) -> None:
        """Take behaviors out, and with them whatever ties them to others."""
        gone = set(names)
        for name in gone:
            self.slots.pop(name).alive = False
        if gone:
            self._lasted_until = now
            self.links = [left for link in self.links if (left := link.without(gone))]
            self.notices.changed.add(self)

    def touch(self, names: Iterable[str]) -> None:
        """Have whatever is linked to these behaviors solved again."""
        self._touched.update(names)
        self.go_stale()

    def pause(self, at: int) -> None:
        """Keep back all that would happen from `at` on."""
        self.hold = Hold.begin(list(self.slots.values()) if self.started else [], at)
        self.go_stale()

    def resume(self, at: int) -> None:
        """Let what was kept back go on at `at`."""
        assert self.hold is not None
        length = max(0, at - self.hold.at)
        self.hold.end(length)
        if self.started:
            self._pauses.append((self.hold.at - self.start.time, length))
            self.touch(name for link in self.links if link.outside for name in link.behaviors)
        self.ready_at, self.hold = max(self.ready_at, at), None
        self.go_stale()

    def followed(self) -> list[Peg]:
        """The pegs that its times depend on."""
        return [*self.after, *self.until, *(side.peg for link in self.links for side in link.outside)]

    def pegs(self) -> list[Peg]:
        """Its own pegs."""
        own = (peg for slot in self.slots.values() for peg in slot.pegs.values())
        return [self.start, self.subsides, self.done, self.end, *own]

    def let_go(self, peg: Peg) -> None:
        """If it has performed a point by `peg`, keep that peg's present time, whatever becomes of the peg."""
        terms = (t for link in self.links if any(side.peg is peg for side in link.outside) for t in link.terms)
        slots = ((self.slots[term.behavior or ""], term.point) for term in terms)
        if any(slot.phrase.places[point] < slot.passed for slot, point in slots):
            kept = Peg(peg.time)
            self.links = [link.with_peg(peg, kept) for link in self.links]
            peg.followers.discard(self)

    def _origin(self, now: int) -> int:
        if self.started:
            return self.start.time
        return UNKNOWN if self.hold else min(UNKNOWN, max(now, self.ready_at, *(peg.time for peg in self.after)))

    def _solve(self, slots: dict[str, Slot], scheduler: Scheduler, now: int, *, first: bool = False) -> list[Broken]:
        origin = self._origin(now)
        links = [link for link in self.links if first or not link.behaviors.isdisjoint(slots)]
        base = origin if is_known(origin) else now

        def solve(delays: _Delays, *, first: bool) -> list[Broken]:
            delayed = [link.delayed(delays) for link in links] if delays else links
            return Solving(slots, delayed, base, now, self._pauses, first=first).solve(scheduler, origin)

        expected = {} if first else _delays(slots.values())
        broken = solve(expected, first=first) if slots or links else []
        if not (first and broken) and (delays := _delays(slots.values())) != expected:
            bent = solve(delays, first=False)
            broken = [] if first else bent
        for slot in (slot for slot in slots.values() if slot.has_no_end and slot.times):
            slot.times = [*slot.times[: slot.leaving], *(max(UNKNOWN, time) for time in slot.times[slot.leaving :])]
        self._seen = {side.peg: side.peg.time for link in self.links for side in link.outside}
        self._touched = set()
        self.notices.stale.discard(self)
        self.start.move(origin)
        self.notices.changed.add(self)
        return broken


def _delays(slots: Iterable[Slot]) -> _Delays:
    """For the points that are still to come, and that rules mention."""
    delays: _Delays = {}
    for slot in slots:
        if slot.anchored and (performed := slot.performed_times) != slot.times:
            for point in slot.anchored.intersection(slot.phrase.points[slot.passed :]):
                delays[slot.name, point] = performed[slot.phrase.places[point]] - slot.time(point)
    return {point: delay for point, delay in delays.items() if delay}
