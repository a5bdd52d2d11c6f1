"""Fits the Face Units, which were sculpted on the unchanged base mesh, to this face.

Places are measured from the point between the eyes.
"""

from dataclasses import replace

import numpy as np

from . import recipe
from .figure import Figure
from .mesh import LEFT, SIDES, UP, Floats, blob, neighbour_mean, ramp

# By the name without its side. At full strength the blink slides the upper lid over the lower one,
# and the brows move too little to read from across a room.
GAINS = {
    "eyeBlink": 0.74,
    "eyeLookDown": 0.85,
    "mouthSmile": 0.75,
    "mouthFrown": 1.15,
    "browInnerUp": 1.7,
    "browOuterUp": 1.15,
    "browDown": 1.4,
}
# The share of the mouth's width that rounding takes away, on top of what the shapes do.
LIP_NARROWING = {"mouthPucker": 0.3, "mouthFunnel": 0.2}
PRESS_CORNER_GAIN = 0.3
MOUTH_CENTRE_M = np.array([0.0, -0.072, 0.025])
BROW_TAIL_M = (0.06, 0.021, -0.008)
BROW_TAIL_LIFT_M = 0.0015
SMOOTHING_STEPS = 3


def retouch(figure: Figure) -> Figure:
    places = figure.points - figure.between_eyes
    from_mouth = places - MOUTH_CENTRE_M
    on_skin = np.isin(np.arange(len(places)), figure.source.quads["body"])
    shapes = {
        name: offsets * GAINS.get(name.removesuffix("Left").removesuffix("Right"), 1.0)
        for name, offsets in figure.shapes.items()
    }
    for name, share in LIP_NARROWING.items():
        near_lips = on_skin * blob(from_mouth, 0, (0.045, 0.024, 0.035))
        shapes[name] -= np.outer(share * near_lips * from_mouth[:, 0], LEFT)
    # Worry and anger show in the slant of the brows. The outer raiser should take their tails along.
    for name in ("browInnerUp", "browDownLeft", "browDownRight"):
        shapes[name] *= 1 - 0.65 * ramp(np.abs(places[:, :1]), 0.014, 0.05)
    for side, sign in SIDES.items():
        at_tail = on_skin * blob(places * [sign, 1, 1], BROW_TAIL_M, (0.012, 0.013, 0.02))
        shapes[f"browOuterUp{side}"] += np.outer(at_tail * BROW_TAIL_LIFT_M, UP)
        # A frown has the resting smile to undo first, and pressed lips should not add to it.
        smile = f"mouthSmile{side}"
        shapes[f"mouthFrown{side}"] -= recipe.RESTING_EXPRESSION[smile] * figure.shapes[smile]
        at_corner = ramp(np.abs(from_mouth[:, :1]), 0.004, 0.022)
        shapes[f"mouthPress{side}"] *= 1 - (1 - PRESS_CORNER_GAIN) * at_corner

    blur, beside_mouth = neighbour_mean(figure.source.quads["body"], len(places)), _smile_folds(places)

    def smooth(values: Floats) -> Floats:
        for _ in range(SMOOTHING_STEPS):
            values = values + beside_mouth[:, None] * (blur @ values - values)
        return values

    return replace(figure, points=smooth(figure.points), shapes={name: smooth(s) for name, s in shapes.items()})


def _smile_folds(places: Floats) -> Floats:
    """Where the mesh has slivers from the nose to the chin, which sparkle at rest and buckle in a smile."""
    x, y, z = np.abs(places[:, 0]), places[:, 1], places[:, 2]
    off_lips = ramp(np.hypot(x / 0.031, (y - MOUTH_CENTRE_M[1]) / 0.016), 0.95, 1.15)
    return off_lips * ramp(x, 0.019, 0.026) * ramp(y, -0.022, -0.034) * ramp(y, -0.115, -0.1) * ramp(z, -0.025, -0.01)
