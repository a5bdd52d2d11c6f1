"""How much of the service one world's clients may take. Like `access`, it holds for every route and socket."""

import asyncio
import json
import logging
import re
import time
from weakref import WeakKeyDictionary

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Send

from realizer.base import limits
from realizer.engine.world import DEFAULT
from realizer.server.access import HEALTH, Guard
from realizer.server.conversation import request_id_of
from realizer.server.hosting import Hosted
from realizer.server.problems import problem_of
from realizer.server.worlds import Worlds

_log = logging.getLogger(__name__)

_WORLD = re.compile(r"/worlds/([^/]+)/")
_BURST = 2
"""The seconds of messages that may come at once."""


class _Ration:
    """A token bucket, and a count of connections."""

    def __init__(self) -> None:
        self.connections = 0
        self._spent_until = 0.0

    def take_message(self) -> None:
        now = time.monotonic()
        spent_until = max(now, self._spent_until) + 1 / limits.MESSAGES_A_SECOND
        if spent_until > now + _BURST:
            raise _too_many(f"at most {limits.MESSAGES_A_SECOND} messages a second are taken; this one is not")
        self._spent_until = spent_until


class _UnreadError(OSError):
    """The client has stopped reading. To Starlette, an `OSError` means that it has gone."""


class Rationing(Guard):
    """A route that takes a longer body than a command's sets `request.state.body_limit` before it reads."""

    def __init__(self, app: ASGIApp, worlds: Worlds) -> None:
        super().__init__(app)
        self._worlds = worlds
        self._rations: WeakKeyDictionary[Hosted, _Ration] = WeakKeyDictionary()
        self._of_no_world = _Ration()

    def check(self, connection: HTTPConnection) -> None:
        if connection.scope["path"] != HEALTH:
            ration = self._ration(connection)
            if ration.connections >= limits.CONNECTIONS_TO_WORLD:
                raise _too_many(f"a world may have at most {limits.CONNECTIONS_TO_WORLD} open requests and sockets")
            ration.take_message()

    async def let_in(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            try:
                async with asyncio.timeout(limits.SECONDS_UNREAD):
                    await send(message)
            except TimeoutError:
                _log.warning("world %r: a client that has stopped reading is cut off", _world_of(connection))
                raise _UnreadError from None

        is_socket = connection.scope["type"] == "websocket"
        receive = _at_a_bounded_rate(receive, send_in_time) if is_socket else _of_bounded_size(connection, receive)
        ration = self._ration(connection)
        ration.connections += 1
        try:
            await super().let_in(connection, receive, send_in_time)
        except* _UnreadError:
            pass
        finally:
            ration.connections -= 1

    def _ration(self, connection: HTTPConnection) -> _Ration:
        """Making and ending worlds counts for none, so that one which is swamped can be ended."""
        hosted = self._worlds.by_name.get(_world_of(connection))
        return self._rations.setdefault(hosted, _Ration()) if hosted else self._of_no_world


def _world_of(connection: HTTPConnection) -> str:
    path: str = connection.scope["path"]
    if named := _WORLD.match(path):
        return named[1]
    return "" if path.startswith(("/worlds", "/metrics")) else DEFAULT


def _of_bounded_size(connection: HTTPConnection, receive: Receive) -> Receive:
    connection.state.body_limit, size = limits.COMMAND_BYTES, 0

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
    ration = _Ration()

    async def bounded() -> Message:
        while (message := await receive())["type"] == "websocket.receive":
            await asyncio.sleep(0)  # A socket with messages in store would never let the worlds be stepped.
            try:
                ration.take_message()
                break
            except HTTPException as refusal:
                error = {"type": "error", "requestId": request_id_of(message.get("text") or ""), **problem_of(refusal)}
            try:
                await send({"type": "websocket.send", "text": json.dumps(error)})
            except OSError:
                return {"type": "websocket.disconnect", "code": 1006}
        return message

    return bounded


def _too_many(cause: str) -> HTTPException:
    return HTTPException(429, cause, {"Retry-After": "1"})
