"""How strongly a layer plays."""

from dataclasses import dataclass, replace
from math import inf

from realizer.motion.easing import minimum_jerk
from realizer.player.warp import Warp

_PACE = 1 / 0.5
"""A rise or fall that has had to wait likes to take half a second in all."""


@dataclass(frozen=True, slots=True)
class Envelope:
    """A weight that rises to `size` and falls again, each with minimum jerk. Rise and fall may overlap."""

    rise: float
    risen: float
    fall: float = inf
    fallen: float = inf
    size: float = 1.0
    rising: Warp | None = None
    falling: Warp | None = None
    """Their progress, where they were retimed on the way."""

    def at(self, time: float) -> float:
        """The weight at a time [s]."""
        weight = self.size
        if time < self.risen:
            weight *= _eased(time, self.rise, self.risen, self.rising)
        if time >= self.fall:
            weight *= 1.0 - _eased(time, self.fall, self.fallen, self.falling)
        return weight

    def resumed(self, previous: "Envelope", now: float) -> "Envelope":
        """This envelope from where `previous` is at `now`. What that has done stays done."""
        rise, risen, rising = _resumed(self.rise, self.risen, (previous.rise, previous.risen, previous.rising), now)
        fall, fallen, falling = _resumed(
            self.fall, self.fallen, (previous.fall, previous.fallen, previous.falling), now
        )
        return replace(self, rise=rise, risen=risen, fall=fall, fallen=fallen, rising=rising, falling=falling)


_Ramp = tuple[float, float, Warp | None]


def _resumed(start: float, end: float, previous: _Ramp, now: float) -> _Ramp:
    began, ends, progress = previous
    if now <= began:
        late = max(0.0, now - start)
        return start + late, end + late, None
    if ends <= now or end <= now or end == ends:
        return previous
    keys = Warp([(began, 0.0), (end, 1.0)], eased=False, pace=_PACE)
    return began, end, keys.resumed(progress or Warp([(began, 0.0), (ends, 1.0)], eased=False), now)


def _eased(time: float, start: float, end: float, progress: Warp | None) -> float:
    if time >= end:
        return 1.0
    if time <= start:
        return 0.0
    return minimum_jerk(progress.at(time) if progress else (time - start) / (end - start))
