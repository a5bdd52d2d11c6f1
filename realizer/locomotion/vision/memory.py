"""What one walker has seen of the solids and the floor."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.limits import limits
from realizer.locomotion.vision.octree import LEAVES, Indices, Leaves, Octree
from realizer.locomotion.vision.sight import COLUMNS, RANGE, ROWS, Image
from realizer.scene.floor import Spots
from realizer.scene.targets import FLOOR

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
