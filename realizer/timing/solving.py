"""One run of a scheduler over some of a block's behaviors: the question put to it, and what its answer means."""

from collections.abc import Mapping, Sequence

from realizer.timing.clock import is_known
from realizer.timing.link import Broken, Link, Outside, Side
from realizer.timing.puzzle import Contradiction, Firmness, Puzzle, Rule, Scheduler, Term, Tie
from realizer.timing.retiming import least_durations, pinned_times
from realizer.timing.slot import Slot


class Solving:
    """The `first` time, a link that cannot hold is a fault. Later the past is pinned, and links only bend.

    Times are on the world's clock [µs], and `base` is the block's start. `pauses` are those that it has had:
    how far into it each fell, and how long it lasted.
    """

    def __init__(
        self,
        slots: Mapping[str, Slot],
        links: Sequence[Link],
        base: int,
        now: int,
        pauses: Sequence[tuple[int, int]],
        *,
        first: bool,
    ) -> None:
        self._slots, self._base, self._now, self._pauses, self._first = slots, base, now, pauses, first
        self._links = {self._rule(link): link for link in links}

    def solve(self, scheduler: Scheduler, origin: int) -> list[Broken]:
        """Give the slots their times from `origin` on, unless there is a fault. Returns what deserves a warning."""
        passed, least = {}, {}
        bends = not self._first or any(rule.firmness is not Firmness.HARD for rule in self._links)
        for name, slot in self._slots.items() if bends else ():
            if pinned := pinned_times(slot, self._now):
                passed[name] = [time - self._base for time in pinned]
            least[name] = least_durations(slot, pinned, self._now)
        phrases = {name: slot.phrase for name, slot in self._slots.items()}
        schedule = scheduler.schedule(Puzzle(phrases, list(self._links), passed, least, max(0, self._now - self._base)))
        faults = [c for c in schedule.contradictions if c.rule.firmness is Firmness.HARD]
        if faults:
            return list(map(self._broken, faults))
        for name, times in schedule.times.items():
            slot = self._slots[name]
            slot.times, slot.asked = [origin + time for time in times], {}
        for contradiction in schedule.contradictions:
            self._note_lateness(contradiction.rule, origin)
        return [self._broken(c) for c in schedule.contradictions if not self._first and self._is_impossible(c)]

    def _rule(self, link: Link) -> Rule:
        first, *others = link.terms if len(link.terms) == len(link.sides) else map(self._term, link.sides)
        exact, before = link.relation == "synchronize", link.relation == "before"
        ties = [Tie(other, first, exact) if before else Tie(first, other, exact) for other in others]
        return Rule(ties, link.source.behavior, link.source.required, self._firmness(link))

    def _firmness(self, link: Link) -> Firmness:
        if not link.outside:
            return Firmness.HARD if self._first else Firmness.INNER
        # A time that has passed, or that nobody knows yet, is no reason to drop anything.
        times = [side.peg.time + side.offset for side in link.outside]
        if self._first and min(times) >= self._base and is_known(max(times)):
            return Firmness.HARD
        return Firmness.LEADING if all(self._slots[name].phrase.rigid for name in link.behaviors) else Firmness.OUTER

    def _term(self, side: Side) -> Term:
        if isinstance(side, Outside):
            return Term(None, "", side.peg.time + side.offset - self._base)
        if side.behavior:
            return side
        offset = side.offset
        for at, length in self._pauses:
            offset += length * (offset >= at)
        return Term(None, "", offset)

    def _note_lateness(self, rule: Rule, origin: int) -> None:
        """Remember what an exact rule asked of the points that could not keep it."""
        terms = sorted(rule.terms, key=lambda term: (term.behavior is None, self._is_rigid(term)))
        wanted = terms[-1].offset + (
            self._slots[terms[-1].behavior].time(terms[-1].point) if terms[-1].behavior else origin
        )
        for term in terms if rule.ties[0].exact and is_known(wanted) else ():
            if term.behavior and self._slots[term.behavior].time(term.point) != wanted - term.offset:
                self._slots[term.behavior].asked[term.point] = wanted - term.offset

    def _is_rigid(self, term: Term) -> bool:
        return term.behavior is not None and self._slots[term.behavior].phrase.rigid

    def _is_impossible(self, contradiction: Contradiction) -> bool:
        """Whether it is worse than a key that comes late, a key that is done, or a time that is still to come."""
        link = self._links[contradiction.rule]
        links = [link, *(self._links[rule] for rule in contradiction.rules)]
        if not all(is_known(side.peg.time) for each in links for side in each.outside):
            return False
        slots = ((self._slots[term.behavior or ""], term.point) for term in link.terms)
        open_slots = [slot for slot, point in slots if slot.phrase.places[point] >= slot.passed]
        if contradiction.rules:
            return bool(open_slots) and contradiction.miss > contradiction.leeway
        return bool(link.outside) and any(slot.phrase.rigid and slot.passed for slot in open_slots)

    def _broken(self, contradiction: Contradiction) -> Broken:
        others = tuple(self._links[rule] for rule in contradiction.rules)
        link = self._links[contradiction.rule]
        return Broken(link, others, contradiction.behaviors, contradiction.miss, contradiction.too_early)
