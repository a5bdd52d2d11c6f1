"""Finding what a block's sync references mean."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple, Protocol

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import SyncConstraint
from realizer.bml.problems import Problem, Problems, WarningType
from realizer.bml.reference import Reference
from realizer.engine.anticipators import Anticipators
from realizer.timing.clock import micros
from realizer.timing.link import Link, Outside, Side
from realizer.timing.past import PastSlot, PastTimeline
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Term
from realizer.timing.slot import Slot
from realizer.timing.timeline import Timeline


class Blocks(Protocol):
    def timelines(self, *, ended_too: bool) -> Mapping[str, Timeline | PastTimeline]:
        """Other blocks by id, the latest last."""
        ...


class Surroundings(NamedTuple):
    """What a block can refer to besides itself, at the time `now` [µs]."""

    blocks: Blocks
    anticipators: Anticipators
    now: int


class Linker:
    """Turns the constraints of one block into links."""

    def __init__(self, slots: Mapping[str, Slot], problems: Problems, surroundings: Surroundings) -> None:
        self._slots = slots
        self._problems = problems
        self._surroundings = surroundings
        self._dropped: Set[str | None] = {p.behavior for p in problems.found if p.dropped == "behavior"} - set(slots)

    def links(self, constraints: Sequence[SyncConstraint]) -> list[Link]:
        """A reference that finds nothing is reported and left out; the rest of its constraint still holds."""
        links = []
        for constraint in constraints:
            if constraint.behavior and constraint.behavior in self._dropped:
                continue
            anchor = constraint.anchor and self._try(constraint.anchor, constraint)
            sides = [side for point in constraint.points if (side := self._try(point, constraint))]
            if anchor:
                sides.insert(0, anchor)
            if len(sides) > 1 and (anchor or not constraint.anchor):
                links.append(Link(constraint, sides))
        return links

    def _try(self, reference: Reference, constraint: SyncConstraint) -> Side | None:
        try:
            return self._find(reference.path, micros(reference.offset))
        except RealizerError as error:
            message = f"cannot keep '{constraint}': {error.message}"
            problem = Problem(
                WarningType.IMPOSSIBLE_TO_SCHEDULE,
                message,
                constraint.line,
                constraint.behavior,
                "constraint",
            )
            self._problems.add(problem, required=constraint.required)
            return None

    def _find(self, path: tuple[str, ...], offset: int) -> Side:
        own = self._problems.block_id
        if len(path) == 3 and path[0] == "anticipators":
            return Outside(self._surroundings.anticipators.peg(path[1], path[2], self._surroundings.now), offset)
        if len(path) == 3 and path[0] != own:
            return Outside(_peg_of(self._block(path[0]), *path[1:]), offset)
        if not path:
            return Term(None, "", offset)
        name, point = path[-2:]
        if name in self._slots:
            _peg_in(self._slots[name], point)
            return Term(name, point, offset)
        if name in self._dropped:
            raise RealizerError(f"'{name}' was dropped")
        if name in ("bml", own):
            if point != "start":
                raise RealizerError("of its own points, a block can refer only to 'bml:start'")
            return Term(None, "", offset)
        if len(path) == 2 and (peg := self._elsewhere(name, point)):
            return Outside(peg, offset)
        others = list(self._surroundings.anticipators.by_id) if len(path) == 2 else []
        raise RealizerError(unknown("behavior or anticipator" if others else "behavior", name, [*self._slots, *others]))

    def _elsewhere(self, name: str, point: str) -> Peg | None:
        """A behavior of a running block, or else an anticipator, or else a block itself."""
        for timeline in reversed(list(self._surroundings.blocks.timelines(ended_too=False).values())):
            if name in timeline.slots:
                return _peg_in(timeline.slots[name], point)
        if name in self._surroundings.anticipators.by_id:
            return self._surroundings.anticipators.peg(name, point, self._surroundings.now)
        block = self._surroundings.blocks.timelines(ended_too=True).get(name)
        return None if block is None else _peg_of(block, "bml", point)

    def _block(self, name: str) -> Timeline | PastTimeline:
        timelines = self._surroundings.blocks.timelines(ended_too=True)
        if name not in timelines:
            raise RealizerError(unknown("block", name, [self._problems.block_id, *reversed(list(timelines))]))
        return timelines[name]


def _peg_of(timeline: Timeline | PastTimeline, name: str, point: str) -> Peg:
    if name == "bml":
        if point not in ("start", "end"):
            raise RealizerError(unknown("point of a block", point, ("start", "end")))
        return timeline.start if point == "start" else timeline.end
    if name not in timeline.slots:
        raise RealizerError(unknown("behavior", name, timeline.slots))
    return _peg_in(timeline.slots[name], point)


def _peg_in(slot: Slot | PastSlot, point: str) -> Peg:
    if point not in slot.pegs:
        raise RealizerError(f"'{slot.name}' has an {unknown('sync point', point, slot.pegs)}")
    return slot.pegs[point]
