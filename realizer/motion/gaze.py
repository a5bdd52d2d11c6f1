"""Turning spine, neck and eyes toward a point. Yaw is to the character's left and pitch is down [rad]."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.joints import EYES, INDEX, NECK, SPINE, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import chained

_HEAD_PATH = np.array(path_to("skullbase"))
_COLUMN = np.array([INDEX[joint] for joint in (*SPINE, *NECK)])
_EYES = np.array([INDEX[eye] for eye in EYES])
_HALF = np.full(2, 0.5)
_EYE_LIMITS = np.radians([[-45.0, -35.0], [45.0, 45.0]])
# How much of the lumbar, thoracic and cervical turn lies at or below each joint of the column.
_REACHED = np.cumsum(np.kron(np.eye(3), [1, 1, 1]) * [0.3, 0.35, 0.35, 0.4, 0.4, 0.2, 0.3, 0.25, 0.45], axis=1)
_HALF_REACHED = _REACHED.T / 2
# A yaw after a pitch has products of these among (sin yaw, sin pitch, cos yaw, cos pitch, 1), with these signs:
_QUATERNION = np.array([2, 0, 0, 2]), np.array([1, 3, 1, 3]), np.array([1.0, 1.0, -1.0, 1.0])
"""as a quaternion, from half the angles;"""
_DIRECTION = np.array([0, 4, 2]), np.array([3, 1, 3]), np.array([1.0, -1.0, 1.0])
"""and as the direction that it gives to +Z."""
_FROM_AHEAD = np.array([[0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]])
"""With the identity added, it takes a direction to the shortest turn from +Z to there."""


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of the spine, with how far it can turn [rad]."""

    yaw: float
    pitch: float

    def turn(self, yaw: float, pitch: float, share: float) -> tuple[float, float]:
        """Its part of a turn that is still to be made. People bend less readily than they twist."""
        yaw, pitch = yaw * share, pitch * (share if share == 1 else 0.8 * share)
        return (
            yaw if abs(yaw) <= self.yaw else math.copysign(self.yaw, yaw),
            pitch if abs(pitch) <= self.pitch else math.copysign(self.pitch, pitch),
        )


SEGMENTS = (Segment(0.35, 0.25), Segment(0.6, 0.25), Segment(1.3, 0.8))
"""The lumbar spine, the thoracic spine and the neck."""

Shares = tuple[float | None, ...]
"""For each segment, how much it takes of the turn that those below it left; None keeps it out."""

_WAIST: Shares = (0.25, 0.4, 0.8)
_NECK: Shares = (None, None, 0.8)
INFLUENCES: dict[str, Shares] = {
    "EYES": (None, None, None),
    "HEAD": _NECK,
    "NECK": _NECK,
    "SHOULDER": (None, 0.35, 0.8),
    **dict.fromkeys(("TORSO", "WAIST", "LEGS", "WHOLE"), _WAIST),
}
HEAD_ONLY: Shares = (None, None, 1.0)


def saccade_time(angle: float) -> float:
    """How long the eyes take to jump `angle` [s]: 25 ms and 2.4 ms a degree (Lee and others 2002)."""
    return 0.025 + 0.0024 * math.degrees(angle)


def turn_time(angle: float, shares: Shares) -> float:
    """How long a look takes to get there, with the segments that join in [s]."""
    segments = sum(share is not None for share in shares)
    return 0.2 + 0.12 * segments + (0.15 + 0.1 * segments) * angle if segments else 0.1 + saccade_time(angle)


def bearing(direction: Array) -> Array:
    """Yaw, pitch and distance (..., 3) of a vector."""
    x, y, z = direction[..., :1], direction[..., 1:2], direction[..., 2:]
    level = np.hypot(x, z)
    return np.concatenate([np.arctan2(x, z), np.arctan2(-y, level), np.hypot(level, y)], axis=-1)


def toward(angles: Array) -> Array:
    """The unit vector (..., 3) with this yaw and pitch."""
    return _products(angles, *_DIRECTION)


def viewpoint(offsets: Array, roots: Array, rotations: Array) -> tuple[Array, Array]:
    """The point between the eyes in the world (..., 3), and the head's axes (..., 3, 3), as columns."""
    head, axes = _head(offsets, roots, rotations)
    return head + np.vecdot(axes, (_HALF @ offsets.take(_EYES, -2))[..., None, :]), axes


def turn_column(rotations: Array, bodies: Sequence[int], turns: Array) -> None:
    """Add each segment's yaw and pitch, (bodies, 3, 2), to those of the poses (n, joints, 4). No head rolls."""
    facing, places = _products(_HALF_REACHED @ turns, *_QUATERNION), (np.array(bodies)[:, None], _COLUMN)
    facing[:, 1:] = quat.multiply(quat.inverse(facing[:, :-1]), facing[:, 1:])
    rotations[places] = quat.multiply(facing, rotations[places])


def aim_eyes(offsets: Array, roots: Array, rotations: Array, points: Array) -> None:
    """Turn both eyes of each pose to its point (n, 3) in the world, as far as they go, by Listing's law."""
    head, axes = _head(offsets, roots, rotations)
    seen = (points - head)[:, None] @ axes - offsets.take(_EYES, 1)
    turns = quat.normalize(toward(bearing(seen)[..., :2].clip(*_EYE_LIMITS)) @ _FROM_AHEAD + quat.IDENTITY)
    rotations[:, _EYES] = quat.multiply(turns, rotations.take(_EYES, 1))


def _head(offsets: Array, roots: Array, rotations: Array) -> tuple[Array, Array]:
    bones = offsets.take(_HEAD_PATH, -2)
    bones[..., 0, :] = roots
    head = chained(bones, rotations.take(_HEAD_PATH, -2))
    return head[..., :3, 3], head[..., :3, :3]


def _products(angles: Array, first: NDArray[np.intp], second: NDArray[np.intp], signs: Array) -> Array:
    factors = np.ones((*angles.shape[:-1], 5))
    factors[..., :2], factors[..., 2:4] = np.sin(angles[..., :2]), np.cos(angles[..., :2])
    return factors.take(first, -1) * factors.take(second, -1) * signs
