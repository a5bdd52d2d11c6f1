"""The two curves of the world's time [s] that a layer has: how far into its clip it is, and how strongly it plays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct
from realizer.body.easing import interval_of, minimum_jerk

Key = tuple[float, float]
"""A time, and the canonical time that is reached then."""

_INSTANT = 1e-6
_BRAKING = 0.2
"""The longest that it takes to come to a stop [s]."""
_RUN_UP = 1.5
"""From a stop, what is left of a phase takes this much longer than at its usual pace."""


_RAMP_PACE = 1 / 0.5
"""A rise or fall of a weight that has had to wait likes to take half a second in all."""


class TimeWarp(Struct):
    """A monotone cubic through keys. It holds still outside them, and before a key that has no time yet.

    `eased` starts and ends it at rest; otherwise keys that are evenly spread give a straight line. `pace` is
    the canonical time that the unit likes to cover in a second.
    """

    times: Sequence[float]
    values: Sequence[float]
    rates: Sequence[float]

    def __init__(self, keys: Iterable[Key], *, eased: bool = True, pace: float = 1.0) -> None:
        self._keys, self._eased, self._pace = list(keys), eased, pace
        self._fit(self._keys, None)

    def resumed(self, previous: "TimeWarp", now: float) -> "TimeWarp":
        """A warp through the keys that are still to come, starting from where `previous` is at `now`, at its rate."""
        value, rate = phase_at(previous, now), previous.rate(now)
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

    def rate(self, time: float) -> float:
        """Canonical time per second."""
        return max(0.0, (phase_at(self, time + 1e-6) - phase_at(self, time)) / 1e-6)

    def _fit(self, keys: list[Key], first_rate: float | None) -> None:
        times, values, slopes = [keys[0][0]], [keys[0][1]], []
        self.waits = keys[-1][0] == inf
        for time, value in keys[1:]:
            if time < inf and (time > times[-1] or value != values[-1]):
                time = max(time, times[-1] + _INSTANT)
                slopes.append((value - values[-1]) / (time - times[-1]))
                times.append(time)
                values.append(value)
        inner = [2 * a * b / (a + b) if a * b > 0 else 0.0 for a, b in pairwise(slopes)]
        flying = slopes and not self._eased
        rates = [slopes[0] if flying else 0.0, *inner, slopes[-1] if flying and not self.waits else 0.0]
        if first_rate is not None:
            rates[0] = first_rate
        self.times, self.values, self.rates = times, values, rates


@compiled
def phase_at(warp: TimeWarp, time: float) -> float:
    """The canonical time."""
    return spline_at(warp.times, warp.values, warp.rates, time)


@compiled
def spline_at(times: Sequence[float], values: Sequence[float], rates: Sequence[float], time: float) -> float:
    """The piecewise cubic that has these values and rates at these times, and holds still outside them."""
    last = len(times) - 1
    if time <= times[0] or not last:
        return values[0]
    if time >= times[last]:
        return values[last]
    key, _ = interval_of(times, time)
    span, passed, leaving, arriving = times[key + 1] - times[key], time - times[key], rates[key], rates[key + 1]
    slope = (values[key + 1] - values[key]) / span
    second, third = (3 * slope - 2 * leaving - arriving) / span, (leaving + arriving - 2 * slope) / (span * span)
    return values[key] + passed * (leaving + passed * (second + passed * third))


@dataclass(eq=False)
class WeightCurve(Struct):
    """A weight that rises to `size` and falls again, each with minimum jerk. Rise and fall may overlap."""

    rise: float
    risen: float
    fall: float = inf
    fallen: float = inf
    size: float = 1.0
    rising: TimeWarp | None = None
    falling: TimeWarp | None = None
    """Their progress, where that is not even, as when they were retimed on the way."""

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


@compiled
def weight_at(curve: WeightCurve, time: float) -> float:
    risen, fallen = progress_at(curve, time)
    return curve.size * risen * (1 - fallen)


@compiled
def progress_at(curve: WeightCurve, time: float) -> tuple[float, float]:
    """How far it has risen, and how far it has fallen, each from 0 to 1."""
    return _eased(time, curve.rise, curve.risen, curve.rising), _eased(time, curve.fall, curve.fallen, curve.falling)


@compiled
def _eased(time: float, start: float, end: float, progress: TimeWarp | None) -> float:
    if time >= end:
        return 1.0
    if time <= start:
        return 0.0
    return minimum_jerk(phase_at(progress, time) if progress else (time - start) / (end - start))
