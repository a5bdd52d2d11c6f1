"""Finding what a block's sync references mean."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple, Protocol

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import SyncConstraint
from realizer.bml.problems import Problem, Problems, WarningType
from realizer.bml.reference import Reference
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
    pegs: Mapping[tuple[str, ...], TimePeg]
    now: int


def resolve(
    written: Iterable[SyncConstraint], units: Iterable[TimedUnit], problems: Problems, referents: Referents
) -> list[Constraint]:
    """A reference that finds nothing is reported and left out; the rest of its constraint still holds."""
    own = {unit.name: unit for unit in units}
    dropped = {problem.behavior for problem in problems.found if problem.dropped == "behavior"} - {None, *own}
    sync_pegs = cache(lambda block: (referents.running.get(block) or referents.ended[block]).sync_pegs())

    def find(reference: Reference, source: SyncConstraint) -> Point | None:
        path, offset = reference.path, micros(reference.offset)
        try:
            if not path:
                return Point(offset)
            if len(path) == 2 or path[0] == problems.block_id != "anticipators":
                name, point = path[-2:]
                if name in own:
                    _peg(name, point, own[name].pegs)
                    return Point(offset, own[name], point)
                if name in dropped:
                    raise RealizerError(f"'{name}' was dropped")
                if name in ("bml", problems.block_id):
                    if point != "start":
                        raise RealizerError("of its own points, a block can refer only to 'bml:start'")
                    return Point(offset)
                if len(path) == 3:
                    raise RealizerError(unknown("behavior", name, own))
            return Point(offset, peg=referents.pegs.get(path) or _outside(path, own, problems, referents, sync_pegs))
        except RealizerError as error:
            message = f"cannot keep '{source}': {error.message}"
            problem = Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, source.line, source.behavior, "constraint")
            problems.add(problem, required=source.required)
            return None

    constraints = []
    for source in written:
        if source.behavior not in dropped:
            references = [source.anchor, *source.points] if source.anchor else source.points
            points = [find(reference, source) for reference in references]
            found = [point for point in points if point]
            if len(found) > 1 and (points[0] or not source.anchor):
                constraints.append(Constraint(source, found))
    return constraints


def _outside(
    path: tuple[str, ...],
    own: Collection[str],
    problems: Problems,
    referents: Referents,
    sync_pegs: Callable[[str], Mapping[str, Mapping[str, TimePeg]]],
) -> TimePeg:
    """Two parts name a behavior of a running block, or else an anticipator, or else a block itself."""
    running, ended, anticipators, _, now = referents
    name, point = path[-2:]
    if len(path) == 3:
        block = path[0]
    elif holder := next((other for other in reversed(list(running)) if name in sync_pegs(other)), None):
        return _peg(name, point, sync_pegs(holder)[name])
    elif name in anticipators.by_id:
        return anticipators.peg(name, point, now)
    elif name in running or name in ended:
        block, name = name, "bml"
    else:
        kind = "behavior or anticipator" if anticipators.by_id else "behavior"
        raise RealizerError(unknown(kind, name, [*own, *anticipators.by_id]))
    if len(path) == 3 and block == "anticipators":
        return anticipators.peg(name, point, now)
    if not (found := running.get(block) or ended.get(block)):
        raise RealizerError(unknown("block", block, [problems.block_id, *reversed({**ended, **running})]))
    if name == "bml":
        if point not in ("start", "end"):
            raise RealizerError(unknown("point of a block", point, ("start", "end")))
        return found.start if point == "start" else found.end
    if name not in sync_pegs(block):
        raise RealizerError(unknown("behavior", name, sync_pegs(block)))
    return _peg(name, point, sync_pegs(block)[name])


def _peg(behavior: str, point: str, pegs: Mapping[str, TimePeg]) -> TimePeg:
    if point not in pegs:
        raise RealizerError(f"'{behavior}' has an {unknown('sync point', point, pegs)}")
    return pegs[point]
