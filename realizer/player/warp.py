"""From the world's time [s] to a unit's canonical time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

import numpy as np

from realizer.body.quaternion import Array

Key = tuple[float, float]
"""A time, and the canonical time that is reached then."""
_Piece = tuple[float, float, float, float, float]
"""From one key to the next: its start, and the terms of a cubic in the time since then."""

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
        self._fit(self._keys, None)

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
        warp._fit([*keys, *ahead], rate)
        warp.waits = far
        return warp

    def at(self, time: float) -> float:
        """The canonical time."""
        times = self.times
        if time <= times[0]:
            return self.values[0]
        if time >= times[-1]:
            return self.values[-1]
        start, value, first, second, third = self._pieces[bisect_right(times, time) - 1]
        time -= start
        return value + time * (first + time * (second + time * third))

    def rate(self, time: float) -> float:
        """Canonical time per second."""
        return max(0.0, (self.at(time + 1e-6) - self.at(time)) / 1e-6)

    def _fit(self, keys: list[Key], first_rate: float | None) -> None:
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
        if first_rate is not None:
            self.rates[0] = first_rate
        self._pieces = _pieces(self.times, self.values, self.rates)


def cubic_at(moments: Array, times: Sequence[float], values: Sequence[float], rates: Sequence[float]) -> Array:
    """A warp's values for an array of moments, from its two or more keys."""
    moments = np.clip(moments, times[0], times[-1])
    pieces = np.array(_pieces(times, values, rates)).T
    start, value, first, second, third = pieces[:, pieces[0].searchsorted(moments, side="right") - 1]
    passed = moments - start
    result: Array = value + passed * (first + passed * (second + passed * third))
    return result


def _pieces(times: Sequence[float], values: Sequence[float], rates: Sequence[float]) -> list[_Piece]:
    pieces = []
    for (start, value, leaving), (end, goal, arriving) in pairwise(zip(times, values, rates, strict=False)):
        span = end - start
        slope = (goal - value) / span
        second, third = (3 * slope - 2 * leaving - arriving) / span, (leaving + arriving - 2 * slope) / span**2
        pieces.append((start, value, leaving, second, third))
    return pieces
