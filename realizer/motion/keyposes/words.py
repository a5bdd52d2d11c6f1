"""The elements of a `<Pose>`, and the values that their attributes may have. Degrees and metres."""

from collections.abc import Mapping

import numpy as np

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


def to_si(element: str, attribute: str, value: float) -> float:
    """An attribute of one of `PARTS` in radians or metres."""
    return value if element == "Hips" and attribute in _HIPS_SHIFT else float(np.radians(value))


PART_RANGES = {
    part: np.array([[to_si(element, name, end) for end in ends] for name, ends in ranges.items()]).T
    for element, (parts, ranges) in PARTS.items()
    for part in parts
}
"""(2, attributes): the least and the greatest values [rad, m]."""
