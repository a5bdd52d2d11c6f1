"""`.bap` files, to and from motions. They move MPEG-4's own figure, which is as tall as a motion's."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.progress import Progress
from realizer.body import euler
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, ROOT, SIDES, STAND_INS
from realizer.body.quaternion import Array, Y
from realizer.body.recorded_motion import ROOT_HEIGHT, RecordedMotion
from realizer.formats.mpeg4.text import ANGLE_UNIT, Layout, read_parameters, write_parameters

DEFINED = 186
ROOT_SHIFT = (182, 181, 183)
"""Along X, Y and Z [mm]."""


class Turn(NamedTuple):
    """One degree of freedom."""

    number: int
    axis: str
    sign: int
    """The standard's. With Greta's, every parameter turns about the positive axis."""


_VERTEBRAE = (
    "skullbase",
    *(f"v{part}{n + 1}" for part, count in (("c", 7), ("t", 12), ("l", 5)) for n in range(count)),
)
_FINGERS = {"pinky": 123, "ring": 135, "middle": 147, "index": 159}

# The left side's numbers, from the parent outward. The right side's are one higher.
_SIDED: dict[str, dict[str, int]] = {
    "hip": {"X": 4, "Z": 6, "Y": 8},
    "knee": {"X": 10, "Y": 12},
    "ankle": {"Y": 16, "X": 14},
    "subtalar": {"Z": 18},
    "midtarsal": {"Z": 20},
    "metatarsal": {"X": 22},
    "sternoclavicular": {"Z": 24, "Y": 26},
    "acromioclavicular": {"Z": 28, "Y": 30},
    "shoulder": {"X": 32, "Z": 34, "Y": 36},
    "elbow": {"X": 38, "Y": 40},
    "wrist": {"Y": 46, "Z": 42, "X": 44},
    **{
        f"{finger}{n}": turns
        for finger, at in _FINGERS.items()
        for n, turns in enumerate(({"Z": at}, {"Z": at + 2, "X": at + 4, "Y": at + 6}, {"Z": at + 8}, {"Z": at + 10}))
    },
    "thumb1": {"X": 171, "Y": 173, "Z": 175},
    "thumb2": {"X": 177},
    "thumb3": {"X": 179},
}
_DEFINED: dict[str, dict[str, int]] = {
    ROOT: {"Y": 184, "Z": 185, "X": 186},
    "sacroiliac": {"X": 1, "Y": 2, "Z": 3},
    **{
        vertebra: {"Z": 48 + 3 * n, "Y": 49 + 3 * n, "X": 50 + 3 * n}
        for n, vertebra in reversed(list(enumerate(_VERTEBRAE)))
    },
    **{
        f"{side}_{joint}": {axis: number + right for axis, number in turns.items()}
        for joint, turns in _SIDED.items()
        for right, side in enumerate(SIDES)
    },
}
_NEGATIVE = {
    *(10, 11, 32, 33, 38, 39),  # Knees, shoulders and elbows flex forward.
    *(at + n for at in _FINGERS.values() for n in (1, 3, 9, 11)),  # Right fingers curl as left ones do.
    *(at + 4 for at in _FINGERS.values()),
}


def _joints() -> Iterator[tuple[str, tuple[Turn, ...]]]:
    extensions = iter(range(DEFINED + 1, 297))
    for joint, turns in _DEFINED.items():
        # Last in the product, so that a player that ignores them loses the least.
        whole = turns | {axis: next(extensions) for axis in "XYZ" if axis not in turns and joint in INDEX}
        yield joint, tuple(Turn(number, axis, -1 if number in _NEGATIVE else 1) for axis, number in whole.items())


TURNS: Mapping[str, tuple[Turn, ...]] = dict(_joints())
"""Each joint's three, in the order of their product; the vertebrae from the lowest up.

The axes that MPEG-4 leaves a joint without are in its user extensions. Files depend on this numbering.
"""


Signs = Literal["standard", "greta"]

BAP = Layout("3.2", [1] * 296, range(DEFINED, 298))
_NAMES: dict[Signs, str] = {"standard": "realizer-1", "greta": "realizer-1-greta"}
"""In the header. They tell the signs, and that the extension parameters are ours."""
_FLAGS: dict[Signs, int] = {"standard": 296, "greta": 295}
"""Greta leaves the first of its 296 slots unused, and loads no frame of a file that has a flag for each."""
_GRETA_VERSION = "2.1"
_MILLIMETRE = 1e-3


def write_bap(motion: RecordedMotion, fps: int, signs: Signs, progress: Progress) -> bytes:
    """A `.bap` file of `motion`, which has its frames at `fps`. Only the joints that it moves are flagged."""
    columns: dict[int, Array] = {}
    for joint in TURNS.keys() & motion.rotations.keys():
        turns = _turns(joint, signs)
        angles = euler.to_angles(motion.rotations[joint], "".join(turn.axis for turn in turns)) / ANGLE_UNIT
        for turn, column in zip(turns, angles.T, strict=True):
            if turn.number <= DEFINED or column.round().any():
                columns[turn.number] = turn.sign * column
    if motion.root is not None:
        columns |= dict(zip(ROOT_SHIFT, (motion.root - ROOT_HEIGHT * Y).T / _MILLIMETRE, strict=True))
    values = np.array([columns[number] for number in sorted(columns)]).reshape(-1, len(motion.times)).T
    flags = [number in columns for number in range(1, _FLAGS[signs] + 1)]
    return write_parameters(BAP, _NAMES[signs], fps, flags, values, progress)


def read_bap(data: bytes, signs: Signs | None) -> tuple[RecordedMotion, float, Signs]:
    """The motion, its frames a second, and the signs it was read with: by default, those that its header implies."""
    file = read_parameters(BAP, data)
    signs = signs or ("greta" if file.version == _GRETA_VERSION or file.name == _NAMES["greta"] else "standard")
    given = file.given & ((np.arange(len(file.given)) < DEFINED) | (file.name in _NAMES.values()))
    values, rotations = file.values * given, dict[str, Array]()
    for joint in TURNS:
        turns = _turns(joint, signs)
        if given[places := [turn.number - 1 for turn in turns]].any():
            angles = values[:, places] * [turn.sign * ANGLE_UNIT for turn in turns]
            turned, ours = euler.from_angles(angles, "".join(turn.axis for turn in turns)), STAND_INS.get(joint, joint)
            rotations[ours] = quat.multiply(rotations.get(ours, quat.IDENTITY), turned)
    shift = [number - 1 for number in ROOT_SHIFT]
    root = ROOT_HEIGHT * Y + values[:, shift] * _MILLIMETRE if given[shift].any() else None
    if not rotations and root is None:
        raise RealizerError(f"no frame flags any of the {DEFINED} body parameters")
    return RecordedMotion(file.times, rotations, root), file.fps, signs


def _turns(joint: str, signs: Signs) -> list[Turn]:
    if signs == "standard":
        return list(TURNS[joint])
    return [turn._replace(sign=1) for axis in "ZYX" for turn in TURNS[joint] if turn.axis == axis]
