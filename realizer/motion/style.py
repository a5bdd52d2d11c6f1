"""How a character carries itself, whatever it is asked to do."""

from dataclasses import dataclass
from typing import Literal

from realizer.body.quaternion import Array
from realizer.body.unit import MotionUnit

NEUTRAL = "neutral"
MOST_LIVELY = 2.0
Backchannels = Literal["none", "nods", "voice"]
_BEYOND_USUAL = 0.6
"""What liveliness above 1 counts for, so that the most is still within a body's range."""


@dataclass(frozen=True, eq=False)
class Mood:
    """A lasting expression and posture, and factors for the tempo and the size of movements."""

    name: str
    face: Array | None = None
    """The 52 weights."""
    posture: MotionUnit | None = None
    """Its last pose is added to the trunk and the head."""
    tempo: float = 1.0
    size: float = 1.0
    description: str = ""


@dataclass(frozen=True)
class Style:
    """What `set_style` sets."""

    mood: Mood = Mood(NEUTRAL)
    liveliness: float = 0.0
    backchannels: Backchannels | None = None
    """None is as `nods`, but that at a liveliness of 0 they are only for people."""
    yields: bool = True

    @property
    def gain(self) -> float:
        """The factor for all motion that is added to what was asked."""
        return min(self.liveliness, 1.0) + _BEYOND_USUAL * max(self.liveliness - 1, 0.0)

    @property
    def tempo(self) -> float:
        """The mood's, as far as anything is added."""
        return 1 + (self.mood.tempo - 1) * min(self.liveliness, 1.0)

    @property
    def size(self) -> float:
        """The same for its size."""
        return 1 + (self.mood.size - 1) * min(self.liveliness, 1.0)
