"""The worlds of this process by name, and the tasks that keep them going."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from functools import partial

from prometheus_client import Metric

from realizer.base.limits import limits
from realizer.engine.config import Config, user_folders
from realizer.engine.world import DEFAULT, World
from realizer.listening.anticipators import KINDS, make_anticipator
from realizer.server import metrics
from realizer.server.admission import FPS, Admission, check_room
from realizer.server.directory import WorkerData, check_new, no_such_world
from realizer.server.folder_watcher import watch_folders
from realizer.server.history import FeedbackHistory
from realizer.server.interpreter import world_has_ended
from realizer.server.plugins import ThreadedAnticipator, ThreadedUnit
from realizer.server.served_world import ServedWorld
from realizer.server.ticker import Ticker
from realizer.server.vmc import Vmc
from realizer.speech.synthesizer import shared_synthesizer

_log = logging.getLogger(__name__)


class LocalWorlds:
    """The `Directory` of a service in one process, and of each worker. `notify` gets news of the user's files."""

    def __init__(
        self, config: Config, notify: Callable[[str], None], *, has_default: bool = True, is_replacement: bool = False
    ) -> None:
        self._config, self._has_default = config, has_default
        self._notify = notify if has_default else lambda line: None  # Every worker would report the same.
        self._folders = user_folders(config, at_once=not is_replacement, wrap=ThreadedUnit)
        if is_replacement:  # A file that was broken while the service ran must not keep it from coming back.
            _, faults = self._folders.reload(self._folders.stamps())
            for fault in faults:
                _log.warning("%s; a new worker does without it", fault)
        self.by_name: dict[str, ServedWorld] = {}
        self.admission = Admission(lambda: sum(served.demand for served in self.by_name.values()))
        self.on_add: Callable[[ServedWorld], None] = lambda served: None
        self.on_remove: Callable[[str], None] = lambda name: None
        self._changing = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        """The ticker's is the first."""

    @property
    def is_running(self) -> bool:
        return bool(self._tasks) and not self._tasks[0].done()

    async def start(self) -> None:
        config = self._config
        # So that the first block need not wait for the speech worker to start.
        shared_synthesizer().prepare(config.voice_registry().find(config.voice))
        loops = [Ticker(self.by_name, self.admission, self._remove).run, self._remove_idle_worlds]
        if self._has_default:
            if DEFAULT not in self.by_name:
                self.add(DEFAULT, await asyncio.to_thread(self.new_world))
                self._report_file_warnings()
            loops += Vmc(config, self.by_name, self._notify).loops
        if config.motion_units or config.bindings:
            loops.append(partial(watch_folders, self._folders, self.by_name, self._notify))
        self._tasks = [asyncio.create_task(loop()) for loop in loops]
        for task in self._tasks:
            task.add_done_callback(lambda done: done.cancelled() or done.result())  # The loop logs what this raises.

    async def close(self) -> None:
        await self._changing.acquire()  # For good: no world begins after this.
        await asyncio.gather(*(served.close() for served in self.by_name.values()))

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def names(self) -> list[str]:
        return list(self.by_name)

    def find(self, name: str) -> ServedWorld:
        if name not in self.by_name:
            raise no_such_world(name)
        return self.by_name[name]

    def check_room(self) -> None:
        check_room(len(self.by_name), self.admission.load)

    async def make(self, name: str) -> bool:
        async with self._changing:
            if name in self.by_name:
                self.by_name[name].rate_limit.mark_used()
                return False
            check_new(name, len(self.by_name))
            self.check_room()
            self.add(name, await asyncio.to_thread(self.new_world))
        return True

    async def end(self, name: str) -> None:
        await self._remove(self.find(name))

    def workers(self) -> list[WorkerData]:
        return [WorkerData(socket.gethostname(), os.getpid(), round(self.admission.load, 3), self.names())]

    async def measure(self) -> list[Metric]:
        metrics.LOAD.set(self.admission.load)
        return list(metrics.REGISTRY.collect())

    def new_world(self) -> World:
        """One that is not served yet. Any thread may call this."""
        config = self._config
        world = World(config.model_copy(update={"anticipators": {}}), FPS, lexicon=self._folders.lexicon)
        for name, settings in config.anticipators.items():
            make = partial(make_anticipator, settings.kind, settings.model_extra or {}, config.folder)
            world.add_anticipator(name, make() if settings.kind in KINDS else ThreadedAnticipator(make))
        return world

    def add(self, name: str, world: World, history: FeedbackHistory | None = None) -> None:
        """From now on the world is stepped and served under this name."""
        if world.lexicon is not self._folders.lexicon:  # A file was saved meanwhile.
            world.use_lexicon(self._folders.lexicon)
        self.by_name[name] = ServedWorld(name, world, history or FeedbackHistory())
        self.on_add(self.by_name[name])

    async def _remove(self, served: ServedWorld) -> None:
        await served.close()
        async with self._changing:
            if self.by_name.get(served.name) is served:
                world_has_ended.set()
                if served.name == DEFAULT:
                    self.add(DEFAULT, await asyncio.to_thread(self.new_world))
                else:
                    del self.by_name[served.name]
                    self.on_remove(served.name)

    async def _remove_idle_worlds(self) -> None:
        while True:
            await asyncio.sleep(min(limits().idle_world_seconds / 4, 10))
            for served in list(self.by_name.values()):
                if served.name != DEFAULT and served.seconds_idle > limits().idle_world_seconds:
                    _log.info("world %r was left idle, and is ended", served.name)
                    await self._remove(served)

    def _report_file_warnings(self) -> None:
        for character in self.by_name[DEFAULT].world.characters.values():
            for warning in character.avatar.warnings:
                self._notify(f"{character.avatar.title}: warning: {warning}")
        for entry in self._folders.lexicon.bindings.unusable:
            self._notify(f"{entry.fault}; this entry is passed over")
