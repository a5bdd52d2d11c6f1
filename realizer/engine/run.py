"""The life of one block: it tells the player what to do, and reports what has been done."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from realizer.bml.feedback import PredictionFeedback, Status
from realizer.engine.character import Character
from realizer.engine.outbox import Outbox
from realizer.engine.planning import BlockPlan
from realizer.engine.reporter import Reporter
from realizer.planners.parameter import ParameterPlanner
from realizer.planners.speech import SoundPlanner, SpeechPlanner
from realizer.player.cue import Cue
from realizer.speech.timed_speech import as_written
from realizer.timing.clock import SECOND, UNKNOWN, is_known
from realizer.timing.slot import Slot

_PREDICTION, _START, _SUBSIDING, _END = -2.0, -1.0, 1e9, inf


class Event(NamedTuple):
    """Sorts by time; at one time the block's start comes first, then the document's order, then its end."""

    time: int
    place: float
    slot: Slot | None = None
    word: int | None = None

    @property
    def starts_block(self) -> bool:
        return self.place == _START

    @property
    def starts_behavior(self) -> bool:
        return self.slot is not None and not self.slot.passed


class Run:
    """Times are on the world's clock [µs]."""

    def __init__(self, plan: BlockPlan, character: Character, outbox: Outbox) -> None:
        self.id, self.block, self.timeline, self.planners = plan.block.id, plan.block, plan.timeline, plan.planners
        self.character = character
        self.reporter = Reporter(plan, plan.block.character_id or character.id, outbox)
        self.changes = [planner for planner in self.planners.values() if isinstance(planner, ParameterPlanner)]
        self.awaited = [p for p in self.planners.values() if isinstance(p, SoundPlanner) and not p.is_whole]
        """The speeches whose later pieces are still being made."""
        self.ending: Status | None = None
        self.voice_failed = plan.voice_failed
        """Whether a voice has lost some of its speech. It then does not end as done."""
        self._subsiding = False
        self._cued: dict[Slot, object] = {}
        self._words_begun = dict.fromkeys(self.planners, 0)
        self._agenda: list[Event] = []
        """A heap of the block's own events, and the next one of each behavior."""

    @property
    def status(self) -> Status:
        """Where it is in its life."""
        if self.ending or self.timeline.started:
            return self.ending or (Status.SUBSIDING if self._subsiding else Status.IN_EXEC)
        return Status.LURKING if self.timeline.after and not self.awaits_activation else Status.PENDING

    @property
    def awaits_activation(self) -> bool:
        """Whether it was preplanned, and has not been activated."""
        return not is_known(self.timeline.ready_at)

    @property
    def prediction(self) -> PredictionFeedback:
        """The prediction that was last sent."""
        return self.reporter.prediction

    @property
    def next_event(self) -> Event:
        """What it has to report next."""
        event = self._agenda[0] if self._agenda else Event(UNKNOWN, _END)
        return event if event.time < self.reporter.prediction_due else Event(self.reporter.prediction_due, _PREDICTION)

    def follow_timeline(self, now: int) -> None:
        """Pass its times, which have changed, on to the player, and predict them."""
        cues = {}
        for slot in self.timeline.slots.values():
            if not slot.finished and self._cued.get(slot) != (slot.times, slot.parts):
                self._cued[slot] = slot.times, slot.parts
                cues[slot] = self.planners[slot.name].cues()
                self.planners[slot.name].retimed(now)
        self._cue(cues, now)
        self._agenda = sorted(self._events())
        self.reporter.predict(self.status, now)

    def renew(self, slot: Slot) -> None:
        """Solve and cue a behavior again, since it has become longer."""
        self._cued.pop(slot, None)
        self.timeline.touch([slot.name])

    def report_next(self) -> None:
        """Pass its next event."""
        time, place, slot, word = self.next_event
        if place != _PREDICTION:
            heappop(self._agenda)
        if slot is not None and word is not None:
            self._words_begun[slot.name] = word + 1
            words, text = self.planners[slot.name].words, self.planners[slot.name].behavior.text
            self.reporter.word(slot, words[word], word, time, as_written(text, words, word))
        elif slot is not None:
            self.reporter.point(slot, slot.phrase.points[slot.passed])
            slot.passed += 1
        elif place == _END:
            self._end(Status.INTERRUPTED if self.voice_failed else Status.DONE, time)
        else:
            self._subsiding |= place == _SUBSIDING
            if place == _START:
                self.timeline.started = True
                self.reporter.block("start", time, self.status)
            self.reporter.predict(self.status, time)
        if slot is not None and not slot.finished:
            heappush(self._agenda, self._next_of(slot, place))

    def interrupt(self, now: int) -> None:
        """End it at once."""
        self._stop(self.timeline.slots.values(), now, heir=None)
        if not self.timeline.started:
            self.timeline.start.move(now)
        self.timeline.subsides.move(min(now, self.timeline.subsides.time))
        self.timeline.done.move(min(now, self.timeline.done.time))
        self.timeline.end.move(now)
        self._end(Status.INTERRUPTED if self.timeline.started else Status.REVOKED, now)

    def stop(self, slots: Sequence[Slot], now: int, heir: Slot | None = None) -> None:
        """Break some of its behaviors off. With an `heir`, the body waits where it is for that to take over."""
        unstarted = [slot.name for slot in slots if not slot.passed]
        self._stop(slots, now, heir)
        self.timeline.drop(unstarted, now)
        self.timeline.touch(slot.name for slot in slots if slot.alive)

    def _stop(self, slots: Iterable[Slot], now: int, heir: Slot | None) -> None:
        """What has begun reports `relax` and `end`, and retracts from where it is; the points between are skipped."""
        cues = {}
        for slot in (slot for slot in slots if not slot.finished):
            planner, left = self.planners[slot.name], slot.phrase.points[slot.passed :]
            if left != ("end",) or "relax" not in slot.pegs:  # A retraction is left alone.
                cues[slot] = planner.cues_giving_way(heir, now) if heir and slot.passed else []
            for point in left:
                if point in ("relax", "end") or not is_known(slot.pegs[point].time):
                    slot.pegs[point].move(now)
                slot.asked.pop(point, None)
            if slot.passed:
                planner.stopped(now)
                if isinstance(planner, SpeechPlanner):
                    self.reporter.cut(slot, *planner.split_at(slot.played_by(now) / SECOND))
                for point in (point for point in left if point in ("relax", "end")):
                    self.reporter.point(slot, point)
            slot.passed, slot.parts, slot.stops = len(slot.pegs), frozenset(), []
        self._cue(cues, now)

    def _cue(self, cues: Mapping[Slot, Sequence[Cue]], now: int) -> None:
        if cues:
            self.character.player.update(now / SECOND, dict(cues.items()))

    def _events(self) -> list[Event]:
        timeline = self.timeline
        events = [Event(timeline.end.time, _END)]
        if not timeline.started:
            events.append(Event(timeline.start.time, _START))
        if not self._subsiding and timeline.subsides.time < timeline.done.time:
            events.append(Event(timeline.subsides.time, _SUBSIDING))
        slots = enumerate(timeline.slots.values())
        return events + [self._next_of(slot, place) for place, slot in slots if not slot.finished]

    def _next_of(self, slot: Slot, place: float) -> Event:
        """Its next sync point; or its next word, if that begins before it."""
        point, planner, index = slot.phrase.points[slot.passed], self.planners[slot.name], self._words_begun[slot.name]
        time = slot.pegs[point].time
        if slot.passed and index < len(planner.words):
            begins = planner.word_time(planner.words[index])
            if begins < time or (point == "end" and is_known(time)):
                return Event(min(begins, time), place, slot, index)
        return Event(time, place, slot)

    def _end(self, status: Status, time: int) -> None:
        self.ending, self._agenda, self.reporter.prediction_due = status, [], UNKNOWN
        for planner in self.awaited:
            planner.take.give_up()
        self.reporter.block("end", time, status)
