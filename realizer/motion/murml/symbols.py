"""MURML's words for places and directions. +X is the character's left, +Y up and +Z forward."""

import math
import re
from collections.abc import Mapping

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import finite
from realizer.body.quaternion import Array
from realizer.motion.keyposes.places import EYE_HEIGHT

_HEIGHTS = {
    **{"LocAboveHead": 0.75, "LocHead": 0.66, "LocForeHead": 0.64, "LocEyes": EYE_HEIGHT, "LocNose": 0.54},
    **{"LocMouth": 0.49, "LocChin": 0.46, "LocLowerChin": 0.45, "LocNeck": 0.44, "LocShoulder": 0.42},
    **{"LocUpperChest": 0.35, "LocChest": 0.28, "LocLowerChest": 0.2, "LocAbdomen": 0.15, "LocUpperStomach": 0.12},
    **{"LocStomach": 0.08, "LocLowerStomach": 0.03, "LocHip": 0.0, "LocBelowHip": -0.1},
}
"""Over `vl5` [m], on AsapRealizer's character. Here and below are also names that its table lacks and its files use."""
_SIDES = {
    **{"LocCCenter": 0, "LocCenter": 0},
    **{"LocCCenterLeft": 15, "LocCenterLeft": 25, "LocCenterLLeft": 30, "LocPeripheryLeft": 35},
    **{"LocCCenterRight": -15, "LocCenterRight": -25, "LocCenterRRight": -30, "LocPeripheryRight": -35},
    **{"LocExtremePeripheryLeft": 45, "LocExtremePeripheryRight": -45, "LocLeft": 55, "LocRight": -54},
}
"""Degrees from straight ahead."""
_DEPTHS = {
    **{"LocContact": 0.1, "LocNear": 0.2, "LocNorm": 0.25, "LocFar": 0.3, "LocFFar": 0.4},
    **{"LocStreched": 0.5, "LocStretched": 0.5},
}
_LOCATION: Mapping[str, Mapping[str, float]] = {"height": _HEIGHTS, "side": _SIDES, "distance": _DEPTHS}
_USUAL_LOCATION = {"height": "LocChest", "side": "LocCCenter", "distance": "LocNorm"}
_FARTHEST = 2.0

_DISTANCES = {"DistShort": 0.1, "DistNorm": 0.2, "DistFar": 0.3, "DistFFar": 0.4}
_EXTENTS = {"Flat": 0.25, "Normal": 0.5, "Large": 0.75}
CURVE_SHAPES = {"RightC": (1, 1), "LeftC": (-1, -1), "RightS": (1, -1), "LeftS": (-1, 1)}
"""The side on which a curve is after one third of its way, and after two."""

_LETTERS = {"L": (1, 0, 0), "R": (-1, 0, 0), "U": (0, 1, 0), "D": (0, -1, 0), "A": (0, 0, 1), "T": (0, 0, -1)}
_DIRECTION = "Dir with the letters L, R, U, D, A (away) and T (toward), as in DirLU; or three numbers"
_PALMS = {"PalmR": 0, "PalmRD": 45, "PalmD": 90, "PalmLD": 135, "PalmL": 180, "PalmLU": -135, "PalmU": -90}
_PALMS |= {"PalmRU": -45}

_IN_THE_BODY = 10.0
"""Nothing this near is looked at [cm], so such numbers are a direction."""
_MOST_BEND, _MOST_TURN = math.radians(42), math.radians(65)


def named(what: str, word: str, names: Mapping[str, object]) -> str:
    """The one of `names` that is `word`, letter case aside."""
    if word.startswith("$"):
        raise RealizerError(f"'{word[:80]}' is a parameter that was never filled in; write a {what} in its place")
    if found := next((name for name in names if name.lower() == word.lower()), None):
        return found
    raise RealizerError(unknown(what, word, names))


def location(text: str) -> Array:
    """(6,): the two parts of a `FromSpine`."""
    if (numbers := _vector(text)) is not None:
        if np.abs(numbers).max() > _FARTHEST:
            raise RealizerError(f"the location '{text[:80]}' is over {_FARTHEST:g} m away; it is given in metres")
        return np.concatenate([np.zeros(3), numbers])
    kinds, chosen = {name: kind for kind, names in _LOCATION.items() for name in names}, dict[str, str]()
    for word in text.split():
        name = named("location", word, kinds)
        if chosen.setdefault(kinds[name], name) != name:
            raise RealizerError(f"'{chosen[kinds[name]]}' and '{name}' both give the {kinds[name]}")
    height, side, depth = (_LOCATION[kind][name] for kind, name in (_USUAL_LOCATION | chosen).items())
    return np.array([depth * math.tan(math.radians(side)), height, depth, 0, 0, 0])


def direction(text: str) -> Array:
    """A unit vector."""
    if (vector := _vector(text)) is None:
        if text.startswith("$"):
            named("direction", text, {})
        if not re.fullmatch("DIR[LRUDAT]+", text.upper()):
            raise RealizerError(f"unknown direction '{text[:80]}'; write {_DIRECTION}")
        vector = np.sum([_LETTERS[letter] for letter in text[3:].upper()], axis=0)
    if not 1e-9 < (length := math.hypot(*vector)) < math.inf:
        raise RealizerError(f"'{text[:80]}' points nowhere")
    return vector / length


def palm(text: str) -> Array:
    """(4,): a unit vector; and 1 if that holds for fingers that point forward and turns with them, or else 0."""
    if (degrees := finite(text)) is None:
        if text[:3].lower() == "dir" or len(text.split()) > 1 or text.startswith("$"):
            return np.append(direction(text), 0)
        degrees = _PALMS[named("palm orientation", text, _PALMS | {f"Dir{letter}": 0 for letter in _LETTERS})]
    return np.array([-math.cos(math.radians(degrees)), -math.sin(math.radians(degrees)), 0, 1])


def distance(text: str) -> float:
    """[m]. AsapRealizer's files have metres and ACE's centimetres; no hand goes a metre, or under a centimetre."""
    if (number := finite(text)) is None:
        return _DISTANCES[named("distance", text, _DISTANCES)]
    if not 0 <= number <= 100 * _FARTHEST:
        raise RealizerError(f"a distance must lie from 0 to {100 * _FARTHEST:g} cm, not {number:g}")
    return number if number < 1 else number / 100


def extent(text: str) -> float:
    """How far a curve leaves the straight line, in lengths of that."""
    if (number := finite(text)) is None:
        return _EXTENTS[named("extent", text, _EXTENTS)]
    if not 0 <= number <= 2:
        raise RealizerError(f"the extent of a curve must lie from 0 to 2, not {number:g}")
    return number


def gaze(text: str) -> Array:
    """The bend, tilt and turn of a `<Head>` [rad]. Numbers are ACE's: forward, left and up from `vl5` [cm]."""
    if (point := _vector(text)) is None:
        left, up, forward = direction(text)
    else:
        forward, left, up = point if 0 < math.hypot(*point) < _IN_THE_BODY else point - [0, 0, 100 * EYE_HEIGHT]
    bend, turn = math.atan2(-up, math.hypot(forward, left)), math.atan2(-left, forward)
    return np.clip([bend, 0, turn], [-_MOST_BEND, 0, -_MOST_TURN], [_MOST_BEND, 0, _MOST_TURN])


def _vector(text: str) -> Array | None:
    """None if it is not written as numbers."""
    numbers = [finite(word) for word in re.split(r"[,;]?\s+", text)]
    if numbers[0] is None:
        return None
    if len(numbers) != 3 or None in numbers:
        raise RealizerError(f"'{text[:80]}' is not three numbers with blanks between them")
    return np.array(numbers)
