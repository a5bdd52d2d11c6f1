"""The service's TCP connections: how many there may be, and for how long one may do nothing.

uvicorn sets no time for a request to arrive, and closes a connection only once the client has read all that was sent.
"""

import asyncio
import logging
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from realizer.base.limits import limits
from realizer.server.access import HEALTH
from realizer.server.faults import UnavailableError
from realizer.server.problems import refuse

if sys.platform != "win32":
    import resource

_log = logging.getLogger(__name__)

_OTHER_DESCRIPTORS = 256
"""Kept for files, voices and workers; but no more than half of what there are."""
_IN_USE = 0.9
"""The share of the connections that may be in use. The rest are for new ones to get an answer on."""
_ACCEPTS_AT_ONCE = 16
_SECONDS_AFTER_FAILURE = 0.1
_SLOWEST_BODY = 500
"""Bytes a second."""


class _Connection(socket.socket):
    """An accepted socket. It is idle while no request or WebSocket is served on it."""

    def __init__(self, accepted: socket.socket, owner: "Connections") -> None:
        super().__init__(accepted.family, accepted.type, accepted.proto, accepted.detach())
        self.transport: asyncio.Transport | None = None
        self._owner = owner
        self._requests = 0
        self._timer: asyncio.TimerHandle | None = None
        owner.open.add(self)
        self._become_idle()

    @property
    def unsent_bytes(self) -> int:
        return self.transport.get_write_buffer_size() if self.transport else 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._requests += 1
        self._owner.idle.pop(self, None)
        try:
            yield
        finally:
            self._requests -= 1
            if not self._requests and self in self._owner.open:
                self._become_idle()

    def abort(self) -> None:
        """Close it, whatever is still to be sent."""
        if self.transport:
            self.transport.abort()

    def close(self) -> None:
        """The transport calls this."""
        self._owner.open.discard(self)
        self._owner.idle.pop(self, None)
        if self._timer:
            self._timer.cancel()
        self.transport = None
        super().close()

    def _become_idle(self) -> None:
        self._owner.idle[self] = None
        self._check_later()

    def _check_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        seconds = limits().seconds_unread if self.unsent_bytes else limits().seconds_unsent
        self._timer = asyncio.get_running_loop().call_later(seconds, self._check, self.unsent_bytes)

    def _check(self, unsent_before: int) -> None:
        is_served = not self.transport or (self._requests and not self.transport.is_closing())
        if is_served or self.unsent_bytes < unsent_before:
            self._check_later()
        else:
            self.abort()


class Connections:
    """Accepts connections, and is the outermost ASGI application. It gives each request a `state.abort()`."""

    def __init__(self, app: ASGIApp) -> None:
        self.open: set[_Connection] = set()
        self.idle: dict[_Connection, None] = {}
        """The longest idle first."""
        self._app = app

    async def accept_forever(
        self, listener: socket.socket, serve: Callable[[dict[str, Any]], asyncio.Protocol]
    ) -> None:
        """`serve` makes the protocol for a connection, whose requests are to have the given ASGI state."""
        loop = asyncio.get_running_loop()
        starting: set[asyncio.Task[None]] = set()

        async def start(connection: _Connection) -> None:
            protocol = serve({"connection": connection, "abort": connection.abort})
            try:
                transport, _ = await loop.connect_accepted_socket(lambda: protocol, connection)
            except OSError:
                connection.close()
            else:
                connection.transport = transport if connection in self.open else None

        listener.setblocking(False)
        for number in count():
            if number % _ACCEPTS_AT_ONCE == 0:
                await asyncio.sleep(0)  # `sock_accept` does not yield while others are waiting.
            await self._make_room()
            try:
                accepted, _ = await loop.sock_accept(listener)
            except ConnectionError:
                continue
            except OSError as error:
                _log.warning("a connection cannot be accepted: %s", error)
                self._close_longest_idle()
                await asyncio.sleep(_SECONDS_AFTER_FAILURE)
            else:
                task = asyncio.create_task(start(_Connection(accepted, self)))
                starting.add(task)
                task.add_done_callback(starting.discard)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, most = HTTPConnection(scope), max(1, int(_IN_USE * _most_connections()))
        if len(self.open) - len(self.idle) >= most and scope["path"] != HEALTH:
            cause = f"the service is full: it may have {most} connections in use"
            error = UnavailableError(f"{cause}; raise the limit `connections`, and `ulimit -n` with it")
            return await refuse(request, error, receive, send)
        if scope["type"] == "http":
            body = _TimedBody(request, receive, send)
            receive, send = body.receive, body.send
        with scope["state"].pop("connection").in_use():
            return await self._app(scope, receive, send)

    async def _make_room(self) -> None:
        while len(self.open) > _most_connections():
            self._close_longest_idle()
            await asyncio.sleep(0 if self.idle else _SECONDS_AFTER_FAILURE)

    def _close_longest_idle(self) -> None:
        """One that is still reading its last answer goes only if there is no other."""
        finished = (each for each in self.idle if not each.unsent_bytes)
        if connection := next(chain(finished, self.idle), None):
            connection.abort()


class _TimedBody:
    """A request whose body stops or trickles is answered with 408. To the application, its client has left."""

    def __init__(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        self._request, self._receive, self._send = request, receive, send
        self._seconds_left: float | None = limits().seconds_unsent
        """None once the body is whole."""
        self._is_answered = self._is_refused = False

    async def receive(self) -> Message:
        if self._seconds_left is None:
            return await self._receive()
        began = time.monotonic()
        try:
            async with asyncio.timeout(self._seconds_left):
                message = await self._receive()
        except TimeoutError:
            await self._refuse()
            message = {"type": "http.disconnect"}
        earned = len(message.get("body", b"")) / _SLOWEST_BODY - (time.monotonic() - began)
        left = min(self._seconds_left + earned, limits().seconds_unsent)
        self._seconds_left = left if message.get("more_body") else None
        return message

    async def send(self, message: Message) -> None:
        self._is_answered = True
        if not self._is_refused:
            await self._send(message)

    async def _refuse(self) -> None:
        self._is_refused = True
        if self._is_answered:
            self._request.state.abort()
            await asyncio.sleep(0)  # So that uvicorn knows that no more is to be sent.
        else:
            cause = f"the body has stopped coming for {limits().seconds_unsent:g} s, or comes too slowly"
            await refuse(self._request, HTTPException(408, cause, {"Connection": "close"}), self._receive, self._send)


def _most_connections() -> int:
    if sys.platform != "win32" and (descriptors := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) > 0:
        return min(limits().connections, descriptors - min(_OTHER_DESCRIPTORS, descriptors // 2))
    return limits().connections
