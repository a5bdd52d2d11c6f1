"""Finding what a block's sync references mean."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import SyncConstraint
from realizer.bml.problems import Problem, Problems, WarningType
from realizer.timing.anticipators import Anticipators
from realizer.timing.constraint import Constraint, Point
from realizer.timing.pegs import TimePeg, micros
from realizer.timing.unit import TimedUnit


class Referable(Protocol):
    """Another block, running or ended."""

    @property
    def start(self) -> TimePeg: ...

    @property
    def end(self) -> TimePeg: ...

    def sync_pegs(self) -> Mapping[str, Mapping[str, TimePeg]]: ...


class Referents(NamedTuple):
    """What a block can refer to besides itself, at the time `now` [µs]. Blocks are by id, the latest last."""

    running: Mapping[str, Referable]
    ended: Mapping[str, Referable]
    anticipators: Anticipators
    named_pegs: Mapping[tuple[str, ...], TimePeg]
    now: int


class Resolver:
    """Turns the constraints of one block, as they were written, into constraints among its units and other pegs."""

    def __init__(self, units: Iterable[TimedUnit], problems: Problems, referents: Referents) -> None:
        self._units, self._problems, self._referents = {unit.name: unit for unit in units}, problems, referents
        lost = {problem.behavior for problem in problems.found if problem.dropped == "behavior"}
        self._dropped = lost - {None, *self._units}
        self._pegs_of_blocks: dict[str, Mapping[str, Mapping[str, TimePeg]]] = {}

    def resolve(self, written: Iterable[SyncConstraint]) -> list[Constraint]:
        """A reference that finds nothing is reported and left out; the rest of its constraint still holds."""
        constraints = []
        for source in written:
            if source.behavior in self._dropped:
                continue
            points, has_anchor = [], True
            for reference in (source.anchor, *source.points) if source.anchor else source.points:
                try:
                    points.append(self._find(reference.path, reference.offset))
                except RealizerError as error:
                    self._report(source, error)
                    has_anchor &= reference is not source.anchor
            if len(points) > 1 and has_anchor:
                constraints.append(Constraint(source, points))
        return constraints

    def _report(self, source: SyncConstraint, error: RealizerError) -> None:
        message = f"cannot keep '{source}': {error.message}"
        problem = Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, source.line, source.behavior, "constraint")
        self._problems.add(problem, required=source.required)

    def _find(self, path: tuple[str, ...], seconds: float) -> Point:
        offset = micros(seconds) if seconds else 0
        if len(path) == 2 and (unit := self._units.get(path[0])) and path[1] in unit.places:
            return Point(offset, unit, path[1])
        own, (_, _, anticipators, named_pegs, now) = self._problems.block_id, self._referents
        if not path or path in named_pegs:
            return Point(offset, peg=named_pegs.get(path))
        name, point = path[-2:]
        if len(path) == 3 and path[0] == "anticipators":
            return Point(offset, peg=anticipators.peg(name, point, now))
        if len(path) == 3 and path[0] != own:
            return Point(offset, peg=self._in_block(*path))
        if unit := self._units.get(name):
            _check_point(name, point, unit.places)
            return Point(offset, unit, point)
        if name in self._dropped:
            raise RealizerError(f"'{name}' was dropped")
        if name in ("bml", own):
            if point != "start":
                raise RealizerError("of its own points, a block can refer only to 'bml:start'")
            return Point(offset)
        if len(path) == 2 and (peg := self._elsewhere(name, point)):
            return Point(offset, peg=peg)
        others = list(anticipators.by_id) if len(path) == 2 else []
        raise RealizerError(unknown("behavior or anticipator" if others else "behavior", name, [*self._units, *others]))

    def _elsewhere(self, name: str, point: str) -> TimePeg | None:
        """A behavior of a running block, or else an anticipator, or else a block itself."""
        running, ended, anticipators, _, now = self._referents
        for block in reversed(list(running)):
            if name in self._sync_pegs(block):
                return self._in_block(block, name, point)
        if name in anticipators.by_id:
            return anticipators.peg(name, point, now)
        return self._in_block(name, "bml", point) if name in running or name in ended else None

    def _in_block(self, block: str, name: str, point: str) -> TimePeg:
        running, ended, *_ = self._referents
        if not (found := running.get(block) or ended.get(block)):
            raise RealizerError(unknown("block", block, [self._problems.block_id, *reversed({**ended, **running})]))
        if name == "bml":
            if point not in ("start", "end"):
                raise RealizerError(unknown("point of a block", point, ("start", "end")))
            return found.start if point == "start" else found.end
        if name not in (behaviors := self._sync_pegs(block)):
            raise RealizerError(unknown("behavior", name, behaviors))
        _check_point(name, point, behaviors[name])
        return behaviors[name][point]

    def _sync_pegs(self, block: str) -> Mapping[str, Mapping[str, TimePeg]]:
        if block not in self._pegs_of_blocks:
            self._pegs_of_blocks[block] = (
                self._referents.running.get(block) or self._referents.ended[block]
            ).sync_pegs()
        return self._pegs_of_blocks[block]


def _check_point(behavior: str, point: str, points: Collection[str]) -> None:
    if point not in points:
        raise RealizerError(f"'{behavior}' has an {unknown('sync point', point, points)}")
