"""A world as the service keeps it: with its recent feedback, and those who watch its frames."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from realizer.base import limits
from realizer.base.errors import RealizerError
from realizer.base.xml import Element
from realizer.bml.feedback import Feedback
from realizer.engine.assets import Asset
from realizer.engine.results import Receipt, Tick
from realizer.engine.world import World
from realizer.formats.avatar import Avatar
from realizer.motion.track import bake
from realizer.server.recorder import Recorder
from realizer.server.watching import Watcher
from realizer.speech.sound import Sound
from realizer.speech.synthesizer import shared_synthesizer


@dataclass(frozen=True, slots=True)
class Posted:
    """Feedback with the wall-clock time of what it reports [ms since 1970]."""

    message: Feedback
    posix_time: int

    def to_dict(self) -> dict[str, Any]:
        """The message as JSON data."""
        return self.message.to_dict() | {"posixTime": self.posix_time}


class Hosted:
    """Used from the event loop only, so it needs no locks."""

    def __init__(self, world: World) -> None:
        self.world = world
        world.starts_early = True
        self.watchers: set[Watcher] = set()
        self.recorder = Recorder()
        self.closed = False
        self.seq = 0
        """That of the latest message that was published."""
        self._log: deque[Posted] = deque(maxlen=limits.REMEMBERED_FEEDBACK)
        self._news = asyncio.Event()
        self._began = time.time()

    def clock(self) -> dict[str, float]:
        """The world's time, and what the wall clock said at that moment."""
        return {"time": self.world.time, "posixTime": self._posix(self.world.time)}

    def perform(self, bml: str | bytes) -> "asyncio.Future[Receipt]":
        """Hand a block to the world now. It is planned once enough of its speech is ready."""
        request, loop = self.world.submit(bml), asyncio.get_running_loop()
        for speech in request.speeches.finished.values():
            if not request.receipt.done():
                speech.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(self.world.admit))
        return asyncio.wrap_future(request.receipt)

    async def add_character(self, name: str, avatar: str | None, voice: str | None) -> Sequence[str]:
        """Replace a character, and say what of it will not move. A voice that cannot speak is refused now."""
        if voice:
            await asyncio.wrap_future(shared_synthesizer().request("Ready.", self.world.voices.find(voice)))
        return self.world.add_character(name, avatar, voice).avatar.warnings

    async def add_asset(self, name: str, data: bytes) -> None:
        """Read an asset on another thread, so that the worlds go on meanwhile."""
        assets, skeleton = self.world.assets, self.world.first_character.avatar.skeleton

        def read() -> Asset:
            asset = assets.read(name, data)
            if isinstance(asset, Avatar):
                _ = asset.digest  # Cached, for the header of `/frames`.
            elif not isinstance(asset, Sound | Element):
                with suppress(RealizerError):  # It may do with other parameters.
                    bake(asset, skeleton, ())
            return asset

        assets.check_room(name, len(data))
        assets.keep(name, await asyncio.to_thread(read), len(data))

    def stamped(self, message: Feedback) -> Posted:
        """`message` with its wall-clock time."""
        return Posted(message, self._posix(getattr(message, "global_time", self.world.time)))

    def publish(self, tick: Tick, posix_time: float) -> None:
        """Pass on a tick that was due at `posix_time` [s]."""
        self._began = posix_time - tick.time
        for watcher in self.watchers:
            watcher.offer(tick)
        self.recorder.offer(tick)
        self._publish(tick.feedback)

    def close(self) -> None:
        """End the world's blocks, with their feedback, and then every stream."""
        self.world.end_all()
        self.closed = True
        self._publish(self.world.outbox.take())
        self._news.set()
        for watcher in self.watchers:
            watcher.close()

    async def follow(self, since: int) -> AsyncIterator[Posted]:
        """Every message after the `seq` given that is still remembered, and then each new one."""
        since = min(since, self.world.outbox.seq)
        while since < self.seq or not self.closed:
            if since >= self.seq:
                await self._news.wait()
                continue
            unread = list(islice(reversed(self._log), min(self.seq - since, len(self._log))))
            since = self.seq
            for posted in reversed(unread):
                yield posted

    def _publish(self, messages: list[Feedback]) -> None:
        if messages:
            self._log.extend(map(self.stamped, messages))
            self.seq = messages[-1].seq
            self._news.set()
            self._news = asyncio.Event()

    def _posix(self, world_time: float) -> int:
        return round(1000 * (self._began + world_time))
