"""Mixing expressions and lips into a `face`, which is an array of 52 weights."""

import numpy as np

from realizer.animation.curves import phase_at, weight_at
from realizer.animation.kernel.tables import FaceRow, LipRow, PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, scratch
from realizer.body.easing import clamp, interval_at, interval_of
from realizer.body.face import SHAPES, VISEMES
from realizer.speech.lips import LIP_RATE
from realizer.timing.ramp import ramp_at

_PARTING = ("jawOpen", "mouthClose", "mouthFunnel", "mouthLowerDown", "mouthUpperUp", "tongueOut")
_KEPT = 1 - np.outer(np.isin(VISEMES, ("PP", "FF")), [float(shape.startswith(_PARTING)) for shape in SHAPES])
"""(15, 52): 0 for the shapes that each viseme takes away. p, b, m, f and v close the mouth, whatever the expression."""
_OVER_A_MOOD = 1.5
"""An expression hides a mood by this many times its own intensity."""


@compiled
def mix_face(plan: PlanTable, time: float, face: Array1) -> None:
    """The layers of the face, from blank. A mood shows as far as no expression does."""
    moody = 1.0
    for shape in range(len(face)):
        face[shape] = 0.0
    for expression in plan.faces:
        _express(expression, time, face)
        moody *= 1 - min(_OVER_A_MOOD * ramp_at(expression.intensity, time), 1.0) * weight_at(expression.weight, time)
    for mood in plan.moods:
        weight = moody * weight_at(mood.weight, time)
        for shape in range(len(face)):
            face[shape] += weight * mood.face[shape]
    clamp_weights(face)  # What lies beyond 1 is not seen, and would make lips that close or part the quicker.
    for lips in plan.lips:
        _speak(lips, time, face)


@compiled
def clamp_weights(face: Array1) -> None:
    for shape in range(len(face)):
        face[shape] = clamp(face[shape], 0.0, 1.0)


@compiled
def _express(layer: FaceRow, time: float, face: Array1) -> None:
    weight = weight_at(layer.weight, time)
    strength, intensity = weight + weight_at(layer.peak, time) if layer.peak else weight, ramp_at(layer.intensity, time)
    kept, row, share = 1 - weight if layer.replaces else 1.0, 0, 0.0
    if layer.warp:
        row, share = interval_of(layer.phases, phase_at(layer.warp, time))
    before, after = layer.shapes[row], layer.shapes[min(row + 1, len(layer.shapes) - 1)]
    for shape in range(len(face)):
        full = intensity * (before[shape] + share * (after[shape] - before[shape]))
        face[shape] = kept * face[shape] + strength * min(full, 1.0)


@compiled
def _speak(layer: LipRow, time: float, face: Array1) -> None:
    """Each viseme takes its share of the face to what it would be with that viseme alone."""
    silent, weight = scratch(1, len(face))[0], weight_at(layer.weight, time)
    for shape in range(len(face)):
        silent[shape] = face[shape]
    held = layer.weight.risen if time < layer.weight.risen else min(time, layer.weight.fall)  # Kept while it fades.
    row, share = interval_at((held - layer.start) * LIP_RATE, len(layer.visemes) - 1)
    for viseme in range(len(_KEPT)):
        before, after = float(layer.visemes[row, viseme]), float(layer.visemes[row + 1, viseme])
        strength = weight * (before + min(share, 1.0) * (after - before))
        if strength:
            for shape in range(len(face)):
                alone = min(silent[shape] * _KEPT[viseme, shape] + layer.shapes[viseme, shape], 1.0)
                face[shape] += strength * (alone - silent[shape])
