"""What the generators of idle motion have in common."""

import math
from abc import ABC, abstractmethod
from random import Random

from realizer.idle.activity import Activity
from realizer.motion.idle_signals import IdleSignals


class IdleGenerator(ABC):
    """It sets the next stretch of some signals, and then does nothing until it is `due`. Times are the world's [s]."""

    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        self.signals, self.activity = signals, Activity()
        self.random = Random(f"{seed} {type(self).__name__}")
        self.due = math.inf
        self.tempo = 1.0
        """How many times as fast as usual the character moves."""

    @abstractmethod
    def act(self, now: float) -> None:
        """It is due. It must put `due` later."""

    @abstractmethod
    def notice(self, now: float, before: Activity) -> None:
        """Its `activity` is new."""

    def emitted(self, kind: str, now: float, least: float) -> float | None:
        """The time until the next blink or breath [s], if an emitter of this kind sets it."""
        if (unit := self.activity.emitters.get(kind)) is None:
            return None
        spread = unit.parameter("range", now) * (self.random.random() - 0.5)
        return max(least, unit.parameter("avgwaitingtime", now) + spread)

    def about(self, mean: float, spread: float = 0.5) -> float:
        """A log-normal number with this mean, as people's waiting times are. The far tails are cut."""
        deviation = min(max(self.random.gauss(), -2.5), 2.5)
        return mean * math.exp(spread * deviation - spread**2 / 2)
