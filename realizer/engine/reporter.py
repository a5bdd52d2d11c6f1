"""The feedback of one block."""

from dataclasses import replace
from typing import Any

from realizer.bml.feedback import (
    BlockProgress,
    EventProgress,
    PredictionFeedback,
    SpeechCut,
    Status,
    SyncPointProgress,
    WordProgress,
    required_attributes,
)
from realizer.bml.problems import Problem, Problems
from realizer.engine.outbox import Outbox
from realizer.engine.planning import BlockPlan
from realizer.speech.timed_speech import Word
from realizer.timing.clock import SECOND, UNKNOWN, is_known, micros, seconds
from realizer.timing.slot import Slot

_BETWEEN_PREDICTIONS = micros(0.1)


class Reporter:
    """Times are on the world's clock [µs]."""

    def __init__(self, plan: BlockPlan, character_id: str, outbox: Outbox) -> None:
        self._id, self._character_id, self._timeline, self._outbox = plan.block.id, character_id, plan.timeline, outbox
        tied = [link.source.points for link in plan.timeline.links if link.relation == "synchronize"]
        named = [[":".join(point.path) for point in points if point.path] for points in tied]
        self.prediction = PredictionFeedback(
            **self._about(),
            status=Status.IN_PREP,
            kinds={name: planner.behavior.kind for name, planner in plan.planners.items()},
            attributes=required_attributes(planner.behavior for planner in plan.planners.values()),
            links=[points for points in named if len(points) > 1],
        )
        """The one that was last sent."""
        self.prediction_due = UNKNOWN
        """When one that was held back may be sent."""
        self._predicted_at = 0

    def predict(self, status: Status, now: int) -> None:
        """Send the plan if it has changed: at once with a new status, and otherwise at a bounded rate."""
        self.prediction_due = self._predicted_at + _BETWEEN_PREDICTIONS
        if status is self.prediction.status and now < self.prediction_due:
            return
        self.prediction_due, start, behaviors = UNKNOWN, self._timeline.start.time, {}
        for name, slot in self._timeline.slots.items():
            if is_known(start):
                behaviors[name] = {point: seconds(peg.time - start) for point, peg in slot.pegs.items()}
            else:  # Its pegs have no time, but its points still have their distances.
                times = zip(slot.pegs, slot.performed_times, strict=True)
                behaviors[name] = {point: seconds(time - start) for point, time in times}
        end = seconds(self._timeline.end.time)
        endless = [name for name, slot in self._timeline.slots.items() if slot.has_no_end] or None
        prediction = replace(
            self.prediction,
            status=status,
            global_start=seconds(start),
            global_end=end,
            behaviors=behaviors,
            endless=endless,
            predicted_at=None if is_known(start) else now / SECOND,
        )
        if prediction != self.prediction:
            self.prediction, self._predicted_at = self._outbox.send(prediction), now

    def block(self, point: str, time: int, status: Status) -> None:
        """The block's `start` or `end`."""
        self._outbox.send(BlockProgress(**self._about(point), global_time=time / SECOND, status=status))

    def point(self, slot: Slot, point: str) -> None:
        """A sync point, at the time of its peg."""
        time, asked, start = slot.pegs[point].time, slot.target_time(point), self._timeline.start.time
        self._outbox.send(
            SyncPointProgress(
                seq=self._outbox.next_seq,
                character_id=self._character_id,
                id=f"{self._id}:{slot.name}:{point}",
                time=(time - start) / SECOND,
                global_time=time / SECOND,
                target_time=None if asked is None else (asked - start) / SECOND,
            )
        )

    def word(self, slot: Slot, word: Word, index: int, time: int, written: str) -> None:
        """The beginning of a word."""
        about = self._about(slot.name) | self._at(time)
        about["written"] = None if written == word.text else written
        self._outbox.send(
            WordProgress(**about, seq=self._outbox.next_seq, word=word.text, index=index, offset=word.offset)
        )

    def event(self, slot: Slot, message: str, time: int) -> None:
        """The message of an event."""
        self._outbox.send(EventProgress(**self._about(slot.name), **self._at(time), message=message))

    def cut(self, slot: Slot, heard: str, unheard: str) -> None:
        """A speech that was broken off."""
        self._outbox.send(SpeechCut(**self._about(slot.name), heard=heard, unheard=unheard))

    def warn(self, problem: Problem) -> None:
        """Something that has gone wrong since the block was planned."""
        self._outbox.warn(Problems(self._id, None, [problem]), self._character_id)

    def _about(self, *path: str) -> dict[str, Any]:
        return {"character_id": self._character_id, "id": ":".join((self._id, *path))}

    def _at(self, time: int) -> dict[str, Any]:
        return {"time": (time - self._timeline.start.time) / SECOND, "global_time": time / SECOND}
