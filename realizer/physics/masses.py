"""The segments of a body, with the masses that de Leva (1996) gives for men."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, JOINTS, ROOT, SIDES
from realizer.body.quaternion import Array, Y, Z
from realizer.body.skeleton import Skeleton
from realizer.body.standard import STANDARD_HEIGHT, relative_size

GRAVITY = np.array([0.0, -9.81, 0.0])
_MASS, _HEIGHT = 73.0, 1.741
"""De Leva's subject [kg, m]. Other bodies have the same body mass index."""

# By the joint that turns it: per cent of the body's mass; then, in per cent of its length, its centre of mass
# from the top and its radii of gyration about X, Y and Z.
_TABLE = {
    "skullbase": (6.94, 50.02, 31.5, 26.1, 30.3),
    "vt10": (15.96, 50.66, 32.0, 46.5, 50.5),
    "vl3": (16.33, 45.02, 38.3, 46.8, 48.2),
    ROOT: (11.17, 61.15, 55.1, 58.7, 61.5),
    "shoulder": (2.71, 57.72, 26.9, 15.8, 28.5),
    "elbow": (1.62, 45.74, 26.5, 12.1, 27.6),
    "wrist": (0.61, 79.00, 51.3, 40.1, 62.8),
    "hip": (14.16, 40.95, 32.9, 14.9, 32.9),
    "knee": (4.33, 43.95, 24.6, 10.2, 25.1),
}
_XIPHOID, _NAVEL = 0.40, 0.76
"""How far down the trunk they lie."""
_NECK, _CROWN, _PALM = 0.07, 0.17, 0.086
"""On de Leva's subject: from the skull's base down to the trunk and up to the crown; wrist to knuckle [m]."""


@dataclass(frozen=True, slots=True, eq=False)
class Segment:
    """A rigid piece of the body."""

    mass: float
    centre: Array
    """Of mass, from its joint and in that joint's axes [m]."""
    inertia: Array
    """About X, Y and Z through its centre [kg m^2]."""


@dataclass(frozen=True, slots=True, eq=False)
class MassModel:
    """The masses and inertias of one body's segments, by the joint that turns each."""

    segments: dict[str, Segment]
    size: float
    """Its height against that of de Leva's subject."""


@lru_cache(maxsize=32)
def mass_model(skeleton: Skeleton) -> MassModel:
    """The masses that go with these proportions."""
    at = {joint: skeleton.centre(joint) for joint in JOINTS}
    size = STANDARD_HEIGHT * relative_size(at) / _HEIGHT
    hips, shoulders = ((at[f"l_{joint}"] + at[f"r_{joint}"]) / 2 for joint in ("hip", "shoulder"))
    # The spine runs along the back, so the middle of the trunk is taken from the shoulders and hips.
    top = shoulders + Y * (at["skullbase"][1] - _NECK * size - shoulders[1])
    xiphoid, navel = (top + share * (hips - top) for share in (_XIPHOID, _NAVEL))
    ends = {
        "skullbase": (at["skullbase"] + size * (_CROWN * Y + 0.03 * Z), top),
        "vt10": (top, xiphoid),
        "vl3": (xiphoid, navel),
        ROOT: (navel, hips),
    }
    for side in SIDES:
        for joint, below in (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")):
            ends[f"{side}_{joint}"] = at[f"{side}_{joint}"], at[f"{side}_{below}"]
        ends[f"{side}_wrist"] = at[f"{side}_wrist"], at[f"{side}_wrist"] - _PALM * size * Y

    def segment(joint: str, upper: Array, lower: Array) -> Segment:
        share, down, *radii = np.array(_TABLE[joint.rpartition("_")[2]]) / 100
        mass = float(share * _MASS * size**2)
        inertia = mass * (np.array(radii) * np.linalg.norm(lower - upper)) ** 2
        return Segment(mass, upper + down * (lower - upper) - at[joint], inertia)

    return MassModel({joint: segment(joint, *span) for joint, span in ends.items()}, size)


def lumped(model: MassModel, joints: Sequence[str], positions: Array, orientations: Array, origin: Array) -> Segment:
    """Some segments of a posed body as one, whose joint is at `origin` and has the world's axes."""
    segments, places = [model.segments[joint] for joint in joints], [INDEX[joint] for joint in joints]
    masses = np.array([segment.mass for segment in segments])
    centres = positions[places] + quat.rotate(orientations[places], np.array([s.centre for s in segments]))
    centre = masses @ centres / masses.sum()
    squares = masses @ (centres - centre) ** 2
    inertia = sum(segment.inertia for segment in segments) + squares.sum() - squares
    return Segment(float(masses.sum()), centre - origin, inertia)
