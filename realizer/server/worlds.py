"""The worlds of this process, by name."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from realizer.base.limits import limits
from realizer.engine.anticipators import KINDS, make_anticipator
from realizer.engine.config import Config
from realizer.engine.own_units import own_folders
from realizer.engine.world import DEFAULT, World
from realizer.server.admission import Admission, check_room
from realizer.server.directory import check_new, no_such_world
from realizer.server.history import History
from realizer.server.interpreter import world_has_ended
from realizer.server.plugins import ThreadedAnticipator, ThreadedUnit
from realizer.server.served_world import ServedWorld

_log = logging.getLogger(__name__)

FPS = 60


class Worlds:
    """A worker sets `on_begin` and `on_end`, to keep the front informed."""

    def __init__(self, config: Config, *, is_successor: bool = False) -> None:
        self._config = config
        self.folders = own_folders(config, at_once=not is_successor, wrap=ThreadedUnit)
        if is_successor:  # A file that was broken while the service ran must not keep it from coming back.
            for fault in self.folders.reload(self.folders.stamps())[1]:
                _log.warning("%s; a new worker does without it", fault)
        self.by_name: dict[str, ServedWorld] = {}
        self.admission = Admission(lambda: sum(served.demand for served in self.by_name.values()), FPS)
        self.on_begin: Callable[[ServedWorld], None] = lambda served: None
        self.on_end: Callable[[str], None] = lambda name: None
        self._changing = asyncio.Lock()

    def find(self, name: str) -> ServedWorld:
        """The world of this name."""
        if name not in self.by_name:
            raise no_such_world(name)
        return self.by_name[name]

    def new_world(self) -> World:
        """It belongs to nobody yet. Any thread may ask."""
        config = self._config
        world = World(config.model_copy(update={"anticipators": {}}), FPS, lexicon=self.folders.lexicon)
        for name, settings in config.anticipators.items():
            make = partial(make_anticipator, settings.kind, settings.model_extra or {}, config.folder)
            world.add_anticipator(name, make() if settings.kind in KINDS else ThreadedAnticipator(make))
        return world

    def adopt(self, name: str, world: World, history: History | None = None) -> None:
        """From now on the world is stepped and served under this name."""
        if world.lexicon is not self.folders.lexicon:  # A file was saved meanwhile.
            world.use_lexicon(self.folders.lexicon)
        served = self.by_name[name] = ServedWorld(name, world, history or History(), self.by_name.values())
        served.has_plugin_units = bool(self._config.units)
        self.on_begin(served)

    async def make(self, name: str) -> bool:
        """Make a world, unless it exists. Returns whether it is new."""
        async with self._changing:
            if name in self.by_name:
                self.by_name[name].ration.visit()
                return False
            check_new(name, len(self.by_name))
            check_room(len(self.by_name), self.admission.load)
            self.adopt(name, await asyncio.to_thread(self.new_world))
        return True

    async def end(self, served: ServedWorld) -> None:
        """End a world. The default one begins anew."""
        await served.close()
        async with self._changing:
            if self.by_name.get(served.name) is served:
                world_has_ended.set()
                if served.name == DEFAULT:
                    self.adopt(DEFAULT, await asyncio.to_thread(self.new_world))
                else:
                    del self.by_name[served.name]
                    self.on_end(served.name)

    async def expire_forever(self) -> None:
        """End those that have been left: with no client and no feedback."""
        while True:
            await asyncio.sleep(min(limits().idle_world_seconds / 4, 10))
            for served in list(self.by_name.values()):
                if served.name != DEFAULT and served.seconds_idle > limits().idle_world_seconds:
                    _log.info("world %r was left idle, and is ended", served.name)
                    await self.end(served)

    async def close(self) -> None:
        """End every block and stream, so that the service can stop."""
        await self._changing.acquire()  # For good: no world begins after this.
        await asyncio.gather(*(served.close() for served in self.by_name.values()))
