"""A walker's map of the solids and the floor that it has seen, in an octree."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.limits import limits
from realizer.locomotion.vision.sight import COLUMNS, RANGE, ROWS, Image
from realizer.scene.floor import Spots
from realizer.scene.targets import FLOOR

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

TILE = 0.4
"""The floor is remembered in squares of this size [m]."""

_STEPPED_OVER = 0.04
"""What is lower than this [m], such as a rug, is floor."""
_FLOOR_LEVEL = 3.0
"""The floor's leaves are filed at this height [m], above every head, so that none shares a leaf with a solid."""
_FLOOR_PIXELS = (np.arange(COLUMNS)[:, None] + np.arange(ROWS)) % (1 + np.arange(ROWS) // 4) == 0
"""Fewer pixels will do for the floor, the nearer it is."""
_INTO = 0.002
"""A point is put this far into its surface [m], so that a wall on the edge of two leaves is always in the same."""


class Octree:
    """Points that were seen, one to a leaf. Past `capacity`, those that were seen longest ago are dropped.

    It is linear: only the leaves are kept, sorted by their paths from the root, so that a node is a slice of them.
    """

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


class MemoryUpdate(NamedTuple):
    """What one look has changed."""

    solid: Spots
    gone: int
    floor: int
    """How many leaves were erased, and how many tiles are new."""


class Memory:
    """A map of the surfaces that have been seen. It leaves out what is higher than `headroom` [m]."""

    def __init__(self, headroom: float) -> None:
        self._headroom = min(headroom, _FLOOR_LEVEL - 0.3)
        self._octree = Octree(limits().remembered_cells)

    def __len__(self) -> int:
        return len(self._octree.leaves)

    def update(self, image: Image, now: float) -> MemoryUpdate:
        """Erase what should be in the image and is not, and put in what is."""
        gone = self._missing(image)
        self._octree.erase(gone)
        solid = self.in_the_way(image)
        columns, rows = np.nonzero(solid | (_FLOOR_PIXELS & (image.ids >= FLOOR) & (image.heights <= _STEPPED_OVER)))
        is_solid = solid[columns, rows]
        spots = image.eye.spot + image.rays[columns] * (image.distances[columns, rows] + _INTO)
        tiles = TILE * (np.floor(spots.view(float) / TILE) + 0.6).view(complex)
        points = np.empty(len(spots), LEAVES)
        points["spot"], points["seen"] = np.where(is_solid, spots, tiles), now
        points["height"] = np.where(is_solid, image.heights[columns, rows], _FLOOR_LEVEL)
        points["id"] = np.where(is_solid, image.ids[columns, rows], FLOOR)
        new = self._octree.insert(points)
        solids = new["spot"][new["id"] != FLOOR]
        return MemoryUpdate(solids, len(gone), len(new) - len(solids))

    def in_the_way(self, image: Image) -> NDArray[np.bool_]:
        """The pixels of solids that the body would bump into."""
        return (image.ids > FLOOR) & (image.heights > _STEPPED_OVER) & (image.heights < self._headroom)

    def around(self, spot: complex, radius: float) -> Leaves:
        """All within `radius` [m], and some more. The floor has the id `FLOOR`."""
        return self._octree.leaves.take(self._octree.around(spot, radius))

    def _missing(self, image: Image) -> Indices:
        """The leaves that the four pixels around them all see past."""
        # What is behind the eye is left out by the choice of nodes.
        indices = self._octree.around(image.eye.spot + 0.4 * RANGE * image.eye.ahead, 0.7 * RANGE)
        leaves = self._octree.leaves
        indices = indices[leaves["id"][indices] != FLOOR]
        columns, rows, distances = image.project(leaves["spot"][indices], leaves["height"][indices])
        inside = (columns >= 0) & (columns < COLUMNS - 1) & (rows >= 0) & (rows < ROWS - 1) & (distances < 0.9 * RANGE)
        indices, distances = indices[inside], distances[inside]
        corners = columns[inside].astype(int) * ROWS + rows[inside].astype(int)
        pixels = corners + np.array([[0], [1], [ROWS], [ROWS + 1]])
        hiding = np.where(image.heights > _STEPPED_OVER, image.distances, np.inf).ravel()
        # Between its pixels a corner of the same object may stick out, the more the further away it is.
        still_there = (image.ids.ravel()[pixels] == leaves["id"][indices]).any(axis=0)
        missing: Indices = indices[hiding[pixels].min(axis=0) > distances + still_there * (0.05 + 0.15 * distances)]
        return missing
