"""The shapes that move the brows. Those of the Face Units move them too little to read from across a room.

Places are measured from the point between the eyes.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator

from .mesh import SIDES, Floats, ramp

ALONG_BROW_M = (0.0, 0.011, 0.02, 0.034, 0.045, 0.057, 0.08)
# How far the skin at each of those distances from the midline goes outwards, up and forward, in millimetres.
INNER_UP_MM = ((0, -1.5, -1.5, -1, -0.5, 0, 0), (11.5, 13, 10.5, 4.5, 1, -1, 0), (-1, -1, -1, -0.5, 0, 0, 0))
OUTER_UP_MM = ((0, 0, 0, 0, 0, 0, 0), (0, 1.5, 4.5, 9.5, 11, 9, 0), (0, 0, -0.5, -1.5, -2, -2, 0))
DOWN_MM = ((0, -4.5, -4.5, -3, -2, -1, 0), (-7, -10, -9, -5.5, -2.5, -0.5, 0), (0, 3, 3, 2, 1, 0.5, 0))
LID_TO_BROW_M = (0.004, 0.019)
"""The heights between which the motion begins. The lid's edge stays, so that a blink still shuts the eye."""
NOSE_TO_BROW_M = (-0.012, 0.019)
HAIR_TO_BROW_M = (0.08, 0.026)


def brow_shapes(places: Floats) -> dict[str, Floats]:
    """The offsets of skin at these places, by the shape's name."""
    shapes = {"browInnerUp": _offsets(places, INNER_UP_MM)}
    for side, sign in SIDES.items():
        on_side = ramp(sign * places[:, :1], -0.011, 0.011)
        shapes[f"browOuterUp{side}"] = on_side * _offsets(places, OUTER_UP_MM)
        shapes[f"browDown{side}"] = on_side * _offsets(places, DOWN_MM)
    return shapes


def _offsets(places: Floats, profile_mm: tuple[tuple[float, ...], ...]) -> Floats:
    x, y, z = places.T
    offsets = PchipInterpolator(ALONG_BROW_M, np.transpose(profile_mm) / 1000)(np.minimum(np.abs(x), ALONG_BROW_M[-1]))
    offsets[:, 0] *= np.sign(x)
    over_eye = ramp(np.abs(x), 0.006, 0.018)
    from_below = over_eye * ramp(y, *LID_TO_BROW_M) + (1 - over_eye) * ramp(y, *NOSE_TO_BROW_M)
    return offsets * (from_below * ramp(y, *HAIR_TO_BROW_M) * ramp(z, -0.04, -0.005))[:, None]
