"""Running an example against a service, with a line printed for each point that is performed."""

import argparse
import sys
from collections.abc import Callable

from realizer import Client, Realizer, RealizerError, Tick

World = Realizer | Client
SERVICE = "localhost:8000"


class Showing(Client):
    """It prints warnings, and unless it is `quiet` each point, as a script steps."""

    quiet = False

    def step(self) -> Tick:
        tick = super().step()
        for message in tick.feedback:
            if message.type in ("blockProgress", "syncPointProgress") and not self.quiet:
                print(f"{message.global_time:9.3f}  {message.id}")
            elif message.type == "warningFeedback":
                print(f"{message.id}: {message.message}", file=sys.stderr)
        return tick


def play(example: Callable[[World], None], *, quietly: bool = False) -> None:
    """The command line may name the service, or one of its worlds."""
    parser = argparse.ArgumentParser(description=sys.modules[example.__module__].__doc__)
    parser.add_argument("url", nargs="?", default=SERVICE, help="the service, or HOST:PORT/worlds/NAME")
    try:
        with Showing(parser.parse_args().url) as world:
            world.quiet = quietly
            example(world)
    except RealizerError as error:
        sys.exit(str(error))
