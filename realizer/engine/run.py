"""The life of one block: it tells the player what to do, and reports what has been done."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

from realizer.bml.feedback import (
    BlockProgress,
    PredictionFeedback,
    SpeechCut,
    Status,
    SyncPointProgress,
    WordProgress,
)
from realizer.engine.character import Character
from realizer.engine.outbox import Outbox
from realizer.engine.planning import BlockPlan
from realizer.engine.prediction import Forecast
from realizer.planners.speech import SpeechPlanner
from realizer.player.cue import Cue
from realizer.timing.claims import Slot
from realizer.timing.clock import SECOND, UNKNOWN, is_known, micros


class _Event(NamedTuple):
    """Sorts by time; at one time the block's start comes first, then the document's order, then its end."""

    time: int
    place: float
    step: float
    slot: Slot | None
    word: int | None = None


class Run:
    """Times are on the world's clock [µs]."""

    def __init__(self, plan: BlockPlan, character: Character, outbox: Outbox) -> None:
        self.id, self.block, self.timeline = plan.block.id, plan.block, plan.timeline
        self.character = character
        self.ending: Status | None = None
        self._planners = plan.planners
        self._outbox = outbox
        self._character_id = plan.block.character_id or character.id
        self._forecast = Forecast(plan, self._character_id)
        self._version = -1
        self._cued: dict[Slot, list[int]] = {}
        self._words_begun = dict.fromkeys(self._planners, 0)
        self._agenda: list[_Event] = []

    @property
    def status(self) -> Status:
        """Where it is in its life."""
        if self.ending or self.timeline.started:
            return self.ending or Status.IN_EXEC
        return Status.LURKING if self.timeline.after else Status.PENDING

    @property
    def prediction(self) -> PredictionFeedback:
        """The prediction that was last sent."""
        return self._forecast.latest

    @property
    def next_event(self) -> int:
        """When it next has something to report."""
        return self._agenda[-1].time if self._agenda else UNKNOWN

    def follow_timeline(self, now: int) -> None:
        """If its times have changed, pass them on to the player and predict them."""
        if self._version == self.timeline.version:
            return
        self._version = self.timeline.version
        moved = [slot for slot in self.timeline.slots.values() if self._cued.get(slot) != slot.times]
        moved = [slot for slot in moved if slot.passed < len(slot.pegs)]
        self._cued |= {slot: slot.times for slot in moved}
        if cues := {slot: self._cues(slot) for slot in moved}:
            self.character.player.update(now / SECOND, dict(cues.items()))
        self._agenda = sorted(self._events(), key=lambda event: event[:3], reverse=True)
        self._forecast.send(self.status, self._outbox)

    def report_next(self) -> None:
        """Pass its next event."""
        time, place, _, slot, word = self._agenda.pop()
        if slot is None and place < 0:
            self.timeline.started = True
            self._report_block("start", time)
            self._forecast.send(self.status, self._outbox)
        elif slot is None:
            self._end(Status.DONE, time)
        elif word is None:
            self._report_point(slot, slot.phrase.points[slot.passed])
            slot.passed += 1
        else:
            self._report_word(slot, word, time)

    def interrupt(self, now: int) -> None:
        """End it at once. What has begun reports `relax` and `end`, and retracts from where it is."""
        self.stop(self.timeline.slots.values(), now)
        if not self.timeline.started:
            self.timeline.start.move(now)
        self.timeline.end.move(now)
        self._end(Status.INTERRUPTED if self.timeline.started else Status.REVOKED, now)

    def stop(self, slots: Iterable[Slot], now: int) -> None:
        """Break these behaviors off."""
        broken_off = []
        for slot in slots:
            left = slot.phrase.points[slot.passed :]
            retracting = left == ("end",) and "relax" in slot.pegs
            if left and not retracting:
                broken_off.append(slot)
            for point in left:
                slot.pegs[point].move(now)
            if left and slot.passed:
                self._report_cut(slot)
                for point in (point for point in left if point in ("relax", "end")):
                    self._report_point(slot, point)
            slot.passed, slot.parts = len(slot.pegs), frozenset()
        self.character.player.update(now / SECOND, dict.fromkeys(broken_off, ()))

    def _cues(self, slot: Slot) -> list[Cue]:
        times = {p: time / SECOND if is_known(time) else inf for p, time in zip(slot.pegs, slot.times, strict=True)}
        acts = self._planners[slot.name].build(slot.parts) if times["start"] < inf else ()
        return [Cue(act, times) for act in acts]

    def _events(self) -> list[_Event]:
        timeline = self.timeline
        events = [_Event(timeline.end.time, inf, 0, None)]
        if not timeline.started:
            events.append(_Event(timeline.start.time, -1, 0, None))
        for place, slot in enumerate(timeline.slots.values()):
            pegs = list(enumerate(slot.pegs.values()))[slot.passed :]
            events += [_Event(peg.time, place, step, slot) for step, peg in pegs]
            if pegs and isinstance(planner := self._planners[slot.name], SpeechPlanner):
                words = list(enumerate(planner.utterance.words))[self._words_begun[slot.name] :]
                before_end = len(slot.pegs) - 1.5
                events += [_Event(slot.times[0] + micros(w.start), place, before_end, slot, n) for n, w in words]
        return events

    def _end(self, status: Status, time: int) -> None:
        self.ending, self._agenda = status, []
        self._report_block("end", time)

    def _report_block(self, point: str, time: int) -> None:
        self._outbox.send(BlockProgress(**self._about(point), global_time=time / SECOND, status=self.status))

    def _report_point(self, slot: Slot, point: str) -> None:
        time = slot.pegs[point].time
        asked = slot.asked.get(point, time)
        target = (asked - self.timeline.start.time) / SECOND if asked != time and is_known(asked) else None
        self._outbox.send(SyncPointProgress(**self._about(slot.name, point), **self._at(time), target_time=target))

    def _report_word(self, slot: Slot, index: int, time: int) -> None:
        planner = self._planners[slot.name]
        assert isinstance(planner, SpeechPlanner)
        word = planner.utterance.words[index]
        self._words_begun[slot.name] = index + 1
        about = self._about(slot.name) | self._at(time)
        self._outbox.send(WordProgress(**about, word=word.text, index=index, offset=word.offset))

    def _report_cut(self, slot: Slot) -> None:
        if isinstance(planner := self._planners[slot.name], SpeechPlanner):
            heard, unheard = planner.split_at((slot.pegs["end"].time - slot.times[0]) / SECOND)
            self._outbox.send(SpeechCut(**self._about(slot.name), heard=heard, unheard=unheard))

    def _about(self, *path: str) -> dict[str, Any]:
        return {"character_id": self._character_id, "id": ":".join((self.id, *path))}

    def _at(self, time: int) -> dict[str, Any]:
        return {"time": (time - self.timeline.start.time) / SECOND, "global_time": time / SECOND}
