"""Middleware that forwards a world's requests and sockets to its worker. A stream goes on with a new worker."""

import asyncio
from contextlib import closing, nullcontext

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from realizer.base.errors import RealizerError
from realizer.server.access import Guard
from realizer.server.client_limits import send_timeout, world_of
from realizer.server.faults import UnavailableError
from realizer.server.problems import refuse, request_id_of, socket_error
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

    async def forward(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        world = world_of(connection)
        if not world:
            await super().forward(connection, receive, send)
            return
        with send_timeout(connection, send) as send:
            request = _ProxiedRequest(connection.scope, receive, send)
            is_viewer = connection.scope["type"] == "websocket" and connection.scope["path"].endswith("/frames")
            try:
                async with self._pool.viewer() if is_viewer else nullcontext():
                    while not await request.serve(await self._pool.supervisor_of(world).link()):
                        await request.fail_requests()
            except RealizerError as error:
                if request.is_answered:
                    await request.abort()
                else:
                    await refuse(connection, error, receive, send)


class _ProxiedRequest:
    """One request or socket."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.is_answered = False
        """Whether the client has had the start of a response, or its socket is accepted."""
        self._scope = {key: scope[key] for key in (*_PASSED_ON, "extensions") if key in scope}
        self._receive, self._send = receive, send
        self._first_message: Message | None = None
        self._cursor: int | None = None
        """Only a stream has one."""
        self._unanswered: set[str | int] = set()

    async def serve(self, link: Link) -> bool:
        """False if the worker has died, and another can go on from here."""
        with closing(link.open(self._scope | {"state": {"cursor": self._cursor}})) as channel:
            sending = asyncio.create_task(self._send_to_worker(channel))
            try:
                # In a task of its own, or each frame would resume every middleware above.
                await asyncio.create_task(self._send_to_client(channel))
            finally:
                sending.cancel()
        if channel.is_cut and self._cursor is None:
            raise UnavailableError(_LOST)
        return not channel.is_cut

    async def fail_requests(self) -> None:
        """Answer the commands on a socket that the dead worker did not."""
        while self._unanswered:
            await self._send(socket_error(UnavailableError(_LOST), self._unanswered.pop()))

    async def abort(self) -> None:
        """A file that has been begun is left unfinished, so that the client can tell."""
        if self._scope["type"] == "websocket":
            await self._send({"type": "websocket.close", "code": GOING_AWAY})
        elif self._cursor is not None:
            await self._send({"type": "http.response.body"})

    async def _send_to_worker(self, channel: Channel) -> None:
        if self._first_message:
            await channel.send(self._first_message)
        while not (message := await self._receive())["type"].endswith(".disconnect"):
            self._first_message = self._first_message or message
            if "requestId" in (text := message.get("text") or "") and (asked := request_id_of(text)) is not None:
                self._unanswered.add(asked)
            await channel.send(message, size_of(message))
        channel.close()

    async def _send_to_client(self, channel: Channel) -> None:
        if self.is_answered:  # The new worker starts its answer again, which the client must not see.
            start = await channel.receive()
            if start and start[0].get("status", 200) != 200:
                raise UnavailableError(_LOST)
        while item := await channel.receive():
            message, self._cursor = item
            self.is_answered = True
            if self._unanswered and (text := message.get("text") or "").startswith(_ANSWERS):
                self._unanswered.discard(request_id_of(text))
            await self._send(message)
