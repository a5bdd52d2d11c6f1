"""Many channels between two processes, multiplexed over one transport. What a tick gives them is sent as one batch."""

import asyncio
import logging
import pickle
from collections import deque
from collections.abc import Callable
from enum import IntEnum, auto
from itertools import count
from typing import Any, Protocol

_log = logging.getLogger(__name__)

_WINDOW = 48_000
"""The bytes that a channel may have in flight. So a slow client slows its own sender, and no queue grows."""
_OVERHEAD = 100
_TURNS = 8
"""Of the event loop, that a batch waits for at most while more is added to it."""


class Transport(Protocol):
    """Whole messages, in order, between two processes of ours. Both calls raise an `OSError` once it is broken."""

    async def send(self, data: bytes) -> None: ...

    async def receive(self) -> bytes: ...


class _Kind(IntEnum):
    OPEN = auto()
    ITEM = auto()
    ACKNOWLEDGE = auto()
    CLOSE = auto()
    NOTIFICATION = auto()


class Channel:
    """A two-way stream with flow control. Either end may close it."""

    def __init__(self, link: "Link", number: int) -> None:
        self.is_closed = False
        self.is_cut = False
        """Whether it was the loss of the transport that closed it."""
        self._link, self._number = link, number
        self._inbox: deque[tuple[Any, int]] = deque()
        self._arrived, self._room = asyncio.Event(), asyncio.Event()
        self._in_flight = self._unacknowledged = 0

    async def send(self, item: object, size: int = 0) -> None:
        """Waits while the other end is behind. On a closed channel it does nothing."""
        while self._in_flight > _WINDOW and not self.is_closed:
            self._room.clear()
            await self._room.wait()
        if not self.is_closed:
            self._in_flight += size + _OVERHEAD
            self._link._enqueue(_Kind.ITEM, self._number, (item, size + _OVERHEAD))

    async def receive(self) -> Any:
        """The next item; None once the channel is closed and all that came before is read."""
        while not self._inbox:
            if self.is_closed:
                return None
            self._arrived.clear()
            await self._arrived.wait()
        item, size = self._inbox.popleft()
        self._unacknowledged += size
        if self._unacknowledged > _WINDOW // 2 and not self.is_closed:
            self._link._enqueue(_Kind.ACKNOWLEDGE, self._number, self._unacknowledged)
            self._unacknowledged = 0
        return item

    def close(self) -> None:
        if not self.is_closed:
            self._link._enqueue(_Kind.CLOSE, self._number, None)
            self._handle(_Kind.CLOSE, None)

    def _handle(self, kind: _Kind, content: Any) -> None:
        if kind is _Kind.ITEM:
            self._inbox.append(content)
            self._arrived.set()
        elif kind is _Kind.ACKNOWLEDGE:
            self._in_flight -= content
            self._room.set()
        else:
            self.is_closed = True
            self._link._channels.pop(self._number, None)
            self._arrived.set()
            self._room.set()


class Link:
    """One end opens channels, and the other answers them and sends notifications."""

    def __init__(
        self,
        transport: Transport,
        *,
        on_open: Callable[[Channel, Any], None] = lambda channel, request: channel.close(),
        on_notification: Callable[[Any], None] = lambda message: None,
    ) -> None:
        self.is_cut = False
        self._transport, self._on_open, self._on_notification = transport, on_open, on_notification
        self._channels: dict[int, Channel] = {}
        self._numbers = count()
        self._batch: list[tuple[_Kind, int, object]] = []
        self._enqueued = asyncio.Event()
        self._work: list[asyncio.Task[None]] = []

    def open(self, request: object) -> Channel:
        number = next(self._numbers)
        self._channels[number] = channel = Channel(self, number)
        self._enqueue(_Kind.OPEN, number, request)
        if self.is_cut:
            self.cut()
        return channel

    def notify(self, message: object) -> None:
        """Send something that needs no channel. It keeps its place among all else that is sent."""
        self._enqueue(_Kind.NOTIFICATION, 0, message)

    async def run(self) -> None:
        """Until the transport breaks, or `cut` is called."""
        self._work = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]
        if not self.is_cut:
            await asyncio.wait(self._work, return_when=asyncio.FIRST_COMPLETED)
        self.cut()
        for outcome in await asyncio.gather(*self._work, return_exceptions=True):
            if not isinstance(outcome, OSError | asyncio.CancelledError):
                _log.error("a link has failed", exc_info=outcome)

    def cut(self) -> None:
        """End `run`, and close every channel."""
        self.is_cut = True
        for task in self._work:
            task.cancel()
        for channel in list(self._channels.values()):
            channel.is_cut = True
            channel.close()

    def _enqueue(self, kind: _Kind, number: int, content: object) -> None:
        if not self.is_cut:
            self._batch.append((kind, number, content))
            self._enqueued.set()

    async def _write(self) -> None:
        while await self._enqueued.wait():
            for _ in range(_TURNS):
                self._enqueued.clear()
                await asyncio.sleep(0)
                if not self._enqueued.is_set():
                    break
            self._enqueued.clear()
            batch, self._batch = self._batch, []
            await self._transport.send(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL))

    async def _read(self) -> None:
        while True:
            for kind, number, content in pickle.loads(await self._transport.receive()):
                if kind is _Kind.NOTIFICATION:
                    self._on_notification(content)
                elif kind is _Kind.OPEN:
                    self._channels[number] = Channel(self, number)
                    self._on_open(self._channels[number], content)
                elif channel := self._channels.get(number):
                    channel._handle(kind, content)
