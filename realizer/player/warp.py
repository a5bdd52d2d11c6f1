"""From the world's time [s] to a unit's canonical time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np

from realizer.body.quaternion import Array

Key = tuple[float, float]
"""A time, and the canonical time that is reached then."""

_INSTANT = 1e-6
_BRAKING = 0.2
"""The longest that it takes to come to a stop [s]."""
_RUN_UP = 1.5
"""From a stop, what is left of a phase takes this much longer than at its usual pace."""


class Warp:
    """A monotone cubic through keys. It holds still outside them, and before a key that has no time yet.

    `eased` starts and ends it at rest; otherwise keys that are evenly spread give a straight line. `pace` is
    the canonical time that the unit likes to cover in a second.
    """

    def __init__(self, keys: Iterable[Key], *, eased: bool = True, pace: float = 1.0) -> None:
        self._keys, self._eased, self._pace = list(keys), eased, pace
        self._fit(self._keys)

    def resumed(self, previous: "Warp", now: float) -> "Warp":
        """A warp through the keys that are still to come, starting from where `previous` is at `now`, at its rate."""
        value, rate = previous.at(now), previous.rate(now)
        ahead = [(time, max(key, value)) for time, key in self._keys if time > now]
        warp = Warp(self._keys, eased=self._eased, pace=self._pace)
        if not ahead:
            return warp
        (arrival, goal), keys = ahead[0], [(now, value)]
        left, time_left = goal - value, arrival - now
        leaving = arrival - _RUN_UP * left / self._pace
        # One cubic to a far key would run past it, or crawl through it. Stop short instead, and leave in time.
        far = arrival == inf or rate * time_left > 3 * left or (previous.waits and 3 * left < self._pace * time_left)
        if far:
            braking = min(_BRAKING, left / rate, time_left / 2) if rate else 0.0
            keys.append((now + braking, value + rate * braking / 2))
            if keys[-1][0] < leaving < arrival:
                keys.append((leaving, keys[-1][1]))
        warp._fit([*keys, *ahead])
        warp.rates[0], warp.waits = rate, far
        return warp

    def at(self, time: float) -> float:
        """The canonical time."""
        times = self.times
        if time < times[0]:
            return self.values[0]
        if time >= times[-1]:
            return self.values[-1]
        value: float = _cubic(time, bisect_right(times, time), times, self.values, self.rates)
        return value

    def rate(self, time: float) -> float:
        """Canonical time per second."""
        return max(0.0, (self.at(time + 1e-6) - self.at(time)) / 1e-6)

    def _fit(self, keys: list[Key]) -> None:
        self.times, self.values = [keys[0][0]], [keys[0][1]]
        self.waits = keys[-1][0] == inf
        for time, value in keys[1:]:
            if time < inf and (time > self.times[-1] or value != self.values[-1]):
                self.times.append(max(time, self.times[-1] + _INSTANT))
                self.values.append(value)
        slopes = [(b - a) / (t1 - t0) for (t0, a), (t1, b) in pairwise(zip(self.times, self.values, strict=True))]
        inner = [2 * a * b / (a + b) if a * b > 0 else 0.0 for a, b in pairwise(slopes)]
        flying = slopes and not self._eased
        self.rates = [slopes[0] if flying else 0.0, *inner, slopes[-1] if flying and not self.waits else 0.0]


def cubic_at(moments: Array, times: Sequence[float], values: Sequence[float], rates: Sequence[float]) -> Array:
    """A warp's values for an array of moments, from its two or more keys."""
    keys = np.array(times)
    moments = np.clip(moments, keys[0], keys[-1])
    after = np.minimum(keys.searchsorted(moments, side="right"), len(keys) - 1)
    result: Array = _cubic(moments, after, keys, np.array(values), np.array(rates))
    return result


def _cubic(time: Any, after: Any, times: Any, values: Any, rates: Any) -> Any:
    """The segment that ends at the key `after`, for numbers and lists or for arrays."""
    before = after - 1
    start, first = times[before], values[before]
    span, rise = times[after] - start, values[after] - first
    u, a, b = (time - start) / span, rates[before] * span, rates[after] * span
    return first + u * (a + u * (3.0 * rise - 2.0 * a - b + u * (a + b - 2.0 * rise)))
