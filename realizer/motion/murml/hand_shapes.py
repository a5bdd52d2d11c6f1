"""HamNoSys hand shapes: one of our own, with single fingers changed. Turns are those of a `HandShape`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.body import quaternion as quat
from realizer.body.joint_limits import left_range
from realizer.body.joints import FINGERS
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.standard import STANDARD
from realizer.body.unit import Durations, MotionUnit, Poses
from realizer.motion.key_positions import in_order
from realizer.motion.keyposes.hand_shapes import DIGIT_JOINTS, shape_of
from realizer.motion.murml.symbols import named

_BASES = {
    **{"BSneutral": "relaxed", "BSfist": "fist", "BSflat": "flat", "BSflatc": "flat", "BSflato": "spread"},
    **{"BSifinger": "index", "BSpoint": "index", "BSimcfinger": "pair", "BSimofinger": "two"},
    **{"BSffinger": "four (ThNorm)", "BSdfistc": "fist (FBround p c) (ThCpart c)", "BSdfisto": "pinch"},
    **{"BSdflatc": "purse", "BSdflato": "flat (FBangle all o) (ThCpart o)"},
    **{"BSdifingerc": "ring", "BSdifingero": "ring (FBround p o) (ThCpart o)"},
    **{"ASL2": "two", "ASL5": "spread", "ASLa": "fist (ThNorm)", "ASLb": "flat (ThAcr)", "ASLg": "index"},
    **{"ASLo": "flat (FBround all c) (ThCpart c)", "ASLcsmall": "flat (FBround all no) (ThCpart no)"},
    **{"ASLc": "flat (FBround all o) (ThCpart o)", "ASLclarge": "flat (FBround all wo) (ThCpart wo)"},
    **{"ASLy": "phone", "ASLgrasp": "grip"},
}
_THUMBS = {"ThNorm": "flat", "ThExt": "thumb", "ThAcr": "four"}
_SPREADS = {"FAdd": "flat", "FAbd": "four"}
"""These take the thumb, or the fingers' spread, from one of our shapes."""
_OPPOSED = "ThCpart"
_BENDS = {
    **{"FBstr": (0, 0, 0), "FBstiff": (0, 0, 0), "FBangle": (1.1, 0.1, 0.03), "FBround": (0.6, 0.72, 0.42)},
    **{"FBbent": (0.1, 1.4, 0.9), "FBroll": (1.5, 1.68, 0.87)},
}
"""Of a finger's three joints [rad]."""
_MOST_BENT = np.array([-left_range(joint)[0, 2] for joint in ("index0", "index2", "index3")])
_FINGERS = {letter: (finger,) for letter, finger in zip("pmrl", FINGERS, strict=True)} | {"all": FINGERS}
_OPENINGS = {"c": (1.4, 0.0), "no": (1.15, 0.35), "o": (0.9, 0.7), "wo": (0.55, 1.0)}
"""A factor for the fingers' bends; and how far an opposed thumb is from closing a ring, toward a grip."""
_THUMB = [index for index, joint in enumerate(DIGIT_JOINTS) if "thumb" in joint]
_FORM = re.compile(r"([^\s()]+)((?:\s*+\([^()]*+\))*+)")


class HandShapes(NamedTuple):
    """Those of the library."""

    names: Sequence[str]
    find: Callable[[str], MotionUnit]

    def turns(self, name: str) -> Array:
        return shape_of(self.find(name), STANDARD).turns


@dataclass(frozen=True)
class Fingers:
    """A `MotionUnit` that is one shape of a left hand."""

    turns: tuple[float, ...]
    durations = Durations(1.0, 1.0, 1.0)

    @property
    def keys(self) -> Mapping[str, float]:
        return in_order({})

    @property
    def parameters(self) -> Mapping[str, float]:
        return {}

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        turns = quat.from_rotation_vector(np.tile(np.reshape(self.turns, (-1, 1, 3)), (1, len(times), 1)))
        return Poses(dict(zip(DIGIT_JOINTS, turns, strict=True)))


def hand_shape(text: str, shapes: HandShapes) -> Array:
    """The turns, in one row, for a text such as `BSfist (ThExt) (FBstr p)`. One of `shapes` wins over a MURML name."""
    base, modifiers = _split(text)
    base = named("hand shape", base, dict.fromkeys([*_BASES, *shapes.names]))
    if base not in shapes.names:
        base, implied = _split(_BASES[base])
        modifiers = [*implied, *modifiers]
    turns = shapes.turns(base).copy()
    for modifier in modifiers:
        _modify(turns, modifier.split() or [""], shapes)
    return turns.ravel()


def _split(text: str) -> tuple[str, list[str]]:
    if not (found := _FORM.fullmatch(text)):
        raise RealizerError(f"'{text[:80]}' is no hand shape; write one as in 'BSfist (ThExt) (FBstr p)'")
    return found[1], re.findall(r"\((.*?)\)", found[2])


def _modify(turns: Array, words: list[str], shapes: HandShapes) -> None:
    name = named("modifier", words[0], dict.fromkeys([*_THUMBS, _OPPOSED, *_BENDS, *_SPREADS]))
    details = [word.lower() for word in words[1:]]
    if wrong := [word for word in details if word not in _FINGERS and word not in _OPENINGS]:
        raise RealizerError(unknown("finger or opening", wrong[0], [*_FINGERS, *_OPENINGS]))
    factor, apart = next((_OPENINGS[word] for word in details if word in _OPENINGS), (1.0, 0.7))
    if name in _THUMBS:
        turns[_THUMB] = shapes.turns(_THUMBS[name])[_THUMB]
    elif name == _OPPOSED:
        turns[_THUMB] = ((1 - apart) * shapes.turns("ring") + apart * shapes.turns("grip"))[_THUMB]
    for finger in [finger for word in details for finger in _FINGERS.get(word, ())] or FINGERS:
        joints = [DIGIT_JOINTS.index(f"l_{finger}{n}") for n in (1, 2, 3)]
        if name in _SPREADS:
            turns[joints[0], 0] = shapes.turns(_SPREADS[name])[joints[0], 0]
        elif name in _BENDS:
            bends = np.minimum(factor * np.array(_BENDS[name]), _MOST_BENT)
            spread = turns[joints[0], 0] * np.cos(bends[0])  # Fingers close up as they bend.
            turns[joints] = np.column_stack([[spread, 0, 0], np.zeros(3), -bends])
