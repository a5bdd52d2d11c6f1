"""Workers as actors of the Ray cluster that has been joined."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import ray

from realizer.base.errors import RealizerError
from realizer.server.workers.worker import Worker


class _Actor:
    """To its worker it is the `Transport` to the front, which calls `deliver` and `collect`."""

    def __init__(self, folder: Path) -> None:
        with suppress(OSError):  # Then no relative path of the settings can be meant.
            os.chdir(folder)
        self._inbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue(1)
        self._work: asyncio.Task[None] | None = None

    async def deliver(self, data: bytes) -> None:
        self._work = self._work or asyncio.create_task(Worker(self).run())
        self._inbox.put_nowait(data)

    async def collect(self) -> bytes:
        return await self._outbox.get()

    async def send(self, data: bytes) -> None:
        await self._outbox.put(data)

    async def receive(self) -> bytes:
        return await self._inbox.get()


class _ActorHandle:
    def __init__(self, actor: Any) -> None:
        self._actor = actor

    async def send(self, data: bytes) -> None:
        await _outcome(self._actor.deliver.remote(data))

    async def receive(self) -> bytes:
        data: bytes = await _outcome(self._actor.collect.remote())
        return data

    async def end(self) -> None:
        await asyncio.to_thread(ray.kill, self._actor)


class ActorLauncher:
    """The `Launcher` of `--ray`. Each worker takes one of the cluster's CPUs; by default all that are free."""

    def __init__(self, count: int | None) -> None:
        free = int(ray.available_resources().get("CPU", 0))
        self.count = count or free
        if not 0 < self.count <= free:
            self.close()
            raise RealizerError(f"each worker needs a CPU, and the Ray cluster has {free} free; lower --workers")
        self._actor_class = ray.remote(_Actor).options(
            num_cpus=1,
            scheduling_strategy="SPREAD",
            enable_task_events=False,
            runtime_env={"env_vars": {"RAY_worker_niceness": "0"}},  # At Ray's 15, any busy program stalls the frames.
        )

    async def launch(self) -> _ActorHandle:
        return _ActorHandle(await asyncio.to_thread(self._actor_class.remote, Path.cwd()))

    def close(self) -> None:
        ray.shutdown()


async def _outcome(reference: Any) -> Any:
    try:
        return await reference
    except ray.exceptions.RayError as error:
        raise ConnectionResetError from error
