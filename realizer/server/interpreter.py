"""Keeping Python itself from holding up the tick. These settings are the process's, so only `serve` makes them."""

import asyncio
import gc
import sys
import time

_SWITCH_INTERVAL = 0.0002
"""[s] for which a thread may keep the ticker waiting, each time that it needs the interpreter back. Python has 5 ms."""
_NEVER = 2**31 - 1
_COLLECTING = 0.002
"""The share of the time that full collections may take."""
_SHORTEST_REST = 10.0


async def keep_responsive() -> None:
    """For ever. A full collection stops every thread, and Python would make one for each large block, in vain:
    blocks leave no cycles. Ended worlds do, so there is still one now and then.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    taken = 0.0
    while True:
        await asyncio.sleep(max(_SHORTEST_REST, taken / _COLLECTING))
        began = time.thread_time()
        gc.collect()
        taken = time.thread_time() - began
