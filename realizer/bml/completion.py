"""Telling from a block's feedback when there is nothing more to wait for."""

from collections.abc import Mapping
from typing import Any


class CompletionTracker:
    """Follows one block's feedback until it has ended, or all that is left of it are behaviors with no end."""

    def __init__(self, block: str) -> None:
        self._block = block
        self._awaited: set[str] | None = None
        self._passed: set[str] = set()
        self.status: str | None = None
        """The block's, as last told."""

    def follow(self, message: Mapping[str, Any]) -> bool:
        """Take any message of the world as JSON data, from the block's first prediction on. True: it is done."""
        block, _, point = message["id"].partition(":")
        if block != self._block:
            return False
        self.status = message.get("status", self.status)
        if message["type"] == "blockProgress" and point == "end":
            return True
        if message["type"] == "predictionFeedback":
            endless = message.get("endless")
            self._awaited = endless and {f"{b}:{'start' if b in endless else 'end'}" for b in message["behaviors"]}
        elif message["type"] == "syncPointProgress":
            self._passed.add(point)
        return bool(self._awaited and self._awaited <= self._passed)
