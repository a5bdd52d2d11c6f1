"""A whole performance, kept for writing to files."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor

import numpy as np

from realizer.base.errors import NotFoundError, RealizerError, unknown
from realizer.bml.feedback import Feedback
from realizer.body.frame import SAMPLE_RATE, Frame, Samples
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.engine.results import Tick
from realizer.engine.world import DEFAULT, World
from realizer.formats.avatar import Avatar
from realizer.speech.audio_mixer import sample_at


@dataclass
class Recording:
    """Ticks of one world. Its motion is one character's; its sound and feedback are those of all in the ticks."""

    avatar: Avatar
    fps: int
    ticks: list[Tick]
    targets: dict[str, Array]
    character: str = DEFAULT

    @classmethod
    def of(cls, world: World, ticks: list[Tick], character: str | None = None) -> "Recording":
        """If a `character` is named, the others are left out."""
        if not ticks:
            raise RealizerError("nothing was performed, so there is nothing to write")
        chosen, present = (
            world.first_character if character is None else world.character(character),
            characters_in(ticks),
        )
        if chosen.id not in present:
            raise NotFoundError(unknown("character of this performance", chosen.id, present))
        if character is not None and len(present) > 1:
            ticks = [_only(chosen.id, tick) for tick in ticks]
        targets = {name: target.position for name, target in world.targets.by_id.items()}
        return cls(chosen.avatar, round(world.fps), ticks, targets, chosen.id)

    @classmethod
    def of_motion(cls, motion: RecordedMotion, avatar: Avatar) -> "Recording":
        """The frames of a motion as `avatar` performs them, for pictures."""
        skeleton, silence = avatar.skeleton, np.zeros(0, dtype=np.int16)
        frames = (
            Frame(skeleton, root, turns, face, silence)
            for root, turns, face in zip(*motion.whole(skeleton), strict=True)
        )
        ticks = [Tick(time, [], {DEFAULT: frame}) for time, frame in zip(motion.times.tolist(), frames, strict=True)]
        return cls(avatar, 1, ticks, {})

    @cached_property
    def frames(self) -> list[Frame]:
        """The character's, one for each tick. While it is not in the world, it stands as it came or left."""
        first = next(tick.frames[self.character] for tick in self.ticks if self.character in tick.frames)
        frames = [first]
        for tick in self.ticks:
            frames.append(tick.frames.get(self.character, frames[-1]))
        return frames[1:]

    @property
    def times(self) -> list[float]:
        """The time of each frame [s]."""
        return [tick.time for tick in self.ticks]

    @property
    def span(self) -> tuple[float, float]:
        """From when to when [s]. It begins with the first tick's sound, and that is the time 0 of every file."""
        return _sound_start(self.ticks[0], self.fps), self.ticks[-1].time

    @cached_property
    def motion(self) -> RecordedMotion:
        """The character's motion and face, over the whole `span`."""
        times = np.array([sample_at(time) for time in (self.span[0], *self.times)]) / SAMPLE_RATE
        return RecordedMotion.of_frames(times, [self.frames[0], *self.frames])

    @cached_property
    def audio(self) -> Samples:
        """All the sound."""
        first, last = map(sample_at, self.span)
        mix = np.zeros(last - first, dtype=np.int32)
        for tick in self.ticks:
            end = sample_at(tick.time) - first
            for frame in tick.frames.values():
                mix[end - len(frame.audio) : end] += frame.audio
        return mix.clip(-(2**15), 2**15 - 1, out=mix).astype(np.int16)

    @property
    def feedback(self) -> list[Feedback]:
        """All the feedback."""
        return [message for tick in self.ticks for message in tick.feedback]


def _sound_start(tick: Tick, fps: int) -> float:
    """When the sound of a tick begins [s]."""
    samples = max((len(frame.audio) for frame in tick.frames.values()), default=SAMPLE_RATE // fps)
    return (sample_at(tick.time) - samples) / SAMPLE_RATE


def characters_in(ticks: list[Tick]) -> list[str]:
    """The characters that appear in them."""
    return list(dict.fromkeys(name for tick in ticks for name in tick.frames))


def _only(character: str, tick: Tick) -> Tick:
    feedback = [message for message in tick.feedback if message.character_id == character]
    return replace(tick, feedback=feedback, frames={n: frame for n, frame in tick.frames.items() if n == character})


def needed_ticks(ticks: Iterable[Tick], fps: int, rates: Sequence[int], *, sound: bool) -> Iterator[Tick]:
    """The first and the last; those on both sides of feedback, of a change of characters, and of each frame that is
    taken at one of `rates` a second; and with `sound`, all that are not silent. `fps` is their own rate.
    """
    ticks = iter(ticks)
    if (first := next(ticks, None)) is None:
        return
    yield first
    start, previous, kept = _sound_start(first, fps), first, first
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
