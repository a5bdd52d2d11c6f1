"""A short stretch of simulated motion, which can be read at any time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from realizer.body.quaternion import Array

_FURTHEST = 0.02
"""How far it is continued beyond its ends [s]."""


@dataclass(frozen=True, slots=True)
class Trajectory:
    """Two or more rows, `step` apart from `start` on [s], with straight lines through them."""

    start: float
    step: float
    rows: Sequence[Array] | Array

    def __call__(self, time: float) -> Array:
        lasts = self.step * (len(self.rows) - 1)
        place = min(max(time - self.start, -_FURTHEST), lasts + _FURTHEST) / self.step
        row = min(max(math.floor(place), 0), len(self.rows) - 2)
        before: Array = self.rows[row]
        return before + (self.rows[row + 1] - before) * (place - row)
