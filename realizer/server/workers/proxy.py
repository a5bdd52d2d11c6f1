"""Passing a world's requests and sockets on to its worker. A stream outlives the worker, and goes on with the next."""

import asyncio
import json
from contextlib import closing, nullcontext

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from realizer.base.errors import RealizerError
from realizer.server.access import Guard
from realizer.server.client_limits import sending_in_time, world_of
from realizer.server.faults import UnavailableError
from realizer.server.problems import problem_of, refuse
from realizer.server.routes.command_socket import request_id_of
from realizer.server.routes.streams import GOING_AWAY
from realizer.server.workers.link import Channel, Link
from realizer.server.workers.pool import WorkerPool
from realizer.server.workers.worker import size_of

_PASSED_ON = ("type", "asgi", "http_version", "method", "scheme", "path", "root_path", "query_string", "headers")
_ANSWERS = ('{"type":"result"', '{"type":"error"')
_LOST = "this world's worker has died, and its blocks are lost; the world begins again"


class Proxy(Guard):
    """What concerns no world goes on to the application."""

    def __init__(self, app: ASGIApp, pool: WorkerPool) -> None:
        super().__init__(app)
        self._pool = pool

    async def let_in(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        if not world_of(connection):
            return await super().let_in(connection, receive, send)
        with sending_in_time(connection, send) as send:
            visit = _Visit(connection.scope, receive, send)
            is_viewer = connection.scope["type"] == "websocket" and connection.scope["path"].endswith("/frames")
            try:
                async with self._pool.viewer() if is_viewer else nullcontext():
                    while not await visit.is_served(await self._pool.post_of(world_of(connection)).link()):
                        await visit.fail_requests()
            except RealizerError as error:
                await (visit.break_off() if visit.is_answered else refuse(connection, error, receive, send))
        return None


class _Visit:
    """One request or socket."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.is_answered = False
        """Whether the client has had the start of a response, or its socket is accepted."""
        self._scope = {key: scope[key] for key in (*_PASSED_ON, "extensions") if key in scope}
        self._receive, self._send = receive, send
        self._opening: Message | None = None
        self._cursor: int | None = None
        """Only a stream has one."""
        self._unanswered: set[str | int] = set()

    async def is_served(self, link: Link) -> bool:
        """False if the worker has died, and another can go on from here."""
        with closing(link.open(self._scope | {"state": {"cursor": self._cursor}})) as channel:
            passing_up = asyncio.create_task(self._pass_up(channel))
            try:
                await self._pass_down(channel)
            finally:
                passing_up.cancel()
        if channel.is_cut and self._cursor is None:
            raise UnavailableError(_LOST)
        return not channel.is_cut

    async def fail_requests(self) -> None:
        """Answer the commands on a socket that the dead worker did not."""
        while self._unanswered:
            error = {"type": "error", "requestId": self._unanswered.pop(), **problem_of(UnavailableError(_LOST))}
            await self._send({"type": "websocket.send", "text": json.dumps(error)})

    async def break_off(self) -> None:
        """A file that has been begun is left unfinished, so that the client can tell."""
        if self._scope["type"] == "websocket":
            await self._send({"type": "websocket.close", "code": GOING_AWAY})
        elif self._cursor is not None:
            await self._send({"type": "http.response.body"})

    async def _pass_up(self, channel: Channel) -> None:
        if self._opening:
            await channel.send(self._opening)
        while not (message := await self._receive())["type"].endswith(".disconnect"):
            self._opening = self._opening or message
            if "requestId" in (text := message.get("text") or "") and (asked := request_id_of(text)) is not None:
                self._unanswered.add(asked)
            await channel.send(message, size_of(message))
        channel.close()

    async def _pass_down(self, channel: Channel) -> None:
        if self.is_answered and (again := await channel.receive()) and again[0].get("status", 200) != 200:
            raise UnavailableError(_LOST)
        while item := await channel.receive():
            message, self._cursor = item
            self.is_answered = True
            if self._unanswered and (text := message.get("text") or "").startswith(_ANSWERS):
                self._unanswered.discard(request_id_of(text))
            await self._send(message)
