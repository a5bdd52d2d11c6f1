"""MPEG-4's face parameters (FAPs) and `.fap` files, to and from motions: the face, the eyes and the head.

FAPs move points, and ARKit's shapes muscles, so the two match only roughly. One table says where each shape takes the
points. The way back is the mix of shapes that fits the points best.
"""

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
from realizer.formats.mpeg4.text import ANGLE_UNIT, Layout, read_parameters, write_parameters

FAP_NUMBERS = range(1, 69)

_Moves = Mapping[int, int]
"""FAPs and their values, in 1024ths of a distance on the face."""

_OUTER = 47
"""From a point of the lips' inner line to that of their outer one."""
_MIDLINE = {3, 4, 5, 14, 15, 16, 17, 18, 45, 51, 52, 63}
_ITERATIONS = 200
_LIP_PENALTY = 75**2
"""Keeps shapes of the lips from working against each other, for the sake of a slightly better fit."""

FAP = Layout("2.1", [4, 6, *[1] * 66], range(68, 70))

_TURNS = {EYES[0]: (23, 25), EYES[1]: (24, 26), NECK[-1]: (49, 48, 50)}
"""Yaw, pitch and roll."""
_ORDER = "YXZ"
_EXPRESSIONS = ("", "happy", "sad", "angry", "afraid", "disgusted", "surprised")
_FULL = 63
_FIRST_COLUMN = 7
"""That of a low-level FAP is its number plus this, since the viseme has four and the expression six."""


def _lips(moves: _Moves, outer: float = 1.0) -> dict[int, int]:
    return {**moves, **{number + _OUTER: round(outer * value) for number, value in moves.items()}}


def _right(moves: _Moves) -> _Moves:
    """A FAP of the right side follows that of the left, and has its sense mirrored."""
    return {number + (number not in _MIDLINE): value for number, value in moves.items()}


def _both(moves: _Moves) -> _Moves:
    return {**moves, **_right(moves)}


_LEFT: dict[str, _Moves] = {
    "eyeBlink": {19: 1024},
    "eyeWide": {19: -256},
    "eyeSquint": {21: 340},
    "mouth": _lips({6: 160, 7: -160}),
    "mouthSmile": _lips({6: 150, 12: 330, 8: -80, 10: 60}),
    "mouthFrown": _lips({12: -260, 10: -30}),
    "mouthDimple": _lips({6: 70, 12: 30}, outer=1.5),
    "mouthStretch": _lips({6: 170, 12: -70, 10: -60}),
    "mouthPress": {55: 70, 57: 70, 51: 25, 52: 25},
    "mouthLowerDown": _lips({10: -220, 5: -100}),
    "mouthUpperUp": _lips({8: -220, 4: -90}),
    "browDown": {31: -170, 33: -130, 35: -50, 37: 110},
    "browOuterUp": {33: 170, 35: 270},
    "cheekSquint": {41: 160},
    "noseSneer": {61: 100, 63: 70},
}
_MOVES: dict[str, _Moves] = {
    **{f"{shape}Left": moves for shape, moves in _LEFT.items()},
    **{f"{shape}Right": _right(moves) for shape, moves in _LEFT.items()},
    "mouthRight": _lips({6: -160, 7: 160}),
    # In MPEG-4 the jaw does not take the lips along.
    "jawOpen": _both({3: 1024, **_lips({5: -1000, 10: -850, 12: -350})}),
    "jawForward": {14: 300},
    "jawRight": {15: 300},
    "jawLeft": {15: -300},
    "mouthClose": _both(_lips({4: 250, 8: 210, 5: 750, 10: 640})),
    "mouthFunnel": _both({16: 260, 17: 260, **_lips({4: -160, 8: -110, 5: -160, 10: -110, 6: -110})}),
    "mouthPucker": _both({16: 220, 17: 220, **_lips({6: -230}, outer=0.8)}),
    "mouthRollLower": _both({16: -280, 52: 150, 57: 120}),
    "mouthRollUpper": _both({17: -280, 51: 150, 55: 120}),
    "mouthShrugLower": _both({18: 260, **_lips({5: 120, 10: 80})}),
    "mouthShrugUpper": _both({17: 70, **_lips({4: -110, 8: -70})}),
    "browInnerUp": _both({31: 270, 33: 110}),
    "cheekPuff": _both({39: 300}),
    "tongueOut": {45: 700},
}
_TABLE = np.array([[_MOVES.get(shape, {}).get(number, 0) for number in FAP_NUMBERS] for shape in SHAPES], dtype=float)
_OF_LIPS = np.array([shape.startswith("mouth") for shape in SHAPES])

SHOWN_FAPS = [number for number in FAP_NUMBERS if _TABLE[:, number - 1].any()]
"""Those that some shape moves."""


def faps_of(faces: Array) -> Array:
    """The values (frames, `SHOWN_FAPS`) for weights (frames, 52)."""
    return np.asarray(faces @ _TABLE[:, np.array(SHOWN_FAPS) - 1])


def faces_of(numbers: Sequence[int], values: Array) -> Array:
    """The weights (frames, 52) for the values (frames, numbers) of these FAPs. The other points may go anywhere."""
    table = _TABLE[:, np.array(numbers, dtype=int) - 1]
    overlaps, pulls = table @ table.T, table @ values.T
    overlaps += np.diag(_LIP_PENALTY * _OF_LIPS)
    weights = np.zeros(pulls.shape)
    # Least squares within 0 to 1, a shape at a time. Those that move much come first, and so explain what they can.
    order = [shape for shape in np.argsort(-overlaps.diagonal(), kind="stable") if overlaps[shape, shape]]
    for _ in range(_ITERATIONS):
        before = weights.copy()
        for shape in order:
            step = (pulls[shape] - overlaps[shape] @ weights) / overlaps[shape, shape]
            weights[shape] = np.clip(weights[shape] + step, 0, 1)
        if np.abs(weights - before).max() < 1e-4:
            break
    return weights.T


def write_fap(motion: RecordedMotion, fps: int, progress: Progress, *, head: bool) -> bytes:
    """A `.fap` file of `motion`, which has its frames at `fps`. A player adds the `head` to that of a `.bap`."""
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
