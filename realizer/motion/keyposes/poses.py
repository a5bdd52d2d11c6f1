"""What a key pose says. Directions and offsets are (out, up, forward), so they hold for either hand."""

from collections.abc import Mapping
from dataclasses import dataclass

from realizer.body.unit import MotionUnit

Triple = tuple[float, float, float]

CONTACTS = ("wrist", "palm", "back", "knuckles", "thumb", "index", "fingertips")
"""The points of a hand that can be put in a place."""


@dataclass(frozen=True, slots=True)
class Hand:
    """None leaves a choice to the arm."""

    place: tuple[str, str, str] | str
    """Words for side, height and depth in gesture space, or a place on the body."""
    offset: Triple
    """[m] on an adult."""
    contact: str
    shape: MotionUnit
    palm: Triple | None
    fingers: Triple | None
    elbow: float | None
    """How far it is lifted [rad]."""
    line: int


@dataclass(frozen=True, slots=True)
class Pose:
    """A pose with all that it has taken over from those before it."""

    time: float
    """Seconds from the first pose."""
    through: bool
    """Whether the movement passes it without stopping."""
    hands: Mapping[str, Hand]
    """By side."""
    parts: Mapping[str, tuple[float, ...]]
    """For `Spine`, `Head`, `Hips` and the shoulders `l` and `r`: their attributes in order [rad, m]."""
    line: int
