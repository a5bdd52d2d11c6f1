"""Points on an avatar's meshes, from which the shape of its body is measured."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array

_SPACING, _MOST_POINTS = 0.005, 120_000
_AT_ONCE = 4096
"""So many points are made at a time. All at once would take 15 MB, which the process would keep."""
_STEPS = np.array([0.7548776662, 0.5698402910])
"""The multiples of these fill a square evenly (Roberts' R2 sequence)."""


@dataclass(frozen=True, eq=False)
class Skin:
    """Skin, clothes and hair in the neutral pose."""

    points: Array
    """(n, 3) [m]"""
    joints: NDArray[np.intp]
    """For each point, the joint that moves it most."""

    @classmethod
    def of_mesh(cls, vertices: Array, joints: NDArray[np.intp], triangles: NDArray[np.intp]) -> "Skin":
        """Points that are spread evenly over the triangles, however large or small those are."""
        a, b, c = vertices.take(triangles.T, axis=0)
        areas = np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2)
        if not len(areas) or not 0 < areas[-1] < np.inf:
            return NO_SKIN
        count = int(min(areas[-1] / _SPACING**2, _MOST_POINTS))
        points, moved_by = np.empty((count, 3)), np.empty(count, np.intp)
        for first in range(0, count, _AT_ONCE):
            own = np.arange(first, min(first + _AT_ONCE, count))
            u, v = np.modf(_STEPS[:, None] * own)[0]
            shares = np.abs(np.where(u + v > 1, [u + v - 1, 1 - u, 1 - v], [1 - u - v, u, v]))
            corners = triangles.take(areas.searchsorted((own + 0.5) * (areas[-1] / count)), axis=0)
            points[own] = np.einsum("cn,nck->nk", shares, vertices.take(corners, axis=0))
            moved_by[own] = joints[corners[own - first, shares.argmax(axis=0)]]
        return cls(points, moved_by)

    def moved_by(self, joints: Collection[str]) -> Array:
        """The points of these joints."""
        return self.points.compress(np.array([joint in joints for joint in JOINTS]).take(self.joints), axis=0)


NO_SKIN = Skin(np.zeros((0, 3)), np.zeros(0, np.intp))
