"""Breath, and shifts of weight."""

from math import inf

from realizer.idle.activity import Activity
from realizer.idle.generator import IdleGenerator
from realizer.motion.idle_signals import IdleSignals, Signal

_BREATH = 60 / 15
"""Seconds, at rest."""
_PANTING = 0.8
_IN = 0.38
_BEFORE_SPEECH, _GASP = 0.5, 0.28
"""The time that a breath before speech likes to take, and the least [s]."""
_BREATH_GROUP = (2.5, 6.0)
"""The least and the most time between two breaths of a speaker [s]."""
_BETWEEN_SHIFTS = {False: 11.0, True: 6.0}
"""Seconds, by whether the character speaks."""


class Breathing(IdleGenerator):
    """Speech is never kept waiting: if it begins with no notice, the breath is caught with the first word."""

    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self._last_phrase = -inf
        self._phrase = (inf, inf)
        self._next = self.due = now + self.random.random()

    def notice(self, now: float, before: Activity) -> None:
        self._plan(now)

    def act(self, now: float) -> None:
        start, end = self._phrase
        if now >= start - _BEFORE_SPEECH:
            inhale, self._last_phrase = max(start - now, _GASP), start
            exhale = min(max(end - start, _BREATH_GROUP[0]), _BREATH_GROUP[1])
            self.signals.pulse(Signal.BREATH, now, min(1.2, 0.8 + inhale), (inhale, 0.0, exhale))
            self._next = now + inhale + exhale + _BEFORE_SPEECH
        else:
            period = self.emitted("bmlt:breathingemitter", now, _PANTING) or self.about(_BREATH / self.tempo, 0.1)
            self.signals.pulse(Signal.BREATH, now, self.about(0.8, 0.1), (_IN * period, 0.0, (1 - _IN) * period))
            self._next = now + period
        self._plan(now)

    def _plan(self, now: float) -> None:
        self._phrase = self.activity.phrase_from(max(now, self._last_phrase + _BREATH_GROUP[0]))
        inhale = max(now, self._phrase[0] - _BEFORE_SPEECH)
        self.due = inhale if inhale < self._next + 1.0 else self._next


class Shifting(IdleGenerator):
    """From one leg to the other, or to both."""

    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self._weight = 0.0
        self.due = now + self.random.uniform(1, 5)

    def notice(self, now: float, before: Activity) -> None:
        if self.activity.has_legs != before.has_legs:
            self.signals.go(Signal.LEGS_TAKEN, now, float(self.activity.has_legs), 0.6)
        if self.activity.has_legs and not before.has_legs:
            self._weight = 0.0
            self.signals.go(Signal.WEIGHT, now, 0.0, 0.6)

    def act(self, now: float) -> None:
        seconds = self.random.uniform(1.6, 2.6) / self.tempo
        if not self.activity.has_legs:
            side = self.random.choice([side for side in (-1, 0, 1) if abs(side - self._weight) > 0.5])
            self._weight = side * self.random.uniform(0.6, 1)
            self.signals.go(Signal.WEIGHT, now, self._weight, seconds)
        self.due = now + seconds + self.about(_BETWEEN_SHIFTS[self.activity.speaks(now)])
