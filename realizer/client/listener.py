"""Following a world's feedback and its sound."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from websockets import ConnectionClosed

from realizer.base.errors import RealizerError
from realizer.client.address import Address, DisconnectedError
from realizer.client.connection import PATIENCE, Connection

_BEFORE_NEXT_TRY = 0.2


async def listen(
    address: Address, hear: Callable[[dict[str, Any]], None], play: Callable[[bytes], None] | None
) -> None:
    """Until the world ends. `play` gets the sound of all characters together, as little-endian int16 samples."""
    messages: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
    line = Connection(address, messages.put_nowait, PATIENCE)

    async def follow() -> None:
        while True:
            await line.until(messages.qsize)
            hear(messages.get_nowait())

    tasks: list[asyncio.Task[None]] = []
    try:
        await line.open()
        tasks += map(asyncio.create_task, [follow(), _pass_sound(line, play)] if play else [follow()])
        await asyncio.gather(*tasks)
    except DisconnectedError:
        if not line.has_ended:
            raise
    finally:
        for task in tasks:
            task.cancel()
        await line.close()


async def _pass_sound(line: Connection, play: Callable[[bytes], None]) -> None:
    """What sounded during a cut is not made up for: it would come too late."""
    while True:
        with suppress(ConnectionClosed, RealizerError):  # The line tells what lasts.
            await line.up()
            async with await line.address.socket("/frames", format="pcm") as socket:
                voices, characters = list[Any](), 1
                async for message in socket:
                    if isinstance(message, str):
                        voices, characters = [], len(json.loads(message)["characters"])
                        continue
                    voices.append(np.frombuffer(message, "<i2"))
                    if len(voices) == characters:
                        play(_mixed(voices))
                        voices = []
        await asyncio.sleep(_BEFORE_NEXT_TRY)


def _mixed(voices: list[Any]) -> bytes:
    """They end together; that of a character who has just come may be shorter."""
    total = np.zeros(max(map(len, voices)), np.int32)
    for voice in voices:
        total[len(total) - len(voice) :] += voice
    return total.clip(-(2**15), 2**15 - 1).astype("<i2").tobytes()
