"""Collision shapes for the trunk and the head, guessed from a skeleton's proportions.

They lay out gesture space and keep elbows clear. What a hand touches is in `surface`.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import EYES, FINGERS, INDEX, ROOT
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton

_ADULT_TRUNK, _ADULT_SHOULDER, _ADULT_EYE = 0.474, 0.188, 0.031
"""From the hips up to the shoulders, and from the midline to a shoulder and to an eye [m]."""
SQUARENESS = 2.6
"""The solids are superellipsoids: 2 would be an egg."""
_TIP = 0.85
"""A digit's last bone, against the one before it."""
_DIGITS = ("thumb", *FINGERS)


@dataclass(frozen=True, slots=True, eq=False)
class Solid:
    """A rounded box that moves with a joint. Its centre is given in the neutral pose [m]."""

    joint: str
    centre: Array
    radii: Array


@dataclass(frozen=True, eq=False)
class CollisionModel:
    """The trunk and the head of one skeleton."""

    solids: dict[str, Solid]
    from_joints: Array
    """(solids, 3): each solid's centre from its joint."""

    def way_out(self, points: Array, positions: Array, orientations: Array, margin: float = 0.0) -> Array:
        """(..., n, solids, 3): the move that takes each of `points` (..., n, 3) to `margin` outside each solid [m].

        `positions` and `orientations` are those of all joints, in the same frame as the points.
        """
        joints = [INDEX[solid.joint] for solid in self.solids.values()]
        radii = np.array([solid.radii for solid in self.solids.values()]) + margin
        axes = quat.to_matrix(orientations[..., joints, :])
        centres = positions[..., joints, :] + np.vecdot(axes, self.from_joints[:, None])
        away = points[..., None, :, :] - centres[..., None, :]
        level = (np.abs(away @ axes / radii[:, None]) ** SQUARENESS).sum(axis=-1, keepdims=True) ** (1 / SQUARENESS)
        moves: Array = away * np.maximum(1 / np.maximum(level, 1e-6) - 1, 0)
        return moves.swapaxes(-2, -3)


@lru_cache(maxsize=32)
def collision_model(skeleton: Skeleton) -> CollisionModel:
    """The solids `pelvis`, `belly`, `chest` and `head`, as on a slim adult."""
    hip, shoulder, eye = (skeleton.centre(joint) for joint in ("l_hip", "l_shoulder", EYES[0]))
    length = shoulder[1] - hip[1]
    girth = np.sqrt(abs(length / _ADULT_TRUNK * shoulder[0] / _ADULT_SHOULDER))
    middle = (hip[2] + shoulder[2]) / 2

    def trunk(joint: str, height: float, ahead: float, width: float, tall: float, deep: float) -> Solid:
        centre = np.array([0, hip[1] + height * length, middle + ahead * girth])
        return Solid(joint, centre, np.array([width, tall * length, deep * girth]))

    # Eyes tell the size of a head, unless they are a cartoon's.
    head = float(np.clip(eye[0] / _ADULT_EYE, 0.8 * girth, 1.5 * girth))
    solids = {
        "pelvis": trunk(ROOT, 0.0, 0.018, min(1.55 * hip[0], 0.92 * shoulder[0]), 0.36, 0.105),
        "belly": trunk("vl5", 0.36, 0.032, 0.86 * shoulder[0], 0.42, 0.122),
        "chest": trunk("vt10", 0.72, 0.03, 0.84 * shoulder[0], 0.4, 0.122),
        "head": Solid(
            "skullbase", eye * [0, 1, 1] + head * np.array([0, 0.012, -0.075]), head * np.array([0.085, 0.125, 0.11])
        ),
    }
    return CollisionModel(solids, np.array([solid.centre - skeleton.centre(solid.joint) for solid in solids.values()]))


def hand_points(skeleton: Skeleton, side: str, positions: Array, orientations: Array) -> Array:
    """(..., 16, 3): the wrist, the digits' first joints, their second joints and their tips, the thumb first."""
    first, second, last = ([INDEX[f"{side}_{digit}{n}"] for digit in _DIGITS] for n in (1, 2, 3))
    tips = positions[..., last, :] + quat.rotate(orientations[..., last, :], _TIP * skeleton.offsets[last])
    return np.concatenate([positions[..., [INDEX[f"{side}_wrist"], *first, *second], :], tips], axis=-2)
