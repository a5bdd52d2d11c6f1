"""Listening to a character. Times are the world's [s]."""

from math import floor

from realizer.listening.backchannels import BackchannelRules
from realizer.listening.played_sound import PlayedSound
from realizer.listening.windows import PERIOD

_SILENT = 10 ** (-50 / 10)
"""A power, as a share of full scale."""


class CharacterVoice:
    """It finds the places for backchannels in a character's speech. That sound is clean, and needs no detector."""

    def __init__(self) -> None:
        self.backchannels, self._next = BackchannelRules(), 0

    def follow(self, played: PlayedSound, since: float, until: float) -> None:
        """Take the windows between these times that are new."""
        first, self._next = max(self._next, floor(since / PERIOD)), max(self._next, floor(until / PERIOD) + 1)
        for index in range(first, self._next):
            window = played.window(index * PERIOD)
            latest = window[len(window) // 2 :]
            self.backchannels.add(index * PERIOD, window if latest @ latest > _SILENT * len(latest) else None)
