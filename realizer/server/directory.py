"""The interface to all worlds of a service, which `LocalWorlds` and `WorkerPool` implement."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from prometheus_client import Metric

from realizer.base.errors import NotFoundError, RealizerError, TooManyError
from realizer.base.limits import limits


@dataclass(frozen=True, slots=True)
class WorkerData:
    """A process that steps worlds. `load` is how far into their 1/60 s its ticks end."""

    host: str
    pid: int
    load: float
    worlds: list[str]


class Directory(Protocol):
    """There is always a world called `default`."""

    @property
    def is_running(self) -> bool:
        """Whether worlds are being stepped."""

    async def start(self) -> None:
        """Raises if the settings or the user's files will not do."""

    async def close(self) -> None:
        """End every block and stream, with their feedback."""

    async def stop(self) -> None:
        """End all that `start` began."""

    def names(self) -> list[str]: ...

    def check_room(self) -> None:
        """Raise an `UnavailableError` if no worker would take a new world."""

    async def make(self, name: str) -> bool:
        """Make a world, unless it exists. Returns whether it is new."""

    async def end(self, name: str) -> None:
        """End a world. The default one begins anew."""

    def workers(self) -> list[WorkerData]: ...

    async def measure(self) -> Iterable[Metric]: ...


def check_new(name: str, count: int) -> None:
    """Raise if a service with `count` worlds may not have one more of this name."""
    if len(name) > limits().id_characters:
        raise RealizerError(f"a world's name may have at most {limits().id_characters} characters")
    if count >= limits().worlds:
        raise TooManyError(f"the service may have at most {limits().worlds} worlds")


def no_such_world(name: str) -> NotFoundError:
    """It names no other world, since the holder of one world's token may get it."""
    advice = "use 'default' or another that GET /worlds lists, or make it with PUT /worlds/{world}"
    return NotFoundError(f"unknown world '{name[:80]}'; {advice}")
