"""A whole performance, kept for writing to files."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from realizer.base.errors import NotFoundError, RealizerError, unknown
from realizer.bml.feedback import Feedback
from realizer.body.frame import SAMPLE_RATE, Frame, Samples
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.engine.results import Tick
from realizer.engine.world import DEFAULT, World
from realizer.formats.avatar import Avatar
from realizer.player.loudspeaker import sample_at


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
        chosen, cast = world.first_character if character is None else world.character(character), cast_of(ticks)
        if chosen.id not in cast:
            raise NotFoundError(unknown("character of this performance", chosen.id, cast))
        if character is not None and len(cast) > 1:
            ticks = [_only(chosen.id, tick) for tick in ticks]
        targets = {name: target.position for name, target in world.targets.by_id.items()}
        return cls(chosen.avatar, round(world.fps), ticks, targets, chosen.id)

    @classmethod
    def of_clip(cls, clip: RecordedMotion, avatar: Avatar) -> "Recording":
        """The frames of a clip as `avatar` performs them, for pictures."""
        skeleton, silence = avatar.skeleton, np.zeros(0, dtype=np.int16)
        frames = (
            Frame(skeleton, root, turns, face, silence) for root, turns, face in zip(*clip.whole(skeleton), strict=True)
        )
        ticks = [Tick(time, [], {DEFAULT: frame}) for time, frame in zip(clip.times.tolist(), frames, strict=True)]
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
        return sound_start(self.ticks[0], self.fps), self.ticks[-1].time

    @cached_property
    def clip(self) -> RecordedMotion:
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


def sound_start(tick: Tick, fps: int) -> float:
    """When the sound of a tick begins [s]."""
    samples = max((len(frame.audio) for frame in tick.frames.values()), default=SAMPLE_RATE // fps)
    return (sample_at(tick.time) - samples) / SAMPLE_RATE


def cast_of(ticks: list[Tick]) -> list[str]:
    """The characters that appear in them."""
    return list(dict.fromkeys(name for tick in ticks for name in tick.frames))


def _only(character: str, tick: Tick) -> Tick:
    feedback = [message for message in tick.feedback if message.character_id == character]
    return replace(tick, feedback=feedback, frames={n: frame for n, frame in tick.frames.items() if n == character})
