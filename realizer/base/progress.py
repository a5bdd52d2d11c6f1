"""Telling how far long work has come."""

from collections.abc import Callable, Iterator

Progress = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1."""

_STRETCH = 256


def silent(share: float) -> None:
    """For those who do not watch."""


def stretches(frames: int, progress: Progress) -> Iterator[slice]:
    """The frames, a few at a time. That also bounds the memory, and lets other threads run."""
    for first in range(0, frames, _STRETCH):
        yield slice(first, first + _STRETCH)
        progress(min((first + _STRETCH) / frames, 1.0))
