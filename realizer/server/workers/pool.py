"""All workers: which has a world, and which gets the next."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress

from prometheus_client import Metric

from realizer.base.errors import RealizerError
from realizer.engine.config import Config
from realizer.server import metrics
from realizer.server.admission import FPS, Admission, check_load, check_room
from realizer.server.directory import WorkerData, check_new, no_such_world
from realizer.server.faults import UnavailableError
from realizer.server.workers import cluster
from realizer.server.workers.processes import ProcessLauncher
from realizer.server.workers.supervisor import Launcher, Supervisor
from realizer.server.workers.worker import Worker

_RESERVED_LOAD = 0.01
"""The load that a world counts for besides its measured one: a new world is idle, but will soon talk."""
_SECONDS_TO_ANSWER = 3
_PROXY_DEMAND = 0.2
"""What a viewer costs the front, as a share of what it costs its worker."""
_NO_WORKER = "no worker is running; others are being started"


class WorkerPool:
    """The `Directory` of a service with workers."""

    def __init__(self, config: Config, notify: Callable[[str], None]) -> None:
        if config.ray is not None and (config.vmc is not None or config.vmc_in is not None):
            raise RealizerError("VMC needs the world `default` on this machine, so it cannot be used with --ray")
        self._config, self._notify = config.model_copy(update={"token": None}), notify
        self._launcher: Launcher | None = None
        self._workers: list[Supervisor] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._making: dict[str, asyncio.Task[None]] = {}
        self._worlds_being_made = Counter[Supervisor]()
        self._viewers = 0
        self._admission = Admission(lambda: _PROXY_DEMAND * self._viewers)

    @property
    def is_running(self) -> bool:
        return any(worker.up.is_set() for worker in self._workers)

    async def start(self) -> None:
        self._launcher = launcher = _make_launcher(self._config)
        self._workers = [Supervisor(number, launcher, self._config, self._notify) for number in range(launcher.count)]
        for outcome in await asyncio.gather(*(worker.start() for worker in self._workers), return_exceptions=True):
            if outcome:
                await self.stop()
                raise outcome
        self._tasks = [asyncio.create_task(worker.restart_forever()) for worker in self._workers]
        self._tasks.append(asyncio.create_task(self._measure_lateness()))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                await asyncio.gather(*(worker.call(Worker.close) for worker in self._running()), return_exceptions=True)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(worker.stop() for worker in self._workers))
        if self._launcher:
            self._launcher.close()

    def names(self) -> list[str]:
        return [name for worker in self._workers for name in worker.snapshots]

    def supervisor_of(self, name: str) -> Supervisor:
        """The one that has this world."""
        for worker in self._workers:
            if name in worker.snapshots:
                return worker
        raise no_such_world(name)

    def check_room(self) -> None:
        check_load(self._admission.load)
        refusal = UnavailableError(_NO_WORKER)
        for worker in self._running():
            try:
                return check_room(len(worker.snapshots), worker.load)
            except UnavailableError as error:
                refusal = error
        raise refusal

    @asynccontextmanager
    async def viewer(self) -> AsyncIterator[None]:
        """Every frame passes through the front, so it admits a viewer as the worker does."""
        await self._admission.admit_viewer(lambda: _PROXY_DEMAND)
        self._viewers += 1
        try:
            yield
        finally:
            self._viewers -= 1

    async def make(self, name: str) -> bool:
        names = self.names()
        is_new = name not in self._making and name not in names
        if is_new:
            check_new(name, len(self._making) + len(names))
            check_load(self._admission.load)
            self._making[name] = asyncio.create_task(self._place(name))
            self._making[name].add_done_callback(lambda _: self._making.pop(name))
        if name in self._making:
            await asyncio.shield(self._making[name])
        elif (worker := self.supervisor_of(name)).up.is_set():
            with suppress(UnavailableError):  # It exists all the same.
                await worker.call(Worker.make, name)  # So that it does not expire just now.
        return is_new

    async def end(self, name: str) -> None:
        worker = self.supervisor_of(name)
        await worker.link()
        await worker.call(Worker.end, name)

    def workers(self) -> list[WorkerData]:
        return [
            WorkerData(worker.host, worker.pid, round(worker.load, 3), list(worker.snapshots))
            for worker in self._running()
        ]

    async def measure(self) -> Iterable[Metric]:
        async def measured(worker: Supervisor) -> tuple[str, list[Metric]]:
            with suppress(UnavailableError, TimeoutError):
                return str(worker.number), await asyncio.wait_for(worker.call(Worker.measure), _SECONDS_TO_ANSWER)
            return str(worker.number), []

        metrics.LOAD.set(self._admission.load)
        by_worker = dict(await asyncio.gather(*map(measured, self._running())))
        return metrics.merged({"front": metrics.REGISTRY.collect(), **by_worker})

    async def _place(self, name: str) -> None:
        """Only a worker knows for sure whether it is full."""

        def expected_load(worker: Supervisor) -> float:
            return worker.load + _RESERVED_LOAD * (len(worker.snapshots) + self._worlds_being_made[worker])

        refusal = UnavailableError(_NO_WORKER)
        for worker in sorted(self._running(), key=expected_load):
            self._worlds_being_made[worker] += 1
            try:
                return await worker.call(Worker.make, name)
            except UnavailableError as error:
                if name in worker.snapshots:  # Its worker has died since, and the next will have it.
                    return None
                refusal = error
            finally:
                self._worlds_being_made[worker] -= 1
        raise refusal

    async def _measure_lateness(self) -> None:
        """The front steps no world, so its tick is only a timer."""
        while True:
            due = time.monotonic() + 1 / FPS
            await asyncio.sleep(1 / FPS)
            self._admission.note_tick(max(0.0, time.monotonic() - due))

    def _running(self) -> list[Supervisor]:
        return [worker for worker in self._workers if worker.up.is_set()]


def _make_launcher(config: Config) -> Launcher:
    if config.ray is None:
        return ProcessLauncher(config.workers or 1)
    cluster.join(config.ray, config.workers)
    from realizer.server.workers.actors import ActorLauncher

    return ActorLauncher(config.workers)
