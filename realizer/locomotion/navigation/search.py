"""Path finding: the quickest way through the free and the unknown cells of a memory.

A wavefront spreads from the walker, fastest over floor that was seen, at half that speed over the unknown, and slowest
close by a solid. The search is a generator that can be paused between slices of work, so that no frame is long.
"""

import math
from bisect import bisect_left
from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from realizer.locomotion.navigation.route import Goal, Route
from realizer.locomotion.vision.memory import CELL
from realizer.scene.floor import Spots, unit

Cells = int

HORIZON = 20.0
"""A grid reaches this far from its middle [m]. The way to a goal that is further off is searched as one goes."""

_BODY, _MARGIN_CELLS, _PERSON = 2, 3, 3
"""In cells: how far from a solid one cannot stand, how much further it is tight, and a person's radius."""
_WAVE_CELLS = 4
"""The cells that the wavefront covers in a round. It is less than any obstacle is thick."""
_SHORTFALLS, _NEARLY = 8, 4
"""A goal on which one cannot stand is approached to within at most so many cells."""
_MARGIN = 1.2 + 1.2j
_OVERHEAD = 8_000
"""What a round costs on the smallest grid, in cells."""
SLICE = 600_000
"""The work that is done at a time, in cells times rounds: about a millisecond."""


class Grid:
    """The cells of the floor between two corners, in rows along Z. Those on its rim are in no set.

    A set of cells is one integer with a bit for each, so a few shifts dilate it.
    """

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


class KnownScene(NamedTuple):
    """The spots on the floor that a search knows of."""

    solid: Spots
    tall: Spots
    """Those of the solid that one cannot see or reach over."""
    floor: Spots
    people: Spots


_Result = TypeVar("_Result")
Work = Generator[int, None, _Result]
"""A generator that yields how much work it has done since it last yielded, and returns a result."""


def search(start: complex, goal: Goal, known: KnownScene, begun: Spots) -> Work[Route | None]:
    """The route, or None if there is none. The spots that it has `begun` to walk cost nothing, so it does not waver."""
    far = abs(goal.nearest(start) - start) > 1.5 * HORIZON
    aim = Goal(start + unit(goal.nearest(start) - start) * 1.5 * HORIZON, 1.0) if far else goal
    grid = _grid_for(start, aim, known.solid)
    blocked = grid.dilate(grid.cells(known.solid) | grid.dilate(grid.cells(known.people), _PERSON), _BODY)
    free, roomy = grid.all & ~blocked, grid.all & ~grid.dilate(blocked, _MARGIN_CELLS)
    seen = roomy & grid.dilate(grid.cells(known.floor), 4)
    rings = _ends(grid, aim, known.tall)
    ends = [cells for cells in (*rings, grid.edge if far else 0) if cells & free]
    yield 15 * (grid.size + _OVERHEAD) + 20 * len(known.solid)

    begun = begun[: _passable(grid.flags(free)[grid.indices(begun)])]
    waves = [_start_cells(grid, start, free, known.solid) | grid.cells(begun) & free]
    # Of a distance to keep, nearly is enough: nobody goes round a table to be a hand nearer to what is on it.
    nearly, last_rounds = rings[_NEARLY] if goal.keep else 0, _NEARLY + 2
    while ends and last_rounds and not waves[-1] & ends[0]:
        last_rounds -= bool(waves[-1] & nearly)
        reached = waves[-1]
        reached |= grid.dilate4(reached) & free
        reached |= grid.dilate8(reached) & roomy
        reached |= grid.dilate4(reached) & seen
        reached |= grid.dilate8(reached) & seen
        if reached == waves[-1]:
            break
        waves.append(reached)
        yield grid.size + _OVERHEAD
    end = next((cells for cells in ends if cells & waves[-1]), 0)
    if not end:
        return None
    last = bisect_left(waves, True, key=lambda wave: bool(wave & end))
    trail = yield from _backtrack(grid, waves[:last], waves[last] & end, start)
    if goal.remaining(start) < 0 and grid.cells(np.array([start])) & rings[1]:
        return Route([start])
    if not far and abs((stop := goal.stop_for(trail[-1])) - trail[-1]) < 2 * CELL + 0.15 * goal.keep:
        trail[-1] = stop
    lead = begun[: np.abs(np.append(start, begun) - trail[0]).argmin()][:-1].tolist()
    corners = yield from _string_pulled([start, *lead, *trail], grid, free, roomy)
    if goal.keep and not far:  # The last stretch goes straight for the goal, if it can.
        stop = goal.stop_for(corners[-2])
        line = grid.cells(np.linspace(corners[-2], stop, 2 + int(abs(stop - corners[-2]) / CELL), dtype=complex))
        corners[-1] = stop if line & rings[1] and not line & ~free else corners[-1]
    return Route([*corners, goal.stop_for(corners[-1])], len(corners)) if far else Route(corners)


def _passable(flags: NDArray[np.uint8]) -> int:
    """How many of a row of spots lie before the first that is blocked. The walker's own may be."""
    return _BODY + int(np.append(flags[_BODY:], 0).argmin())


def _start_cells(grid: Grid, start: complex, free: Cells, solid: Spots) -> Cells:
    """The free cells nearest to the walker. If a box has been put down right beside it, those on its own side."""
    away = start - complex(solid[np.abs(solid - start).argmin()]) if len(solid) else math.inf
    if abs(away) < _BODY * CELL:
        start += unit(away) * (_BODY * CELL - abs(away))
    cells = grid.cells(np.array([start]))
    for _ in range(_WAVE_CELLS):
        cells = cells if cells & free else grid.dilate8(cells) & grid.all
    return cells & free


def _grid_for(start: complex, goal: Goal, solid: Spots) -> Grid:
    nearest = goal.nearest(start)
    middle, reach = (start + nearest) / 2, HORIZON * (1 + 1j)
    spots = np.append(solid, [start, goal.spot - goal.extent, goal.spot + goal.extent]).view(float).reshape(-1, 2)
    least, most = (middle - reach + _MARGIN), (middle + reach - _MARGIN)
    low, high = (
        complex(*np.clip(ends, (least.real, least.imag), (most.real, most.imag)))
        for ends in (spots.min(axis=0), spots.max(axis=0))
    )
    return Grid(low - _MARGIN, high + _MARGIN)


def _ends(grid: Grid, goal: Goal, tall: Spots) -> list[Cells]:
    """Where the walk may end, the best first. A cell behind a wall is not near the goal."""
    in_reach = grid.all & ~grid.dilate8(grid.cells(tall))
    ends = [grid.dilate(grid.box(goal.spot - goal.extent, goal.spot + goal.extent), round(goal.keep / CELL), in_reach)]
    for step in range(_SHORTFALLS):
        ends.append(ends[-1] | (grid.dilate8 if step % 2 else grid.dilate4)(ends[-1]) & in_reach)
    return ends


def _backtrack(grid: Grid, waves: Sequence[Cells], ends: Cells, start: complex) -> Work[list[complex]]:
    """From the start to the nearest of `ends`: a cell in each wave, found backward."""
    candidates = np.flatnonzero(grid.flags(ends)).tolist()
    cells = [min(candidates[:: 1 + len(candidates) // 200], key=lambda index: abs(grid.centre(index) - start))]
    for wave in reversed(waves):
        bits = grid.bytes(wave)
        nearby = (cells[-1] + offset for offset in _offsets(grid.width))
        cells.append(next(i for i in nearby if 0 <= i < grid.size and bits[i >> 3] >> (i & 7) & 1))
        yield grid.size // 2 + _OVERHEAD
    return [grid.centre(cell) for cell in reversed(cells)]


@lru_cache(maxsize=16)
def _offsets(width: int) -> list[int]:
    """To the cells that a round can have come from, the nearest first."""
    steps = range(-_WAVE_CELLS, _WAVE_CELLS + 1)
    return [across * width + along for _, across, along in sorted((a * a + b * b, a, b) for a in steps for b in steps)]


def _string_pulled(trail: list[complex], grid: Grid, free: Cells, roomy: Cells) -> Work[list[complex]]:
    """The trail's corners. A straight line stands for a stretch of it if it goes through no more that is tight."""
    costs = np.array([1e3, 1.0, 0.0])[grid.flags(free) + grid.flags(roomy)]
    spots, corners, first = np.array(trail), [trail[0]], 0
    steps = np.diff(spots)
    passed = costs[grid.indices(spots[:-1, None] + steps[:, None] * np.linspace(0.1, 0.9, 5))].clip(max=1)
    tight = np.append(0, (passed.mean(axis=1) * np.abs(steps)).cumsum())
    while first < len(trail) - 1:
        lasts = np.arange(first + 1, len(trail))
        lasts = np.union1d(lasts[:30], lasts[:: -1 - len(lasts) // 20])
        ways = spots[lasts] - spots[first]
        shares = np.linspace(0, 1, 2 + int(np.abs(ways).max() / CELL * 1.5))
        along = costs[grid.indices(spots[first] + ways[:, None] * shares)]
        # The walker and its goal may themselves be nearer to a solid than the grid allows.
        lengths = np.abs(ways)[:, None]
        at_start = (lengths * shares < CELL) & (first == 0)
        at_goal = (lengths * (1 - shares) < CELL) & (lasts == lasts[-1])[:, None]
        spent = np.where(at_start | at_goal, along.clip(max=1), along).mean(axis=1) * np.abs(ways)
        first = int(lasts[spent <= tight[lasts] - tight[first] + CELL].max(initial=first + 1))
        corners.append(trail[first])
        yield 15 * _OVERHEAD + 20 * along.size
    return corners
