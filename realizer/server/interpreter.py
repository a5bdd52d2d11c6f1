"""Keeping Python from holding up the tick, or memory. These settings are the process's, so only `serve` makes them."""

import asyncio
import ctypes
import gc
import platform
import sys
import time
from threading import Event

_SWITCH_INTERVAL = 0.0002
"""[s] for which a thread may keep the ticker waiting, each time that it needs the interpreter back. Python has 5 ms."""
_YOUNG_COLLECTIONS = 1
"""Between two of the middle generation. After Python's 10, one takes 5 ms."""
_NEVER = 2**31 - 1
_GROWTH = 1.4
"""By which the number of objects must have grown, for a full collection to be worth its stall if no world has ended."""
_COLLECTING = 0.004
"""The share of the time that full collections may take."""
_SHORTEST_REST = 10.0
_M_ARENA_MAX = -8

world_has_ended = Event()
"""It leaves cycles that hold its sound: few objects, but much memory."""


async def keep_responsive() -> None:
    """For ever. A full collection stops every thread, and Python would make one for each large block, in vain:
    blocks leave no cycles.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL)
    if platform.libc_ver()[0] == "glibc":  # Or each thread gets a heap of its own, which stays at its peak.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    gc.freeze()
    gc.set_threshold(gc.get_threshold()[0], _YOUNG_COLLECTIONS, _NEVER)
    needed = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_SHORTEST_REST)
        if world_has_ended.is_set() or sys.getallocatedblocks() > _GROWTH * needed:
            world_has_ended.clear()
            began = time.thread_time()
            gc.collect()
            needed = sys.getallocatedblocks()
            await asyncio.sleep((time.thread_time() - began) / _COLLECTING - _SHORTEST_REST)
