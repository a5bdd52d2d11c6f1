"""Standing an avatar upright, facing +Z, at a human size."""

from collections.abc import Mapping

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.joints import SIDES
from realizer.body.quaternion import Array
from realizer.body.standard import STANDARD

STANDARD_HEIGHT = 1.78
_PLAUSIBLE_HEIGHTS = (0.5, 2.6)
_USUAL_HEIGHTS = (1.0, 2.2)
_UNITS = (0.01, 0.001, 0.1, 0.0254, 100.0)
_FALLBACK_HEIGHT = 1.7
_STANDARD_POINTS = {joint: STANDARD.centre(joint) for joint in STANDARD.names}


def relative_size(points: Mapping[str, Array]) -> float:
    """How large a figure with these joint centres is, against the standard one."""
    low = "ankle" if all(f"{side}_ankle" in points for side in SIDES) else "knee"
    own, standard = (
        np.linalg.norm(centres["skullbase"] - _middle(centres, "hip"))
        + np.linalg.norm(centres["l_hip"] - centres[f"l_{low}"])
        for centres in (points, _STANDARD_POINTS)
    )
    return float(own / standard)


def metres_per_unit(points: Mapping[str, Array]) -> float:
    """1 for a figure of plausible height; else the unit that explains its size, or what makes it human."""
    height = STANDARD_HEIGHT * relative_size(points)
    if _PLAUSIBLE_HEIGHTS[0] <= height <= _PLAUSIBLE_HEIGHTS[1]:
        return 1.0
    fitting = (unit for unit in _UNITS if _USUAL_HEIGHTS[0] <= height * unit <= _USUAL_HEIGHTS[1])
    return next(fitting, _FALLBACK_HEIGHT / height)


def upright(points: Mapping[str, Array]) -> Array:
    """The rotation (3, 3) from the file's axes to ours, found from where the joints are."""
    # No body is plumb, so a file's axis that is nearly up is up.
    up = _snap(quat.normalize(points["skullbase"] - _middle(points, "knee")), degrees=15)
    across = points["l_hip"] - points["r_hip"] + points["l_shoulder"] - points["r_shoulder"]
    left = _snap(quat.normalize(across - up * (across @ up)), degrees=3)
    forward = quat.normalize(quat.cross(left, up))
    if np.linalg.norm(forward) < 0.5:
        raise RealizerError("the bones do not form a body: its left and right cannot be told apart")
    feet = [(f"{side}_ankle", f"{side}_midtarsal") for side in SIDES]
    if all(
        ankle in points and toes in points and quat.normalize(points[toes] - points[ankle]) @ forward < -0.3
        for ankle, toes in feet
    ):
        raise RealizerError("the skeleton is mirrored: the bones named left are on the body's right")
    return np.array([quat.cross(up, forward), up, forward])


def _middle(points: Mapping[str, Array], joint: str) -> Array:
    return (points[f"l_{joint}"] + points[f"r_{joint}"]) / 2


def _snap(direction: Array, degrees: float) -> Array:
    near_axis = np.abs(direction) > np.cos(np.radians(degrees))
    return np.sign(direction) * near_axis if near_axis.any() else direction
