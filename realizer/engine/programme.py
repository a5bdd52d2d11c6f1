"""The blocks of a world, from their planning to their end."""

from collections.abc import Iterable

from realizer.base import limits
from realizer.bml.model import Block
from realizer.bml.problems import Problem, Problems, WarningType
from realizer.engine.character import Character
from realizer.engine.outbox import Outbox
from realizer.engine.planning import Arrival, BlockPlan, contradiction
from realizer.engine.results import Receipt
from realizer.engine.run import Run
from realizer.planners.planner import Context
from realizer.timing.board import PegBoard
from realizer.timing.clock import SECOND, UNKNOWN
from realizer.timing.puzzle import Scheduler
from realizer.timing.timeline import Timeline


class Programme:
    """Times are on the world's clock [µs]."""

    def __init__(self, scheduler: Scheduler, outbox: Outbox) -> None:
        self.board = PegBoard(scheduler)
        self.running: dict[str, Run] = {}
        """The blocks that have not ended, in the order of their arrival."""
        self.ended: dict[str, Run] = {}
        """The latest that have."""
        self.next_event = UNKNOWN
        self._outbox = outbox

    def timelines(self, *, ended_too: bool) -> dict[str, Timeline]:
        """The blocks that a new one can refer to."""
        return {name: run.timeline for name, run in ((self.ended if ended_too else {}) | self.running).items()}

    def runs_of(self, character: Character) -> list[Run]:
        """The character's blocks that have not ended."""
        return [run for run in self.running.values() if run.character is character]

    def add(self, block: Block, problems: Problems, character: Character, context: Context, now: int) -> Receipt:
        """Plan a block and put it in. If it is refused, all goes on as it was."""
        earlier = self.runs_of(character)
        replaces = block.composition == "REPLACE"
        after = [run.timeline.end for run in earlier] if block.composition == "APPEND" else []
        others = [] if replaces else self.board.slots_on(character)
        plan = BlockPlan(block, problems, context, Arrival(now, after, others, self.board.scheduler, self))
        warnings = self._outbox.warn(problems, character.id)
        self.board.add(plan.timeline, character)
        if replaces:
            self._interrupt(earlier, now)
            character.player.reset(now / SECOND)
        run = self.running[block.id] = Run(plan, character, self._outbox)
        self.settle(now)
        return Receipt(block.id, run.prediction, warnings)

    def interrupt(self, runs: Iterable[Run], now: int) -> None:
        """End these blocks now. What waited for them follows at once."""
        self._interrupt(runs, now)
        self.settle(now)

    def settle(self, now: int) -> None:
        """Let every block follow the pegs that have moved."""
        bent = self.board.settle(now)
        for run in self.running.values():
            for broken in (broken for timeline, broken in bent if timeline is run.timeline):
                source = broken.link.source
                problem = Problem(
                    WarningType.IMPOSSIBLE_TO_SCHEDULE, contradiction(broken), source.line, source.behavior
                )
                self._outbox.warn(Problems(run.id, run.block.character_id, [problem]), run.character.id)
            run.follow_timeline(now)
        self._find_next_event()

    def advance(self, time: int) -> None:
        """Report all that happens up to `time`, in order. At one moment, an earlier block goes first."""
        while (now := self.next_event) <= time:
            run = next(run for run in self.running.values() if run.next_event == now)
            run.report_next()
            if run.ending:
                self._retire(run)
                self.settle(now)
            self._find_next_event()

    def _interrupt(self, runs: Iterable[Run], now: int) -> None:
        for run in list(runs):
            run.interrupt(now)
            self._retire(run)

    def _retire(self, run: Run) -> None:
        self.board.remove(run.timeline)
        self.ended.pop(run.id, None)
        self.ended[run.id] = self.running.pop(run.id)
        if len(self.ended) > limits.REMEMBERED_BLOCKS:
            del self.ended[next(iter(self.ended))]

    def _find_next_event(self) -> None:
        self.next_event = min((run.next_event for run in self.running.values()), default=UNKNOWN)
