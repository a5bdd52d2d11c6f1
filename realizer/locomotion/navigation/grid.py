"""The grid on which routes are searched. A set of cells is one integer with a bit for each, so shifts dilate it."""

import math

import numpy as np
from numpy.typing import NDArray

from realizer.locomotion.vision.octree import CELL
from realizer.scene.floor import Spots

Cells = int


class Grid:
    """The cells of the floor between two corners, in rows along Z. Those on its rim are in no set."""

    def __init__(self, low: complex, high: complex) -> None:
        self._origin = CELL * complex(math.floor(low.real / CELL), math.floor(low.imag / CELL))
        self.width, self._rows = (math.ceil(side / CELL) + 2 for side in ((high - low).real, (high - low).imag))
        self.size = self.width * self._rows
        self.all = self.box(low, high)
        self.edge = self.all & ~self.box(low + 0.3 + 0.3j, high - 0.3 - 0.3j)

    def indices(self, spots: Spots) -> NDArray[np.intp]:
        """The cell of each spot; for one outside, a cell on the rim."""
        own = (spots - self._origin) / CELL
        along, across = own.real.astype(np.intp), own.imag.astype(np.intp)
        indices: NDArray[np.intp] = across.clip(0, self._rows - 1) * self.width + along.clip(0, self.width - 1)
        return indices

    def centre(self, index: int) -> complex:
        across, along = divmod(index, self.width)
        return self._origin + CELL * complex(along + 0.5, across + 0.5)

    def cells(self, spots: Spots) -> Cells:
        """Those that hold these spots."""
        flags = np.zeros(self.size, bool)
        flags[self.indices(spots)] = True
        return _packed(flags) & self.all

    def box(self, low: complex, high: complex) -> Cells:
        """Those between two corners."""
        (top, left), (bottom, right) = (divmod(int(i), self.width) for i in self.indices(np.array([low, high])))
        flags = np.zeros((self._rows, self.width), bool)
        flags[max(top, 1) : min(bottom + 1, self._rows - 1), max(left, 1) : min(right + 1, self.width - 1)] = True
        return _packed(flags)

    def flags(self, cells: Cells) -> NDArray[np.uint8]:
        """1 or 0 for each index."""
        return np.unpackbits(np.frombuffer(self.bytes(cells), np.uint8), count=self.size, bitorder="little")

    def bytes(self, cells: Cells) -> bytes:
        return cells.to_bytes(self.size // 8 + 1, "little")

    def dilate4(self, cells: Cells) -> Cells:
        """With their four neighbours; some may be on the rim."""
        return cells | cells << 1 | cells >> 1 | cells << self.width | cells >> self.width

    def dilate8(self, cells: Cells) -> Cells:
        """With their eight neighbours; some may be on the rim."""
        cells |= cells << 1 | cells >> 1
        return cells | cells << self.width | cells >> self.width

    def dilate(self, cells: Cells, steps: int, through: Cells | None = None) -> Cells:
        """With all that is within so many cells of them. The two kinds of step in turn make an octagon."""
        for step in range(steps):
            cells |= (self.dilate8 if step % 2 else self.dilate4)(cells) & (self.all if through is None else through)
        return cells


def _packed(flags: NDArray[np.bool_]) -> Cells:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
