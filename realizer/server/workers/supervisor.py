"""The place of one worker, as the front sees it. When the worker dies, another takes its place and its worlds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any, Protocol, TypeVar

from realizer.base.errors import RealizerError
from realizer.engine.config import Config
from realizer.server import metrics
from realizer.server.faults import UnavailableError
from realizer.server.workers.link import Link, Transport
from realizer.server.workers.snapshot import Snapshot
from realizer.server.workers.worker import BETWEEN_PULSES, Heartbeat, News, Worker

_log = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_SILENCE = 10.0
"""[s] after which a worker counts as dead."""
_SILENCE_AT_FIRST = 120.0
_PATIENCE = 30.0
"""[s] for which a client waits while its worker is replaced."""
_BETWEEN_TRIES = 5.0


class Hired(Transport, Protocol):
    """The line to a new worker."""

    async def end(self) -> None:
        """Leave nothing of it."""


class Launcher(Protocol):
    """Where workers come from."""

    count: int

    async def hire(self) -> Hired: ...

    def leave(self) -> None:
        """After the last worker has ended."""


class Supervisor:
    """The first of them has the world `default`."""

    def __init__(self, number: int, launcher: Launcher, config: Config, tell: Callable[[str], None]) -> None:
        self.number = number
        self.records: dict[str, Snapshot] = {}
        """By the name of each world."""
        self.load = 0.0
        self.host, self.pid = "", 0
        self.up = asyncio.Event()
        self._launcher, self._config, self._tell = launcher, config, tell
        self._silence_left = 0.0
        self._running: asyncio.Task[None] | None = None

    async def fill(self) -> None:
        """Start a worker, with the worlds that were here."""
        hired = await self._launcher.hire()
        self._link, self._silence_left = Link(hired, on_note=self._hear), _SILENCE_AT_FIRST
        self._running = asyncio.create_task(self._run(hired))
        level = logging.getLogger("realizer").getEffectiveLevel()
        try:
            self.host, self.pid = await self.call(Worker.prepare, self._config, self.number == 0, self.pid > 0, level)
            await self.call(Worker.start, {name: record.brought_up_to_now() for name, record in self.records.items()})
        except RealizerError:
            await self.vacate()
            raise
        if not self._link.is_cut:
            self.up.set()

    async def keep_filled(self) -> None:
        """For ever, after the first `fill`."""
        while self._running:
            await asyncio.wait([self._running])
            metrics.LOST_WORKERS.inc()
            _log.error("worker %d on %s is lost; its %d worlds begin again", self.pid, self.host, len(self.records))
            while not self.up.is_set():
                try:
                    await self.fill()
                except (RealizerError, OSError) as error:
                    _log.error("a worker cannot start: %s", error)
                    await asyncio.sleep(_BETWEEN_TRIES)

    async def vacate(self) -> None:
        """End the worker."""
        if self._running:
            self._link.cut()
            await asyncio.wait([self._running])

    async def link(self) -> Link:
        """It waits for a worker that is being replaced."""
        try:
            async with asyncio.timeout(_PATIENCE):
                while not (self.up.is_set() and not self._link.is_cut):
                    self.up.clear()
                    await self.up.wait()
        except TimeoutError:
            raise UnavailableError("this world's worker is lost, and no other has started yet") from None
        return self._link

    async def call(self, method: Callable[..., Awaitable[_Result]], *arguments: object) -> _Result:
        """Have the present worker run one of `Worker`'s methods."""
        with closing(self._link.open((method, *arguments))) as channel:
            outcome: tuple[_Result, Exception | None] | None = await channel.receive()
        if outcome is None:
            raise UnavailableError("a worker has died; the log may say why")
        if outcome[1]:
            raise outcome[1]
        return outcome[0]

    async def _run(self, hired: Hired) -> None:
        watching = asyncio.create_task(self._watch())
        try:
            await self._link.run()
        finally:
            self.up.clear()
            watching.cancel()
            await hired.end()

    async def _watch(self) -> None:
        """It counts its own beats and reads no clock, so a stall of this process kills no worker."""
        while self._silence_left > 0:
            await asyncio.sleep(BETWEEN_PULSES)
            self._silence_left -= BETWEEN_PULSES
        self._link.cut()

    def _hear(self, note: Any) -> None:
        match note:
            case News(world, None):
                self.records.pop(world, None)
            case News(world, changes) if changes:
                self.records.setdefault(world, Snapshot()).update(changes)
            case Heartbeat(load):
                self.load, self._silence_left = load, _SILENCE
            case str():
                self._tell(note)
