"""From the world's time [s] to a unit's canonical time, and to how strongly it plays."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np

from realizer.body.quaternion import Array

_INSTANT = 1e-7


class Warp:
    """A monotone cubic through (time, canonical time) keys. It holds still outside them.

    Keys with no time yet are left out. `eased` starts and ends it at rest; otherwise keys that are evenly
    spread give a straight line.
    """

    def __init__(self, keys: Iterable[tuple[float, float]], *, eased: bool = True) -> None:
        self.times: list[float] = []
        self.values: list[float] = []
        for time, value in keys:
            if not self.times or (time < inf and (time > self.times[-1] or value != self.values[-1])):
                self.times.append(max(time, self.times[-1] + _INSTANT) if self.times else time)
                self.values.append(value)
        slopes = [(b - a) / (t1 - t0) for (t0, a), (t1, b) in pairwise(zip(self.times, self.values, strict=True))]
        inner = [2 * a * b / (a + b) if a * b > 0 else 0.0 for a, b in pairwise(slopes)]
        self.rates = [0.0, *inner, 0.0] if eased or not slopes else [slopes[0], *inner, slopes[-1]]

    def __call__(self, time: float) -> float:
        after = bisect_right(self.times, time)
        if after == 0 or after == len(self.times):
            return self.values[-1 if after else 0]
        value: float = _cubic(time, after, self.times, self.values, self.rates)
        return value

    def at(self, moments: Array) -> Array:
        """The same for an array of times; the warp needs two keys for it."""
        times = np.array(self.times)
        moments = np.clip(moments, times[0], times[-1])
        after = np.minimum(times.searchsorted(moments, side="right"), len(times) - 1)
        values: Array = _cubic(moments, after, times, np.array(self.values), np.array(self.rates))
        return values


def _cubic(time: Any, after: Any, times: Any, values: Any, rates: Any) -> Any:
    """The segment that ends at the key `after`, for numbers and lists or for arrays."""
    span = times[after] - times[after - 1]
    u, rise = (time - times[after - 1]) / span, values[after] - values[after - 1]
    a, b = rates[after - 1] * span, rates[after] * span
    return values[after - 1] + u * (a + u * (3 * rise - 2 * a - b + u * (a + b - 2 * rise)))


@dataclass(frozen=True, slots=True)
class Envelope:
    """A weight that rises to `size` and falls again, each with minimum jerk. Rise and fall may overlap."""

    rise: float
    risen: float
    fall: float = inf
    fallen: float = inf
    size: float = 1.0

    def __call__(self, time: float) -> float:
        return self.size * _eased(time, self.rise, self.risen) * (1 - _eased(time, self.fall, self.fallen))


def _eased(time: float, start: float, end: float) -> float:
    if time >= end:
        return 1.0
    if time <= start:
        return 0.0
    u = (time - start) / (end - start)
    return u * u * u * (10 + u * (6 * u - 15))
