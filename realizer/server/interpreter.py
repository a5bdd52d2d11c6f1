"""The interpreter's settings that keep ticks on time: how threads share the GIL, and when garbage is collected."""

import asyncio
import ctypes
import gc
import os
import platform
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

_SWITCH_INTERVAL = 0.0002
"""[s] for which a thread may keep the ticker waiting, each time that it needs the GIL back. Python has 5 ms."""
_SWITCH_INTERVAL_IN_TICK = 0.000001
_TIMER_SLACK = 2_000_000
"""[ns] by which the timeouts of a thread with low priority may be late."""
_YOUNG_COLLECTIONS = 1
"""Between two of the middle generation. After Python's 10, one takes 5 ms."""
_WORK_BETWEEN_YOUNG_COLLECTIONS = 0.01
"""[s] of CPU."""
_NEVER = 2**31 - 1
_GROWTH = 1.4
"""By which the number of objects must have grown, for a full collection to be worth its stall if no world has ended."""
_OBJECTS_IN_WORLD = 8_000
"""About twice what a talking world and its clients have. So growth by new worlds alone causes none."""
_SHARE_FOR_COLLECTING = 0.004
"""Of the time, that full collections may take."""
_SECONDS_BETWEEN_CHECKS = 10.0
_M_ARENA_MAX = -8
_PR_SET_TIMERSLACK = 29

world_has_ended = Event()
"""It leaves cycles that hold its sound: few objects, but much memory."""


@contextmanager
def tick_priority() -> Iterator[None]:
    """Meanwhile, the event loop gets the GIL back at once from any thread that plans, and no garbage is collected.

    Each kernel releases the GIL, and a busy thread may take it for a whole interval each time. Most of the objects
    that a tick makes are gone at its end, with no collection.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL_IN_TICK)
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        sys.setswitchinterval(_SWITCH_INTERVAL)


def lower_thread_priority() -> None:
    """On Linux, keep the calling thread from interrupting a tick.

    A thread demands the GIL when its wait for it times out. With slack that happens only after a usual tick has ended,
    however short the switch interval is. With batch scheduling, its waking does not take the core from the ticker.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(_TIMER_SLACK), 0, 0, 0)
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


async def tune_interpreter(count_worlds: Callable[[], int]) -> None:
    """Make the settings for the whole process, and then run its garbage collections, for ever."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(initializer=lower_thread_priority))
    if platform.libc_ver()[0] == "glibc":  # Or each thread gets a heap of its own, which stays at its peak.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    gc.freeze()
    gc.set_threshold(gc.get_threshold()[0], _YOUNG_COLLECTIONS, _NEVER)
    await asyncio.gather(_collect_young_objects(), _collect_all_objects(count_worlds))


async def _collect_young_objects() -> None:
    """Python goes by the growth in objects. Where old ones go as new ones come, it would wait for tens of thousands."""
    while True:
        due = time.process_time() + _WORK_BETWEEN_YOUNG_COLLECTIONS
        while time.process_time() < due:  # noqa: ASYNC110
            await asyncio.sleep(2 * _WORK_BETWEEN_YOUNG_COLLECTIONS)
        gc.collect(generation=1)


async def _collect_all_objects(count_worlds: Callable[[], int]) -> None:
    """That stops every thread, and Python would do it for each large block, although blocks leave no cycles."""
    needed = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
        if world_has_ended.is_set() or sys.getallocatedblocks() > _GROWTH * needed + _OBJECTS_IN_WORLD * count_worlds():
            world_has_ended.clear()
            began = time.thread_time()
            gc.collect()
            needed = sys.getallocatedblocks()
            await asyncio.sleep((time.thread_time() - began) / _SHARE_FOR_COLLECTING - _SECONDS_BETWEEN_CHECKS)
