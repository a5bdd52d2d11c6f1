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
from realizer.server.admission import Admission, check_load, check_room
from realizer.server.directory import WorkerData, check_new, no_such_world
from realizer.server.faults import UnavailableError
from realizer.server.workers import cluster
from realizer.server.workers.processes import Processes
from realizer.server.workers.supervisor import Launcher, Supervisor
from realizer.server.workers.worker import Worker
from realizer.server.worlds import FPS

_PROMISED = 0.02
"""The load that a world counts for besides its measured one: a new world is idle, but will soon talk."""
_SECONDS_TO_ANSWER = 3
_RELAYING = 0.2
"""What a viewer costs the front, as a share of what it costs its worker."""
_NO_WORKER = "no worker is running; others are being started"


class WorkerPool:
    """The `Directory` of a service with workers."""

    def __init__(self, config: Config, tell: Callable[[str], None]) -> None:
        if config.ray is not None and (config.vmc is not None or config.vmc_in is not None):
            raise RealizerError("VMC needs the world `default` on this machine, so it cannot be used with --ray")
        self._config, self._tell = config.model_copy(update={"token": None}), tell
        self._launcher: Launcher | None = None
        self._posts: list[Supervisor] = []
        self._keepers: list[asyncio.Task[None]] = []
        self._making: dict[str, asyncio.Task[None]] = {}
        self._coming = Counter[Supervisor]()
        self._viewers = 0
        self._admission = Admission(lambda: _RELAYING * self._viewers, FPS)

    @property
    def is_running(self) -> bool:
        return any(post.up.is_set() for post in self._posts)

    async def start(self) -> None:
        self._launcher = launcher = _launcher(self._config)
        self._posts = [Supervisor(number, launcher, self._config, self._tell) for number in range(launcher.count)]
        for outcome in await asyncio.gather(*(post.fill() for post in self._posts), return_exceptions=True):
            if outcome:
                await self.stop()
                raise outcome
        self._keepers = [asyncio.create_task(post.keep_filled()) for post in self._posts]
        self._keepers.append(asyncio.create_task(self._measure_lateness()))

    async def close(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                await asyncio.gather(*(post.call(Worker.close) for post in self._up()), return_exceptions=True)

    async def stop(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*(post.vacate() for post in self._posts))
        if self._launcher:
            self._launcher.leave()

    def names(self) -> list[str]:
        return [name for post in self._posts for name in post.records]

    def post_of(self, name: str) -> Supervisor:
        """The one that has this world."""
        for post in self._posts:
            if name in post.records:
                return post
        raise no_such_world(name)

    def check_room(self) -> None:
        check_load(self._admission.load)
        refusal = UnavailableError(_NO_WORKER)
        for post in self._up():
            try:
                return check_room(len(post.records), post.load)
            except UnavailableError as error:
                refusal = error
        raise refusal

    @asynccontextmanager
    async def viewer(self) -> AsyncIterator[None]:
        """Every frame passes through the front, so it admits a viewer as the worker does."""
        await self._admission.admit_viewer(lambda: _RELAYING)
        self._viewers += 1
        try:
            yield
        finally:
            self._viewers -= 1

    async def make(self, name: str) -> bool:
        if is_new := name not in self._making and not any(name in post.records for post in self._posts):
            check_new(name, len(self._making) + sum(len(post.records) for post in self._posts))
            check_load(self._admission.load)
            self._making[name] = asyncio.create_task(self._place(name))
            self._making[name].add_done_callback(lambda _: self._making.pop(name))
        if name in self._making:
            await asyncio.shield(self._making[name])
        elif (post := self.post_of(name)).up.is_set():
            with suppress(UnavailableError):  # It exists all the same.
                await post.call(Worker.make, name)  # So that it does not expire just now.
        return is_new

    async def end(self, name: str) -> None:
        await (post := self.post_of(name)).link()
        await post.call(Worker.end, name)

    def workers(self) -> list[WorkerData]:
        return [WorkerData(post.host, post.pid, round(post.load, 3), list(post.records)) for post in self._up()]

    async def measure(self) -> Iterable[Metric]:
        async def measured(post: Supervisor) -> tuple[str, list[Metric]]:
            with suppress(UnavailableError, TimeoutError):
                return str(post.number), await asyncio.wait_for(post.call(Worker.measure), _SECONDS_TO_ANSWER)
            return str(post.number), []

        metrics.LOAD.set(self._admission.load)
        by_worker = dict(await asyncio.gather(*map(measured, self._up())))
        return metrics.merged({"front": metrics.REGISTRY.collect(), **by_worker})

    async def _place(self, name: str) -> None:
        """Only a worker knows for sure whether it is full."""
        refusal = UnavailableError(_NO_WORKER)
        for post in sorted(self._up(), key=lambda p: p.load + _PROMISED * (len(p.records) + self._coming[p])):
            self._coming[post] += 1
            try:
                return await post.call(Worker.make, name)
            except UnavailableError as error:
                if name in post.records:  # Its worker has died since, and the next will have it.
                    return None
                refusal = error
            finally:
                self._coming[post] -= 1
        raise refusal

    async def _measure_lateness(self) -> None:
        """The front steps no world, so its tick is only a timer."""
        while True:
            due = time.monotonic() + 1 / FPS
            await asyncio.sleep(1 / FPS)
            self._admission.note_tick(max(0.0, time.monotonic() - due))

    def _up(self) -> list[Supervisor]:
        return [post for post in self._posts if post.up.is_set()]


def _launcher(config: Config) -> Launcher:
    if config.ray is None:
        return Processes(config.workers or 1)
    cluster.join(config.ray, config.workers)
    from realizer.server.workers.actors import Actors

    return Actors(config.workers)
