"""Telling a person's voice from the characters' own, which comes back through a loudspeaker."""

import numpy as np

from realizer.body.quaternion import Array
from realizer.listening.windows import BANDS, PERIOD

_DELAYS = 20
LONGEST_ECHO = (_DELAYS + 10) * PERIOD
"""From the end of a sound until nothing of it is heard any more [s]."""

_MOST_GAIN, _LEAST_GAIN = 4.0, 1e-6
_FALL, _RISE = 0.3, 1.12
"""A gain goes this share of the way to a lower bound, in decibels; and else rises by this factor in each window."""
_AUDIBLE = 1e7
"""A band of the played sound with less power than this says nothing about the echo."""
_DECAY = 0.55
"""Of a room's reverberation, in each window."""
_MARGIN = 10.0
"""The echo may have this many times the power that is expected."""
_OVER_NOISE, _NOISE_RISE, _NOISE_FALL = 4.0, 1.02, 0.15
_OWN_SHARE = 0.3
"""A person is heard if the power that is not explained is this much of the power that is."""
_AFTER_ECHO = 10
"""Windows for which the voice detector may still be on."""


class EchoDetector:
    """It compares the power in each band, and so needs neither the exact delay nor a loudspeaker that is linear.

    An echo is at most what is heard, whoever else speaks. So for each delay, the gain of each band is kept near the
    least ratio of heard to played power. A wrong delay soon meets a quiet moment, and the true one keeps the most gain.
    """

    def __init__(self) -> None:
        self._played = np.zeros((_DELAYS + 2, BANDS))
        """The latest first. The first row is that window once more."""
        self._ringing = self._played.copy()
        """The same with reverberation."""
        self._gains = np.full((_DELAYS, BANDS), _MOST_GAIN)
        self._noise: Array | None = None
        self._since_echo = _AFTER_ECHO

    def note_noise(self, heard: Array) -> Array:
        """Take the band powers of a window. Returns those of the room's noise."""
        noise = heard + 1.0 if self._noise is None else self._noise
        self._noise = np.minimum(
            noise * _NOISE_RISE, noise + _NOISE_FALL * np.minimum(heard + 1.0 - noise, 0) + noise * (heard > noise)
        )
        return self._noise

    def is_echo(self, heard: Array, played: Array) -> bool:
        """Whether the played sound explains what is heard. Both are the band powers of the next window."""
        for rows, latest in ((self._played, played), (self._ringing, np.maximum(played, _DECAY * self._ringing[0]))):
            rows[2:] = rows[1:-1]
            rows[:2] = latest
        noise = self.note_noise(heard)
        over_noise = np.maximum(heard - _OVER_NOISE * noise, 0.0)
        self._learn(np.maximum(heard - noise, 0.0))
        delay = int(self._gains.prod(axis=1).argmax())
        expected = _MARGIN * self._gains[delay] * self._ringing[delay : delay + 3].max(axis=0)
        explained = np.minimum(over_noise, expected).sum()
        rest = over_noise.sum() - explained
        if rest < _OWN_SHARE * explained:
            self._since_echo = 0
            return True
        self._since_echo += 1
        return self._since_echo < _AFTER_ECHO and bool(rest < noise.sum() + _AUDIBLE)

    def _learn(self, heard: Array) -> None:
        played = self._played[1:-1]
        change = (heard / (self._gains * played + 1e-9)).clip(1e-3) ** _FALL
        self._gains *= np.where(played > _AUDIBLE, np.minimum(change, _RISE), 1.0)
        self._gains.clip(_LEAST_GAIN, _MOST_GAIN, out=self._gains)
