"""Where a listener nods, by two published rules. Times are the world's [s]."""

from collections import deque
from math import inf

from realizer.listening.windows import PERIOD, Floats, pitches

_PAUSE = 0.12
"""A shorter silence is part of a word."""
_SAME_SPEECH = 0.4

# Ward and Tsukahara 2000: after some speech, the pitch stays among the speaker's lowest for a while.
_LOW_AFTER, _LOW_SHARE, _LOW_WINDOWS, _LOW_DELAY = 0.7, 0.26, 3, 0.7
# Truong, Poppe and Heylen 2010: a pause follows some speech, at whose end the pitch has risen or fallen [Hz].
_PAUSE_AFTER, _LONG_PAUSE, _CHANGE, _CHANGE_WINDOWS = 1.0, 0.4, 30.0, 4

_APART = 1.5
_SPEECH_FOR_EACH, _FIRST_AFTER, _OVERDUE = 7.5, 1.5, 4.0
"""The rules find twice as many places as people like. So each is earned by this much voice, and the first sooner.
Places at a pause are preferred, until one is overdue by the third."""
_REMEMBERED, _SORTED_EVERY = round(30 / PERIOD), 16
"""Pitches."""
_BATCH = 8
"""Windows of voice whose pitches are found together. That is far cheaper, and both rules can wait so long."""


class BackchannelRules:
    """For one speaker. The moments that it chooses gather in `moments`, for the caller to take."""

    def __init__(self) -> None:
        self.moments: list[float] = []
        self._voiced: list[tuple[float, Floats]] = []
        self._pitches: deque[float] = deque(maxlen=_REMEMBERED)
        self._count, self._low, self._low_windows = 0, 0.0, 0
        """How many pitches there have been, below what one is low, and how many in a row have been."""
        self._now = self._speech_start = self._last_voice = self._last_moment = -inf
        self._predicted: deque[float] = deque()
        """By the rule of low pitch."""
        self._earned = _SPEECH_FOR_EACH - _FIRST_AFTER

    def add(self, time: float, voice: Floats | None) -> None:
        """Take the window that ends at `time`, or None if that has no voice."""
        self._now = time
        if voice is not None:
            self._voiced.append((time, voice))
        if self._voiced and (voice is None or len(self._voiced) == _BATCH):
            times, windows = zip(*self._voiced, strict=True)
            self._voiced.clear()
            for end, pitch in zip(times, pitches(windows), strict=True):
                self._follow(end, True, pitch)
        if voice is None:
            self._follow(time, False, 0.0)

    def _follow(self, time: float, has_voice: bool, pitch: float) -> None:
        if has_voice:
            if time > self._last_voice + _SAME_SPEECH:
                self._speech_start = time
            self._last_voice, self._earned = time, min(self._earned + PERIOD, 2 * _SPEECH_FOR_EACH)
            if pitch:
                self._add_pitch(time, pitch)
        silence, is_overdue = time - self._last_voice, self._earned >= _SPEECH_FOR_EACH + _OVERDUE
        while self._predicted and self._predicted[0] <= time:
            if time < self._predicted.popleft() + _PAUSE and (silence >= _PAUSE or is_overdue):
                self._choose()
        has_paused = _LONG_PAUSE <= silence < _LONG_PAUSE + _PAUSE
        if has_paused and self._last_voice >= self._speech_start + _PAUSE_AFTER and (is_overdue or self._has_moved()):
            self._choose()

    def _add_pitch(self, time: float, pitch: float) -> None:
        self._pitches.append(pitch)
        self._count += 1
        if self._count % _SORTED_EVERY == 0:
            self._low = sorted(self._pitches)[int(_LOW_SHARE * len(self._pitches))]
        self._low_windows = self._low_windows + 1 if pitch <= self._low else 0
        if self._low_windows >= _LOW_WINDOWS and time >= self._speech_start + _LOW_AFTER:
            self._predicted.append(time + _LOW_DELAY)

    def _has_moved(self) -> bool:
        latest = self._pitches
        return len(latest) >= _CHANGE_WINDOWS and abs(latest[-1] - latest[-_CHANGE_WINDOWS]) >= _CHANGE

    def _choose(self) -> None:
        if self._earned >= _SPEECH_FOR_EACH and self._now >= self._last_moment + _APART:
            self.moments.append(self._now)
            self._last_moment, self._earned = self._now, self._earned - _SPEECH_FOR_EACH
