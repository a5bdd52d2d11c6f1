"""Hands that have nothing to do find a new way to rest, and rarely fidget."""

from realizer.idle.activity import Activity
from realizer.idle.generator import IdleGenerator
from realizer.motion.idle_signals import ArmSignal, IdleSignals, Signal, of_arm

_BETWEEN = 3.0
"""Seconds."""
_FIDGETS = 0.12
"""The share of the changes at which the fingers close and open, or the shoulders are eased."""


class Fidgeting(IdleGenerator):
    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self.due = now + self.random.uniform(0.5, 3)

    def notice(self, now: float, before: Activity) -> None:
        """The motor planner says which hands are free."""

    def act(self, now: float) -> None:
        chance, signals = self.random, self.signals
        seconds, fidgets = (
            chance.uniform(1.0, 1.8) / self.tempo,
            chance.random() < _FIDGETS and not self.activity.spoken,
        )
        for side in chance.choice(((0,), (1,), (0, 1))):
            curl = chance.uniform(-0.1, 0.22)
            signals.go(of_arm(side, ArmSignal.BEND), now, 0.42 * chance.random() - 0.06, seconds)
            signals.go(of_arm(side, ArmSignal.TWIST), now, chance.uniform(-0.3, 0.2), seconds)
            if fidgets:
                signals.pulse(of_arm(side, ArmSignal.CURL), now, 0.6, (0.45, 0.2, 0.8), curl)
            else:
                signals.go(of_arm(side, ArmSignal.CURL), now, curl, seconds)
        if fidgets and chance.random() < 0.5:
            signals.pulse(Signal.SHRUG, now, 0.09, (0.5, 0.1, 0.9))
        self.due = now + seconds + self.about(_BETWEEN)
