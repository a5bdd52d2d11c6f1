"""A world's recent feedback. Each reader goes through it at its own pace, and holds up no one."""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from realizer.base.limits import limits
from realizer.bml.feedback import Feedback, PredictionFeedback, WarningFeedback
from realizer.bml.problems import WarningType

_Form = TypeVar("_Form")

_WEIGHT_PER_TURN = 20
"""The weight that a reader takes before others get their turn."""
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


@dataclass(frozen=True, slots=True)
class StampedFeedback:
    """Feedback with the wall-clock time of what it reports [ms since 1970]."""

    message: Feedback
    posix_time: int
    lost: int = 0
    """How many forgotten messages it stands for."""

    @property
    def weight(self) -> int:
        """Its memory, as a number of usual messages."""
        return 1 + (len(self.message.behaviors) // 10 if isinstance(self.message, PredictionFeedback) else 0)

    def to_dict(self) -> dict[str, Any]:
        """The message as JSON data."""
        data = self.message.to_dict()
        data["posixTime"] = self.posix_time
        return data | {"lost": self.lost} if self.lost else data

    async def to_xml(self) -> str:
        """The message as a document."""
        return await serialize(lambda: self.message.to_xml(self.posix_time), self.weight)

    async def to_json(self) -> str:
        """The message as JSON text."""
        return await serialize(lambda: _JSON.encode(self.to_dict()), self.weight)


async def serialize(write: Callable[[], _Form], weight: int) -> _Form:
    """Call `write`, which serializes messages of this total weight; on a thread if that would delay a tick."""
    return await asyncio.to_thread(write) if weight > _WEIGHT_PER_TURN else write()


class FeedbackHistory:
    """Used from the event loop only."""

    def __init__(self, instance: str = "", seq: int = 0) -> None:
        self.instance = instance or secrets.token_hex(8)
        """Tells these `seq` numbers from those of an earlier world of the same name."""
        self.seq = seq
        """That of the latest message."""
        self.closed = False
        self._kept: deque[StampedFeedback] = deque()
        self._weight = 0
        self._changed = asyncio.Event()

    def add(self, messages: Sequence[StampedFeedback]) -> None:
        """Room is made first, so a reader that keeps up misses nothing, however many come at once."""
        self._weight += sum(stamped.weight for stamped in messages)
        while self._kept and self._weight > limits().remembered_feedback:
            self._weight -= self._kept.popleft().weight
        self._kept.extend(messages)
        self.seq = messages[-1].message.seq
        self._changed.set()
        self._changed.clear()

    def close(self) -> None:
        """Let each reader end once it has read all."""
        self.closed = True
        self._changed.set()

    async def follow(self, since: int) -> AsyncIterator[StampedFeedback]:
        """Every message after the `seq` given. A warning stands in for those that are forgotten."""
        while since < self.seq or not self.closed:
            if since >= self.seq:
                await self._changed.wait()
                continue
            unread = list(islice(reversed(self._kept), self.seq - since))
            if lost := self.seq - since - len(unread):
                unread.append(_loss_warning(lost, before=unread[-1]))
            since, taken = self.seq, 0
            for stamped in reversed(unread):
                yield stamped
                taken += stamped.weight
                if taken >= _WEIGHT_PER_TURN:
                    taken = 0
                    await asyncio.sleep(0)


def _loss_warning(lost: int, before: StampedFeedback) -> StampedFeedback:
    last = before.message.seq - 1
    warning = WarningFeedback(
        seq=last,
        character_id=before.message.character_id,
        id="",
        warning=WarningType.IMPOSSIBLE_TO_SCHEDULE,
        message=f"{lost} messages, seq {last - lost + 1} to {last}, were forgotten before you read them; see /state",
        line=None,
        dropped=None,
    )
    return StampedFeedback(warning, before.posix_time, lost)
