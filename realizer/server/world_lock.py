"""Lending a world to one piece of work at a time. Long work gets a thread, so that the other worlds go on."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager, suppress
from contextvars import copy_context
from typing import Any, TypeVar

from realizer.engine.world import World

Result = TypeVar("Result")

_MANY_BEHAVIORS = 100
_MANY_CHARACTERS = 10
_MANY_BLOCKS = 10
_COSTLY_STEP = 0.006
"""[s] of CPU for a frame; twice that of a busy character with physics."""


def _never_cut_in() -> None:
    """A thread that waits for the interpreter wakes often, and Linux would let it push the ticker aside each time."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


_THREADS = ThreadPoolExecutor(32, "world", _never_cut_in)


class WorldLock:
    """Used from the event loop only. Turns are given in the order in which they are asked for."""

    def __init__(self, world: World) -> None:
        self.step_cost = 0.0
        """The CPU time for a frame, in its latest step apart [s]."""
        self.stepped_for: int | None = None
        """The ticker's frame that it has reached."""
        self.has_plugin_units = False
        """Whether planning may call a user's code, which can take longer than a frame."""
        self._world = world
        self._quiet_frames = 0
        self._turn = asyncio.Lock()
        self._wanting = 0
        self._work: Future[Any] | None = None

    @property
    def world(self) -> World:
        """Safe until the next `await`. Outside a turn, it may hold up the whole service until a thread is done."""
        self._quiet_frames = 0  # The caller may change it.
        if self._work:
            wait([self._work])
            self._work = None
        return self._world

    @property
    def is_quick(self) -> bool:
        """Whether it can be stepped now, with the others."""
        return not self._wanting and not self._work and not self.is_heavy

    @property
    def is_heavy(self) -> bool:
        """Whether a step or a command may take long: it has speech to plan, or much to play."""
        world = self.world
        crowded = world.programme.behaviors > _MANY_BEHAVIORS or len(world.characters) > _MANY_CHARACTERS
        if crowded or len(world.intake.waiting) > _MANY_BLOCKS or self.step_cost > _COSTLY_STEP:
            return True
        if self.has_plugin_units and not all(saying.is_closed for saying in world.sayings.by_id.values()):
            return True  # A clause whose speech is cached is planned within the step.
        return bool(world.programme.awaiting or (world.intake.waiting and world.intake.has_news))

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[World]:
        """The world, to the caller alone."""
        self._wanting += 1
        try:
            async with self._turn:
                if self._work:  # Whoever asked for it has gone.
                    await asyncio.gather(asyncio.shield(asyncio.wrap_future(self._work)), return_exceptions=True)
                yield self.world
        finally:
            self._wanting -= 1

    async def on_thread(self, work: Callable[[World], Result]) -> Result:
        """Within a turn."""
        self._work = running = _THREADS.submit(copy_context().run, work, self.world)
        try:
            return await asyncio.shield(asyncio.wrap_future(running))
        finally:
            self._work = None if running.done() else running
