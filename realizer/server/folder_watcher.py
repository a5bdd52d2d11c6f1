"""The task that reloads the user's motion units and bindings while the service runs."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from realizer.base.errors import RealizerError
from realizer.engine.world import World
from realizer.lexicon.folders import UserFolders
from realizer.lexicon.lexicon import Lexicon
from realizer.server.served_world import ServedWorld

_INTERVAL = 0.1
"""Between two polls [s]. Polling works on every kind of mount. That of watchfiles compares times in whole seconds,
and so would miss the second of two quick saves."""


async def watch_folders(folders: UserFolders, worlds: Mapping[str, ServedWorld], notify: Callable[[str], None]) -> None:
    """Give every world the files as they are saved. `notify` gets a line for each, and for each fault."""
    stamps = None
    while True:
        await asyncio.sleep(_INTERVAL)
        previous, stamps = stamps, await asyncio.to_thread(folders.stamps)
        if stamps != previous:  # A file may still be being written.
            continue
        reloaded, faults = await asyncio.to_thread(folders.reload, stamps)
        if reloaded or faults:
            update = partial(_update, lexicon=folders.lexicon if reloaded else None, faults=faults)
            # A world may end or fail meanwhile, and is then no more this task's concern.
            await asyncio.gather(*(served.run(update) for served in worlds.values()), return_exceptions=True)
        for path in reloaded:
            notify(f"{path}: reloaded")
        for fault in faults:
            notify(f"{fault}; the last good version stays")


def _update(world: World, lexicon: Lexicon | None, faults: Sequence[RealizerError]) -> None:
    if lexicon:
        world.use_lexicon(lexicon)
    for fault in faults:
        world.warn_of_file(fault)
