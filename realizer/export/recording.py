"""A whole performance, kept for writing to files."""

from dataclasses import dataclass

import numpy as np

from realizer.bml.feedback import Feedback
from realizer.body.frame import Frame, Samples
from realizer.body.quaternion import Array
from realizer.engine.results import Tick
from realizer.formats.avatar import Avatar


@dataclass
class Recording:
    """The ticks of a world with one character, from the world's beginning."""

    avatar: Avatar
    fps: int
    ticks: list[Tick]
    targets: dict[str, Array]

    @property
    def frames(self) -> list[Frame]:
        """The character's frames."""
        return [next(iter(tick.frames.values())) for tick in self.ticks]

    @property
    def times(self) -> list[float]:
        """The time of each frame [s]."""
        return [tick.time for tick in self.ticks]

    @property
    def audio(self) -> Samples:
        """All the sound."""
        return np.concatenate([np.zeros(0, dtype=np.int16), *(frame.audio for frame in self.frames)])

    @property
    def feedback(self) -> list[Feedback]:
        """All the feedback."""
        return [message for tick in self.ticks for message in tick.feedback]
