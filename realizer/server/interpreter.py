"""Keeping Python itself from holding up the tick. These settings are the process's, so only `serve` makes them."""

import asyncio
import gc
import sys

_SWITCH_INTERVAL = 0.0002
"""[s] for which a thread may keep the ticker waiting, each time that it needs the interpreter back. Python has 5 ms."""
_YOUNG_COLLECTIONS = 1
"""Between two of the middle generation. After Python's 10, one takes 5 ms."""
_NEVER = 2**31 - 1
_GROWTH = 1.4
"""By which the number of objects must have grown since a full collection, for the next to be worth its stall."""
_LOOK_EVERY = 10.0
"""[s]"""


async def keep_responsive() -> None:
    """For ever. A full collection stops every thread, and Python would make one for each large block, in vain:
    blocks leave no cycles. Ended worlds do, so there is still one whenever memory has grown.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.freeze()
    gc.set_threshold(gc.get_threshold()[0], _YOUNG_COLLECTIONS, _NEVER)
    needed = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        if sys.getallocatedblocks() > _GROWTH * needed:
            gc.collect()
            needed = sys.getallocatedblocks()
