"""An estimate of a world's clock, from the answers to `clock`."""

from collections import deque
from time import monotonic

_READINGS = 16
"""Older ones are dropped, for clocks drift, and a service that was held up loses time."""


class Clock:
    """A reading is late by its way here and by the age of the world's last frame, so the least late one counts."""

    def __init__(self) -> None:
        self._offsets: deque[float] = deque(maxlen=_READINGS)
        self._trips: deque[float] = deque(maxlen=_READINGS)
        self._offset = 0.0
        self._latest = 0.0

    def note(self, time: float, asked: float, answered: float) -> None:
        """The world said `time` between these two moments of `monotonic` [s]."""
        self._offsets.append(time - answered)
        self._trips.append(answered - asked)
        self._offset = max(self._offsets) + min(self._trips) / 2

    def now(self) -> float:
        """Seconds since the world began. It never goes back."""
        self._latest = max(self._latest, monotonic() + self._offset)
        return self._latest
