"""One block from its arrival to its end: its timed units, its pegs and its feedback. Times are the world's [µs]."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from heapq import heappop, heapreplace
from math import inf
from typing import Any

from realizer.animation.timed_motion import TimedMotionUnit
from realizer.behaviors.sound import TimedSoundUnit
from realizer.bml.feedback import (
    BlockProgress,
    EventProgress,
    Feedback,
    Outbox,
    PredictionFeedback,
    SpeechCut,
    Status,
    SyncPointProgress,
    WarningFeedback,
    WordProgress,
    required_attributes,
)
from realizer.bml.model import Block, SyncConstraint
from realizer.bml.problems import Problem, Problems
from realizer.engine.character import Character
from realizer.engine.planning import IMPOSSIBLE, ScheduledUnits, explain
from realizer.speech.timed_speech import as_written
from realizer.timing.constraint import Constraint, connected
from realizer.timing.pegs import HORIZON, SECOND, UNKNOWN, PegBoard, TimePeg, is_known, micros, seconds
from realizer.timing.scheduler import Scheduler
from realizer.timing.unit import TimedUnit

_START, _SUBSIDING, _END = -1.0, 1e9, inf
_BETWEEN_PREDICTIONS = micros(0.1)


_Event = tuple[int, float, TimedUnit | None, bool]
"""Something to report: its time, its place in the document, its unit, and whether it is a word.

At one time the block's start comes first, then the document's order, then its end.
"""


class ScheduledBlock:
    """A block's timed units and the constraints among them, which are solved again when a peg that they name moves."""

    _subsides_at = "relax"

    def __init__(self, block: Block, character: Character, board: "PegBoard[ScheduledBlock]", outbox: Outbox) -> None:
        self.id, self.block, self.character = block.id, block, character
        self.units: list[TimedUnit] = []
        self.dropped: list[TimedUnit] = []
        """Those that were stopped before their start. Other behaviors may still name them."""
        self.constraints: list[Constraint] = []
        self.start, self.end = TimePeg(), TimePeg()
        self.subsides, self.done = TimePeg(), TimePeg()
        """When every unit has passed its `relax`; and when all have ended, but those that have no end."""
        self.number = -1
        """Its place in the order of planning, once it is planned."""
        self.ready_at = UNKNOWN
        self.after: list[TimePeg] = []
        """It starts when these, and `ready_at`, have passed. That is unknown until a preplanned block is activated."""
        self.behind: set[ScheduledBlock] = set()
        """If it waits for all that came before it: the last of those, through which it waits for the rest."""
        self.busy_until: float = inf
        """After this, none of its units has a say over the body."""
        self.behavior_count = len(block.behaviors)
        """What it takes of a world's limit."""
        self.is_automatic = bool(block.behaviors) and block.behaviors[0].automatic
        """Whether a listener has sent it. Nothing waits for such a block, and its losses are no news."""
        self.started = False
        self.paused_at: int | None = None
        self.voice_failed = False
        """Whether a voice has lost some of its speech. It then does not end as done."""
        self.ending: Status | None = None
        self.character_id = block.character_id or character.id
        self._board, self._outbox = board, outbox
        self._lasts_until, self._subsiding = 0, False
        self._pauses: list[tuple[int, int]] = []
        self._seen: dict[TimePeg, int] = {}
        """The time that each outside peg had when the constraints were last solved."""
        self._touched: set[TimedUnit] = set()
        self._violated: set[SyncConstraint] = set()
        self._played: dict[TimedUnit, object] = {}
        self._events: list[_Event] = []
        """A heap of the block's own events, and the next one of each unit."""
        self._next_prediction, self._prediction_due = 0, UNKNOWN
        self._outline: dict[str, Any] = {}
        """The fields of its predictions that no time changes."""
        self._predicted: dict[str, dict[str, float | None]] | None = None
        """Their `behaviors`, until a time changes."""
        self._last_sent: object = None

    @cached_property
    def prediction(self) -> PredictionFeedback:
        """The one that was last sent. Until then, one that says nothing."""
        return PredictionFeedback(character_id=self.character_id, id=self.id, status=Status.IN_PREP)

    @property
    def status(self) -> Status:
        if self.ending:
            return self.ending
        if self.started:
            return Status.SUBSIDING if self._subsiding else Status.IN_EXEC
        if self.number < 0:
            return Status.IN_PREP
        return Status.LURKING if self.after and not self.awaits_activation else Status.PENDING

    @property
    def awaits_activation(self) -> bool:
        return self.block.preplan and not is_known(self.ready_at)

    @property
    def speeches(self) -> list[TimedSoundUnit]:
        return [unit for unit in self.units if isinstance(unit, TimedSoundUnit) and unit.behavior.kind == "speech"]

    def has_more_to_say(self, now: int) -> bool:
        if self.number < 0:
            return not self.ending and any(behavior.kind == "speech" for behavior in self.block.behaviors)
        return any(not unit.finished and (not unit.passed or now < unit.voice_end) for unit in self.speeches)

    def may_speak_by(self, time: int) -> bool:
        """Whether a further speech may begin by then."""
        return any(not unit.passed and unit.times[0] <= time for unit in self.speeches)

    def sync_pegs(self) -> dict[str, Mapping[str, TimePeg]]:
        """What other blocks can refer to, by behavior and point."""
        return {unit.name: unit.pegs for unit in self.units}

    def sync_times(self) -> dict[str, tuple[Sequence[str], Sequence[int]]]:
        """Each behavior's points, and the present times of their pegs."""
        return {unit.name: (unit.points, unit.reported) for unit in self.units}

    # Its times.

    def enqueue(self, number: int, after: Sequence[TimePeg], behind: set["ScheduledBlock"], now: int) -> None:
        """Take its place on the peg board."""
        self.number, self.after, self.behind = number, list(after), behind
        self.ready_at = UNKNOWN if self.block.preplan else now
        self._board.follow(self, after)
        self.start.move(self._start_time(now))

    def grow(self, plan: ScheduledUnits) -> None:
        """Take in units that have their times."""
        self.units += plan.units
        self.constraints += plan.constraints
        self.voice_failed |= plan.voice_failed
        outside = [peg for constraint in plan.constraints for peg in constraint.outside]
        self._seen |= {peg: peg.time for peg in outside}
        self._board.follow(self, outside)
        self._board.changed.add(self)
        self._outline = {
            "kinds": {unit.name: unit.behavior.kind for unit in self.units},
            "attributes": required_attributes(unit.behavior for unit in self.units),
            "links": _links(plan.constraints),
        }

    def wait_for(self, peg: TimePeg) -> None:
        """Do not start before this peg either."""
        self.after.append(peg)
        self._board.follow(self, [peg])
        self.invalidate()

    def activate(self, now: int) -> None:
        """Let a preplanned block start, once those that it waits for allow."""
        if self.awaits_activation:
            self.ready_at = now
            self.invalidate()

    def invalidate(self, units: Iterable[TimedUnit] = ()) -> None:
        """Have it scheduled again: all that is tied to a peg that has moved, or to these units."""
        self._touched.update(units)
        self._board.invalid.add(self)

    def renew(self, unit: TimedUnit) -> None:
        """Schedule and play a unit again, since its phases have changed."""
        self._played.pop(unit, None)
        self.invalidate([unit])

    def detach(self, peg: TimePeg) -> None:
        """If it has performed a point by `peg`, keep that peg's present time, whatever becomes of the peg."""
        tied = [point for constraint in self.constraints if peg in constraint.outside for point in constraint.own]
        if any(unit.places[point] < unit.passed for unit, point in tied):
            kept = TimePeg(peg.time)
            for index, constraint in enumerate(self.constraints):
                points = [replace(point, peg=kept) if point.peg is peg else point for point in constraint.points]
                self.constraints[index] = Constraint(constraint.source, points)
            peg.followers.discard(self)

    def reschedule(self, scheduler: Scheduler, now: int) -> None:
        """Solve again what is invalid. Each constraint gets one warning if it can no longer hold."""
        start, touched = self._start_time(now), self._touched
        if delay := start - self.start.time:
            for unit in self.units:
                unit.shift(delay)
        for constraint in self.constraints:
            if any(delay or peg.time != self._seen.get(peg, peg.time) for peg in constraint.outside):
                touched |= constraint.units
        if touched:
            linked = connected(self.constraints, touched)
            units = [unit for unit in self.units if unit in linked]
            constraints = [each for each in self.constraints if not each.units.isdisjoint(linked)]
            for violation in scheduler.reschedule(units, constraints, start, now, self._pauses):
                if (source := violation.constraint.source) not in self._violated:
                    self._violated.add(source)
                    self.warn(Problem(IMPOSSIBLE, explain(violation), source.line, source.behavior, "constraint"))
        self._seen = {peg: peg.time for constraint in self.constraints for peg in constraint.outside}
        self._touched = set()
        self.start.move(start)

    def publish(self) -> None:
        """Put its units' times on their pegs, and its own."""
        end = done = subsides = max(self.start.time, self._lasts_until)
        moved = False
        for unit in self.units:
            moved |= unit.publish()
            last, relax = unit.reported[-1], unit.reported[unit.places.get(self._subsides_at, -1)]
            if last > end:
                end = last
            if unit.has_no_end:
                last = relax = unit.reported[unit.leaving - 1]
            if last > done:
                done = last
            if relax > subsides:
                subsides = relax
        if self.done.move(done) | self.end.move(end) | self.subsides.move(subsides) | moved:
            self._board.changed.add(self)
        self.busy_until = max([inf if unit.stops else unit.times[-1] for unit in self.units], default=0)

    def pause(self, at: int) -> None:
        """Keep back all that would happen from `at` on."""
        self.paused_at = at
        if self.started:
            for unit in self.units:
                unit.pause(at)
        self.invalidate()

    def resume(self, at: int) -> None:
        """Let what was kept back go on at `at`."""
        assert self.paused_at is not None
        if self.started:
            length = max(0, at - self.paused_at)
            for unit in self.units:
                unit.resume(length)
            self._pauses.append((self.paused_at - self.start.time, length))
            self._touched.update(*[constraint.units for constraint in self.constraints if constraint.outside])
        self.ready_at, self.paused_at = max(self.ready_at, at), None
        self.invalidate()

    def _start_time(self, now: int) -> int:
        if self.started:
            return self.start.time
        return max(now, self.ready_at, *(peg.time for peg in self.after)) if self.paused_at is None else UNKNOWN

    # Playing.

    def play(self, now: int) -> None:
        """Pass its times, which have changed, on to the motor planner, and predict them."""
        layers = {}
        for unit in self.units:
            if not unit.finished and self._played.get(unit) != (state := (unit.times, unit.parts)):
                self._played[unit] = state
                layers[unit] = unit.timed_layers() if isinstance(unit, TimedMotionUnit) else []
                unit.on_retime(now)
        if layers:
            self.character.motor.update(now / SECOND, layers)
        events = [_next_of(unit, place) for place, unit in enumerate(self.units) if not unit.finished]
        if not self.started:
            events.append((self.start.time, _START, None, False))
        if not self._subsiding and self.subsides.time < self.done.time:
            events.append((self.subsides.time, _SUBSIDING, None, False))
        self._events, self._predicted = sorted([*events, (self.end.time, _END, None, False)]), None
        self._predict(now)

    def next_event(self) -> tuple[int, bool, TimedUnit | None]:
        """When it next has something to report; whether that is its start; and any unit that starts then."""
        time, place, unit, _ = self._events[0]
        if self._prediction_due <= time:
            return self._prediction_due, False, None
        return time, place == _START, unit if unit and not unit.passed else None

    def report_next(self) -> None:
        """Pass its next event."""
        time, place, unit, is_word = self._events[0]
        if self._prediction_due <= time:
            self._predict(self._prediction_due)
        elif unit is None:
            heappop(self._events)
            self._pass_own_event(time, place)
        else:
            if is_word:
                self._report_word(unit, time, unit.words_begun, unit.words[unit.words_begun].offset)
                unit.pass_word()
            else:
                self._report_point(unit, unit.points[unit.passed], unit.reported[unit.passed])
                unit.pass_point()
                if unit.passed == 1 and unit.behavior.kind == "realizer:event":
                    self._send(EventProgress, unit.name, **self._at(time), message=unit.behavior.string("message"))
            if unit.finished:
                heappop(self._events)
            else:
                heapreplace(self._events, _next_of(unit, place))

    def _pass_own_event(self, time: int, place: float) -> None:
        if place == _END:
            self._end(Status.INTERRUPTED if self.voice_failed else Status.DONE, time)
        else:
            self.started, self._subsiding = True, place == _SUBSIDING
            if place == _START:
                self._send(BlockProgress, "start", global_time=time / SECOND, status=self.status)
            self._predict(time)

    def stop(self, units: Sequence[TimedUnit], now: int, successor: TimedUnit | None = None) -> None:
        """Break some of its units off. With a `successor`, the body waits where it is for that to take over."""
        unstarted = [unit for unit in units if not unit.passed]
        self._break_off(units, now, successor)
        if unstarted:
            self._drop(set(unstarted))
            self.dropped += unstarted
            self._lasts_until = max(self._lasts_until, now)
        self.invalidate(unit for unit in units if unit.alive)

    def interrupt(self, now: int) -> None:
        """End it at once."""
        self._break_off(self.units, now, None)
        if self.number < 0:  # Its sender still needs a prediction, as the answer.
            revoked = replace(self.prediction, status=Status.REVOKED, predicted_at=now / SECOND)
            self.prediction = self._outbox.send(revoked)
        if not self.started:
            self.start.move(now)
        self.subsides.move(min(now, self.subsides.time))
        self.done.move(min(now, self.done.time))
        self.end.move(now)
        self._end(Status.INTERRUPTED if self.started else Status.REVOKED, now)

    def retire(self) -> None:
        """Leave the peg board. If it never started, those that were queued behind it wait for what it waited for."""
        self._board.remove(self)
        for follower in self.done.followers:
            if isinstance(follower, ScheduledBlock) and self in follower.behind:
                follower.behind.remove(self)
                if not self.started:
                    for ahead in self.behind - follower.behind:
                        follower.behind.add(ahead)
                        follower.wait_for(ahead.done)
        for unit in self.units:
            unit.retire()
        self.units, self.dropped, self.constraints, self.behind, self._played = [], [], [], set(), {}

    def _break_off(self, units: Sequence[TimedUnit], now: int, successor: TimedUnit | None) -> None:
        """What has begun reports `relax` and `end`, and retracts from where it is."""
        motor, layers = self.character.motor, {}
        for unit in [unit for unit in units if not unit.finished]:
            left, has_begun = unit.points[unit.passed :], unit.passed > 0
            if left != ("end",) or "relax" not in unit.points:  # A retraction is left alone.
                layers[unit] = motor.layers_until_replaced(unit, successor, now) if successor and has_begun else []
            unit.stop(now)
            if (
                has_begun
                and isinstance(unit, TimedSoundUnit)
                and unit.behavior.kind == "speech"
                and not self.is_automatic
            ):
                self._report_cut(unit, now)
            for point in ("relax", "end"):
                if has_begun and point in left:
                    self._report_point(unit, point, now)
        if layers:
            motor.update(now / SECOND, layers)

    def _drop(self, units: Set[TimedUnit]) -> None:
        """Take units out, and with them whatever ties them to others."""
        self.units = [unit for unit in self.units if unit not in units]
        self.constraints = [left for constraint in self.constraints if (left := constraint.without(units))]
        for unit in units:
            unit.retire()
            self._played.pop(unit, None)

    def _end(self, status: Status, time: int) -> None:
        self.ending = status
        self._send(BlockProgress, "end", global_time=time / SECOND, status=status)

    # Its feedback.

    def warn(self, *problems: Problem) -> list[WarningFeedback]:
        told = [] if self.is_automatic else list(problems)
        return self._outbox.warn(Problems(self.id, None, told), self.character_id)

    def _predict(self, now: int) -> None:
        """Send the plan if it has changed: at once with a new status, and otherwise at a bounded rate."""
        if now < self._next_prediction and self.status is self.prediction.status:
            self._prediction_due = self._next_prediction
            return
        self._prediction_due = UNKNOWN
        status, start, end = self.status, seconds(self.start.time), seconds(self.end.time)
        behaviors, endless = self._predicted_times(), [unit.name for unit in self.units if unit.has_no_end] or None
        if (times := (status, start, end, behaviors, endless)) == self._last_sent:
            return
        self._last_sent = times
        prediction = PredictionFeedback(
            seq=self._outbox.seq + 1,
            character_id=self.character_id,
            id=self.id,
            status=status,
            global_start=start,
            global_end=end,
            behaviors={name: points.copy() for name, points in behaviors.items()},  # Its reader may change them.
            endless=endless,
            predicted_at=now / SECOND if start is None else None,
            **self._outline,
        )
        self.prediction, self._next_prediction = self._outbox.send(prediction), now + _BETWEEN_PREDICTIONS

    def _predicted_times(self) -> dict[str, dict[str, float | None]]:
        """In seconds since the start. While that is unknown the pegs have no times, but the points have distances."""
        if self._predicted is None:
            start, self._predicted = self.start.time, {}
            for unit in self.units:
                times = unit.reported if start < HORIZON else unit.performed_times()
                points = self._predicted[unit.name] = {}
                for point, place in unit.places.items():
                    since = times[place] - start
                    points[point] = since / SECOND if since < HORIZON else None
        return self._predicted

    def _report_point(self, unit: TimedUnit, point: str, time: int) -> None:
        asked, start = unit.target_time(point), self.start.time
        progress = SyncPointProgress(
            seq=self._outbox.seq + 1,
            character_id=self.character_id,
            id=f"{self.id}:{unit.name}:{point}",
            time=(time - start) / SECOND,
            global_time=time / SECOND,
            target_time=None if asked is None else (asked - start) / SECOND,
        )
        self._outbox.send(progress)

    def _report_word(self, unit: TimedUnit, time: int, index: int, offset: int) -> None:
        word = unit.words[unit.words_begun].text
        written = as_written(unit.behavior.text, unit.words, unit.words_begun)
        progress = WordProgress(
            seq=self._outbox.seq + 1,
            character_id=self.character_id,
            id=f"{self.id}:{unit.name}",
            word=word,
            index=index,
            offset=offset,
            time=(time - self.start.time) / SECOND,
            global_time=time / SECOND,
            written=None if written == word else written,
        )
        self._outbox.send(progress)

    def _report_cut(self, unit: TimedSoundUnit, now: int) -> None:
        heard, unheard = unit.split_at(now)
        self._send(SpeechCut, unit.name, heard=heard, unheard=unheard, played=round(unit.sound_played(now), 6))

    def _send(self, kind: Callable[..., Feedback], path: str, **fields: Any) -> None:
        outbox = self._outbox
        outbox.send(kind(seq=outbox.seq + 1, character_id=self.character_id, id=f"{self.id}:{path}", **fields))

    def _at(self, time: int) -> dict[str, float]:
        return {"time": (time - self.start.time) / SECOND, "global_time": time / SECOND}


def _links(constraints: Iterable[Constraint]) -> list[list[str]]:
    """The points that are synchronized, in groups, as the author named them."""
    links = []
    for constraint in constraints:
        if constraint.exact:
            names = [":".join(point.path) for point in constraint.source.points if point.path]
            if len(names) > 1:
                links.append(names)
    return links


def _next_of(unit: TimedUnit, place: float) -> _Event:
    """A unit's next sync point; or its next word, if that begins before it."""
    time = unit.reported[unit.passed]
    if unit.passed and unit.words_begun < len(unit.words):
        begins = unit.word_time(unit.words[unit.words_begun])
        if begins < time:
            return begins, place, unit, True
        if unit.points[unit.passed] == "end" and is_known(time):
            return time, place, unit, True
    return time, place, unit, False
