"""What the parts of idle life have in common."""

import math
from abc import ABC, abstractmethod
from random import Random

from realizer.player.life.signals import Signals
from realizer.player.life.situation import Situation


class Habit(ABC):
    """It lays down the next stretch of some signals, and sleeps until it is `due`. Times are the world's [s]."""

    def __init__(self, signals: Signals, seed: str, now: float) -> None:
        self.signals = signals
        self.random = Random(f"{seed} {type(self).__name__}")
        self.situation = Situation()
        self.due = math.inf
        self.begin(now)

    @abstractmethod
    def begin(self, now: float) -> None:
        """Set up its state."""

    @abstractmethod
    def act(self, now: float) -> None:
        """It is due. It must put `due` later."""

    @abstractmethod
    def notice(self, now: float, before: Situation) -> None:
        """Its `situation` is new."""

    def paced(self, habit: str, now: float, least: float) -> float | None:
        """The time until the next blink or breath [s], if an emitter sets it."""
        if (dials := self.situation.paces.get(habit)) is None:
            return None
        return max(least, dials.at("avgwaitingtime", now) + dials.at("range", now) * (self.random.random() - 0.5))

    def about(self, mean: float, spread: float = 0.5) -> float:
        """A log-normal number with this mean, as people's waiting times are. The far tails are cut."""
        deviation = min(max(self.random.gauss(), -2.5), 2.5)
        return mean * math.exp(spread * deviation - spread**2 / 2)
