"""For `realizer listen`: follows a world's feedback and its sound."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets import ConnectionClosed

from realizer.base.errors import RealizerError
from realizer.client.address import Address, DisconnectedError
from realizer.client.connection import PATIENCE, Connection

_BEFORE_NEXT_TRY = 0.2


async def listen(
    address: Address, on_feedback: Callable[[dict[str, Any]], None], play: Callable[[bytes], None] | None
) -> None:
    """Until the world ends. `play` gets the sound of all characters together, as little-endian int16 samples."""
    messages: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
    connection = Connection(address, messages.put_nowait, PATIENCE)

    async def follow() -> None:
        while True:
            await connection.until(messages.qsize)
            on_feedback(messages.get_nowait())

    tasks: list[asyncio.Task[None]] = []
    try:
        await connection.open()
        tasks.append(asyncio.create_task(follow()))
        if play:
            tasks.append(asyncio.create_task(_pass_sound(connection, play)))
        await asyncio.gather(*tasks)
    except DisconnectedError:
        if not connection.has_ended:
            raise
    finally:
        for task in tasks:
            task.cancel()
        await connection.close()


async def _pass_sound(connection: Connection, play: Callable[[bytes], None]) -> None:
    """What sounded during a cut is not made up for: it would come too late."""
    while True:
        with suppress(ConnectionClosed, RealizerError):  # The connection tells what lasts.
            await connection.socket()
            async with await connection.address.socket("/frames", format="pcm") as socket:
                async for message in socket:
                    if isinstance(message, bytes):
                        play(message)
        await asyncio.sleep(_BEFORE_NEXT_TRY)
