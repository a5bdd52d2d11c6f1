"""The socket to one world. When it is cut, it is opened again where its feedback broke off."""

import asyncio
import json
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from time import monotonic
from typing import Any

import numpy as np
from websockets import CloseCode, ConnectionClosed
from websockets.asyncio.client import ClientConnection

from realizer.base.errors import RealizerError
from realizer.client.address import SECONDS_FOR_ANSWER, Address, DisconnectedError
from realizer.client.answers import error_from
from realizer.client.clock import Clock
from realizer.engine.command import json_key

PATIENCE = 30.0

_FIRST_READINGS, _BETWEEN_READINGS = 4, 0.255
"""The seconds are no whole number of frames, so that some reading comes just after a frame."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0


class Connection:
    """`on_feedback` gets each feedback message once, in order. A cut may last for `patience` seconds."""

    def __init__(self, address: Address, on_feedback: Callable[[dict[str, Any]], None], patience: float) -> None:
        self.address = address
        self.clock = Clock()
        self.seq = 0
        """That of the latest message."""
        self.has_ended = False
        """Whether the world or the client came to a proper end."""
        self._on_feedback, self._patience = on_feedback, patience
        self._instance = ""
        self._socket: ClientConnection | None = None
        self._final_error: RealizerError | None = DisconnectedError(
            "the client is not connected; use it in `async with`"
        )
        self._changed = asyncio.Event()
        self._numbers = count()
        self._answers: dict[int, dict[str, Any] | None] = {}
        self._tasks: list[asyncio.Task[None]] = []

    async def open(self) -> None:
        """Feedback begins with the world's next message."""
        self._instance, self.seq = await self.address.instance()
        self._socket, self._final_error = await self.address.socket("/ws", since=self.seq), None
        self._tasks.append(asyncio.create_task(self._listen()))
        for _ in range(_FIRST_READINGS):
            await self._read_clock()
        self._tasks.append(asyncio.create_task(self._read_clock_forever()))

    async def close(self) -> None:
        """Whatever waits on it gives up."""
        socket, self.has_ended = self._socket, True
        self._end(DisconnectedError("the client is closed"))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if socket:
            await socket.close()
        await self.address.close()

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something that a message brings about. Raises if no more can come."""
        while not condition():
            self.check()
            await self._changed.wait()

    def check(self) -> None:
        """Raise if the connection is down for good."""
        if self._final_error:
            raise self._final_error.with_traceback(None)

    async def socket(self) -> ClientConnection:
        """The socket, once it has been opened again if it was cut."""
        await self.until(lambda: self._socket)
        assert self._socket
        return self._socket

    async def ask(self, op: str, arguments: Mapping[str, Any], *, idempotent: bool) -> dict[str, Any]:
        """Send a command, without its arguments that are None, and return its result."""
        number = next(self._numbers)
        given = {json_key(name): value for name, value in arguments.items() if value is not None}
        try:
            command = json.dumps(given | {"op": op, "requestId": number}, ensure_ascii=False, default=_plain).encode()
        except (TypeError, ValueError) as error:
            raise RealizerError(f"{op} cannot be sent: {error}") from None
        while True:
            socket = await self.socket()
            if answer := await self._exchange(socket, number, command):
                break
            if socket.close_code == CloseCode.MESSAGE_TOO_BIG:
                raise RealizerError(f"the service closed the socket on a command that was too long, during {op}")
            if not idempotent:
                self.check()
                raise DisconnectedError(f"the connection was cut during {op}; the feedback tells whether it arrived")
        if answer["type"] == "error":
            raise error_from(answer)
        return {key: value for key, value in answer.items() if key not in ("type", "requestId")}

    async def _exchange(self, socket: ClientConnection, number: int, command: bytes) -> dict[str, Any] | None:
        self._answers[number] = None
        try:
            async with asyncio.timeout(SECONDS_FOR_ANSWER):
                with suppress(ConnectionClosed):
                    await socket.send(command, text=True)
                await self.until(lambda: self._answers[number] or self._socket is not socket)
            return self._answers[number]
        except TimeoutError:
            raise DisconnectedError(f"{self.address.url} gave no answer in {SECONDS_FOR_ANSWER} s") from None
        finally:
            del self._answers[number]

    async def _listen(self) -> None:
        try:
            while socket := self._socket:
                with suppress(ConnectionClosed):
                    async for text in socket:
                        self._receive(json.loads(text))
                self._socket = None
                self._wake_waiters()
                self._socket = await self._reopen(was_going_away=socket.close_code == CloseCode.GOING_AWAY)
                self._wake_waiters()
        except RealizerError as error:
            self._end(error)
        except Exception as error:
            self._end(DisconnectedError(f"{self.address.url} sent what cannot be read: {error!r}"))

    def _receive(self, message: dict[str, Any]) -> None:
        if "requestId" not in message:
            self.seq = message["seq"]
            self._on_feedback(message)
        elif message["requestId"] in self._answers:
            self._answers[message["requestId"]] = message
        self._wake_waiters()

    async def _reopen(self, *, was_going_away: bool) -> ClientConnection:
        """A world that ends closes its sockets as 'going away'. So may a proxy; hence one more try."""
        deadline, pause, url = monotonic() + self._patience, _FIRST_PAUSE, self.address.url
        while True:
            await asyncio.sleep(pause)
            try:
                async with asyncio.timeout(max(deadline - monotonic(), _LONGEST_PAUSE)):
                    if (await self.address.instance())[0] == self._instance:
                        return await self.address.socket("/ws", since=self.seq)
                raise RealizerError("its world has ended, and another has begun")
            except (RealizerError, TimeoutError) as error:
                if was_going_away:
                    self.has_ended = True
                    raise DisconnectedError(f"the world at {url} has ended") from None
                if monotonic() >= deadline or not isinstance(error, DisconnectedError | TimeoutError):
                    raise DisconnectedError(f"the connection to {url} is lost: {str(error) or 'no answer'}") from None
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _read_clock_forever(self) -> None:
        while not self._final_error:
            await asyncio.sleep(_BETWEEN_READINGS)
            with suppress(RealizerError):
                await self._read_clock()

    async def _read_clock(self) -> None:
        asked = monotonic()
        self.clock.note((await self.ask("clock", {}, idempotent=True))["time"], asked, monotonic())

    def _end(self, reason: RealizerError) -> None:
        self._socket, self._final_error = None, reason
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"JSON has no {type(value).__name__}")
