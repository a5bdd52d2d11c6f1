"""Middleware that limits the connections, message rate and body size of one world's clients, on every route."""

import asyncio
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import lru_cache
from time import monotonic

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Send

from realizer.base.limits import limits
from realizer.engine.world import DEFAULT
from realizer.server.access import PROBES, Guard
from realizer.server.problems import request_id_of, socket_error
from realizer.server.rate_limit import RateLimit
from realizer.server.served_world import ServedWorld
from realizer.server.tokens import grant_of

_log = logging.getLogger(__name__)

_WORLD = re.compile(r"/worlds/([^/]+)/")
_SERVICE_PATHS = ("/worlds", "/workers", "/metrics", *PROBES, "/playground/", "/docs", "/openapi.json", "/examples")


class _ClientGoneError(OSError):
    """The client has left, or has stopped reading. To Starlette, any `OSError` means that."""


class ClientLimits(Guard):
    """A route that takes a longer body than a command's sets `request.state.body_limit` before it reads."""

    def __init__(self, app: ASGIApp, worlds: Mapping[str, ServedWorld]) -> None:
        super().__init__(app)
        self._worlds = worlds
        self._of_no_world = RateLimit()
        self._of_token_holders = lru_cache(limits().worlds)(lambda world: RateLimit())
        """For pages, by the world of the token: a visitor cannot use up the operator's share, or another world's."""

    def check(self, connection: HTTPConnection) -> None:
        if connection.scope["path"] not in PROBES:
            self._rate_limit(connection).check_connection()

    async def forward(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        with self._rate_limit(connection).connected(), send_timeout(connection, send) as send:
            is_socket = connection.scope["type"] == "websocket"
            receive = _limit_message_rate(receive, send) if is_socket else _limit_body(connection, receive)
            await super().forward(connection, receive, send)

    def _rate_limit(self, connection: HTTPConnection) -> RateLimit:
        """Pages, and making and ending worlds, count for none; so one that is flooded can be ended."""
        if served := self._worlds.get(world_of(connection)):
            return served.rate_limit
        grant = grant_of(connection)
        return self._of_token_holders(grant.world) if grant else self._of_no_world


def world_of(connection: HTTPConnection) -> str:
    """The name of the world that a request concerns; empty if it concerns the whole service."""
    path: str = connection.scope["path"]
    if named := _WORLD.match(path):
        return "" if path[named.end() :] == "tokens" else named[1]  # Only the front can sign.
    return "" if path == "/" or path.startswith(_SERVICE_PATHS) else DEFAULT


@contextmanager
def send_timeout(connection: HTTPConnection, send: Send) -> Iterator[Send]:
    """A `send` that ends the `with` block if the client has left, or takes nothing for too long."""
    if not hasattr(connection.state, "abort"):  # A worker has no socket, and leaves this to the front.
        yield send
        return
    try:
        with closing(_TimedSender(connection, send)) as sender:
            yield sender.send
    except* _ClientGoneError:
        pass


class _TimedSender:
    """One timer serves all messages, since one for each would cost about as much as sending it."""

    def __init__(self, connection: HTTPConnection, send: Send) -> None:
        self._connection, self._send = connection, send
        self._under_way = 0
        self._waiting_since = 0.0
        self._is_cut_off = False
        self._check()

    async def send(self, message: Message) -> None:
        if not self._under_way:
            self._waiting_since = monotonic()
        self._under_way += 1
        try:
            await self._send(message)
        except OSError:
            raise _ClientGoneError from None
        finally:
            self._under_way -= 1
        if self._is_cut_off:
            raise _ClientGoneError
        if self._under_way:
            self._waiting_since = monotonic()

    def close(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        seconds_left = limits().seconds_unread - (monotonic() - self._waiting_since if self._under_way else 0)
        if seconds_left > 0:
            self._timer = asyncio.get_running_loop().call_later(seconds_left, self._check)
        else:
            _log.warning("world %r: a client that has stopped reading is cut off", world_of(self._connection))
            self._is_cut_off = True
            self._connection.state.abort()  # That ends the sends that wait.


def _limit_body(connection: HTTPConnection, receive: Receive) -> Receive:
    connection.state.body_limit = limits().command_bytes
    size = 0

    async def limited_receive() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if message.get("body") and size > connection.state.body_limit:
            raise HTTPException(413, f"the body may have at most {connection.state.body_limit} bytes")
        return message

    return limited_receive


def _limit_message_rate(receive: Receive, send: Send) -> Receive:
    """Each socket has a rate of its own, so that a flood on one costs the world's others no message."""
    rate_limit = RateLimit()

    async def limited_receive() -> Message:
        while (message := await receive())["type"] == "websocket.receive":
            await asyncio.sleep(0)  # A socket with buffered messages would never let the worlds be stepped.
            try:
                rate_limit.take_message()
                break
            except HTTPException as refusal:
                error = socket_error(refusal, request_id_of(message.get("text") or ""))
            try:
                await send(error)
            except OSError:
                return {"type": "websocket.disconnect", "code": 1006}
        return message

    return limited_receive
