"""All blocks of a world, from their arrival to their end. Times are the world's [µs]."""

import pickle
from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from heapq import heappop, heappush, heapreplace
from itertools import chain, count
from operator import attrgetter

from realizer.animation.motor_planner import MotorPlanner
from realizer.base.errors import NotFoundError, RealizerError, unknown
from realizer.base.limits import limits
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.locomotion import TimedLocomotionUnit
from realizer.behaviors.parameter import TimedParameterUnit
from realizer.behaviors.sound import TimedSoundUnit
from realizer.behaviors.speech import TimedSpeechUnit
from realizer.bml.feedback import Outbox, PredictionFeedback, Status
from realizer.bml.model import Block
from realizer.bml.problems import BmlError, Dropped, Problem, Problems, Refusal, WarningType
from realizer.engine.character import Character
from realizer.engine.composition import Composition, check_order, compose
from realizer.engine.planning import IMPOSSIBLE, SchedulingContext, conflict, may_start_early, plan_block
from realizer.engine.references import Referents
from realizer.engine.request import PlanningRequest
from realizer.engine.results import Receipt
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.lexicon.assets import Assets
from realizer.scene.targets import Targets
from realizer.timing.anticipators import Anticipators
from realizer.timing.claims import conflicts, share_body
from realizer.timing.pegs import SECOND, UNKNOWN, PegBoard, TimePeg, is_known, micros
from realizer.timing.phases import MOVING
from realizer.timing.scheduler import Scheduler
from realizer.timing.unit import TimedUnit

_RESTART = micros(0.25)
"""What a gesture that was paused on its way to a stroke gets to be on its word again."""
_FAILED = WarningType.CANNOT_CREATE_BEHAVIOR


class EndedBlock:
    """What is remembered of a block. It is seldom asked for, so it is pickled, which takes far less memory."""

    def __init__(self, block: ScheduledBlock) -> None:
        self.status, self.start, self.end = block.status, TimePeg(block.start.time), TimePeg(block.end.time)
        self.behavior_count = len(block.prediction.kinds)
        self._pickled = pickle.dumps((block.prediction, block.sync_times()))

    @property
    def prediction(self) -> PredictionFeedback:
        prediction: PredictionFeedback = pickle.loads(self._pickled)[0]
        return prediction

    def sync_pegs(self) -> dict[str, Mapping[str, TimePeg]]:
        _, times = pickle.loads(self._pickled)
        return {name: dict(zip(points, map(TimePeg, own), strict=True)) for name, (points, own) in times.items()}


class BlockManager:
    """It plans the blocks that arrive, keeps their times in step with the pegs, and passes their events in order.

    After any other change to them, call `settle`.
    """

    def __init__(
        self, scheduler: Scheduler, outbox: Outbox, anticipators: Anticipators, targets: Targets, assets: Assets
    ) -> None:
        self.board, self.outbox = PegBoard[ScheduledBlock](), outbox
        self.waiting: dict[PlanningRequest, None] = {}
        """What has arrived and is not yet planned, in order."""
        self.running: dict[str, ScheduledBlock] = {}
        self.ended: dict[str, EndedBlock] = {}
        self.revoked: deque[str] = deque(maxlen=limits().remembered_blocks)
        """The latest that have ended; and the latest that were ended before they could be planned."""
        self.starts_early = False
        """Whether a block may start before all its speech is made. Its times then depend on the voice's speed."""
        self.incomplete: dict[TimedSpeechUnit, ScheduledBlock] = {}
        """The speeches that have so started, and whose later pieces are still being made."""
        self.next_event = UNKNOWN
        self._scheduler, self._anticipators, self._targets, self._assets = scheduler, anticipators, targets, assets
        self._numbers, self._unnamed = count(), 1
        self._walks: dict[TimedLocomotionUnit, ScheduledBlock] = {}
        self._parameter_changes: dict[TimedParameterUnit, ScheduledBlock] = {}
        self._next_events: dict[ScheduledBlock, tuple[int, bool, int, ScheduledBlock]] = {}
        self._heap: list[tuple[int, bool, int, ScheduledBlock]] = []
        """Each block's next event, and some out of date. At one time, ends go before starts, and older blocks first."""

    @property
    def behavior_count(self) -> int:
        return sum(map(attrgetter("behavior_count"), self.running.values()))

    def open_blocks(self, character: Character | None = None) -> list[ScheduledBlock]:
        """Those that have not ended, planned or not; of everyone, or of one character."""
        blocks = [*self.running.values(), *(request.target for request in self.waiting if not request.is_clause)]
        return [block for block in blocks if character in (None, block.character)]

    def find(self, name: str) -> ScheduledBlock | None:
        """The block of this id that has not ended."""
        return next(reversed(self.named(name)), None)

    def named(self, name: str) -> list[ScheduledBlock]:
        """Likewise; but a block that replaces one of its own id has that beside it until it is planned."""
        waiting = [request.target for request in self.waiting if request.block.id == name and not request.is_clause]
        return [self.running[name], *waiting] if name in self.running else waiting

    def unused_id(self) -> str:
        while self.find(name := f"block{self._unnamed}") or name in self.ended:
            self._unnamed += 1
        return name

    # Arrival and planning.

    def check_room(self, block: Block, problems: Problems, character: Character) -> None:
        """Raise `BmlError` if the id is in use, or the world is full. A clause has no id, and is no further block."""
        holder, replaces = self.find(block.id), block.composition == "REPLACE"
        if (
            holder
            and block.id not in block.named.get("interrupt", ())
            and not (replaces and holder.character is character)
        ):
            message = f"duplicate id: the block '{block.id}' has not ended yet; give this one another id"
            problems.refuse(Problem(WarningType.PARSING_FAILURE, message, block.line), Refusal.ID_IN_USE)
        blocks = len(self.running) + sum(not request.is_clause for request in self.waiting)
        if block.id and blocks >= limits().blocks_in_world and not replaces:
            message = f"a world may have at most {limits().blocks_in_world} blocks that have not ended"
            problems.refuse(Problem(IMPOSSIBLE, message, block.line), Refusal.TOO_MANY)
        coming = len(block.behaviors) + sum(len(request.block.behaviors) for request in self.waiting)
        if self.behavior_count + coming > limits().behaviors_in_world and not replaces:
            message = f"a world may have at most {limits().behaviors_in_world} behaviors in blocks that have not ended"
            problems.refuse(Problem(IMPOSSIBLE, message, block.line), Refusal.TOO_MANY)

    def submit(self, request: PlanningRequest) -> None:
        """Take a request in. It is planned by the first `admit` after its speech is ready."""
        self.waiting[request] = None

    def admit(self, now: int) -> None:
        """Plan the requests whose speech is ready. They keep the order of their arrival wherever that matters."""
        held: list[PlanningRequest] = []
        for request in list(self.waiting):
            if request not in self.waiting:
                continue
            if not self._is_ready(request, held, now):
                held.append(request)
                continue
            del self.waiting[request]
            try:
                request.receipt.set_result(self._add(request, now))
            except Exception as error:  # It is for whoever sent the block, and not for whoever steps the world.
                request.cancel()
                if isinstance(error, BmlError):
                    request.target.warn(*error.problems.reported)
                request.receipt.set_exception(error)
                continue
            if request.block.composition == "REPLACE":
                self.interrupt([earlier.target for earlier in held if earlier.character is request.character], now)

    def withdraw(self, request: PlanningRequest) -> None:
        """Forget a request that waits."""
        del self.waiting[request]
        request.cancel()

    def take_speech(self, now: int) -> None:
        """Give the speeches that have started early the pieces that have been made since."""
        changed = False
        for unit, block in list(self.incomplete.items()):
            if block.paused_at is not None and unit.alive:
                continue
            if unit.alive and not unit.finished:
                if unit.extend(now):
                    if late := [each for each in _tied_to(block, unit, unit.missed_marks) if each.behavior.automatic]:
                        block.stop(late, now)
                    block.renew(unit)
                    changed = True
                if unit.job.error and unit.has_played_all(now):
                    message = f"{unit.job.error.message}; the rest of this speech is dropped"
                    block.warn(Problem(_FAILED, message, unit.behavior.line, unit.name, "behavior"))
                    block.voice_failed = changed = True
                    lost = [point for point in unit.points[:-1] if not is_known(unit.time(point))]
                    block.stop([unit, *_tied_to(block, unit, lost)], now)
            if unit.is_whole or unit.finished or not unit.alive:
                del self.incomplete[unit]
                unit.job.cancel()
                for note in unit.new_notes():
                    block.warn(Problem(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, note, unit.behavior.line, unit.name))
        if changed:
            self.settle(now)

    def _prepare(
        self, request: PlanningRequest, problems: Problems, now: int
    ) -> tuple[Composition, PlanningContext, SchedulingContext]:
        block, character, target = request.block, request.character, request.target
        composition = compose(block, character, self.running, problems)
        after = [target.start] if request.is_clause else composition.after
        start = UNKNOWN if block.preplan else max([now, *(peg.time for peg in after)])
        gone = {*composition.later, *composition.replaced, *chain(*composition.removed.values())}
        others = partial(self.units_on, character, gone)
        referents = Referents(self.running, self.ended, self._anticipators, request.named_pegs, now)
        scheduling = SchedulingContext(
            target.id, start, now, self._scheduler, others, composition.taken_over, referents
        )
        assets, motor = self._assets, character.motor
        context = PlanningContext(
            block,
            assets.lexicon,
            self._targets,
            assets,
            request.speech_of,
            request.given,
            self,
            character,
            motor,
            motor.plan.rest,
            now / SECOND,
        )
        return composition, context, scheduling

    def _is_ready(self, request: PlanningRequest, earlier: list[PlanningRequest], now: int) -> bool:
        if request.is_made:
            return all(map(request.may_overtake, earlier))
        if not (self.starts_early and request.may_try_early and all(map(request.may_overtake, earlier))):
            return False
        request.tried_with, problems = request.pieces_made, replace(request.problems, found=[])
        try:
            _, context, scheduling = self._prepare(request, problems, now)
            return may_start_early(context, problems, scheduling)
        except BmlError:
            return False

    def _add(self, request: PlanningRequest, now: int) -> Receipt:
        """Plan a request and put it in. If it is refused, all goes on as it was."""
        block, problems = request.target, request.problems
        composition, context, scheduling = self._prepare(request, problems, now)
        plan = plan_block(context, problems, scheduling)
        check_order(composition, plan, request.block, problems)
        warnings = block.warn(*problems.reported)
        if not request.is_clause:
            block.enqueue(next(self._numbers), composition.after, composition.behind, now)
        block.grow(plan)
        self._publish(block)
        for other in composition.prepended:
            other.wait_for(block.done)
        for other in composition.chunked:
            other.wait_for(block.subsides)
        for other, units in composition.removed.items():
            other.stop(units, now)
        if request.block.composition == "REPLACE":
            self.interrupt(composition.replaced, now)
            block.character.motor.reset(now / SECOND)
        if request.paused:
            block.pause(now)
        self.running[block.id] = block
        self.incomplete |= {
            unit: block for unit in plan.units if isinstance(unit, TimedSpeechUnit) and not unit.is_whole
        }
        request.cancel(keeping={unit.job for unit in self.incomplete})
        self.settle(now)
        return Receipt(block.id, block.prediction, warnings)

    # What is done to blocks from outside them.

    def interrupt(self, blocks: Iterable[ScheduledBlock], now: int) -> None:
        """End these blocks, planned or not."""
        for block in list(blocks):
            if block.ending:
                continue
            request = next((request for request in self.waiting if request.target is block), None)
            if request:
                self.withdraw(request)
            if request and not request.is_clause:
                self.revoked.append(block.id)
                self.ended.pop(block.id, None)  # The id now means this block.
                warnings = block.warn(*request.problems.reported)
                block.interrupt(now)
                request.receipt.set_result(Receipt(block.id, block.prediction, warnings))
            else:
                block.interrupt(now)
                self._retire(block)

    def pause(self, blocks: Collection[ScheduledBlock], now: int) -> None:
        """Hold these blocks of one character, planned or not, from the next gap between words on."""
        blocks = [block for block in self._set_paused(blocks, True) if block.paused_at is None]
        speeches = [
            unit for block in blocks for unit in block.units if isinstance(unit, TimedSoundUnit) and unit.playing
        ]
        at = max([now, *(unit.next_gap(now) for unit in speeches)])
        for block in blocks:
            block.pause(at)
            # A beat that nobody asked for is not worth a hand that waits in the air.
            if beats := [unit for unit in block.units if unit.behavior.automatic and unit.claim and unit.paused_from]:
                block.stop(beats, now)

    def resume(self, blocks: Collection[ScheduledBlock], now: int) -> None:
        """Let those of them that are held go on together, once the character's others have finished speaking."""
        paused = [block for block in self._set_paused(blocks, False) if block.paused_at is not None]
        if not paused:
            return
        units = [unit for block in paused for unit in block.units if unit.paused_from is not None]
        was_moving = any(unit.paused_from and unit.phases[unit.paused_from - 1].role in MOVING for unit in units)
        at = now + _RESTART if was_moving else now
        if any("voice" in unit.parts for unit in units):
            others = self.units_on(paused[0].character, (), now)
            at = max([at, *(unit.times[-1] for unit in others if "voice" in unit.parts and is_known(unit.times[-1]))])
        for block in paused:
            block.resume(at)

    def _set_paused(self, blocks: Collection[ScheduledBlock], paused: bool) -> list[ScheduledBlock]:
        """Mark the requests of these blocks that wait. Returns the blocks that are running."""
        chosen = set(blocks)
        for request in self.waiting:
            if request.target in chosen:
                request.paused = paused
        return [block for block in self.running.values() if block in chosen]

    def units_of(self, block: str) -> list[TimedUnit]:
        """A running block's units; none if it has ended."""
        found = self._running(block)
        return [*found.units, *found.dropped] if found else []

    def block_with(self, behavior: str) -> str | None:
        """The latest running block that has a behavior of this id."""
        for name in reversed(self.running):
            if any(unit.name == behavior for unit in self.units_of(name)):
                return name
        return None

    def motor_of(self, block: str) -> MotorPlanner | None:
        return self.running[block].character.motor if block in self.running else None

    def activate(self, block: str, now: int) -> None:
        if found := self._running(block):
            found.activate(now)

    def stop_behaviors(self, block: str, names: Collection[str] | None, now: int) -> None:
        """Break off these behaviors of a block, or with None the block itself."""
        found = self._running(block)
        if found and names is None:
            self.interrupt([found], now)
        elif found and names:
            found.stop([unit for unit in found.units if unit.name in names], now)

    def _running(self, block: str) -> ScheduledBlock | None:
        if block not in self.running and block not in self.ended:
            raise NotFoundError(unknown("block", block, self.running))
        return self.running.get(block)

    # The passing of time.

    def settle(self, now: int) -> None:
        """Let every block follow the pegs that have moved."""
        if self._parameter_changes:
            self._check_parameter_changes(now)
        if self.board.invalid:
            self._reschedule(now)
        if self.board.changed:
            for block in self.board.take_changed():
                block.play(now)
                self._queue_event(block)
        if self._walks:
            self._follow_walks(now)
        self._find_next_event()

    def _check_parameter_changes(self, now: int) -> None:
        for change, block in list(self._parameter_changes.items()):
            if change.has_lost_its_target:
                block.stop([change], now)
            if change.finished:
                del self._parameter_changes[change]

    def _reschedule(self, now: int) -> None:
        for block in self.board.spread():
            self.board.changed.add(block)
            if block.paused_at is not None and block.started:  # Resuming catches up with what has moved.
                block.publish()
                continue
            block.reschedule(self._scheduler, now)
            former_contenders = [contender for unit in block.units for contender in unit.contenders]
            others = partial(self.units_on, block.character, {block})
            # Nothing is dropped for a conflict that may pass: its loser is only marked.
            for unit, winner in share_body(block.units, others, max(now, block.start.time)).items():
                loser, winner = (winner, unit) if unit.passed else (unit, winner)
                loser.lose_to(winner)
            self._publish(block, former_contenders)

    def _follow_walks(self, now: int) -> None:
        for walk, block in list(self._walks.items()):
            walk.follow(now, block.paused_at is not None)
            if walk.finished:
                del self._walks[walk]

    def advance(self, time: int) -> None:
        """Report all that happens up to `time`."""
        while (now := self.next_event) <= time:
            if self._walks and (walk := next((walk for walk in self._walks if walk.due == now), None)):
                self._step_walk(walk, self._walks[walk], now)
            else:
                self._pass_event(self._heap[0][-1], now)
                self.settle(now)

    def _pass_event(self, block: ScheduledBlock, now: int) -> None:
        _, starts_block, unit = block.next_event()
        if unit and unit.loses_to and unit.loses_to not in unit.stops and conflicts(unit, unit.loses_to):
            block.warn(Problem(IMPOSSIBLE, conflict(unit, unit.loses_to), unit.behavior.line, unit.name, "behavior"))
            block.stop([unit], now)
            return
        block.report_next()
        if block.ending:
            self._retire(block)
            return
        self._queue_event(block)
        if starts_block:
            for name in block.block.named.get("onStart", ()):
                try:
                    self.activate(name, now)
                except RealizerError as error:
                    block.warn(Problem(IMPOSSIBLE, f"onStart: {error.message}", block.block.line))
        elif unit:
            self._start_unit(unit, block, now)

    def _start_unit(self, unit: TimedUnit, block: ScheduledBlock, now: int) -> None:
        try:
            unit.on_start(now)
        except RealizerError as error:
            block.warn(Problem(_FAILED, error.message, unit.behavior.line, unit.name))
        if isinstance(unit, TimedSoundUnit) and unit.behavior.kind == "speech" and not block.is_automatic:
            block.character.turn.begin(unit, now)
        for replaced in unit.stops:
            if replaced.name == unit.name and replaced.alive and not replaced.finished:
                self.running[replaced.block_id].stop([replaced], now, unit)
        if isinstance(unit, TimedLocomotionUnit):
            self._walks[unit] = block
        elif isinstance(unit, TimedParameterUnit):
            self._parameter_changes[unit] = block
        if unit.group:
            blocks = [other for other in self.running.values() if other.character is block.character]
            groups = {
                other: [each for each in other.units if each.group == unit.group and each.playing] for other in blocks
            }
            for other, group in groups.items():
                if replaced_units := [each for each in group if each.replaceable and each is not unit]:
                    other.stop(replaced_units, now, unit)
            if unit.revise(now):
                block.renew(unit)
            for other, group in groups.items():
                if revised := [each for each in group if each.playing and each.revise(now)]:
                    other.invalidate(revised)

    def _step_walk(self, walk: TimedLocomotionUnit, block: ScheduledBlock, now: int) -> None:
        try:
            if not walk.step():
                self._find_next_event()
                return
            block.invalidate([walk])
        except RealizerError as error:
            dropped: Dropped = "block" if walk.behavior.required else "behavior"
            block.warn(Problem(_FAILED, error.message, walk.behavior.line, walk.name, dropped))
            self.stop_behaviors(block.id, None if walk.behavior.required else [walk.name], now)
        self.settle(now)

    def units_on(self, character: Character, but: Container[object], since: int) -> Iterator[TimedUnit]:
        """The units that have a say over a body after the time `since`. Those that are paused have none."""
        for block in [block for block in self.running.values() if block.busy_until > since]:
            if block.character is character and block.paused_at is None and block not in but:
                for unit in block.units:
                    if (unit.stops or (unit.parts and unit.times[-1] > since)) and unit not in but:
                        yield unit

    def _publish(self, block: ScheduledBlock, former_contenders: Iterable[TimedUnit] = ()) -> None:
        """A block's own times, and those of the units that it cuts short, or has ceased to."""
        contenders = list(former_contenders)
        for unit in block.units:
            for contender in unit.contenders:
                contenders.append(contender)
                contender.add_contender(unit)
        block.publish()
        self._publish_blocks_of(contenders, but=block)

    def _publish_blocks_of(self, units: Iterable[TimedUnit], but: ScheduledBlock) -> None:
        for name in {unit.block_id for unit in units if unit.alive} - {but.id}:
            self.running[name].publish()

    def _retire(self, block: ScheduledBlock) -> None:
        """A block has ended. It is remembered for a while."""
        contenders = [contender for unit in block.units for contender in unit.contenders]
        del self.running[block.id]
        self._next_events.pop(block, None)
        self.ended.pop(block.id, None)
        if not block.is_automatic:  # Those would push out what the application may still refer to.
            self.ended[block.id] = EndedBlock(block)
        block.character.turn.note_end_of(block.id, is_done=block.ending is Status.DONE)
        for unit in block.units:
            if isinstance(unit, TimedSpeechUnit) and unit in self.incomplete:
                del self.incomplete[unit]
                unit.job.cancel()
        block.retire()
        self._publish_blocks_of(contenders, but=block)
        behaviors = sum(each.behavior_count for each in self.ended.values())
        while len(self.ended) > limits().remembered_blocks or behaviors > limits().behaviors_in_world:
            behaviors -= self.ended.pop(next(iter(self.ended))).behavior_count

    def _queue_event(self, block: ScheduledBlock) -> None:
        time, starts_block, _ = block.next_event()
        entry = self._next_events[block] = time, starts_block, block.number, block
        if self._heap and self._heap[0][-1] is block:
            heapreplace(self._heap, entry)
        elif len(self._heap) < 2 * len(self._next_events):
            heappush(self._heap, entry)
        else:
            self._heap = sorted(self._next_events.values())

    def _find_next_event(self) -> None:
        heap = self._heap
        while heap and self._next_events.get(heap[0][-1]) is not heap[0]:
            heappop(heap)
        self.next_event = heap[0][0] if heap else UNKNOWN
        for walk in self._walks:
            self.next_event = min(self.next_event, walk.due)


def _tied_to(block: ScheduledBlock, speech: TimedUnit, marks: Iterable[str]) -> list[TimedUnit]:
    """The units that wait for one of these marks of a speech."""
    lost = {(speech, mark) for mark in marks}
    tied = {
        unit for constraint in block.constraints if not lost.isdisjoint(constraint.own) for unit in constraint.units
    }
    return [unit for unit in block.units if unit in tied and unit is not speech and not unit.passed]
