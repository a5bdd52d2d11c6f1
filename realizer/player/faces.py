"""Expressions and lips, mixed into face weights."""

from collections.abc import Sequence

import numpy as np

from realizer.body.face import SHAPES, VISEMES
from realizer.body.quaternion import Array
from realizer.player.layers import Level, Stack
from realizer.speech.lips import LIP_RATE

_CLOSED = VISEMES.index("PP")
_PARTING = ("jawOpen", "mouthClose", "mouthFunnel", "mouthLowerDown", "mouthUpperUp", "tongueOut")
_PARTS_LIPS = np.array([shape.startswith(_PARTING) for shape in SHAPES], dtype=float)


def mix_faces(moments: Sequence[tuple[Stack, float]]) -> Array:
    """(n, 52) weights for these stacks at these times [s]. They may still exceed 1."""
    faces = np.zeros((len(moments), len(SHAPES)))
    for index, (stack, time) in enumerate(moments):
        face = faces[index]
        for layer in stack.faces:
            face += layer.weight(time) * (layer.shapes - face if layer.level is Level.GROUND else layer.shapes)
        for lips in stack.lips:
            row = round((time - lips.first_row) * LIP_RATE)
            if 0 <= row < len(lips.visemes):
                visemes = lips.visemes[row]
                if closure := visemes[_CLOSED]:  # p, b and m close the lips, whatever the expression.
                    face *= 1 - closure * _PARTS_LIPS
                face += visemes @ lips.shapes
    return faces
