"""One viewer's subscription to a world's frames. A slow viewer skips poses, but gets their sound."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import replace

import numpy as np

from realizer.body.frame import Frame, Samples
from realizer.engine.results import Tick

_FRAMES_OF_SOUND = 300
"""A viewer that is further behind than this loses the oldest sound too."""


class FrameSubscription:
    """Holds the latest tick, and all the sound since the one that was last taken."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._tick: Tick | None = None
        self._sound: dict[str, deque[Samples]] = {}
        self._period = -1
        self._due = asyncio.Event()
        self._closed = False

    def offer(self, tick: Tick) -> None:
        """Take a tick in. It never waits."""
        if not tick.frames:  # It was under way before anyone watched.
            return
        self._tick = tick
        for name, frame in tick.frames.items():
            self._sound.setdefault(name, deque(maxlen=_FRAMES_OF_SOUND)).append(frame.audio)
        if (period := int(tick.time * self._fps + 1e-3)) != self._period:
            self._period = period
            self._due.set()

    def close(self) -> None:
        """End `frames`."""
        self._closed = True
        self._due.set()

    async def frames(self) -> AsyncIterator[tuple[float, dict[str, Frame]]]:
        """The latest time and frames, each frame with the sound up to it."""
        while True:
            await self._due.wait()
            if self._closed or not self._tick:
                return
            self._due.clear()
            sound, self._sound = self._sound, {}
            frames = {}
            for name, frame in self._tick.frames.items():
                frames[name] = replace(frame, audio=np.concatenate(sound[name]))
            yield self._tick.time, frames
