"""The worlds of this process, and the tasks that keep them going."""

import asyncio
import os
import socket
from collections.abc import Callable, Iterable

from prometheus_client import Metric

from realizer.engine.config import Config
from realizer.engine.world import DEFAULT
from realizer.server import metrics
from realizer.server.admission import check_room
from realizer.server.directory import WorkerData
from realizer.server.folder_watcher import reload_forever
from realizer.server.ticker import Ticker
from realizer.server.vmc import Vmc
from realizer.server.worlds import Worlds
from realizer.speech.synthesizer import shared_synthesizer


class Stage:
    """The `Directory` of a service in one process, and of each worker. `tell` gets news of the user's files."""

    def __init__(
        self, config: Config, tell: Callable[[str], None], *, has_default: bool = True, is_successor: bool = False
    ) -> None:
        self.worlds = Worlds(config, is_successor=is_successor)
        self._config, self._has_default = config, has_default
        self._tell = tell if has_default else lambda line: None  # One speaks for all.
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def is_running(self) -> bool:
        return bool(self._tasks) and not self._tasks[0].done()

    async def start(self) -> None:
        worlds, config = self.worlds, self._config
        # So that the first block finds the speech worker awake.
        shared_synthesizer().prepare(config.roster().find(config.voice))
        work = [Ticker(worlds).run, worlds.expire_forever]
        if self._has_default:
            if DEFAULT not in worlds.by_name:
                worlds.adopt(DEFAULT, await asyncio.to_thread(worlds.new_world))
                self._tell_of_files()
            work += Vmc(config, worlds, self._tell).work
        if config.motion_units or config.bindings:
            work.append(lambda: reload_forever(worlds, self._tell))
        self._tasks = [asyncio.create_task(each()) for each in work]
        for task in self._tasks:
            task.add_done_callback(lambda done: done.cancelled() or done.result())  # The loop logs what this raises.

    async def close(self) -> None:
        await self.worlds.close()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def names(self) -> list[str]:
        return list(self.worlds.by_name)

    def check_room(self) -> None:
        check_room(len(self.worlds.by_name), self.worlds.admission.load)

    async def make(self, name: str) -> bool:
        return await self.worlds.make(name)

    async def end(self, name: str) -> None:
        await self.worlds.end(self.worlds.find(name))

    def workers(self) -> list[WorkerData]:
        return [WorkerData(socket.gethostname(), os.getpid(), round(self.worlds.admission.load, 3), self.names())]

    async def measure(self) -> Iterable[Metric]:
        metrics.LOAD.set(self.worlds.admission.load)
        return metrics.REGISTRY.collect()

    def _tell_of_files(self) -> None:
        for avatar in (character.avatar for character in self.worlds.find(DEFAULT).world.characters.values()):
            for warning in avatar.warnings:
                self._tell(f"{avatar.title}: warning: {warning}")
        for entry in self.worlds.folders.lexicon.bindings.passed_over:
            self._tell(f"{entry.fault}; this entry is passed over")
