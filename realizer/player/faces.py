"""Expressions and lips, mixed into face weights."""

from collections.abc import Sequence

import numpy as np

from realizer.body.face import SHAPES, VISEMES
from realizer.body.quaternion import Array
from realizer.player.layers import Level, Stack
from realizer.speech.lips import LIP_RATE

_CLOSED, _BITTEN = VISEMES.index("PP"), VISEMES.index("FF")
_PARTING = ("jawOpen", "mouthClose", "mouthFunnel", "mouthLowerDown", "mouthUpperUp", "tongueOut")
_PARTS_LIPS = np.array([shape.startswith(_PARTING) for shape in SHAPES], dtype=float)


def mix_faces(moments: Sequence[tuple[Stack, float]]) -> Array:
    """(n, 52) weights for these stacks at these times [s]. They may still exceed 1."""
    faces = np.zeros((len(moments), len(SHAPES)))
    for index, (stack, time) in enumerate(moments):
        face = faces[index]
        for layer in stack.faces:
            shapes = layer.dials("intensity", time) * layer.shapes_at(time)
            face += layer.weight(time) * (shapes - face if layer.level is Level.GROUND else shapes)
        for lips in stack.lips:
            row = round((min(max(time, lips.moves[0]), lips.moves[1]) - lips.first_row) * LIP_RATE)
            visemes = lips.weight(time) * lips.visemes[min(row, len(lips.visemes) - 1)]
            if (
                closure := visemes[_CLOSED] + visemes[_BITTEN]
            ):  # p, b, m, f and v close the mouth, whatever the expression.
                face *= 1 - closure * _PARTS_LIPS
            face += visemes @ lips.shapes
    return faces
