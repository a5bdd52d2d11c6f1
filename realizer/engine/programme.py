"""The blocks of a world, from their planning to their end."""

from functools import partial

from realizer.base.errors import RealizerError
from realizer.bml.problems import Problem, Problems, WarningType
from realizer.engine.anticipators import Anticipators
from realizer.engine.character import Character
from realizer.engine.composition import Composition
from realizer.engine.head_start import may_start, take_arrivals
from realizer.engine.intake import Request
from realizer.engine.outbox import Outbox
from realizer.engine.planning import Arrival, BlockPlan, conflict, contradiction
from realizer.engine.references import Surroundings
from realizer.engine.results import Receipt
from realizer.engine.run import Run
from realizer.engine.runs import Runs
from realizer.engine.walks import Walks
from realizer.planners.context import Context
from realizer.planners.event import EventPlanner
from realizer.planners.locomotion import LocomotionPlanner
from realizer.planners.posture import PosturePlanner
from realizer.timing.board import PegBoard
from realizer.timing.claims import clashes
from realizer.timing.clock import SECOND, UNKNOWN
from realizer.timing.puzzle import Scheduler

_IMPOSSIBLE = WarningType.IMPOSSIBLE_TO_SCHEDULE


class Programme:
    """Times are on the world's clock [µs]."""

    def __init__(self, scheduler: Scheduler, anticipators: Anticipators, outbox: Outbox) -> None:
        self.board = PegBoard(scheduler)
        self.runs = Runs(self.board)
        self.running, self.ended, self._order = self.runs.running, self.runs.ended, self.runs.order
        self._walks = Walks(self.runs)
        self._next_report = self.next_event = UNKNOWN
        """When there is next something to do."""
        self.awaiting: list[Run] = []
        """The blocks whose speech is still being made."""
        self._anticipators = anticipators
        self._outbox = outbox

    @property
    def behaviors(self) -> int:
        """How many its blocks that have not ended hold."""
        return self.runs.behaviors

    def runs_of(self, character: Character) -> list[Run]:
        """The character's blocks that have not ended."""
        return [run for run in self.running.values() if run.character is character]

    def may_start(self, request: Request, context: Context, now: int) -> bool:
        """Whether a block can be added although some of its speech is still being made. It changes nothing."""
        request.tried_with = request.speeches.pieces_made
        return may_start(lambda found, trial: self._plan(request, found, trial, now)[0], request.problems, context)

    def add(self, request: Request, context: Context, now: int) -> Receipt:
        """Plan a block and put it in. If it is refused, all goes on as it was."""
        block, problems, character = request.block, request.problems, request.character
        plan, composition = self._plan(request, problems, context, now)
        warnings = self._outbox.warn(problems, character.id)
        plan.timeline.until += request.handler.until if request.handler else ()
        plan.timeline.behind = composition.behind
        self.board.add(plan.timeline, character)
        for run in composition.prepended:
            self.board.make_wait(run.timeline, plan.timeline.done)
        for run in composition.chunked:
            self.board.make_wait(run.timeline, plan.timeline.subsides)
        for run, slots in composition.removed.items():
            run.stop(slots, now)
        if block.composition == "REPLACE":
            self.runs.interrupt(composition.replaced, now)
            character.player.reset(now / SECOND)
        if request.paused:
            plan.timeline.pause(now)
        self.runs.add(run := Run(plan, character, self._outbox))
        request.speeches.give_up(keeping=frozenset(planner.take for planner in run.awaited))
        self.awaiting += [run] * bool(run.awaited)
        self.settle(now)
        return Receipt(block.id, run.prediction, warnings)

    def take_arrivals(self, now: int) -> None:
        """Let the blocks that have started early go on with the speech that has been made since."""
        changed = [take_arrivals(run, now) for run in self.awaiting if not run.ending]
        self.awaiting = [run for run in self.awaiting if run.awaited and not run.ending]
        if any(changed):
            self.settle(now)

    def settle(self, now: int) -> None:
        """Let every block follow the pegs that have moved."""
        for run in self.runs.turning_dials:
            if idle := [change.slot for change in run.changes if change.has_lost_its_target]:
                run.stop(idle, now)
        for timeline, broken in self.board.settle(now):
            run, source = self.runs.by_timeline[timeline], broken.link.source
            run.reporter.warn(Problem(_IMPOSSIBLE, contradiction(broken), source.line, source.behavior, "constraint"))
        for timeline in self.board.take_changed():
            (run := self.runs.by_timeline[timeline]).follow_timeline(now)
            self._order.note(run)
        self._walks.follow(now)
        self._next_report = first.next_event.time if (first := self._order.first()) else UNKNOWN
        self.next_event = min(self._next_report, self._walks.next_beat)

    def advance(self, time: int) -> None:
        """Report all that happens up to `time`."""
        while (now := self.next_event) <= time:
            if now == self._walks.next_beat:
                if self._walks.beat():
                    self.settle(now)
                self.next_event = min(self._next_report, self._walks.next_beat)
                continue
            if run := self._order.first():
                self._pass_event(run, now)
            self.settle(now)

    def _plan(self, request: Request, problems: Problems, context: Context, now: int) -> tuple[BlockPlan, Composition]:
        block, character = request.block, request.character
        composition = Composition.of(block, character, self.running, self.board, problems)
        others = partial(composition.others, self.board, character)
        surroundings = Surroundings(self.runs, self._anticipators, now)
        arrival = Arrival(now, composition.after, others, composition.taken_over, self.board.scheduler, surroundings)
        plan = BlockPlan(block, problems, context, arrival)
        composition.check_order(plan.timeline, block, problems)
        return plan, composition

    def _pass_event(self, run: Run, now: int) -> None:
        event = run.next_event
        planner = run.planners[event.slot.name] if event.slot and event.starts_behavior else None
        if planner and (slot := planner.slot).loses_to and clashes(slot, slot.loses_to):
            message = conflict(slot, slot.loses_to)
            run.reporter.warn(Problem(_IMPOSSIBLE, message, planner.behavior.line, slot.name, "behavior"))
            run.stop([slot], now)
            return
        run.report_next()
        if run.ending:
            self.runs.retire(run)
        else:
            self._order.note(run)
        for name in run.block.named.get("onStart", ()) if event.starts_block else ():
            try:
                self.runs.activate(name, now)
            except RealizerError as error:
                run.reporter.warn(Problem(_IMPOSSIBLE, f"onStart: {error.message}", run.block.line))
        if isinstance(planner, EventPlanner):
            run.reporter.event(planner.slot, planner.behavior.string("message"), now)
        elif planner:
            try:
                planner.begin(now)
            except RealizerError as error:
                behavior = planner.behavior
                run.reporter.warn(
                    Problem(WarningType.CANNOT_CREATE_BEHAVIOR, error.message, behavior.line, behavior.id)
                )
            self.runs.take_over(planner.slot, now)
            if planner.group:
                self.runs.end_group(planner, run.character, now)
            if isinstance(planner, LocomotionPlanner):
                self._walks.add(run, planner, now)
            if isinstance(planner, PosturePlanner):
                if planner.revise(now):
                    run.renew(planner.slot)
                self._revise_postures(run.character, now)

    def _revise_postures(self, character: Character, now: int) -> None:
        """One has begun, and the others may have to stay for it."""
        for run in self.runs_of(character):
            postures = (p for p in run.planners.values() if isinstance(p, PosturePlanner))
            if late := [p.slot.name for p in postures if p.slot.passed and not p.slot.finished and p.revise(now)]:
                run.timeline.touch(late)
