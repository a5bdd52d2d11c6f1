"""How high a speaker's voice has lately been [Hz]."""

from collections import deque
from itertools import islice

from realizer.listening.windows import PERIOD

_REMEMBERED, _SORTED_EVERY = round(30 / PERIOD), 16
_LOW_SHARE = 0.26


class PitchHistory:
    """Of the windows that have a pitch."""

    def __init__(self) -> None:
        self.low = self.median = 0.0
        """A quarter of the pitches lie below the first. Both are 0 for the first half second of voice."""
        self._pitches: deque[float] = deque(maxlen=_REMEMBERED)
        self._count = 0

    def add(self, pitch: float) -> None:
        self._pitches.append(pitch)
        self._count += 1
        if self._count % _SORTED_EVERY == 0:
            ordered = sorted(self._pitches)
            self.low, self.median = ordered[int(_LOW_SHARE * len(ordered))], ordered[len(ordered) // 2]

    def latest(self, count: int) -> list[float]:
        """At most so many, the last first."""
        return list(islice(reversed(self._pitches), count))
