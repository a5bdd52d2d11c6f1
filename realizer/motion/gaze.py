"""Turning spine, neck and eyes toward a point. Yaw is to the character's left and pitch is down [rad]."""

import math
from dataclasses import dataclass

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import EYES, INDEX, NECK, SPINE, path_to
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import follow

_HEAD_PATH = path_to("skullbase")
_COLUMN = [INDEX[joint] for joint in (*SPINE, *NECK)]
_EYES = [INDEX[eye] for eye in EYES]
_EYE_LIMITS = np.radians([[-45.0, -35.0], [45.0, 45.0]])
# How much of the lumbar, thoracic and cervical turn lies at or below each joint of the column.
_REACHED = np.cumsum(np.kron(np.eye(3), [1, 1, 1]) * [0.3, 0.35, 0.35, 0.4, 0.4, 0.2, 0.3, 0.25, 0.45], axis=1)


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of the spine, with how far it can turn [rad]."""

    yaw: float
    pitch: float

    def turn(self, yaw: float, pitch: float, share: float) -> tuple[float, float]:
        """Its part of a turn that is still to be made. People bend less readily than they twist."""
        pitch *= share if share == 1 else 0.8 * share
        return max(-self.yaw, min(yaw * share, self.yaw)), max(-self.pitch, min(pitch, self.pitch))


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
    x, y, z = direction[..., 0], direction[..., 1], direction[..., 2]
    level = np.hypot(x, z)
    return np.stack([np.arctan2(x, z), np.arctan2(-y, level), np.hypot(level, y)], axis=-1)


def toward(angles: Array) -> Array:
    """The unit vector (..., 3) with this yaw and pitch."""
    sin, cos = np.sin(angles), np.cos(angles)
    return np.stack([sin[..., 0] * cos[..., 1], -sin[..., 1], cos[..., 0] * cos[..., 1]], axis=-1)


def viewpoint(offsets: Array, roots: Array, rotations: Array) -> tuple[Array, Array]:
    """The point between the eyes in the world (..., 3), and the head's orientation (..., 4)."""
    head, facing = follow(offsets, rotations, _HEAD_PATH)
    return roots + head + quat.rotate(facing, offsets[..., _EYES, :].mean(axis=-2)), facing


def turn_column(rotations: Array, turns: Array) -> None:
    """Add each segment's yaw and pitch, (n, 3, 2), to the poses (n, joints, 4). The head does not roll."""
    reached = _REACHED.T @ turns
    facing = quat.multiply(quat.about(Y, reached[..., 0]), quat.about(X, reached[..., 1]))
    facing[:, 1:] = quat.multiply(quat.inverse(facing[:, :-1]), facing[:, 1:])
    rotations[:, _COLUMN] = quat.multiply(facing, rotations[:, _COLUMN])


def aim_eyes(offsets: Array, roots: Array, rotations: Array, points: Array) -> None:
    """Turn both eyes of each pose to its point (n, 3) in the world, as far as they go, by Listing's law."""
    head, facing = follow(offsets, rotations, _HEAD_PATH)
    seen = quat.rotate(quat.inverse(facing), points - roots - head)[:, None] - offsets[:, _EYES]
    angles = np.clip(bearing(seen)[..., :2], *_EYE_LIMITS)
    rotations[:, _EYES] = quat.multiply(quat.between(Z, toward(angles)), rotations[:, _EYES])
