"""Turning spine, neck and eyes toward a point. Yaw is to the character's left and pitch is down [rad]."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import EYES, NECK, SPINE, path_to, slice_of
from realizer.body.quaternion import Array
from realizer.body.skeleton import chained

_HEAD_PATH = np.array(path_to("skullbase"))
_COLUMN, _EYES = slice_of((*SPINE, *NECK)), slice_of(EYES)
_HALF = np.full(2, 0.5)
_EYE_LIMITS = np.radians([[-45.0, -35.0], [45.0, 45.0]])
_STEEPEST = np.cos(_EYE_LIMITS[1, 1])
_FROM_AHEAD = np.array([[0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]])
"""With the identity added, it takes a direction to the shortest turn from +Z to there."""

RANGES = np.array([[0.35, 0.25], [0.6, 0.25], [1.3, 0.8]])[..., None]
"""The greatest yaw and pitch of each segment: the lumbar spine, the thoracic spine and the neck."""
_BENDING = 0.8
"""People bend less readily than they twist: this much of a share holds for the pitch, unless that share is all."""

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


def _sine_products(products: Sequence[Sequence[tuple[Array, float]]]) -> Callable[[Array], Array]:
    """From angles to these products of two factors. A factor `(weights, phase)` is sin(angles @ weights + phase)."""
    factors, count = [pair[which] for which in (0, 1) for pair in products], len(products)
    weights = np.array([weights for weights, _ in factors]).T.copy()
    phases = np.array([phase for _, phase in factors])

    def evaluate(angles: Array) -> Array:
        sines = np.sin(angles @ weights + phases)
        values: Array = sines[..., :count] * sines[..., count:]
        return values

    return evaluate


_SIN, _COS = 0.0, math.pi / 2


def _column_turns() -> Callable[[Array], Array]:
    """From the segments' yaws and pitches, in a row, to a quaternion for each joint of the column.

    A joint undoes the pitch that was reached below it, turns by its part of the yaw, and pitches anew.
    """
    parts = np.kron(np.eye(3), [1, 1, 1]) * [0.3, 0.35, 0.35, 0.4, 0.4, 0.2, 0.3, 0.25, 0.45]
    products = []
    for part, reached in zip(parts.T, parts.cumsum(axis=1).T, strict=True):
        yaw, pitch, mean = np.kron(part, [0.5, 0]), np.kron(part, [0, 0.5]), np.kron(reached - part / 2, [0, 1])
        products += [((yaw, _COS), (pitch, _SIN)), ((yaw, _SIN), (mean, _COS))]
        products += [((yaw, _SIN), (-mean, _SIN)), ((yaw, _COS), (pitch, _COS))]
    return _sine_products(products)


_COLUMN_TURNS, (_YAW, _PITCH) = _column_turns(), np.eye(2)
_DIRECTION = _sine_products(
    [((_YAW, _SIN), (_PITCH, _COS)), ((0 * _YAW, _COS), (-_PITCH, _SIN)), ((_YAW, _COS), (_PITCH, _COS))]
)


def saccade_time(angle: float) -> float:
    """How long the eyes take to jump `angle` [s]: 25 ms and 2.4 ms a degree (Lee and others 2002)."""
    return 0.025 + 0.0024 * math.degrees(angle)


def turn_time(angle: float, shares: Shares) -> float:
    """How long a look takes to get there, with the segments that join in [s]."""
    segments = sum(share is not None for share in shares)
    return 0.2 + 0.12 * segments + (0.15 + 0.1 * segments) * angle if segments else 0.1 + saccade_time(angle)


@cache
def share_table(shares: Shares) -> Array:
    """(segments, 3): whether each takes part, and its shares of yaw and of pitch."""
    return np.array([(0, 0, 0) if s is None else (1, s, s if s == 1 else _BENDING * s) for s in shares], dtype=float)


def share_out(turns: Array, angles: Array, tables: Array, weights: Array, kept: Array) -> None:
    """Move each segment's yaw and pitch, (segments, 2, n), toward looks at these `angles` (2, n), by their weights.

    A segment takes its share of what those below it leave, times `kept` (2, n). `tables` (segments, 3, n) are from
    `share_table`.
    """
    for turn, table, most in zip(turns, tables, RANGES, strict=True):
        taken = turn.copy()
        if np.count_nonzero(table[0]):
            share = np.minimum(np.maximum(angles * table[1:], -most), most)
            taken += table[0] * (share - turn)
            turn += weights * table[0] * (kept * share - turn)
        angles = angles - taken


def bearing(direction: Array) -> Array:
    """Yaw, pitch and distance (..., 3) of a vector."""
    x, y, z = direction[..., :1], direction[..., 1:2], direction[..., 2:]
    level = np.hypot(x, z)
    return np.concatenate([np.arctan2(x, z), np.arctan2(-y, level), np.hypot(level, y)], axis=-1)


def toward(angles: Array) -> Array:
    """The unit vector (..., 3) with this yaw and pitch."""
    return _DIRECTION(angles[..., :2])


def viewpoint(offsets: Array, roots: Array, rotations: Array) -> tuple[Array, Array]:
    """The point between the eyes in the world (..., 3), and the head's axes (..., 3, 3), as columns."""
    head, axes = _head(offsets, roots, rotations)
    return head + np.vecdot(axes, (_HALF @ offsets[..., _EYES, :])[..., None, :]), axes


def turn_column(rotations: Array, turns: Array) -> None:
    """Add each segment's yaw and pitch, in a row (n, 6), to those of the poses (n, joints, 4). No head rolls."""
    rotations[:, _COLUMN] = quat.multiply(_COLUMN_TURNS(turns).reshape(len(turns), -1, 4), rotations[:, _COLUMN])


def aim_eyes(offsets: Array, roots: Array, rotations: Array, points: Array) -> None:
    """Turn both eyes of each pose to its point (n, 3) in the world, as far as they go, by Listing's law."""
    head, axes = _head(offsets, roots, rotations)
    x, y, z = ((points - head)[:, None] @ axes - offsets[:, _EYES]).reshape(-1, 3).T
    yaw, pitch = np.arctan2([x, -y], [z, np.hypot(x, z)])
    angles = np.array([yaw, pitch]).T.clip(*_EYE_LIMITS)
    angles[:, 0] *= np.minimum(np.cos(pitch) / _STEEPEST, 1)  # Straight above or below, every sway changes the yaw.
    turns = quat.normalize(_DIRECTION(angles).dot(_FROM_AHEAD) + quat.IDENTITY)
    rotations[:, _EYES] = quat.multiply(turns.reshape(-1, 2, 4), rotations[:, _EYES])


def _head(offsets: Array, roots: Array, rotations: Array) -> tuple[Array, Array]:
    bones = offsets.take(_HEAD_PATH, -2)
    bones[..., 0, :] = roots
    head = chained(bones, rotations.take(_HEAD_PATH, -2))
    return head[..., :3, 3], head[..., :3, :3]
