"""The service's worlds, by name."""

import asyncio

from realizer.base import limits
from realizer.base.errors import NotFoundError, RealizerError, TooManyError, unknown
from realizer.engine.config import Config
from realizer.engine.own_units import own_folders
from realizer.engine.world import DEFAULT, World
from realizer.server.hosting import Hosted

FPS = 60


class Worlds:
    """There is always one called `default`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.folders = own_folders(config)
        self.by_name = {DEFAULT: Hosted(DEFAULT, self._load())}
        self._changing = asyncio.Lock()

    def find(self, name: str) -> Hosted:
        """The world of this name."""
        if name not in self.by_name:
            raise NotFoundError(f"{unknown('world', name, self.by_name)}, or make it with PUT /worlds/{{world}}")
        return self.by_name[name]

    async def make(self, name: str) -> bool:
        """Make a world, unless it exists. Returns whether it is new."""
        if len(name) > limits.ID_CHARACTERS:
            raise RealizerError(f"a world's name may have at most {limits.ID_CHARACTERS} characters")
        async with self._changing:
            if name in self.by_name:
                return False
            if len(self.by_name) >= limits.WORLDS:
                raise TooManyError(f"the service may have at most {limits.WORLDS} worlds")
            await self._begin(name)
        return True

    async def end(self, hosted: Hosted) -> None:
        """End a world. The default one begins anew."""
        await hosted.close()
        async with self._changing:
            if self.by_name.get(hosted.name) is hosted:
                if hosted.name == DEFAULT:
                    await self._begin(DEFAULT)
                else:
                    del self.by_name[hosted.name]

    async def close(self) -> None:
        """End every block and stream, so that the service can stop."""
        await self._changing.acquire()  # For good: no world begins after this.
        await asyncio.gather(*(hosted.close() for hosted in self.by_name.values()))

    async def _begin(self, name: str) -> None:
        world = await asyncio.to_thread(self._load)
        if world.lexicon is not self.folders.lexicon:  # A file was saved meanwhile.
            world.use_lexicon(self.folders.lexicon)
        self.by_name[name] = Hosted(name, world)

    def _load(self) -> World:
        return World(self._config, FPS, lexicon=self.folders.lexicon)
