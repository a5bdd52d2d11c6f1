"""Following the user's folders while the service runs."""

import asyncio
from collections.abc import Callable

from realizer.server.worlds import Worlds

_INTERVAL = 0.1
"""Between two looks [s]. Looking works on every kind of mount, where the system's notices do not."""


async def reload_forever(worlds: Worlds, tell: Callable[[str], None]) -> None:
    """Give every world the files as they are saved. `tell` gets a line for each, and for each fault."""
    folders, seen = worlds.folders, None
    while True:
        await asyncio.sleep(_INTERVAL)
        before, seen = seen, await asyncio.to_thread(folders.stamps)
        if seen != before:  # A file may still be being written.
            continue
        taken, faults = await asyncio.to_thread(folders.reload, seen)
        for hosted in worlds.by_name.values():
            if taken:
                hosted.world.use_lexicon(folders.lexicon)
            for fault in faults:
                hosted.world.warn_of_file(fault)
        for line in (
            *(f"{path}: reloaded" for path in taken),
            *(f"{fault}; the last good version stays" for fault in faults),
        ):
            tell(line)
