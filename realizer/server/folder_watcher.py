"""Following the user's folders while the service runs."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from realizer.base.errors import RealizerError
from realizer.engine.world import World
from realizer.lexicon.lexicon import Lexicon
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
        if taken or faults:
            renew = partial(_renew, lexicon=folders.lexicon if taken else None, faults=faults)
            # A world may end or fail meanwhile, and is then no more this task's concern.
            await asyncio.gather(*(served.do(renew) for served in worlds.by_name.values()), return_exceptions=True)
        for line in (
            *(f"{path}: reloaded" for path in taken),
            *(f"{fault}; the last good version stays" for fault in faults),
        ):
            tell(line)


def _renew(world: World, lexicon: Lexicon | None, faults: Sequence[RealizerError]) -> None:
    if lexicon:
        world.use_lexicon(lexicon)
    for fault in faults:
        world.warn_of_file(fault)
