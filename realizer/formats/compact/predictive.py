"""Predictive coding: a frame of whole numbers is coded as its difference from what the frames before it predict."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from realizer.formats.compact.arithmetic import NUMBER_CONTEXTS, Code, Contexts, code_number

Levels = NDArray[np.int64]
"""Parameters in their steps."""

_DORMANT, _INTRA, _KINDS = 0, 10, 11
_KIND_BY_SPEED = np.array([_DORMANT, 5, *[6] * 2, *[7] * 4, *[8] * 8, 9])
_KIND_BY_REST = np.array([_DORMANT, 1, *[2] * 2, *[3] * 8, *[4] * 12, _DORMANT])
"""By the frames since a parameter last moved. The odds for what it does next differ with its kind."""
_DIFFERS = 1
_SIGN = _DIFFERS + 4 * _KINDS
_SIZE = _SIGN + _KINDS
_MASK = _SIZE + NUMBER_CONTEXTS * _KINDS
_NEIGHBOURS = (0, 1, 1, 1, 2, 3, 3, 3)
"""By which of the three parameters before it differed. The third is the same axis of the joint before."""


class Predictor:
    """Encodes or decodes frames one by one. A new one begins with an intra frame."""

    def __init__(self, groups: Sequence[int]) -> None:
        self._groups = list(pairwise(accumulate(groups, initial=0)))
        self.contexts = Contexts(_MASK + 3 * len(groups))
        self._intra, self._masks = True, [False] * len(groups)
        self._levels, self._moves, self._expected = np.zeros((3, sum(groups)), dtype=np.int64)
        self._ways, self._rests = np.ones_like(self._levels), np.full_like(self._levels, len(_KIND_BY_REST))
        self._kinds = [_INTRA] * sum(groups)

    def code(self, code: Code, levels: Levels | None = None) -> Levels:
        """Write `levels`, or read them."""
        misses = (
            np.zeros_like(self._levels) if levels is None else (levels - self._levels - self._expected) * self._ways
        )
        for place, miss in self._code(code, misses.tolist()):
            misses[place] = miss
        moves = self._expected + misses * self._ways
        self._levels = self._levels + moves
        self._expect(0 * moves if self._intra else moves)
        self._intra = False
        return self._levels

    def _code(self, code: Code, misses: list[int]) -> Iterator[tuple[int, int]]:
        kinds, masks = self._kinds, self._masks
        for group, (first, last) in enumerate(self._groups):
            masks[group] = code((_MASK + 3 * group + masks[group], any(misses[first:last])))
            if not masks[group]:
                continue
            places: Iterable[int] = range(first, last)
            if not code((_MASK + 3 * group + 2, _DORMANT in compress(kinds[first:last], misses[first:last]))):
                places = compress(places, kinds[first:last])
            recent = 0
            for place in places:
                kind, miss = kinds[place], misses[place]
                differs = code((_DIFFERS + 4 * kind + _NEIGHBOURS[recent], miss != 0))
                recent = (2 * recent + differs) & 7
                if differs:
                    back = code((_SIGN + kind, miss < 0))
                    size = code_number(code, _SIZE + NUMBER_CONTEXTS * kind, abs(miss))
                    yield place, -size if back else size

    def _expect(self, moves: Levels) -> None:
        """A single step is mostly a slow drift, and says little of the next frame. A fast move gathers speed."""
        speeds = np.abs(moves)
        self._expected = (speeds > 1) * moves + (speeds > 3) * ((moves - self._moves + 1) >> 1)
        self._moves, self._rests = moves, (self._rests + 1) * (speeds == 0)
        np.sign(moves, out=self._ways, where=speeds > 0)
        self._kinds = (_KIND_BY_SPEED.take(speeds, mode="clip") + _KIND_BY_REST.take(self._rests, mode="clip")).tolist()
