"""How a new block stands to those that are there: what it waits for, what waits for it, and what it replaces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse

from realizer.base.errors import unknown
from realizer.bml.model import Block
from realizer.bml.problems import Problem, Problems, WarningType
from realizer.engine.character import Character
from realizer.engine.run import Run
from realizer.timing.board import PegBoard
from realizer.timing.peg import Peg
from realizer.timing.slot import Slot
from realizer.timing.timeline import Timeline


@dataclass
class Composition:
    """Working it out changes nothing."""

    after: list[Peg]
    """What the block waits for."""
    behind: set[Timeline]
    """The end of the queue that it joins; see `Timeline.behind`."""
    prepended: list[Run]
    chunked: list[Run]
    """These are to wait for its end, and those for it to subside."""
    later: set[Timeline]
    """All that will therefore come after it."""
    replaced: list[Run]
    """The blocks that end when it is accepted."""
    removed: dict[Run, list[Slot]]
    """The behaviors that do."""
    taken_over: dict[str, list[Slot]]
    """The behaviors that end when its own of the same id starts."""

    @classmethod
    def of(
        cls, block: Block, character: Character, running: dict[str, Run], board: PegBoard, problems: Problems
    ) -> "Composition":
        """Raises `BmlError` if the block asks for an order that cannot be had."""
        replacing = "REPLACE" in block.composition
        earlier = [run for run in running.values() if run.character is character] if replacing else []

        def named(relation: str) -> list[Run]:
            """One that is unknown or has ended is nothing to wait for."""
            return [running[name] for name in block.named.get(relation, ()) if name in running]

        for name in (*block.named.get("prependBefore", ()), *block.named.get("chunkBefore", ())):
            if name not in running or running[name].timeline.started:
                queued = [run.id for run in running.values() if not run.timeline.started]
                cause = f"'{name}' has already started" if name in running else unknown("queued block", name, queued)
                message = f"cannot put the block before another: {cause}"
                problems.refuse(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, block.line))
        prepended, chunked = named("prependBefore"), named("chunkBefore")
        later = board.downstream([run.timeline for run in (*prepended, *chunked)])

        appended = _queue_end(character, running, later) if block.composition == "APPEND" else []
        after = [timeline.done for timeline in appended] + [run.timeline.done for run in named("appendAfter")]
        after += [run.timeline.subsides for run in named("chunkAfter")]

        removed: dict[Run, list[Slot]] = {}
        taken_over: dict[str, list[Slot]] = {}
        names = {behavior.id for behavior in block.behaviors}
        for run in earlier if block.composition in ("MERGEANDREPLACE", "REMOVEANDREPLACE") else ():
            for slot in (slot for slot in run.timeline.slots.values() if not slot.finished):
                if slot.name in names and slot.passed:
                    taken_over.setdefault(slot.name, []).append(slot)
                elif slot.name in names or block.composition == "REMOVEANDREPLACE":
                    removed.setdefault(run, []).append(slot)
        replaced = earlier if block.composition == "REPLACE" else []
        return cls(after, set(() if later else appended), prepended, chunked, later, replaced, removed, taken_over)

    def others(self, board: PegBoard, character: Character, since: int) -> Iterator[Slot]:
        """The behaviors that the block has to share the body with after the time `since`."""
        gone = {slot for slots in self.removed.values() for slot in slots}
        slots = board.slots_on(character, {*self.later, *(run.timeline for run in self.replaced)}, since)
        yield from filterfalse(gone.__contains__, slots)

    def check_order(self, timeline: Timeline, block: Block, problems: Problems) -> None:
        """Refuse a block that would wait for something which waits for it."""
        if self.later and not {peg for later in self.later for peg in later.pegs()}.isdisjoint(timeline.followed()):
            message = "the block is put before another, but also waits for that one or refers to it"
            problems.refuse(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, block.line))


def _queue_end(character: Character, running: dict[str, Run], but: set[Timeline]) -> list[Timeline]:
    """The character's blocks, back to the last one that waits for all before it."""
    found = []
    for run in reversed(running.values()):
        if run.character is character and run.timeline not in but:
            found.append(run.timeline)
            if run.timeline.behind:
                break
    return found
