"""Telling how far long work has come."""

from collections.abc import Callable, Iterator

Progress = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1."""

_CHUNK = 256


def silent(share: float) -> None:
    """The `Progress` that shows nothing."""


def chunks(frames: int, progress: Progress) -> Iterator[slice]:
    """Slices of a few frames, with `progress` told after each. That bounds the memory, and lets other threads run."""
    for first in range(0, frames, _CHUNK):
        yield slice(first, first + _CHUNK)
        progress(min((first + _CHUNK) / frames, 1.0))
