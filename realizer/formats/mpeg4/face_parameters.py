"""Between ARKit's shapes and MPEG-4's face parameters (FAPs). Only roughly: FAPs move points, and shapes muscles.

One table says where each shape takes the points. The way back is the mix of shapes that fits the points best.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from realizer.body.face import SHAPES
from realizer.body.quaternion import Array

FAP_NUMBERS = range(1, 69)

_Moves = Mapping[int, int]
"""FAPs and their values, in 1024ths of a distance on the face."""

_OUTER = 47
"""From a point of the lips' inner line to that of their outer one."""
_MIDLINE = {3, 4, 5, 14, 15, 16, 17, 18, 45, 51, 52, 63}
_SWEEPS = 200
_RESTRAINT = 75**2
"""Keeps shapes of the lips from working against each other, for the sake of a slightly better fit."""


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
    overlaps += np.diag(_RESTRAINT * _OF_LIPS)
    weights = np.zeros(pulls.shape)
    # Least squares within 0 to 1, a shape at a time. Those that move much come first, and so explain what they can.
    order = [shape for shape in np.argsort(-overlaps.diagonal(), kind="stable") if overlaps[shape, shape]]
    for _ in range(_SWEEPS):
        before = weights.copy()
        for shape in order:
            step = (pulls[shape] - overlaps[shape] @ weights) / overlaps[shape, shape]
            weights[shape] = np.clip(weights[shape] + step, 0, 1)
        if np.abs(weights - before).max() < 1e-4:
            break
    return weights.T
