"""Head and brows go with the stresses of speech. Those are read from the sound, so any voice or recording has them."""

from math import inf

import numpy as np

from realizer.body.frame import SAMPLE_RATE
from realizer.idle.activity import Activity, Spoken
from realizer.idle.generator import IdleGenerator
from realizer.motion.idle_signals import IdleSignals, Signal

_DIP, _RISE = 0.2, 0.35
_HORIZON = 0.7
"""The loudest syllable in this much speech is the next stress [s]."""
_HOP, _SYLLABLE = SAMPLE_RATE // 50, np.hanning(8) / np.hanning(8).sum()
_MEAN = np.full(_HOP, 1 / _HOP, dtype=np.float32)
_QUIET = 300.0
"""A mean sample size under which there is nothing to stress."""


class Stressing(IdleGenerator):
    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self._stress: float | None = None
        self._free_at = now

    def notice(self, now: float, before: Activity) -> None:
        taken = self.activity.has_head and not before.has_head
        if taken or (before.spoken and not self.activity.spoken):
            self.signals.go(Signal.HEAD_ROLL, now, 0.0, 0.4 if taken else 1.2)
        if taken:
            self.signals.go(Signal.NOD, now, 0.0, _DIP)
        if self.activity.spoken.keys() != before.spoken.keys():
            self._stress, self.due = None, now  # So a block's answer does not wait for the search of its sound.

    def act(self, now: float) -> None:
        if self._stress is not None:
            strength = self.random.uniform(0.4, 1)
            if not self.activity.has_head:
                self.signals.pulse(Signal.NOD, now, 0.04 * strength, (_DIP, 0.0, _RISE))
                if self.random.random() < 0.5:
                    self.signals.go(Signal.HEAD_ROLL, now, self.random.uniform(-0.035, 0.035), _DIP + _RISE)
            if strength > 0.75:
                self.signals.pulse(Signal.BROWS, now, 0.35 * strength, (_DIP, 0.15, _RISE))
            self._free_at = now + _DIP + _RISE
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


def _loudest(spoken: Spoken, first: float, last: float) -> float | None:
    start, stop = (round((time - spoken.zero) * SAMPLE_RATE) for time in (first, last))
    samples = spoken.speech.samples[start:stop]
    if (hops := len(samples) // _HOP) < len(_SYLLABLE):
        return None
    levels = np.abs(samples[: hops * _HOP], dtype=np.float32).reshape(hops, _HOP).dot(_MEAN)
    syllables = np.correlate(levels, _SYLLABLE, "same")
    loudest = int(syllables.argmax())
    return first + loudest * _HOP / SAMPLE_RATE if syllables.item(loudest) > _QUIET else None
