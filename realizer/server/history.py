"""A world's recent feedback. Each reader goes through it at its own pace, and holds up no one."""

import asyncio
import json
import pickle
import secrets
import zlib
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from realizer.base.limits import limits
from realizer.bml.feedback import Feedback, PredictionFeedback, WarningFeedback
from realizer.bml.problems import WarningType

_Form = TypeVar("_Form")

_WEIGHT_PER_TURN = 20
"""The weight that a reader takes before others get their turn."""
_PAGE_WEIGHT = 40
"""Compressing a page takes some tenths of a millisecond."""
_MOST_RECENT = 2 * _PAGE_WEIGHT
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class StampedFeedback(NamedTuple):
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


class _Page(NamedTuple):
    """Older messages, compressed. They take a tenth of the memory, and the garbage collector has nothing to visit."""

    length: int
    data: bytes

    def messages(self) -> list[StampedFeedback]:
        messages: list[StampedFeedback] = pickle.loads(zlib.decompress(self.data))
        return messages


class FeedbackHistory:
    """Used from the event loop only."""

    def __init__(self, instance: str = "", seq: int = 0) -> None:
        self.instance = instance or secrets.token_hex(8)
        """Tells these `seq` numbers from those of an earlier world of the same name."""
        self.seq = seq
        """That of the latest message."""
        self.closed = False
        self._pages: deque[_Page] = deque()
        self._recent: deque[StampedFeedback] = deque()
        self._in_pages = 0
        self._weights: deque[int] = deque()
        """Of each message that is remembered. The first page may hold some more."""
        self._weight = 0
        self._changed = asyncio.Event()

    def add(self, messages: Sequence[StampedFeedback]) -> None:
        """Room is made first, so a reader that keeps up misses nothing, however many come at once."""
        weights = [stamped.weight for stamped in messages]
        self._weight += sum(weights)
        if self._weight > limits().remembered_feedback:
            self._forget_oldest()
        self._weights += weights
        self._recent += messages
        self.seq = messages[-1].message.seq
        self._changed.set()
        self._changed.clear()
        if len(self._recent) >= _MOST_RECENT:
            asyncio.get_running_loop().call_later(0, self._fill_page)  # After the readers of all worlds.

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
            remembered = min(self.seq - since, len(self._weights))
            unread, lost = self._latest(remembered), self.seq - since - remembered
            if lost:
                first = next(unread)
                unread = chain([_loss_warning(lost, before=first), first], unread)
            since, taken = self.seq, 0
            for stamped in unread:
                yield stamped
                taken += stamped.weight
                if taken >= _WEIGHT_PER_TURN:
                    taken = 0
                    await asyncio.sleep(0)

    def _latest(self, count: int) -> Iterator[StampedFeedback]:
        """So many of the messages that there are now, in order. A page is opened when its turn comes."""
        recent = list(islice(reversed(self._recent), count))[::-1]
        if len(recent) == count:
            return iter(recent)
        pages, surplus = deque(self._pages), self._in_pages + len(recent) - count
        while surplus >= pages[0].length:
            surplus -= pages.popleft().length
        return chain(islice(chain.from_iterable(map(_Page.messages, pages)), surplus, None), recent)

    def _forget_oldest(self) -> None:
        while self._weights and self._weight > limits().remembered_feedback:
            self._weight -= self._weights.popleft()
        while self._pages and self._in_pages - self._pages[0].length + len(self._recent) >= len(self._weights):
            self._in_pages -= self._pages.popleft().length
        while len(self._recent) > len(self._weights):
            self._recent.popleft()

    def _fill_page(self) -> None:
        if len(self._recent) < _MOST_RECENT:
            return
        messages, weight = list[StampedFeedback](), 0
        while weight < _PAGE_WEIGHT:
            messages.append(self._recent.popleft())
            weight += messages[-1].weight
        self._pages.append(_Page(len(messages), zlib.compress(pickle.dumps(messages), level=1)))
        self._in_pages += len(messages)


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
