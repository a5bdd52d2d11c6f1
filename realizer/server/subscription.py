"""One viewer's subscription to a world's frames. A slow viewer skips poses, but gets their sound."""

import asyncio
from collections import defaultdict, deque
from functools import partial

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
        self._sound: dict[str, deque[Samples]] = defaultdict(partial(deque, maxlen=_FRAMES_OF_SOUND))
        self._period = -1
        self._due = asyncio.Event()
        self._closed = False

    def offer(self, tick: Tick) -> None:
        """Take a tick in. It never waits."""
        if not tick.frames:  # It was under way before anyone watched.
            return
        self._tick = tick
        for name, frame in tick.frames.items():
            self._sound[name].append(frame.audio)
        if (period := int(tick.time * self._fps + 1e-3)) != self._period:
            self._period = period
            self._due.set()

    def close(self) -> None:
        """No more will come."""
        self._closed = True
        self._due.set()

    async def next(self) -> tuple[float, dict[str, Frame]] | None:
        """The latest time and frames, once they are due, each frame with the sound up to it. None after `close`."""
        await self._due.wait()
        if self._closed or not self._tick:
            return None
        self._due.clear()
        frames = {name: _with_sound(frame, self._sound[name]) for name, frame in self._tick.frames.items()}
        self._sound.clear()
        return self._tick.time, frames


def _with_sound(frame: Frame, pieces: deque[Samples]) -> Frame:
    """The last piece is its own."""
    if len(pieces) == 1:
        return frame
    return Frame(frame.skeleton, frame.root, frame.rotations, frame.weights, np.concatenate([*pieces]), frame.physical)
