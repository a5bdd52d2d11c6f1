"""One character's idle life. It changes only at exact times, so neither frame rate nor batch has a say in it."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from operator import attrgetter

from realizer.body.skeleton import Rest
from realizer.player.cue import Cue
from realizer.player.layers import Layer
from realizer.player.life.eyes import Blinking, Glancing
from realizer.player.life.habit import Habit
from realizer.player.life.signals import Signals
from realizer.player.life.situation import Situation
from realizer.player.life.stress import Stressing
from realizer.player.life.trunk import Breathing, Shifting

_DUE = attrgetter("due")


class Life:
    """Times are the world's [s]. If it is not `idle`, it does nothing."""

    def __init__(self, seed: str, now: float, *, idle: bool) -> None:
        self.signals: Signals | None = None
        self._habits: list[Habit] = []
        self._situation = Situation()
        if idle:
            self.signals = Signals()
            common = self.signals, seed, now
            glancing = Glancing(*common)
            glancing.blinking = Blinking(*common)
            self._habits = [glancing.blinking, glancing, Breathing(*common), Shifting(*common), Stressing(*common)]
        self.due = min(map(_DUE, self._habits), default=inf)

    def advance(self, time: float) -> None:
        """Let the habits act that are due by `time`."""
        while self.due <= time:
            min(self._habits, key=_DUE).act(self.due)
            self.due = min(map(_DUE, self._habits))

    def follow(self, now: float, playing: Mapping[Cue, Sequence[Layer]], waiting: Iterable[Cue], rest: Rest) -> None:
        """The plan has changed."""
        if self._habits:
            before, self._situation = self._situation, self._situation.after(playing, waiting, rest)
            for habit in self._habits:
                habit.situation = self._situation
                habit.notice(now, before)
            self.due = min(map(_DUE, self._habits))
