"""Telling a person's voice from the characters' own, which comes back through a loudspeaker."""

import numpy as np

from realizer.body.quaternion import Array
from realizer.listening.windows import BANDS, PERIOD

DELAYS = 19
LONGEST_ECHO = (DELAYS + 10) * PERIOD
"""From the end of a sound until nothing of it is heard any more [s]."""

_LEAST_GAIN, _FIRST_GAIN, _MOST_GAIN = 1e-6, 0.3, 4.0
"""Of the power. A higher first guess would mask a person for most of the first second."""
_FALL, _RISE = 0.3, 1.12
"""A gain goes this share of the way to a lower ratio, in decibels; and else rises by at most this factor a window."""
_BEST_FALL, _BEST_RISE = 0.98, 1.5
"""The most by which the gain that holds for all delays changes in a window."""
_AUDIBLE = 1e7
"""A band of the played sound with less power than this says nothing about the echo."""
_DECAY = 0.55
"""Of a room's reverberation, in each window."""
_MARGIN = 8.0
"""The echo may have this many times the power that is expected."""
_OWN_SHARE = 0.3
"""A person is heard if the power that is not explained is this much of the power that is."""
_NOISE_RISE, _NOISE_STEP = 1.02, 0.15
"""The noise goes the second share of the way to each window's power, but rises by at most the first factor."""
_OVER_NOISE, _UNDER_NOISE = 4.0, 0.3
"""Noise alone stays below the first multiple of its power, and may hide an echo of the second."""


class EchoDetector:
    """It compares the power in each band, and so needs neither the exact delay nor a loudspeaker that is linear.

    An echo is at most what is heard, whoever else speaks. So for each delay, the gain of each band is kept near the
    least ratio of heard to played power. A wrong delay soon meets a quiet moment, and then explains next to nothing.
    But the delay jumps when sound is lost or held up, so what the best delay has lately had is allowed to them all.
    """

    def __init__(self) -> None:
        self._played, self._ringing = np.zeros((2, DELAYS, BANDS))
        """By delay; the second with reverberation."""
        self._gains = np.full((DELAYS, BANDS), _FIRST_GAIN)
        self._best_gains = np.full(BANDS, _LEAST_GAIN)
        self.windows = 0
        """From how many it has learned."""
        self._noise: Array | None = None

    def note_noise(self, heard: Array) -> Array:
        """Take the band powers of a window. Returns those of the room's noise."""
        noise = heard if self._noise is None else self._noise
        self._noise = np.minimum(noise * _NOISE_RISE + 1.0, noise + _NOISE_STEP * (heard - noise))
        return self._noise

    def note_played(self, played: Array) -> None:
        """Take the band powers of the next window that was played."""
        for rows, latest in ((self._played, played), (self._ringing, np.maximum(played, _DECAY * self._ringing[0]))):
            rows[1:] = rows[:-1]
            rows[0] = latest

    def learn(self, heard: Array) -> None:
        """From the band powers of what was heard in the same window."""
        self.windows += 1
        noise = self.note_noise(heard)
        ratios = np.maximum(heard - noise, _UNDER_NOISE * noise) / (self._gains * self._played + 1e-9)
        changes = np.minimum(np.maximum(ratios, 1e-3) ** _FALL, _RISE)
        np.multiply(self._gains, changes, out=self._gains, where=self._played > _AUDIBLE)
        self._gains = np.minimum(np.maximum(self._gains, _LEAST_GAIN), _MOST_GAIN)
        best = np.maximum(self._gains.max(axis=0), self._best_gains * _BEST_FALL)
        np.minimum(best, self._best_gains * _BEST_RISE, out=self._best_gains, where=self._played[-1] > _AUDIBLE)

    def explains(self, heard: Array) -> bool:
        """Whether the latest window may be nothing but noise and the echo at one delay."""
        assert self._noise is not None
        over_noise = np.maximum(heard - _OVER_NOISE * self._noise, 0.0)
        expected = _MARGIN * np.maximum(self._gains, self._best_gains) * self._ringing
        explained = np.minimum(over_noise, expected).sum(axis=1).max()
        return bool(
            over_noise.sum() - explained < _OWN_SHARE * min(expected.sum(axis=1).max(), explained + self._noise.sum())
        )
