"""How far each block of a world has come, as its feedback tells."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from realizer.base.limits import limits
from realizer.bml.completion import CompletionTracker
from realizer.bml.feedback import BlockProgress, PredictionFeedback, Status, SyncPointProgress


class TrackedBlock:
    """One performance of a block. A later block with its id has another."""

    def __init__(self, block: str) -> None:
        self.block = block
        self.completion = CompletionTracker(block)
        self.passed: dict[str, Mapping[str, Any]] = {}
        """The message of each point, by its id."""
        self.is_preplanned = False
        """Whether it waits to be activated."""
        self.settled_at: int | None = None
        """The `seq` from which only behaviors with no end are left, or none."""
        self.outcome: str | None = None
        """Why no more will be heard of it."""


class BlockTracker:
    """The blocks that are running, and those that have recently ended."""

    def __init__(self) -> None:
        self.by_block: dict[str, TrackedBlock] = {}
        self._ended: deque[TrackedBlock] = deque()

    def follow(self, message: Mapping[str, Any]) -> None:
        """Take the world's next message."""
        if message.get("lost"):
            for each in [each for each in self.by_block.values() if not each.outcome]:
                self._close(each, "the service has forgotten some of its feedback", message["seq"])
        if message["type"] not in (PredictionFeedback.type, BlockProgress.type, SyncPointProgress.type):
            return
        block, _, point = message["id"].partition(":")
        if (tracked := self.by_block.get(block)) is None or tracked.outcome:
            tracked = self.by_block[block] = TrackedBlock(block)
        if message["type"] == PredictionFeedback.type:  # One that is about to start is pending too, but has a time.
            tracked.is_preplanned = message["status"] == Status.PENDING and message["globalStart"] is None
        if point:
            tracked.passed[message["id"]] = message
        if tracked.completion.follow(message) and tracked.settled_at is None:
            tracked.settled_at = message["seq"]
        if point == "end":
            self._close(tracked, f"its block is {message['status']}", message["seq"])

    def _close(self, tracked: TrackedBlock, outcome: str, seq: int) -> None:
        tracked.outcome, tracked.settled_at = outcome, tracked.settled_at or seq
        self._ended.append(tracked)
        if len(self._ended) > limits().blocks_in_world:
            oldest = self._ended.popleft()
            if self.by_block.get(oldest.block) is oldest:
                del self.by_block[oldest.block]
