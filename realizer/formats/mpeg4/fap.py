"""`.fap` files, to and from motions: the face, the eyes and the head."""

from collections.abc import Mapping, Sequence

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.progress import Progress
from realizer.body import euler
from realizer.body.face import SHAPES, VISEMES
from realizer.body.joints import EYES, INDEX, NECK
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.skeleton import follow
from realizer.body.standard import STANDARD
from realizer.formats.mpeg4.face_parameters import FAP_NUMBERS, SHOWN_FAPS, faces_of, faps_of
from realizer.formats.mpeg4.text import ANGLE_UNIT, Layout, read_parameters, write_parameters

FAP = Layout("2.1", [4, 6, *[1] * 66], range(68, 70))

_TURNS = {EYES[0]: (23, 25), EYES[1]: (24, 26), NECK[-1]: (49, 48, 50)}
"""Yaw, pitch and roll."""
_ORDER = "YXZ"
_EXPRESSIONS = ("", "happy", "sad", "angry", "afraid", "disgusted", "surprised")
_FULL = 63
_FIRST_COLUMN = 7
"""That of a low-level FAP is its number plus this, since the viseme has four and the expression six."""


def write_fap(motion: RecordedMotion, fps: int, progress: Progress, *, head: bool) -> bytes:
    """`motion` has its frames at `fps`. A player adds the `head` to that of a `.bap`."""
    _, rotations, face = motion.whole(STANDARD)
    columns = dict(zip(SHOWN_FAPS, faps_of(face).T, strict=True))
    turns = {eye: rotations[:, INDEX[eye]] for eye in EYES}
    if head:
        turns[NECK[-1]] = follow(STANDARD.offsets, rotations, [INDEX[joint] for joint in NECK])[1]
    for joint, turned in turns.items():
        columns |= dict(zip(_TURNS[joint], euler.to_angles(turned, _ORDER).T / ANGLE_UNIT, strict=False))
    values = np.column_stack([columns[number] for number in sorted(columns)])
    return write_parameters(FAP, "realizer", fps, [number in columns for number in FAP_NUMBERS], values, progress)


def turns_head(motion: RecordedMotion) -> bool:
    """Whether the head is ever turned against the chest, by enough to show in a file."""
    return any(np.abs(motion.rotations[joint][:, :3]).max() > ANGLE_UNIT for joint in NECK if joint in motion.rotations)


def read_fap(data: bytes, poses: Mapping[str, Array]) -> tuple[RecordedMotion, float]:
    """The motion and its frames a second. `poses` has the weights of visemes and expressions, by our names."""
    file = read_parameters(FAP, data)
    if not file.given.any():
        raise RealizerError("no frame flags any face parameter")
    numbers = [number for number in SHOWN_FAPS if file.given[number + _FIRST_COLUMN]]
    face = faces_of(numbers, file.values[:, [number + _FIRST_COLUMN for number in numbers]])

    def named(what: str, names: Sequence[str], column: int, amount: Array) -> Array:
        chosen = file.values[:, column].astype(int)
        if (strange := chosen[(chosen < 0) | (chosen >= len(names))]).size:
            raise RealizerError(f"there is no {what} {strange[0]}; they run from 0 to {len(names) - 1}")
        table = np.array([poses.get(name, np.zeros(len(SHAPES))) for name in names])
        return np.asarray(table[chosen] * np.clip(amount / _FULL, 0, 1)[:, None])

    blend = file.values[:, 2]
    mixed = named("viseme", VISEMES, 0, blend) + named("viseme", VISEMES, 1, _FULL - blend)
    mixed += sum(named("expression", _EXPRESSIONS, column, file.values[:, column + 1]) for column in (4, 6))
    rotations = {}
    for joint, faps in _TURNS.items():
        if file.given[columns := [number + _FIRST_COLUMN for number in faps]].any():
            angles = np.pad(file.values[:, columns], ((0, 0), (0, 3 - len(faps))))
            rotations[joint] = euler.from_angles(angles * ANGLE_UNIT, _ORDER)
    # Low-level FAPs beside a viseme or an expression may spell that out, so the two are not added.
    return RecordedMotion(file.times, rotations, face=np.maximum(face, np.clip(mixed, 0, 1))), file.fps
