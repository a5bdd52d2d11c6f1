"""When the samples of a microphone were heard."""

from math import inf

_SILENCE = 0.75
"""When no sound has come for this long after it was due [s], the microphone is off."""
_LONGEST_PIECE = 2.0
"""No longer piece or burst is waited for [s]."""
_CATCHING_UP = 0.5
"""If every piece has been late for this long [s], sound was lost or the sound card's clock is slow."""
_FORGETTING = 1.2
"""How fast a surplus is used up. At 1, that of one burst would stay for ever."""


class AudioClock:
    """Pieces come unevenly, but their samples follow each other. Times are the world's [s]."""

    def __init__(self) -> None:
        self.end = self.overdue_at = -inf
        """The first is that of the latest sample."""
        self.surplus = 0.0
        """How much more sound than time there has lately been."""
        self._has_begun = False
        """An empty piece only says that sound will come."""
        self._least_late, self._catches_up_at, self._arrival = 0.0, -inf, -inf

    def add(self, seconds: float, now: float) -> float:
        """Take a piece that has come `now`. Returns the time of its end, which is never later."""
        is_new = now > self.overdue_at or not self._has_begun
        self.end, self._has_begun = now if is_new else min(self.end + seconds, now), bool(seconds) or not is_new
        self._least_late = min(self._least_late, now - self.end)
        if now >= self._catches_up_at:
            self.end += self._least_late
            self._least_late, self._catches_up_at = now - self.end, now + _CATCHING_UP
        self.surplus = max(self.surplus - _FORGETTING * (now - self._arrival), 0.0) + seconds
        self._arrival, self.overdue_at = now, now + min(self.surplus, _LONGEST_PIECE) + _SILENCE
        return self.end
