"""A linear octree: only the leaves are kept, sorted by their paths from the root. A node is then a slice of them."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

CELL = 0.1
_LEAF = np.array([CELL, 4 * CELL, CELL])
"""The size of a leaf [m]. Height matters less to one who walks."""
_DEPTH = 20
_ORIGIN = 1 << (_DEPTH - 1)
"""The root is 100 km wide, and the world's origin is its centre."""
_HALF = _DEPTH // 2
_SPREAD = np.array([int(f"{number:b}", 8) for number in range(1 << _HALF)])
"""Each number with two zeros between its bits."""

LEAVES = np.dtype([("path", np.int64), ("spot", complex), ("height", float), ("id", np.int64), ("seen", float)])
"""A leaf holds the last point that was seen in it, of which object, and when [s]."""
Leaves = NDArray[np.void]
Indices = NDArray[np.intp]


class Octree:
    """Points that were seen, one to a leaf. Past `capacity`, those that were seen longest ago are dropped."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self.leaves: Leaves = np.empty(0, LEAVES)

    def around(self, spot: complex, radius: float) -> Indices:
        """The leaves of the nodes that cover a square about `spot`, at the heights of a person."""
        level = max(3, math.ceil(math.log2(radius / CELL / 3)))
        x, z = ([_index(middle + side) >> level for side in (-radius, radius)] for middle in (spot.imag, spot.real))
        firsts, ends = self.leaves["path"].searchsorted(_nodes(level, *x, *z))
        counts = ends - firsts
        indices: Indices = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
        return indices

    def insert(self, points: Leaves) -> Leaves:
        """Put in points that lie from 0 to 3.2 m high; of those in one leaf, the first. Returns the new leaves."""
        corners = np.array([points["spot"].imag, points["height"], points["spot"].real])
        x, y, z = _spread(np.floor(corners / _LEAF[:, None]).astype(np.int64) + _ORIGIN)
        paths, firsts = np.unique(x << 2 | y << 1 | z, return_index=True)
        points = points.take(firsts)
        points["path"] = paths
        places = self.leaves["path"].searchsorted(paths)
        known = places < len(self.leaves)
        known[known] = self.leaves["path"][places[known]] == paths[known]
        _whole(self.leaves)[places[known]] = _whole(points)[known]
        new = points.compress(~known)
        if len(new):
            self.leaves = np.insert(_whole(self.leaves), places[~known], _whole(new)).view(LEAVES)
        if len(self.leaves) > self._capacity:
            dropped = len(self.leaves) - self._capacity * 9 // 10
            self.erase(np.argpartition(self.leaves["seen"], dropped)[:dropped])
        return new

    def erase(self, indices: Indices) -> None:
        if len(indices):
            self.leaves = np.delete(_whole(self.leaves), indices).view(LEAVES)


@lru_cache(maxsize=256)
def _nodes(level: int, left: int, right: int, near: int, far: int) -> NDArray[np.int64]:
    """(2, nodes): the first path in each node of a rectangle, and the first beyond it."""
    xs, zs = np.arange(left, right + 1) << level, np.arange(near, far + 1) << level
    firsts = np.sort((_spread(xs)[:, None] << 2 | _spread(np.array(_ORIGIN)) << 1 | _spread(zs)).ravel())
    return np.array([firsts, firsts + (1 << 3 * level)])


def _index(coordinate: float) -> int:
    return math.floor(coordinate / CELL) + _ORIGIN


def _spread(indices: NDArray[np.int64]) -> NDArray[np.int64]:
    spread: NDArray[np.int64] = _SPREAD[indices >> _HALF] << 3 * _HALF | _SPREAD[indices & (1 << _HALF) - 1]
    return spread


def _whole(leaves: Leaves) -> Leaves:
    """The same without fields, which numpy copies many times faster."""
    return leaves.view(f"V{LEAVES.itemsize}")
