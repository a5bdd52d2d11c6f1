"""A worker: the service without its guards and its port. The front sends it requests and calls over a link."""

import asyncio
import logging
import os
import socket
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from prometheus_client import Metric
from starlette.middleware import Middleware
from starlette.types import Message, Scope

from realizer.base.errors import RealizerError
from realizer.base.limits import USUAL_LIMITS, Limits, limit_scope, use_limits
from realizer.engine.config import Config
from realizer.engine.world import World
from realizer.server.client_limits import ClientLimits
from realizer.server.faults import FaultError
from realizer.server.history import History
from realizer.server.interpreter import keep_responsive
from realizer.server.log import log_to_standard_error
from realizer.server.routes.service import assemble
from realizer.server.served_world import ServedWorld
from realizer.server.stage import Stage
from realizer.server.workers.link import Channel, Link, Transport
from realizer.server.workers.snapshot import Snapshot, SnapshotWriter, restored
from realizer.speech.synthesizer import shared_synthesizer

_log = logging.getLogger(__name__)

BETWEEN_PULSES = 0.5
"""[s]"""
_LARGEST_PIECE = 250_000
"""Of a response. Copying a whole avatar at once would make a tick late."""


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """The note that a worker lives."""

    load: float


@dataclass(frozen=True, slots=True)
class News:
    """The note that a world's `Snapshot` has changed; with no changes, that the world has ended."""

    world: str
    changes: dict[str, object] | None


def size_of(message: Message) -> int:
    """About as many bytes does an ASGI message carry."""
    return len(message.get("bytes") or message.get("text") or message.get("body") or b"")


class Worker:
    """A channel is opened with a request's ASGI scope, or with one of these methods and its arguments."""

    def __init__(self, line: Transport) -> None:
        self._link = Link(line, on_open=self._answer)
        self._tasks: set[asyncio.Task[None]] = set()
        self._limits = USUAL_LIMITS

    async def run(self) -> None:
        """Until the front has gone."""
        try:
            await self._link.run()
        finally:
            shared_synthesizer().close()

    async def prepare(self, config: Config, has_default: bool, is_successor: bool, level: int) -> tuple[str, int]:
        """Do all that is slow, and log from this `level`. Returns host and process id."""
        log_to_standard_error(level)
        self._limits = Limits(**config.limits)
        use_limits(self._limits)
        self._stage = Stage(config, self._link.note, has_default=has_default, is_successor=is_successor)
        worlds = self._stage.worlds
        self._usual_avatars = {character.avatar.digest for character in worlds.new_world().characters.values()}
        worlds.on_begin, worlds.on_end = self._follow, self._forget
        self._app = assemble(self._stage, [Middleware(ClientLimits, worlds.by_name)])
        return socket.gethostname(), os.getpid()

    async def start(self, lost: dict[str, Snapshot]) -> None:
        """Begin, with the worlds that another has `lost`."""
        worlds, back, began = self._stage.worlds, dict[str, World](), time.monotonic()
        for name, record in lost.items():
            try:
                back[name] = restored(await asyncio.to_thread(worlds.new_world), record)
            except RealizerError as error:
                _log.error("world %r cannot begin again: %s", name, error)
                self._forget(name)
        for name, world in back.items():
            world.move_clock(round((time.monotonic() - began) * world.fps))  # Avatars and voices have taken a while.
            worlds.adopt(name, world, History(lost[name].instance, lost[name].seq))
        await self._stage.start()
        self._spawn(keep_responsive())
        self._spawn(self._beat())

    async def make(self, name: str) -> None:
        await self._stage.make(name)

    async def end(self, name: str) -> None:
        await self._stage.end(name)

    async def measure(self) -> list[Metric]:
        return list(await self._stage.measure())

    async def close(self) -> None:
        await self._stage.close()

    def _follow(self, served: ServedWorld) -> None:
        served.scribe = SnapshotWriter(lambda changes: self._link.note(News(served.name, changes)), self._usual_avatars)
        served.scribe(served, True)

    def _forget(self, name: str) -> None:
        self._link.note(News(name, None))

    async def _beat(self) -> None:
        while self._stage.is_running:
            self._link.note(Heartbeat(self._stage.worlds.admission.load))
            await asyncio.sleep(BETWEEN_PULSES)

    def _answer(self, channel: Channel, greeting: Any) -> None:
        self._spawn(self._serve(channel, greeting) if isinstance(greeting, dict) else self._call(channel, *greeting))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        with limit_scope(self._limits):
            self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _call(self, channel: Channel, method: Callable[..., Awaitable[object]], *arguments: object) -> None:
        try:
            await channel.send((await method(self, *arguments), None))
        except RealizerError as error:
            await channel.send((None, error))
        except Exception:
            _log.exception("a worker has failed at %s", method.__name__)
            await channel.send((None, FaultError()))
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
