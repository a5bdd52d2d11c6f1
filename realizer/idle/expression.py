"""The upper face of a speaker: a mild expression for each sentence, and brows that go with stresses and questions."""

from math import inf

from realizer.idle.activity import Activity, Sentence
from realizer.idle.generator import IdleGenerator
from realizer.motion.idle_signals import IdleSignals, Signal

_QUESTION, _AFTER_A_QUESTION = 1.6, 0.5
"""The brows are up for this much of the end of a question, and for so long after it [s]."""
_RISE, _FALL = 0.2, 0.45


class Expressing(IdleGenerator):
    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self._sentence: Sentence | None = None
        """The one under way, or the next."""
        self._begun = self._asked = self._asks_until = -inf
        self._is_warm = self.random.random() < 0.5

    def notice(self, now: float, before: Activity) -> None:
        if before.spoken and not self.activity.spoken:
            self.signals.go(Signal.CHEEKS, now, 0.0, 1.5)
            if self._asks_until > now + _AFTER_A_QUESTION + 0.1:  # It was cut short.
                self._asks_until = now
                self.signals.go(Signal.BROWS, now, 0.0, _FALL)
        self._plan(now)

    def act(self, now: float) -> None:
        assert self._sentence
        start, end, _ = self._sentence
        if start > self._begun:
            self._begun, self._is_warm = start, self.random.random() < (0.15 if self._is_warm else 0.42)
            self.signals.go(Signal.CHEEKS, now, self.random.uniform(*(0.25, 0.36) if self._is_warm else (0, 0.1)), 0.8)
        else:
            self._asked, self._asks_until = end, end + _AFTER_A_QUESTION
            hold = max(self._asks_until - now - 1.5 * _RISE, 0.0)
            self.signals.pulse(Signal.BROWS, now, self.random.uniform(0.45, 0.54), (1.5 * _RISE, hold, 1.5 * _FALL))
        self._plan(now)

    def stress(self, now: float, strength: float) -> None:
        """A stress of this strength, from 0 to 1, is about to come. The brows rise on many, and are drawn on a few."""
        if strength > 0.67 and now > self._asks_until:
            height = self.random.uniform(0.35, 0.52) * (-1 if self.random.random() < 0.15 else 1)
            times = _RISE, self.random.uniform(0.1, 0.5), _FALL / self.tempo
            self.signals.pulse(Signal.BROWS, now, height, times)

    def _plan(self, now: float) -> None:
        self._sentence, self.due = None, inf
        for sentence in self.activity.sentences_from(now):
            start, end, is_question = self._sentence = sentence
            if start > self._begun or (is_question and end > self._asked):
                self.due = max(now, start - _RISE if start > self._begun else end - _QUESTION)
                return
