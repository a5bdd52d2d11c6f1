"""How much of the service one world's clients may take. Like `access`, it holds for every route and socket."""

import asyncio
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Send

from realizer.base.limits import limits
from realizer.engine.world import DEFAULT
from realizer.server.access import PROBES, Guard
from realizer.server.problems import problem_of
from realizer.server.ration import RateLimit
from realizer.server.routes.command_socket import request_id_of
from realizer.server.served_world import ServedWorld
from realizer.server.tokens import grant_of

_log = logging.getLogger(__name__)

_WORLD = re.compile(r"/worlds/([^/]+)/")
_OF_THE_SERVICE = ("/worlds", "/workers", "/metrics", *PROBES, "/playground/", "/docs", "/openapi.json", "/examples")


class _GoneError(OSError):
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
            self._ration(connection).check_connection()

    async def let_in(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        with self._ration(connection).connected(), sending_in_time(connection, send) as send:
            is_socket = connection.scope["type"] == "websocket"
            receive = _at_a_bounded_rate(receive, send) if is_socket else _of_bounded_size(connection, receive)
            await super().let_in(connection, receive, send)

    def _ration(self, connection: HTTPConnection) -> RateLimit:
        """Pages, and making and ending worlds, count for none; so one that is swamped can be ended."""
        if served := self._worlds.get(world_of(connection)):
            return served.ration
        grant = grant_of(connection)
        return self._of_token_holders(grant.world) if grant else self._of_no_world


def world_of(connection: HTTPConnection) -> str:
    """The name of the world that a request concerns; empty if it concerns the whole service."""
    path: str = connection.scope["path"]
    if named := _WORLD.match(path):
        return "" if path[named.end() :] == "tokens" else named[1]  # Only the front can sign.
    return "" if path == "/" or path.startswith(_OF_THE_SERVICE) else DEFAULT


@contextmanager
def sending_in_time(connection: HTTPConnection, send: Send) -> Iterator[Send]:
    """A `send` that ends the `with` block if the client has left, or takes nothing for too long."""
    has_socket = hasattr(connection.state, "abort")  # A worker has none, and leaves the timing to the front.

    async def send_in_time(message: Message) -> None:
        try:
            async with asyncio.timeout(limits().seconds_unread if has_socket else None):
                await send(message)
        except OSError as error:
            if isinstance(error, TimeoutError):
                _log.warning("world %r: a client that has stopped reading is cut off", world_of(connection))
                connection.state.abort()
                await asyncio.sleep(0)  # So that uvicorn knows that no more is to be sent.
            raise _GoneError from None

    try:
        yield send_in_time
    except* _GoneError:
        pass


def _of_bounded_size(connection: HTTPConnection, receive: Receive) -> Receive:
    connection.state.body_limit, size = limits().command_bytes, 0

    async def bounded() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if message.get("body") and size > connection.state.body_limit:
            raise HTTPException(413, f"the body may have at most {connection.state.body_limit} bytes")
        return message

    return bounded


def _at_a_bounded_rate(receive: Receive, send: Send) -> Receive:
    """Each socket has a rate of its own, so that a flood on one costs the world's others no message."""
    ration = RateLimit()

    async def bounded() -> Message:
        while (message := await receive())["type"] == "websocket.receive":
            await asyncio.sleep(0)  # A socket with messages in store would never let the worlds be stepped.
            try:
                ration.take_message()
                break
            except HTTPException as refusal:
                error = {"type": "error", "requestId": request_id_of(message.get("text") or ""), **problem_of(refusal)}
            try:
                await send({"type": "websocket.send", "text": json.dumps(error, separators=(",", ":"))})
            except OSError:
                return {"type": "websocket.disconnect", "code": 1006}
        return message

    return bounded
