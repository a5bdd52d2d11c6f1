"""The best sequences of beats through the latest onsets, by dynamic programming over time and period.

Times and periods are in frames. Time counts from the start of the memory, so that the latest frame is `MEMORY - 1`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array

MEMORY = 800
PERIODS = np.arange(32, 106)
"""From 187 to 57 a minute."""
BEATS = MEMORY // int(PERIODS[0]) + 1

_ALL = np.arange(len(PERIODS))
_NEIGHBOURS = np.clip(_ALL[:, None] + np.arange(-5, 6), 0, _ALL[-1])
"""The periods that may come before each."""
_CHANGE = np.exp(-20 * np.log(PERIODS[_NEIGHBOURS] / PERIODS[:, None]) ** 2)
"""What is left of a path's score after each of those changes."""
_KEPT = np.exp(-PERIODS / 300)
"""What is left of it after a beat."""
_AGES = np.arange(PERIODS[-1])[:, None]
_TEMPI = 6


class BeatPaths:
    """A path's score is the mean strength of the onsets on its beats, in which later ones count more."""

    def __init__(self) -> None:
        self._scores = np.zeros((PERIODS[-1], len(PERIODS)))
        """Of the best path that ends on each of the latest frames with each period."""
        self._onward = np.zeros_like(self._scores)
        """The same for a path that goes on from there with that period."""
        self._earlier = np.tile(_ALL.astype(np.int8), (MEMORY, 1))
        """The period with which that path got there."""

    def add(self, strengths: Array) -> None:
        """Take the next frames. Those that lie within the shortest period do not depend on each other."""
        for at in range(0, len(strengths), PERIODS[0]):
            self._extend(strengths[at : at + PERIODS[0]])

    def _extend(self, strengths: Array) -> None:
        before = self._onward[np.arange(len(strengths))[:, None] - PERIODS, _ALL]
        scores = _KEPT * before + (1 - _KEPT) * strengths[:, None]
        changes = (scores.take(_NEIGHBOURS, axis=1) * _CHANGE).argmax(axis=2)
        earlier = _NEIGHBOURS[_ALL, changes]
        onward = np.take_along_axis(scores, earlier, axis=1) * _CHANGE[_ALL, changes]
        self._scores, self._onward = shifted(self._scores, scores), shifted(self._onward, onward)
        self._earlier = shifted(self._earlier, earlier.astype(np.int8))

    def best(self) -> tuple[NDArray[np.int64], Array]:
        """For each of a few tempi, the best path and the best one between its beats.

        Returns a row of `BEATS` times for each, from the latest back, and their scores. Early times are below 0.
        """
        scores = np.where(_AGES < PERIODS, self._scores[::-1], 0)
        highest = scores.max(axis=0)
        peaks = np.flatnonzero(highest >= highest[_NEIGHBOURS[:, 3:-3]].max(axis=1))
        # A slow path can pick the strongest onsets, and would crowd out the others.
        peaks = peaks[np.argsort(-highest[peaks] / PERIODS[peaks] ** 0.4)[:_TEMPI]]
        ages = scores[:, peaks].argmax(axis=0)
        is_between = np.abs((_AGES - ages) / PERIODS[peaks] % 1 - 0.5) < 0.32
        ages = np.concatenate([ages, (scores[:, peaks] * is_between).argmax(axis=0)])
        periods = np.tile(peaks, 2)
        found, times = scores[ages, periods], [MEMORY - 1 - ages]
        for _ in range(BEATS - 1):
            times.append(times[-1] - PERIODS[periods])
            periods = self._earlier[np.maximum(times[-1], 0), periods]
        return np.array(times).T, found


def shifted(rows: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
    """With `new` at the end, and as many fewer at the start."""
    return np.concatenate([rows[len(new) :], new])
