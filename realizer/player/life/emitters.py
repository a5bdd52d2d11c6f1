"""Blinks and breaths at the rate that BML asks for. They take the place of the character's own."""

from math import inf

from realizer.player.life.eyes import BLINK
from realizer.player.life.habit import Habit
from realizer.player.life.signals import Signal
from realizer.player.life.situation import Situation
from realizer.player.life.trunk import BREATH, INHALING

_GLANCE_AT_DIALS = 0.2
"""A change of the rate takes effect within this time [s]."""


class _Emitting(Habit):
    signal: Signal
    shortest: float

    def begin(self, now: float) -> None:
        self._last = now
        self._chance = self.random.uniform(-1, 1)

    def notice(self, now: float, before: Situation) -> None:
        dials = self.situation.emitters.get(self.signal)
        if dials is not before.emitters.get(self.signal):
            self._last, self.due = now, now if dials else inf

    def act(self, now: float) -> None:
        if now >= self._last + self._wait(now):
            self.begin(now)
            self.emit(now, self._wait(now))
        self.due = min(self._last + self._wait(now), now + _GLANCE_AT_DIALS)

    def emit(self, now: float, wait: float) -> None:
        self.signals.pulse(self.signal, now, 1.0, BLINK)

    def _wait(self, now: float) -> float:
        dials = self.situation.emitters[self.signal]
        return max(dials("avgwaitingtime", now) + self._chance * dials("range", now), self.shortest)


class EmittingBlinks(_Emitting):
    signal, shortest = Signal.BLINK, sum(BLINK)


class EmittingBreaths(_Emitting):
    signal, shortest = Signal.BREATH, 0.8

    def emit(self, now: float, wait: float) -> None:
        length = min(wait, 1.5 * BREATH)
        self.signals.pulse(self.signal, now, 1.0, (INHALING * length, 0.0, (1 - INHALING) * length))
