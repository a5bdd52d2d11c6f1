"""Keeping of a performance only the ticks that its files need."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from math import floor

from realizer.base.errors import RealizerError
from realizer.engine.results import Tick
from realizer.export.recording import sound_start


def thinned(ticks: Iterable[Tick], fps: int, rates: Sequence[int], *, sound: bool) -> Iterator[Tick]:
    """The first and the last; those on both sides of feedback, of a change of cast, and of each frame that is taken
    at one of `rates` a second; and with `sound`, all that are not silent. `fps` is their own rate.
    """
    ticks = iter(ticks)
    if (first := next(ticks, None)) is None:
        return
    yield first
    start, previous, kept = sound_start(first, fps), first, first
    for tick in ticks:
        if tick.time <= previous.time:
            raise RealizerError("the ticks must be those of one world, in their order")
        is_sampled = any(floor((tick.time - start) * rate) > floor((previous.time - start) * rate) for rate in rates)
        if is_sampled or tick.feedback or tick.frames.keys() != previous.frames.keys():
            if kept is not previous:
                yield previous
            yield (kept := tick)
        elif sound and kept is not previous and _sounds(previous):
            yield _sound_alone(previous, kept)
        previous = tick
    if kept is not previous:
        yield previous


def _sounds(tick: Tick) -> bool:
    return any(frame.audio.any() for frame in tick.frames.values())


def _sound_alone(tick: Tick, posed: Tick) -> Tick:
    """No file shows its poses, so it shares those of an earlier tick."""
    frames = {name: copy(frame) for name, frame in posed.frames.items()}
    for name, frame in frames.items():
        frame.audio = tick.frames[name].audio
    return replace(tick, frames=frames)
