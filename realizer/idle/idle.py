"""One character's idle motion. It changes only at exact times, so neither frame rate nor batch has a say in it."""

from collections.abc import Sequence
from operator import attrgetter

from realizer.animation.layers import Layer
from realizer.body.skeleton import Rest
from realizer.idle.activity import Activity
from realizer.idle.eyes import Blinking, Glancing
from realizer.idle.stress import Stressing
from realizer.idle.trunk import Breathing, Shifting
from realizer.motion.idle_signals import IdleSignals

_DUE = attrgetter("due")


class Idle:
    """Generators that each set the next stretch of some `signals`. Times are the world's [s]."""

    def __init__(self, seed: str, now: float) -> None:
        self.signals = IdleSignals()
        self._activity: Activity | None = None
        common = self.signals, seed, now
        blinking = Blinking(*common)
        others = [Glancing(*common, blinking), Breathing(*common), Shifting(*common), Stressing(*common)]
        self._generators = [blinking, *others]
        self.due: float = min(map(_DUE, self._generators))

    def advance(self, time: float) -> None:
        """Let the generators act that are due by `time`."""
        while self.due <= time:
            min(self._generators, key=_DUE).act(self.due)
            self.due = min(map(_DUE, self._generators))

    def follow(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], rest: Rest) -> None:
        """The layers have changed. Mostly, as when a gesture comes or goes, that concerns no generator."""
        last, before = self._activity, self._activity or Activity()
        self._activity = before.after(now, playing, waiting, rest)
        if self._activity == last:
            return
        for generator in self._generators:
            generator.activity = self._activity
            generator.notice(now, before)
        self.due = min(map(_DUE, self._generators))
