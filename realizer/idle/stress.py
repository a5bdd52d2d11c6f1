"""Head and brows go with the stresses of speech. Those are read from the sound, so any voice or recording has them."""

from math import inf

import numpy as np

from realizer.body.frame import SAMPLE_RATE
from realizer.idle.activity import Activity, Spoken
from realizer.idle.expression import Expressing
from realizer.idle.generator import IdleGenerator
from realizer.motion.idle_signals import IdleSignals, Signal

_DIP, _RISE = 0.22, 0.4
_NOD = 0.11
"""On the strongest stress [rad]."""
_HORIZON = 0.7
"""The loudest syllable in this much speech is the next stress [s]."""
_HOP, _SYLLABLE = SAMPLE_RATE // 50, np.hanning(8) / np.hanning(8).sum()
_MEAN = np.full(_HOP, 1 / _HOP, dtype=np.float32)
_LISTENING = 0.06
_QUIET = 300.0
"""A mean sample size under which there is nothing to stress."""


class Stressing(IdleGenerator):
    def __init__(self, signals: IdleSignals, seed: str, now: float, expressing: Expressing) -> None:
        super().__init__(signals, seed, now)
        self._expressing = expressing
        self._stress: float | None = None
        self._free_at = now

    def notice(self, now: float, before: Activity) -> None:
        if self.activity.has_head and not before.has_head:
            self.signals.go(Signal.NOD, now, 0.0, _DIP)
        if self.activity.spoken.keys() != before.spoken.keys():
            self._stress, self.due = None, now  # So a block's answer does not wait for the search of its sound.

    def act(self, now: float) -> None:
        if self._stress is not None:
            strength, times = self.random.uniform(0.3, 1), (_DIP, 0.0, _RISE / self.tempo)
            if not self.activity.has_head:
                self.signals.pulse(Signal.NOD, now, _NOD * strength, times)
                self.signals.go(Signal.NOD_YAW, now, _NOD * self.random.uniform(-0.5, 0.5), _DIP + _RISE / 2)
            self._expressing.stress(now, strength)
            self._free_at = now + sum(times) - _DIP
        self._look_ahead(now)

    def _look_ahead(self, now: float) -> None:
        """Be due a dip before the next stress; or, where speech is silent, when there is more of it to see."""
        soonest = max(now, self._free_at) + _DIP
        spoken = next((each for each in self.activity.spoken.values() if each.end > soonest), None)
        self._stress, self.due = None, inf
        if spoken:
            first = max(soonest, spoken.start)
            self._stress = _loudest(spoken, first, min(first + _HORIZON, spoken.end))
            self.due = max(now, (first + _HORIZON if self._stress is None else self._stress) - _DIP)
            if self._stress is None and spoken.speech.is_growing and spoken.start <= now:
                # Sound that comes just in time is followed: a stress is what is louder than all just before it.
                loudest = _loudest(spoken, max(now - _DIP, spoken.start), now + _DIP)
                if loudest is not None and loudest >= now >= self._free_at:
                    self._stress, self.due = loudest, now
                else:
                    self.due = max(now + _LISTENING, self._free_at)


def _loudest(spoken: Spoken, first: float, last: float) -> float | None:
    start, stop = (round((time - spoken.zero) * SAMPLE_RATE) for time in (first, last))
    samples = spoken.speech.samples[start:stop]
    if (hops := len(samples) // _HOP) < len(_SYLLABLE):
        return None
    levels = np.abs(samples[: hops * _HOP], dtype=np.float32).reshape(hops, _HOP).dot(_MEAN)
    syllables = np.correlate(levels, _SYLLABLE, "same")
    loudest = int(syllables.argmax())
    return first + loudest * _HOP / SAMPLE_RATE if syllables.item(loudest) > _QUIET else None
