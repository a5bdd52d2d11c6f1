"""When the samples of a microphone were heard."""

from math import inf

_JITTER = 0.25
"""A piece that is later than this [s] comes after a gap in the sound."""
_DRIFT = 0.002
"""The most by which a sound card's clock is taken to lag, as a share."""
_SILENCE = 0.5
"""When no sound has come for this long after it was due [s], the microphone is off."""


class AudioClock:
    """Pieces come unevenly, but their samples follow each other. Times are the world's [s]."""

    def __init__(self) -> None:
        self.end = -inf
        """Of the latest sample."""
        self.overdue_at = inf
        self.surplus = 0.0
        """How much more sound than time there has lately been."""

    def add(self, seconds: float, now: float) -> float:
        """Take a piece that has come `now`. Returns the time of its end, which is never later."""
        self.surplus = max(self.surplus - (now - self.end), 0.0) + seconds
        following = self.end + seconds * (1 + _DRIFT)
        self.end = following if now - _JITTER < following < now else now
        self.overdue_at = now + min(seconds, 2.0) + _SILENCE
        return self.end
