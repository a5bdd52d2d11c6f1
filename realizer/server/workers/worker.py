"""A worker: the service without its guards and its port. The front sends it requests and calls over a link."""

import asyncio
import logging
import os
import socket
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NamedTuple

from prometheus_client import Metric
from starlette.middleware import Middleware
from starlette.types import Message, Scope

from realizer.base.errors import RealizerError
from realizer.base.jit.kernels import load_kernels
from realizer.base.limits import USUAL_LIMITS, Limits, limit_scope, use_limits
from realizer.engine.config import Config
from realizer.engine.world import World
from realizer.server.client_limits import ClientLimits
from realizer.server.faults import InternalError
from realizer.server.history import FeedbackHistory
from realizer.server.interpreter import tune_interpreter
from realizer.server.local_worlds import LocalWorlds
from realizer.server.log import log_to_standard_error
from realizer.server.routes.service import assemble
from realizer.server.served_world import ServedWorld
from realizer.server.workers.link import Channel, Link, Transport
from realizer.server.workers.snapshot import Snapshot, SnapshotWriter, restore
from realizer.speech.synthesizer import shared_synthesizer

_log = logging.getLogger(__name__)

HEARTBEAT_INTERVAL = 0.5
"""[s]"""
_LARGEST_PIECE = 250_000
"""Of a response. Copying a whole avatar at once would make a tick late."""


class Heartbeat(NamedTuple):
    """Tells the front that a worker is alive."""

    load: float


class SnapshotUpdate(NamedTuple):
    """Tells the front that a world's `Snapshot` has changed; with no changes, that the world has ended."""

    world: str
    changes: dict[str, object] | None


def size_of(message: Message) -> int:
    """About as many bytes does an ASGI message carry."""
    return len(message.get("bytes") or message.get("text") or message.get("body") or b"")


class Worker:
    """A channel is opened with a request's ASGI scope, or with one of these methods and its arguments."""

    def __init__(self, transport: Transport) -> None:
        self._link = Link(transport, on_open=self._answer)
        self._tasks: set[asyncio.Task[None]] = set()
        self._limits = USUAL_LIMITS

    async def run(self) -> None:
        """Until the front has gone."""
        try:
            await self._link.run()
        finally:
            shared_synthesizer().close()

    async def prepare(self, config: Config, has_default: bool, is_replacement: bool, level: int) -> tuple[str, int]:
        """Do all that is slow, and log from this `level`. Returns host and process id."""
        log_to_standard_error(level)
        self._limits = Limits(**config.limits)
        use_limits(self._limits)
        loading = asyncio.create_task(asyncio.to_thread(load_kernels))
        while not (await asyncio.wait([loading], timeout=HEARTBEAT_INTERVAL))[0]:  # Compiling may take minutes.
            self._link.notify(Heartbeat(0.0))
        loading.result()
        self._worlds = LocalWorlds(config, self._link.notify, has_default=has_default, is_replacement=is_replacement)
        self._usual_avatars = {character.avatar.digest for character in self._worlds.new_world().characters.values()}
        self._worlds.on_add, self._worlds.on_remove = self._start_snapshots, self._drop_snapshot
        self._app = assemble(self._worlds, [Middleware(ClientLimits, self._worlds.by_name)])
        return socket.gethostname(), os.getpid()

    async def start(self, lost: dict[str, Snapshot]) -> None:
        """Begin, with the worlds that another has `lost`."""
        worlds, restored, began = self._worlds, dict[str, World](), time.monotonic()
        for name, snapshot in lost.items():
            try:
                restored[name] = restore(await asyncio.to_thread(worlds.new_world), snapshot)
            except RealizerError as error:
                _log.error("world %r cannot begin again: %s", name, error)
                self._drop_snapshot(name)
        for name, world in restored.items():
            world.move_clock(round((time.monotonic() - began) * world.fps))  # Avatars and voices have taken a while.
            worlds.add(name, world, FeedbackHistory(lost[name].instance, lost[name].seq))
        await self._worlds.start()
        self._spawn(tune_interpreter(lambda: len(worlds.by_name)))
        self._spawn(self._send_heartbeats())

    async def make(self, name: str) -> None:
        await self._worlds.make(name)

    async def end(self, name: str) -> None:
        await self._worlds.end(name)

    async def measure(self) -> list[Metric]:
        return await self._worlds.measure()

    async def close(self) -> None:
        await self._worlds.close()

    def _start_snapshots(self, served: ServedWorld) -> None:
        served.on_change = SnapshotWriter(
            served, lambda changes: self._link.notify(SnapshotUpdate(served.name, changes)), self._usual_avatars
        )

    def _drop_snapshot(self, name: str) -> None:
        self._link.notify(SnapshotUpdate(name, None))

    async def _send_heartbeats(self) -> None:
        while self._worlds.is_running:
            self._link.notify(Heartbeat(self._worlds.admission.load))
            await asyncio.sleep(HEARTBEAT_INTERVAL)

    def _answer(self, channel: Channel, request: Any) -> None:
        if isinstance(request, dict):
            self._spawn(self._serve(channel, request))
        else:
            self._spawn(self._call(channel, *request))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        with limit_scope(self._limits):
            task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _call(self, channel: Channel, method: Callable[..., Awaitable[object]], *arguments: object) -> None:
        try:
            await channel.send((await method(self, *arguments), None))
        except RealizerError as error:
            await channel.send((None, error))
        except Exception:
            _log.exception("a worker has failed at %s", method.__name__)
            await channel.send((None, InternalError()))
        channel.close()

    async def _serve(self, channel: Channel, scope: Scope) -> None:
        async def receive() -> Message:
            return await channel.receive() or {"type": f"{scope['type']}.disconnect", "code": 1006}

        async def send(message: Message) -> None:
            cursor, body = scope["state"].get("cursor"), message.get("body", b"")
            if len(body) > _LARGEST_PIECE:
                for start in range(0, len(body), _LARGEST_PIECE):
                    await send({**message, "body": body[start : start + _LARGEST_PIECE], "more_body": True})
                message = {**message, "body": b""}
            await channel.send((message, cursor), size_of(message))

        try:
            await self._app(scope, receive, send)
        except Exception:
            _log.exception("a request has failed")
        finally:
            channel.close()
