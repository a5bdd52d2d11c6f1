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

_AT_ONE_GO = 20
"""The weight that a reader takes before others get their turn."""


@dataclass(frozen=True, slots=True)
class StampedFeedback:
    """Feedback with the wall-clock time of what it reports [ms since 1970]."""

    message: Feedback
    posix_time: int
    lost: int = 0
    """How many forgotten messages it stands for."""

    @property
    def weight(self) -> int:
        """About as many usual messages take as much memory."""
        return 1 + (len(self.message.behaviors) // 10 if isinstance(self.message, PredictionFeedback) else 0)

    def to_dict(self) -> dict[str, Any]:
        """The message as JSON data."""
        return self.message.to_dict() | {"posixTime": self.posix_time} | ({"lost": self.lost} if self.lost else {})

    async def to_xml(self) -> str:
        """The message as a document."""
        return await written(lambda: self.message.to_xml(self.posix_time), self.weight)

    async def to_json(self) -> str:
        """The message as JSON text."""
        return await written(lambda: json.dumps(self.to_dict(), separators=(",", ":")), self.weight)


async def written(write: Callable[[], _Form], weight: int) -> _Form:
    """Messages of this weight in all, in another form. Much is written on a thread, so that the ticks go on."""
    return await asyncio.to_thread(write) if weight > _AT_ONE_GO else write()


class History:
    """Used from the event loop only."""

    def __init__(self, instance: str = "", seq: int = 0) -> None:
        self.instance = instance or secrets.token_hex(8)
        """Tells these `seq` numbers from those of an earlier world of the same name."""
        self.seq = seq
        """That of the latest message."""
        self.closed = False
        self._kept: deque[StampedFeedback] = deque()
        self._weight = 0
        self._news = asyncio.Event()

    def add(self, messages: Sequence[StampedFeedback]) -> None:
        """Room is made first, so a reader that keeps up misses nothing, however many come at once."""
        self._weight += sum(stamped.weight for stamped in messages)
        while self._kept and self._weight > limits().remembered_feedback:
            self._weight -= self._kept.popleft().weight
        self._kept.extend(messages)
        self.seq = messages[-1].message.seq
        self._news.set()
        self._news = asyncio.Event()

    def close(self) -> None:
        """Let each reader end once it has read all."""
        self.closed = True
        self._news.set()

    async def follow(self, since: int) -> AsyncIterator[StampedFeedback]:
        """Every message after the `seq` given. A warning stands in for those that are forgotten."""
        while since < self.seq or not self.closed:
            if since >= self.seq:
                await self._news.wait()
                continue
            unread = list(islice(reversed(self._kept), self.seq - since))
            if lost := self.seq - since - len(unread):
                unread.append(_notice(lost, before=unread[-1]))
            since, taken = self.seq, 0
            for stamped in reversed(unread):
                yield stamped
                if (taken := taken + stamped.weight) >= _AT_ONE_GO:
                    taken = await asyncio.sleep(0, 0)


def _notice(lost: int, before: StampedFeedback) -> StampedFeedback:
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
