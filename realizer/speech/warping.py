"""Dynamic time warping, from coarse to fine, so that time and memory grow with the length and not its square."""

import numpy as np
from numpy.typing import NDArray

from realizer.speech.spectrum import Table

Indices = NDArray[np.intp]

_MOST_CELLS = 10_000_000
_COARSER = 3
_LEEWAY = 60
"""Frames by which the fine path may leave the coarse one."""
_STRETCH = 0.1
"""What it costs to go on in one row of vectors and not in the other."""
_BOTH, _DOWN, _ACROSS = 0, 1, 2


def warp(a: Table, b: Table) -> tuple[Indices, Indices]:
    """The cheapest path through two rows of unit vectors, from both firsts to both lasts: its indices in each."""
    lows, highs = np.zeros(len(a), np.intp), np.full(len(a), len(b))
    if len(a) * len(b) > _MOST_CELLS:
        rows, columns = warp(_pooled(a), _pooled(b))
        coarse = np.arange(len(a)) // _COARSER
        near = _LEEWAY // _COARSER
        lows = np.maximum(columns[np.searchsorted(rows, coarse - near)] * _COARSER - _LEEWAY, 0)
        highs = np.minimum(columns[np.searchsorted(rows, coarse + near, "right") - 1] * _COARSER + _LEEWAY, len(b))
    moves = _cheapest_moves(a, b, lows.tolist(), highs.tolist())
    row, column = len(a) - 1, len(b) - 1
    path = [(row, column)]
    while row or column:
        move = moves[row][column - lows[row]]
        row, column = row - int(move != _ACROSS), column - int(move != _DOWN)
        path.append((row, column))
    steps = np.array(path[::-1])
    return steps[:, 0], steps[:, 1]


def _cheapest_moves(a: Table, b: Table, lows: list[int], highs: list[int]) -> list[NDArray[np.uint8]]:
    """For each row, how each of its cells from `low` up to `high` is best reached."""
    moves = []
    # The row above, shifted by one so that index c holds column c - 1.
    above = np.full(len(b) + 1, np.inf)
    above[0] = 0
    for vector, low, high, stale in zip(a, lows, highs, [0, *lows], strict=False):
        costs = 1 - b[low:high] @ vector
        both, down = above[low:high], above[low + 1 : high + 1] + _STRETCH
        direct = np.minimum(both, down) + costs
        along = np.cumsum(costs + _STRETCH, dtype=np.float64)
        ahead = direct - along
        least = np.minimum.accumulate(ahead)
        moves.append(np.where(least < ahead, _ACROSS, down < both).astype(np.uint8))
        above[stale : low + 1] = np.inf
        above[low + 1 : high + 1] = least + along
    return moves


def _pooled(vectors: Table) -> Table:
    sums = np.add.reduceat(vectors, np.arange(0, len(vectors), _COARSER))
    units: Table = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6)
    return units
