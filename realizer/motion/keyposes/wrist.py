"""How near a left wrist can come to an orientation. Its angles are an Euler triple, from the forearm [rad]."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.joint_limits import left_range
from realizer.body.quaternion import Array
from realizer.motion.keyposes.poses import Hand

_RANGE, _EXACT_RANGE = (left_range("wrist") * [1, twist, 1] for twist in (0.89, 0.99))
"""With less than half a turn of twist, the short way from one gesture to the next is the way that a forearm goes."""
_STEPS = (6, 25, 21)
_CLOSE = np.cos(np.radians(4))
_UNASKED = 0.05
"""How much a direction counts that was not asked for, or that is the nearer of two."""


def wrist_range(hand: Hand) -> Array:
    """(2, 3): the least and the greatest angles."""
    return _EXACT_RANGE if hand.keeps_directions else _RANGE


def nearest_wrist(wanted: Array, clipped: Array, asked: NDArray[np.bool_]) -> tuple[Array, Array]:
    """The angles (poses, n, 3) with which the worse of palm and fingers is least off `wanted`, and how far that is.

    `asked` (poses, 2) says which of the two count. Angles that are merely `clipped` can be twice as far off.
    """
    (grid, tried), goals, angles = _grid(), _directions(wanted), clipped.copy()
    cosines = np.vecdot(_directions(quat.from_euler(angles)), goals)
    for pose, counts in enumerate(asked):
        if len(off := np.flatnonzero(cosines[pose][:, counts].min(axis=1, initial=1) < _CLOSE)):
            each = goals[pose, off].swapaxes(0, 1).astype(np.float32) @ tried
            best = (each[counts].min(axis=0) + _UNASKED * each.sum(axis=0)).argmax(axis=1)
            angles[pose, off], cosines[pose, off] = grid[best], each[:, np.arange(len(off)), best].T
    return angles, np.arccos(np.where(asked[:, None], cosines, 1).min(axis=-1).clip(-1, 1))


def _directions(turns: Array) -> Array:
    """(..., 2, 3): the opposites of the palm's and the fingers'."""
    return quat.to_matrix(turns).swapaxes(-1, -2)[..., :2, :]


@cache
def _grid() -> tuple[Array, NDArray[np.float32]]:
    """Angles (n, 3) all over the range, and their directions (2, 3, n)."""
    axes = [np.linspace(low, high, count) for low, high, count in zip(*_EXACT_RANGE, _STEPS, strict=True)]
    angles = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
    return angles, np.ascontiguousarray(_directions(quat.from_euler(angles)).transpose(1, 2, 0), np.float32)
