"""`.bap` files, to and from clips. They move MPEG-4's own figure, which is as tall as a clip's."""

from typing import Literal

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.progress import Progress
from realizer.body import euler
from realizer.body import quaternion as quat
from realizer.body.joints import STAND_INS
from realizer.body.quaternion import Array, Y
from realizer.body.recorded_motion import ROOT_HEIGHT, RecordedMotion
from realizer.formats.mpeg4.body_parameters import DEFINED, ROOT_SHIFT, TURNS, Turn
from realizer.formats.mpeg4.text import ANGLE_UNIT, Layout, read_parameters, write_parameters

Signs = Literal["standard", "greta"]

BAP = Layout("3.2", [1] * 296, range(DEFINED, 298))
_NAMES: dict[Signs, str] = {"standard": "realizer-1", "greta": "realizer-1-greta"}
"""In the header. They tell the signs, and that the extension parameters are ours."""
_FLAGS: dict[Signs, int] = {"standard": 296, "greta": 295}
"""Greta leaves the first of its 296 slots unused, and loads no frame of a file that has a flag for each."""
_GRETA_VERSION = "2.1"
_MILLIMETRE = 1e-3


def write_bap(clip: RecordedMotion, fps: int, signs: Signs, progress: Progress) -> bytes:
    """`clip` has its frames at `fps`. Only the joints that it moves are flagged."""
    columns: dict[int, Array] = {}
    for joint in TURNS.keys() & clip.rotations.keys():
        turns = _turns(joint, signs)
        angles = euler.to_angles(clip.rotations[joint], "".join(turn.axis for turn in turns)) / ANGLE_UNIT
        for turn, column in zip(turns, angles.T, strict=True):
            if turn.number <= DEFINED or column.round().any():
                columns[turn.number] = turn.sign * column
    if clip.root is not None:
        columns |= dict(zip(ROOT_SHIFT, (clip.root - ROOT_HEIGHT * Y).T / _MILLIMETRE, strict=True))
    values = np.array([columns[number] for number in sorted(columns)]).reshape(-1, len(clip.times)).T
    flags = [number in columns for number in range(1, _FLAGS[signs] + 1)]
    return write_parameters(BAP, _NAMES[signs], fps, flags, values, progress)


def read_bap(data: bytes, signs: Signs | None) -> tuple[RecordedMotion, float, Signs]:
    """The clip, its frames a second, and the signs that it was read with: by default, those that its header implies."""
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
