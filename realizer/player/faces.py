"""Expressions and lips, mixed into face weights."""

from collections.abc import Sequence

import numpy as np

from realizer.body.face import SHAPES, VISEMES
from realizer.body.quaternion import Array
from realizer.player.layers import Level, LipLayer, Stack

_PARTING = ("jawOpen", "mouthClose", "mouthFunnel", "mouthLowerDown", "mouthUpperUp", "tongueOut")
_CLOSING = np.outer(np.isin(VISEMES, ("PP", "FF")), [float(shape.startswith(_PARTING)) for shape in SHAPES])
"""(15, 52): the shapes that each viseme takes away."""


def mix_faces(moments: Sequence[tuple[Stack, float]]) -> Array:
    """(n, 52) weights for these stacks at these times [s]. They may still exceed 1."""
    faces = np.zeros((len(moments), len(SHAPES)))
    for depth in range(max(len(stack.faces) for stack, _ in moments)):
        bodies, numbers, shapes = [], [], []
        for body, (stack, time) in enumerate(moments):
            if depth < len(stack.faces):
                layer = stack.faces[depth]
                weight = layer.weight(time)
                bodies.append(body)
                numbers.append((1 - weight * (layer.level is Level.GROUND), weight * layer.dials("intensity", time)))
                shapes.append(layer.shapes_at(time))
        kept, added = np.array(numbers).T[..., None]
        faces[bodies] = faces.take(bodies, 0) * kept + np.array(shapes) * added
    for depth in range(max(len(stack.lips) for stack, _ in moments)):
        _speak(faces, [(body, s.lips[depth], time) for body, (s, time) in enumerate(moments) if depth < len(s.lips)])
    return faces


def _speak(faces: Array, speakers: Sequence[tuple[int, LipLayer, float]]) -> None:
    """p, b, m, f and v close the mouth, whatever the expression."""
    bodies, weights = [body for body, _, _ in speakers], [lips.weight(time) for _, lips, time in speakers]
    visemes = np.array([lips.visemes_at(time) for _, lips, time in speakers]) * np.array(weights)[:, None]
    shapes = visemes[:, None] @ np.array([lips.shapes for _, lips, _ in speakers])
    faces[bodies] = faces.take(bodies, 0) * (1 - visemes @ _CLOSING) + shapes[:, 0]
