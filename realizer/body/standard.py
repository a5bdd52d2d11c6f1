"""An adult of standard proportions: the MPEG-4 figure, with its limbs straightened."""

from collections.abc import Mapping

import numpy as np

from realizer.body.joints import FINGERS, SIDES, mirrored
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton

_CENTRES = {
    "HumanoidRoot": (0, 0.972, -0.030),
    "sacroiliac": (0, 0.971, -0.030),
    "l_hip": (0.096, 0.936, -0.010),
    "l_knee": (0.096, 0.510, -0.010),
    "l_ankle": (0.096, 0.076, -0.010),
    "l_subtalar": (0.096, 0.040, 0.023),
    "l_midtarsal": (0.108, 0.032, 0.083),
    "l_metatarsal": (0.096, 0.009, 0.140),
    "vl5": (0, 1.082, -0.073),
    "vl3": (0, 1.153, -0.073),
    "vl1": (0, 1.216, -0.073),
    "vt10": (0, 1.310, -0.074),
    "vt6": (0, 1.412, -0.071),
    "vt1": (0, 1.520, -0.030),
    "vc4": (0, 1.591, -0.001),
    "vc2": (0, 1.618, -0.003),
    "skullbase": (0, 1.644, 0.004),
    "l_eyeball_joint": (0.031, 1.657, 0.060),
    "temporomandibular": (0, 1.630, 0.020),
    "l_sternoclavicular": (0.076, 1.484, -0.025),
    "l_acromioclavicular": (0.090, 1.453, -0.032),
    "l_shoulder": (0.197, 1.464, -0.027),
    "l_elbow": (0.197, 1.161, -0.027),
    "l_wrist": (0.197, 0.891, -0.027),
    "l_thumb1": (0.191, 0.871, -0.024),
    "l_thumb2": (0.191, 0.814, 0.034),
    "l_thumb3": (0.191, 0.799, 0.049),
}
_KNUCKLE_HEIGHTS = (
    (0.824, 0.803, 0.758, 0.735),
    (0.826, 0.805, 0.751, 0.724),
    (0.828, 0.808, 0.755, 0.731),
    (0.835, 0.815, 0.774, 0.756),
)
_CENTRES |= {
    f"l_{finger}{n}": (0.191, y, -0.004 - 0.025 * row)
    for row, finger in enumerate(FINGERS)
    for n, y in enumerate(_KNUCKLE_HEIGHTS[row])
}

STANDARD = Skeleton.from_centres({mirrored(joint): (-x, y, z) for joint, (x, y, z) in _CENTRES.items()} | _CENTRES)


STANDARD_HEIGHT = 1.78
_STANDARD_POINTS = {joint: STANDARD.centre(joint) for joint in STANDARD.names}


def relative_size(points: Mapping[str, Array]) -> float:
    """How large a figure with these joint centres is, against the standard one."""
    low = "ankle" if all(f"{side}_ankle" in points for side in SIDES) else "knee"
    own, standard = (
        np.linalg.norm(centres["skullbase"] - midpoint(centres, "hip"))
        + np.linalg.norm(centres["l_hip"] - centres[f"l_{low}"])
        for centres in (points, _STANDARD_POINTS)
    )
    return float(own / standard)


def midpoint(points: Mapping[str, Array], joint: str) -> Array:
    """Between the left and the right joint of this name."""
    return (points[f"l_{joint}"] + points[f"r_{joint}"]) / 2
