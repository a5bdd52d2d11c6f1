"""One block on the peg board: its rules stay alive, and are solved again when a peg that they name moves."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from realizer.timing.claims import Slot, reported_times, take_parts
from realizer.timing.clock import UNKNOWN, is_known
from realizer.timing.link import Link, Outside, Side
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Contradiction, Puzzle, Rule, Scheduler, Term, Tie


@dataclass(frozen=True, slots=True)
class Broken:
    """A link that cannot hold, the links that it contradicts, the behaviors involved, and by how much [µs]."""

    link: Link
    others: tuple[Link, ...]
    behaviors: tuple[str, ...]
    miss: int
    too_early: bool


@dataclass(frozen=True, slots=True)
class Clash:
    """A behavior that needs a part which `winner` has."""

    slot: Slot
    winner: Slot


@dataclass(eq=False)
class Timeline:
    """All times are on the world's clock [µs]."""

    slots: dict[str, Slot]
    links: list[Link]
    ready_at: int
    """It starts then, or when all of `after` have passed."""
    after: list[Peg] = field(default_factory=list)
    start: Peg = field(default_factory=Peg)
    end: Peg = field(default_factory=Peg)
    started: bool = False
    stale: bool = False
    """A peg that it follows has moved."""
    version: int = 0
    """Goes up whenever its times may have changed."""

    def solve(self, scheduler: Scheduler, now: int, *, strict: bool) -> list[Broken]:
        """Work out its times. Links that cannot hold are returned: bent, or, when `strict`, with nothing solved."""
        self.stale = False
        origin = self._origin(now)
        base = origin if is_known(origin) else now
        rules = {self._rule(link, base, strict): link for link in self.links}
        passed = {
            name: [peg.time - base for peg in list(slot.pegs.values())[: slot.passed]]
            for name, slot in self.slots.items()
        }
        puzzle = Puzzle({name: s.phrase for name, s in self.slots.items()}, list(rules), passed, max(0, now - base))
        schedule = scheduler.schedule(puzzle)
        broken = [self._broken(c, rules) for c in schedule.contradictions if not (strict and c.rule.soft)]
        if strict and broken:
            return broken
        for name, times in schedule.times.items():
            slot = self.slots[name]
            slot.times, slot.anchored, slot.asked = [origin + time for time in times], set(), {}
        for link in self.links:
            self._note_anchors(link, origin)
        self.start.move(origin)
        self.version += 1
        return broken

    def claim(self, others: Iterable[Slot]) -> list[Clash]:
        """Share the body with `others`, which came first; what is required here goes before the rest."""
        seniors, clashes = list(others), []
        claimants = sorted((slot for slot in self.slots.values() if slot.claim), key=lambda s: not s.required)
        for index, slot in enumerate(claimants):
            if winner := take_parts(slot, seniors, claimants[index + 1 :]):
                clashes.append(Clash(slot, winner))
            else:
                seniors.append(slot)
        return clashes

    def publish(self) -> None:
        """Put its times on its pegs."""
        moved = False
        for slot in self.slots.values():
            for peg, time in list(zip(slot.pegs.values(), reported_times(slot), strict=True))[slot.passed :]:
                moved |= peg.move(time)
        ends = (slot.pegs["end"].time for slot in self.slots.values())
        self.version += self.end.move(max(ends, default=self.start.time)) or moved

    def drop(self, names: Iterable[str]) -> None:
        """Take behaviors out, and with them whatever ties them to others."""
        gone = set(names)
        for name in gone:
            self.slots.pop(name).alive = False
        if gone:
            self.links = [left for link in self.links if (left := link.without(gone))]

    def followed(self) -> list[Peg]:
        """The pegs that its times depend on."""
        sides = (side for link in self.links for side in link.sides)
        return [*self.after, *(side.peg for side in sides if isinstance(side, Outside))]

    def _note_anchors(self, link: Link, origin: int) -> None:
        """Mark the points that a link mentions, with the time that it asks for if it names one."""
        asked = None
        for side in link.sides if link.relation == "synchronize" else ():
            if isinstance(side, Outside) or side.behavior is None:
                asked = side.offset + (side.peg.time if isinstance(side, Outside) else origin)
        for side in link.sides:
            if isinstance(side, Term) and side.behavior is not None:
                self.slots[side.behavior].anchored.add(side.point)
                if asked is not None:
                    self.slots[side.behavior].asked[side.point] = asked - side.offset

    def _origin(self, now: int) -> int:
        if self.started:
            return self.start.time
        return min(UNKNOWN, max(now, self.ready_at, *(peg.time for peg in self.after)))

    def _rule(self, link: Link, base: int, strict: bool) -> Rule:
        def term(side: Side) -> Term:
            return side if isinstance(side, Term) else Term(None, "", side.peg.time + side.offset - base)

        # A time that has passed, or that nobody knows yet, is no reason to drop anything.
        outside = [side.peg.time + side.offset for side in link.sides if isinstance(side, Outside)]
        soft = not strict or any(time < base or not is_known(time) for time in outside)
        ties = tuple(Tie(term(early), term(late), link.relation == "synchronize") for early, late in link.pairs)
        return Rule(ties, link.source.behavior, link.source.required, soft, yielding=bool(outside))

    @staticmethod
    def _broken(contradiction: Contradiction, links: dict[Rule, Link]) -> Broken:
        others = tuple(links[rule] for rule in contradiction.rules)
        return Broken(
            links[contradiction.rule],
            others,
            contradiction.behaviors,
            contradiction.miss,
            contradiction.too_early,
        )
