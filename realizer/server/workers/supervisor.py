"""The front's supervisor of one worker. When that dies, it starts another with snapshots of the same worlds."""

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
from realizer.server.workers.worker import HEARTBEAT_INTERVAL, Heartbeat, SnapshotUpdate, Worker

_log = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_HEARTBEAT_TIMEOUT = 10.0
"""[s] after which a worker counts as dead."""
_START_TIMEOUT = 120.0
"""The same while it starts."""
_REPLACEMENT_TIMEOUT = 30.0
"""[s] for which a client waits while its worker is replaced."""
_RETRY_INTERVAL = 5.0


class WorkerHandle(Transport, Protocol):
    """The transport to a worker that has been launched."""

    async def end(self) -> None:
        """End the worker, by force if need be."""


class Launcher(Protocol):
    """Starts workers: as processes, or as Ray's actors."""

    count: int

    async def launch(self) -> WorkerHandle: ...

    def close(self) -> None:
        """After the last worker has ended."""


class Supervisor:
    """Number 0 has the world `default`."""

    def __init__(self, number: int, launcher: Launcher, config: Config, notify: Callable[[str], None]) -> None:
        self.number = number
        self.snapshots: dict[str, Snapshot] = {}
        """By the name of each world."""
        self.load = 0.0
        self.host, self.pid = "", 0
        self.up = asyncio.Event()
        self._launcher, self._config, self._notify = launcher, config, notify
        self._seconds_left = 0.0
        self._running: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Start a worker, with the worlds that were here."""
        handle = await self._launcher.launch()
        self._link, self._seconds_left = Link(handle, on_notification=self._on_notification), _START_TIMEOUT
        self._running = asyncio.create_task(self._run(handle))
        level = logging.getLogger("realizer").getEffectiveLevel()
        try:
            has_default, is_replacement = self.number == 0, self.pid > 0
            self.host, self.pid = await self.call(Worker.prepare, self._config, has_default, is_replacement, level)
            await self.call(
                Worker.start, {name: snapshot.advanced_to_now() for name, snapshot in self.snapshots.items()}
            )
        except RealizerError:
            await self.stop()
            raise
        if not self._link.is_cut:
            self._seconds_left = _HEARTBEAT_TIMEOUT
            self.up.set()

    async def restart_forever(self) -> None:
        """For ever, after the first `start`."""
        while self._running:
            await asyncio.wait([self._running])
            metrics.LOST_WORKERS.inc()
            _log.error("worker %d on %s is lost; its %d worlds begin again", self.pid, self.host, len(self.snapshots))
            while not self.up.is_set():
                try:
                    await self.start()
                except (RealizerError, OSError) as error:
                    _log.error("a worker cannot start: %s", error)
                    await asyncio.sleep(_RETRY_INTERVAL)

    async def stop(self) -> None:
        """End the worker."""
        if self._running:
            self._link.cut()
            await asyncio.wait([self._running])

    async def link(self) -> Link:
        """It waits for a worker that is being replaced."""
        try:
            async with asyncio.timeout(_REPLACEMENT_TIMEOUT):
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
        result, error = outcome
        if error:
            raise error
        return result

    async def _run(self, handle: WorkerHandle) -> None:
        watchdog = asyncio.create_task(self._watchdog())
        try:
            await self._link.run()
        finally:
            self.up.clear()
            watchdog.cancel()
            await handle.end()

    async def _watchdog(self) -> None:
        """It counts its own sleeps and reads no clock, so a stall of this process kills no worker."""
        while self._seconds_left > 0:
            await asyncio.sleep(HEARTBEAT_INTERVAL)
            self._seconds_left -= HEARTBEAT_INTERVAL
        self._link.cut()

    def _on_notification(self, message: Any) -> None:
        match message:
            case SnapshotUpdate(world, None):
                self.snapshots.pop(world, None)
            case SnapshotUpdate(world, changes) if changes:
                self.snapshots.setdefault(world, Snapshot()).update(changes)
            case Heartbeat(load):
                self.load, self._seconds_left = load, _HEARTBEAT_TIMEOUT if self.up.is_set() else _START_TIMEOUT
            case str():
                self._notify(message)
