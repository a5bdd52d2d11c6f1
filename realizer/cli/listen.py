"""`realizer listen`: where the sound and the feedback go."""

import asyncio
import sys
from contextlib import ExitStack, redirect_stdout
from functools import partial

from realizer.cli.feedback_output import print_message
from realizer.cli.speaker import speaker
from realizer.client.address import Address
from realizer.client.listener import listen


def listen_to(url: str, token: str | None, sound: str, format: str) -> None:
    """`sound` is `play`, `none`, or `pcm` for standard output; the feedback then goes to standard error."""
    address, output = Address(url, token), sys.stdout.buffer

    def write(samples: bytes) -> None:
        output.write(samples)
        output.flush()

    with ExitStack() as stack:
        play = stack.enter_context(speaker()) if sound == "play" else None
        if sound == "pcm":
            play = write
            stack.enter_context(redirect_stdout(sys.stderr))
        asyncio.run(listen(address, partial(print_message, format=format), play))
