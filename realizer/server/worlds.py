"""The service's worlds, and the one task that steps them all."""

import asyncio
import time

from realizer.base import limits
from realizer.base.errors import NotFoundError, RealizerError, TooManyError, unknown
from realizer.engine.config import Config
from realizer.engine.own_units import own_folders
from realizer.engine.stepping import step_worlds
from realizer.engine.world import DEFAULT, World
from realizer.server.hosting import Hosted

FPS = 60
_LONGEST_CATCH_UP = 5 * FPS
"""Frames. After a longer stall, such as a laptop's sleep, the clocks go on from there instead."""


class Worlds:
    """There is always one called `default`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.folders = own_folders(config)
        self.by_name: dict[str, Hosted] = {}
        self.make(DEFAULT)

    def find(self, name: str) -> Hosted:
        """The world of this name."""
        if name not in self.by_name:
            raise NotFoundError(f"{unknown('world', name, self.by_name)}, or make it with PUT /worlds/{{world}}")
        return self.by_name[name]

    def make(self, name: str) -> bool:
        """Make a world, unless it exists. Returns whether it is new."""
        if name in self.by_name:
            return False
        if len(name) > limits.ID_CHARACTERS:
            raise RealizerError(f"a world's name may have at most {limits.ID_CHARACTERS} characters")
        if len(self.by_name) >= limits.WORLDS:
            raise TooManyError(f"the service may have at most {limits.WORLDS} worlds")
        self.by_name[name] = Hosted(World(self._config, FPS, lexicon=self.folders.lexicon))
        return True

    def end(self, name: str) -> None:
        """End a world. The default one begins anew."""
        self.find(name).close()
        del self.by_name[name]
        self.make(DEFAULT)

    def close(self) -> None:
        """End every block and stream, so that the service can stop."""
        for hosted in self.by_name.values():
            hosted.close()

    async def tick_forever(self) -> None:
        """Step every world on absolute deadlines. A late step covers the frames that were missed."""
        due = time.monotonic()
        while True:
            await asyncio.sleep(max(0.0, due + 1 / FPS - time.monotonic()))
            frames = max(1, int((time.monotonic() - due) * FPS))
            due += frames / FPS
            hosted = list(self.by_name.values())
            ticks = step_worlds([each.world for each in hosted], min(frames, _LONGEST_CATCH_UP))
            posix_time = time.time() - (time.monotonic() - due)
            for each, tick in zip(hosted, ticks, strict=True):
                each.publish(tick, posix_time)
