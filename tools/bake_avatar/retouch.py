"""Fits the Face Units, which were sculpted on the unchanged base mesh, to this face.

Places are measured from the point between the eyes.
"""

from dataclasses import replace

import numpy as np

from . import recipe
from .brows import brow_shapes
from .figure import Figure
from .mesh import LEFT, SIDES, UP, Floats, blob, neighbour_mean, ramp

# By the name without its side. At full strength the blink slides the upper lid over the lower one.
GAINS = {
    "eyeBlink": 0.74,
    "eyeLookDown": 0.85,
    "eyeWide": 1.1,
    "mouthSmile": 0.85,
    "mouthFrown": 1.3,
    "noseSneer": 1.4,
}
# The share of the mouth's width that rounding takes away, on top of what the shapes do.
LIP_NARROWING = {"mouthPucker": 0.3, "mouthFunnel": 0.2}
PRESS_CORNER_GAIN = 0.3
MOUTH_CENTRE_M = np.array([0.0, -0.072, 0.025])
SNEER_BROW_GAIN = 0.25
CHEEK_SHARE_OF_SQUINT = 0.4
WIDE_SHARE_OF_SQUINT = -0.45
CHEEK_SLOPE = 0.45
"""Skin that rises toward the eye comes forward by this share of its rise, to clear the eyeball."""
SMOOTHING_STEPS = 3
CHEEK_SMOOTHING_STEPS = 12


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
    shapes |= {name: offsets * on_skin[:, None] for name, offsets in brow_shapes(places).items()}
    blur = neighbour_mean(figure.source.quads["body"], len(places))

    def smooth(values: Floats, where: Floats, steps: int) -> Floats:
        for _ in range(steps):
            values = values + where[:, None] * (blur @ values - values)
        return values

    around_eyes = on_skin * ramp(places[:, 1], -0.045, -0.025)
    for side in SIDES:
        # The lower lid has to keep ahead of a rising cheek, or it crumples. It also drops when the eye widens.
        lower_lid = shapes[f"eyeSquint{side}"] * ramp(places[:, 1:2], -0.022, -0.007)
        cheek = smooth(shapes[f"cheekSquint{side}"], around_eyes, CHEEK_SMOOTHING_STEPS)
        cheek[:, 2] += CHEEK_SLOPE * cheek[:, 1] * ramp(places[:, 1], -0.035, -0.015)
        shapes[f"cheekSquint{side}"] = cheek + CHEEK_SHARE_OF_SQUINT * lower_lid * UP
        shapes[f"eyeWide{side}"] += WIDE_SHARE_OF_SQUINT * lower_lid * UP
        # Anger lowers the brows and wrinkles the nose at once, and the sum must not bury the eyes.
        shapes[f"noseSneer{side}"] *= 1 - (1 - SNEER_BROW_GAIN) * ramp(places[:, 1:2], -0.005, 0.015)
        # A frown has the resting smile to undo first, and pressed lips should not add to it.
        smile = f"mouthSmile{side}"
        shapes[f"mouthFrown{side}"] -= recipe.RESTING_EXPRESSION[smile] * figure.shapes[smile]
        at_corner = ramp(np.abs(from_mouth[:, :1]), 0.004, 0.022)
        shapes[f"mouthPress{side}"] *= 1 - (1 - PRESS_CORNER_GAIN) * at_corner

    folds = _smile_folds(places)
    shapes = {name: smooth(offsets, folds, SMOOTHING_STEPS) for name, offsets in shapes.items()}
    return replace(figure, points=smooth(figure.points, folds, SMOOTHING_STEPS), shapes=shapes)


def _smile_folds(places: Floats) -> Floats:
    """Where the mesh has slivers from the nose to the chin, which sparkle at rest and buckle in a smile."""
    x, y, z = np.abs(places[:, 0]), places[:, 1], places[:, 2]
    off_lips = ramp(np.hypot(x / 0.031, (y - MOUTH_CENTRE_M[1]) / 0.016), 0.95, 1.15)
    return off_lips * ramp(x, 0.019, 0.026) * ramp(y, -0.022, -0.034) * ramp(y, -0.115, -0.1) * ramp(z, -0.025, -0.01)
