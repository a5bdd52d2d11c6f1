"""Dynamic time warping, from coarse to fine, so that time and memory grow with the length and not its square."""

import operator
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from realizer.speech.spectrum import Table

Indices = NDArray[np.intp]
_Costs = NDArray[np.float64]

_MOST_CELLS = 10_000_000
_CELLS_AT_ONCE = 10_000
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
    for (along, rest), low, high, stale in zip(_sums(a, b, lows, highs), lows, highs, [0, *lows], strict=False):
        both, down = above[low:high], above[low + 1 : high + 1] + _STRETCH
        ahead = np.minimum(both, down) + rest
        least = np.minimum.accumulate(ahead)
        moves.append(move := (down < both).view(np.uint8))
        move[least < ahead] = _ACROSS
        above[stale : low + 1] = np.inf
        np.add(least, along, out=above[low + 1 : high + 1])
    return moves


def _sums(a: Table, b: Table, lows: list[int], highs: list[int]) -> Iterator[tuple[_Costs, _Costs]]:
    """For each row's cells: the running cost of going across them, and each one's own cost less that."""
    count = 1 + _CELLS_AT_ONCE // max(map(operator.sub, highs, lows))
    for first in range(0, len(a), count):
        rows = slice(first, first + count)
        left, right = min(lows[rows]), max(highs[rows])
        costs = 1 - a[rows] @ b[left:right].T
        running = np.cumsum(costs + _STRETCH, axis=1, dtype=np.float64)
        for along, rest, low, high in zip(running, costs - running, lows[rows], highs[rows], strict=True):
            yield along[low - left : high - left], rest[low - left : high - left]


def _pooled(vectors: Table) -> Table:
    sums = np.add.reduceat(vectors, np.arange(0, len(vectors), _COARSER))
    units: Table = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6)
    return units
