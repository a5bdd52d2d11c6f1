"""The attributes of a `<Pose>` [degrees, m], and a pose as read. Vectors are (out, up, forward), for either hand."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from realizer.body.unit import MotionUnit
from realizer.motion.keyposes.places import Place, is_on_surface

HANDS = {"RightHand": "r", "LeftHand": "l", "Hands": "lr"}
OFFSETS = {"out": (-1.5, 1.5), "up": (-1.5, 1.5), "forward": (-1.5, 1.5)}
ELBOW = (-45.0, 135.0)
DIRECTIONS = {
    "out": (1, 0, 0),
    "in": (-1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}

Ranges = Mapping[str, tuple[float, float]]

_SHOULDER = {"lift": (-5, 40), "forward": (-20, 20)}
_HIPS_SHIFT = {"right": (-0.2, 0.2), "up": (-0.6, 0), "forward": (-0.4, 0.2)}
PARTS: Mapping[str, tuple[tuple[str, ...], Ranges]] = {
    "Shoulders": (("l", "r"), _SHOULDER),
    "RightShoulder": (("r",), _SHOULDER),
    "LeftShoulder": (("l",), _SHOULDER),
    "Spine": (("Spine",), {"bend": (-40, 85), "tilt": (-40, 40), "turn": (-45, 45)}),
    "Head": (("Head",), {"bend": (-60, 50), "tilt": (-45, 45), "turn": (-75, 75)}),
    "Hips": (("Hips",), {"bend": (-20, 80), "tilt": (-20, 20), "turn": (-40, 40), **_HIPS_SHIFT}),
}
"""For each element: the parts that it sets, and its attributes."""

Triple = tuple[float, float, float]

HAND_PARTS = ("wrist", "palm", "back", "knuckles", "thumb", "index", "fingertips")
"""Those that can be put in a place."""
OTHER_ARM = {"hand": "wrist", "forearm": "elbow", "elbow": "shoulder", "upper_arm": "shoulder"}
"""The parts of it that a hand can touch, with their joints."""
TOUCHES = ("body", *OTHER_ARM, "nothing")


def to_si(element: str, attribute: str, value: float) -> float:
    """An attribute of one of `PARTS` in radians or metres."""
    return value if element == "Hips" and attribute in _HIPS_SHIFT else float(np.radians(value))


PART_RANGES = {
    part: np.array([[to_si(element, name, end) for end in ends] for name, ends in ranges.items()]).T
    for element, (parts, ranges) in PARTS.items()
    for part in parts
}
"""(2, attributes): the least and the greatest values [rad, m]."""


@dataclass(frozen=True, slots=True)
class Hand:
    """What a pose asks of one hand. None leaves a choice to the solver."""

    place: Place
    offset: Triple
    """[m] on an adult."""
    part: str
    """The one of `HAND_PARTS` that goes there."""
    shape: MotionUnit
    palm: Triple | None
    fingers: Triple | None
    elbow: float | None
    """How far it is lifted [rad]."""
    line: int
    touch: str | None = None
    """One of `TOUCHES`."""
    palm_is_relative: bool = False
    """Whether `palm` holds for fingers that point forward, and turns with them from there."""
    keeps_directions: bool = False
    """Whether its directions count for more than an easy arm, and it does not trail. All poses agree in this."""

    @property
    def touches(self) -> str | None:
        """The body or a part of the other arm, if anything."""
        if self.touch is None:
            return "body" if isinstance(self.place, str) and is_on_surface(self.place, self.offset) else None
        return None if self.touch == "nothing" else self.touch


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
