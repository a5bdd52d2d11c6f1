"""The lock that gives a world to one piece of work at a time, in the event loop or on a thread."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from realizer.server.interpreter import lower_thread_priority

_Result = TypeVar("_Result")

_THREADS = ThreadPoolExecutor(32, "world", lower_thread_priority)


class WorldLock:
    """First come, first served. A thread keeps it until it is done, even if its task is cancelled."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._users = 0
        """The holder, and those that wait."""
        self._thread_work: Future[Any] | None = None

    @property
    def is_free(self) -> bool:
        return not self._users and not self._thread_work

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        self._users += 1
        try:
            async with self._lock:
                if self._thread_work:
                    await asyncio.gather(asyncio.shield(asyncio.wrap_future(self._thread_work)), return_exceptions=True)
                    self._thread_work = None
                yield
        finally:
            self._users -= 1

    async def run_on_thread(self, work: Callable[..., _Result], *arguments: object) -> _Result:
        """Only the holder may call this."""
        self._thread_work = running = _THREADS.submit(copy_context().run, work, *arguments)
        try:
            return await asyncio.shield(asyncio.wrap_future(running))
        finally:
            if running.done():
                self._thread_work = None

    def block_until_thread_ends(self) -> None:
        """This holds up the whole event loop, if a thread is at work."""
        if self._thread_work:
            wait([self._thread_work])
            self._thread_work = None
