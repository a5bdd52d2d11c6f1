"""The two curves of the world's time [s] that a layer has: how far into its clip it is, and how strongly it plays."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

import numpy as np

from realizer.body.easing import minimum_jerk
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


_RAMP_PACE = 1 / 0.5
"""A rise or fall of a weight that has had to wait likes to take half a second in all."""


class TimeWarp:
    """A monotone cubic through keys. It holds still outside them, and before a key that has no time yet.

    `eased` starts and ends it at rest; otherwise keys that are evenly spread give a straight line. `pace` is
    the canonical time that the unit likes to cover in a second.
    """

    def __init__(self, keys: Iterable[Key], *, eased: bool = True, pace: float = 1.0) -> None:
        self._keys, self._eased, self._pace = list(keys), eased, pace
        self._fit(self._keys, None)

    def resumed(self, previous: "TimeWarp", now: float) -> "TimeWarp":
        """A warp through the keys that are still to come, starting from where `previous` is at `now`, at its rate."""
        value, rate = previous.at(now), previous.rate(now)
        ahead = [(time, max(key, value)) for time, key in self._keys if time > now]
        warp = TimeWarp(self._keys, eased=self._eased, pace=self._pace)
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


@dataclass(frozen=True, slots=True)
class WeightCurve:
    """A weight that rises to `size` and falls again, each with minimum jerk. Rise and fall may overlap."""

    rise: float
    risen: float
    fall: float = inf
    fallen: float = inf
    size: float = 1.0
    rising: TimeWarp | None = None
    falling: TimeWarp | None = None
    """Their progress, where they were retimed on the way."""

    def at(self, time: float) -> float:
        """The weight at a time [s]."""
        weight = self.size
        if time < self.risen:
            weight *= _eased(time, self.rise, self.risen, self.rising)
        if time >= self.fall:
            weight *= 1.0 - _eased(time, self.fall, self.fallen, self.falling)
        return weight

    def resumed(self, previous: "WeightCurve", now: float) -> "WeightCurve":
        """This curve from where `previous` is at `now`. What that has done stays done."""
        rise, risen, rising = _resumed(self.rise, self.risen, (previous.rise, previous.risen, previous.rising), now)
        fall, fallen, falling = _resumed(
            self.fall, self.fallen, (previous.fall, previous.fallen, previous.falling), now
        )
        return replace(self, rise=rise, risen=risen, fall=fall, fallen=fallen, rising=rising, falling=falling)


_Ramp = tuple[float, float, TimeWarp | None]


def _resumed(start: float, end: float, previous: _Ramp, now: float) -> _Ramp:
    began, ends, progress = previous
    if now <= began:
        late = max(0.0, now - start)
        return start + late, end + late, None
    if ends <= now or end <= now or end == ends:
        return previous
    keys = TimeWarp([(began, 0.0), (end, 1.0)], eased=False, pace=_RAMP_PACE)
    return began, end, keys.resumed(progress or TimeWarp([(began, 0.0), (ends, 1.0)], eased=False), now)


def _eased(time: float, start: float, end: float, progress: TimeWarp | None) -> float:
    if time >= end:
        return 1.0
    if time <= start:
        return 0.0
    return minimum_jerk(progress.at(time) if progress else (time - start) / (end - start))
