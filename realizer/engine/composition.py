"""How a new block stands to those that are there: what it waits for, what waits for it, and what it replaces."""

from itertools import chain
from typing import NamedTuple

from realizer.base.errors import unknown
from realizer.bml.model import Block
from realizer.bml.problems import Problem, Problems
from realizer.engine.character import Character
from realizer.engine.planning import IMPOSSIBLE, ScheduledUnits
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.timing.pegs import TimePeg
from realizer.timing.unit import TimedUnit


class Composition(NamedTuple):
    """What a new block's `composition` and BMLA attributes mean among the blocks that are running."""

    after: list[TimePeg]
    """What the block waits for."""
    behind: set[ScheduledBlock]
    """The end of the queue that it joins; see `ScheduledBlock.behind`."""
    prepended: list[ScheduledBlock]
    chunked: list[ScheduledBlock]
    """These are to wait for its end, and those for it to subside."""
    later: set[ScheduledBlock]
    """All that will therefore come after it."""
    replaced: list[ScheduledBlock]
    """The blocks that end when it is accepted."""
    removed: dict[ScheduledBlock, list[TimedUnit]]
    """The units that do."""
    taken_over: dict[str, list[TimedUnit]]
    """The units that end when its own of the same id starts."""


def compose(block: Block, character: Character, running: dict[str, ScheduledBlock], problems: Problems) -> Composition:
    """Raises `BmlError` if the block asks for an order that cannot be had."""

    def named(relation: str) -> list[ScheduledBlock]:
        """One that is unknown or has ended is nothing to wait for."""
        return [running[name] for name in block.named.get(relation, ()) if name in running]

    if block.composition == "MERGE" and not any(block.named.values()):
        return Composition([], set(), [], [], set(), [], {}, {})
    for name in (*block.named.get("prependBefore", ()), *block.named.get("chunkBefore", ())):
        if name not in running or running[name].started:
            queued = [other.id for other in running.values() if not other.started]
            cause = f"'{name}' has already started" if name in running else unknown("queued block", name, queued)
            problems.refuse(Problem(IMPOSSIBLE, f"cannot put the block before another: {cause}", block.line))
    prepended, chunked = named("prependBefore"), named("chunkBefore")
    later = downstream([*prepended, *chunked])

    appended = _queue_end(character, running, later) if block.composition == "APPEND" else []
    after = [other.done for other in (*appended, *named("appendAfter"))]
    after += [other.subsides for other in named("chunkAfter")]
    composition = Composition(after, set() if later else set(appended), prepended, chunked, later, [], {}, {})
    if "REPLACE" not in block.composition:
        return composition
    earlier = [other for other in running.values() if other.character is character]
    if block.composition == "REPLACE":
        return composition._replace(replaced=earlier)
    names = {behavior.id for behavior in block.behaviors}
    for other in earlier:
        for unit in other.units:
            if unit.name in names and unit.playing:
                composition.taken_over.setdefault(unit.name, []).append(unit)
            elif not unit.finished and (unit.name in names or block.composition == "REMOVEANDREPLACE"):
                composition.removed.setdefault(other, []).append(unit)
    return composition


def check_order(composition: Composition, plan: ScheduledUnits, block: Block, problems: Problems) -> None:
    """Refuse a block that would wait for something which waits for it."""
    later = {peg for other in composition.later for peg in _pegs(other)}
    if later and not later.isdisjoint(chain(composition.after, *(each.outside for each in plan.constraints))):
        message = "the block is put before another, but also waits for that one or refers to it"
        problems.refuse(Problem(IMPOSSIBLE, message, block.line))


def downstream(blocks: list[ScheduledBlock]) -> set[ScheduledBlock]:
    """These blocks, and all whose times depend on theirs."""
    found, frontier = set(blocks), list(blocks)
    while frontier:
        followers = {follower for peg in _pegs(frontier.pop()) for follower in peg.followers}
        new = [follower for follower in followers - found if isinstance(follower, ScheduledBlock)]
        frontier += new
        found.update(new)
    return found


def _pegs(block: ScheduledBlock) -> list[TimePeg]:
    own = [peg for pegs in block.sync_pegs().values() for peg in pegs.values()]
    return [block.start, block.subsides, block.done, block.end, *own]


def _queue_end(
    character: Character, running: dict[str, ScheduledBlock], but: set[ScheduledBlock]
) -> list[ScheduledBlock]:
    """The character's blocks, back to the last one that waits for all before it."""
    found = []
    for block in reversed(running.values()):
        if block.character is character and block not in but and not block.is_automatic:
            found.append(block)
            if block.behind:
                break
    return found
