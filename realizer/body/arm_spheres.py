"""A left arm and its hand as rows of spheres along the bones, as thick as an avatar's meshes have them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.joints import FINGERS, INDEX
from realizer.body.quaternion import Array, X
from realizer.body.skeleton import Skeleton

_TIP = 0.85
"""A digit's last bone against the one before it, where no mesh tells."""
_UPPER_ARM, _FOREARM, _PALM, _FINGER = 0.16, 0.125, 0.055, 0.033
"""Radii where no mesh tells, in lengths of the forearm."""
_FEWEST_POINTS = 6

_Sphere = tuple[Array, float]


@dataclass(frozen=True, eq=False)
class ArmSpheres:
    """One to a row, from the shoulder to the fingertips."""

    joints: NDArray[np.intp]
    offsets: Array
    """From each one's joint [m]."""
    radii: Array

    def of(self, *joints: str) -> NDArray[np.bool_]:
        """Which of them move with these joints, named without their side."""
        return np.isin(self.joints, [INDEX[f"l_{joint}"] for joint in joints])

    def centres(self, positions: Array, orientations: Array) -> Array:
        """(..., spheres, 3), from the positions and orientations of all joints."""
        return positions[..., self.joints, :] + quat.rotate(orientations[..., self.joints, :], self.offsets)


@lru_cache(maxsize=32)
def arm_spheres(skeleton: Skeleton) -> ArmSpheres:
    """The palm has a row of spheres toward each finger."""
    skin, size = skeleton.skin, skeleton.length("l_wrist")
    found: dict[str, list[_Sphere]] = {}

    def points_of(joint: str, *others: str) -> Array:
        return skin.moved_by([joint, *others]) - skeleton.centre(joint)

    for joint, end, shares, radius in (
        ("l_shoulder", "l_elbow", np.linspace(0.3, 0.95, 8), _UPPER_ARM),
        ("l_elbow", "l_wrist", np.linspace(0.06, 0.94, 10), _FOREARM),
    ):
        found[joint] = _along(points_of(joint), skeleton.offsets[INDEX[end]], shares, radius * size)
    knuckles = np.array([skeleton.centre(f"l_{finger}1") - skeleton.centre("l_wrist") for finger in FINGERS])
    palm = points_of("l_wrist", *(f"l_{finger}{n}" for finger in FINGERS for n in (0, 1)))
    found["l_wrist"] = [
        _in_palm(palm, knuckle * [share, share, 0.3 + 0.7 * share], _PALM * size)
        for knuckle in knuckles
        for share in (0.25, 0.48, 0.7, 0.92)
    ]
    for digit in ("thumb", *FINGERS):
        for n in (1, 2, 3):
            joint, bone = f"l_{digit}{n}", skeleton.offsets[INDEX[f"l_{digit}{min(n + 1, 3)}"]]
            points, shares = points_of(joint), np.array([0.35, 0.85])
            if n == 3:  # The last sphere ends where the digit does.
                ends = (points @ bone).max() / (bone @ bone) if len(points) >= _FEWEST_POINTS else _TIP
                shares = np.array([0.4, 1.0]) * (np.clip(ends, 0.5, 2) - _FINGER * size / np.linalg.norm(bone))
            found[joint] = _along(points, bone, shares, _FINGER * size)
    joints = np.array([INDEX[joint] for joint, spheres in found.items() for _ in spheres])
    offsets, radii = zip(*(sphere for spheres in found.values() for sphere in spheres), strict=True)
    return ArmSpheres(joints, np.array(offsets), np.array(radii))


def _along(points: Array, bone: Array, shares: Array, guess: float) -> list[_Sphere]:
    """Spheres that fill the cross-sections of `points` at these shares of a bone."""
    length = float(np.linalg.norm(bone))
    axes = quat.to_matrix(quat.between(X, quat.normalize(bone)))
    local, spheres = points @ axes, []
    for share in shares:
        section = local[np.abs(local[:, 0] - share * length) < 0.6 * guess, 1:]
        if len(section) < _FEWEST_POINTS:
            spheres.append((share * bone, guess))
        else:
            low, high = section.min(axis=0), section.max(axis=0)
            spheres.append((axes @ np.array([share * length, *(low + high) / 2]), float((high - low).mean() / 2)))
    return spheres


def _in_palm(points: Array, place: Array, guess: float) -> _Sphere:
    """The sphere that reaches from the palm to the back of the hand there."""
    across = points[np.linalg.norm(points[:, 1:] - place[1:], axis=1) < 0.7 * guess, 0]
    if len(across) < _FEWEST_POINTS or np.ptp(across) < 0.5 * guess:
        return place, guess
    return np.array([(across.min() + across.max()) / 2, *place[1:]]), float(np.ptp(across) / 2)
