"""One character's idle motion. It changes only at exact times, so neither frame rate nor batch has a say in it."""

from collections.abc import Sequence
from math import inf, tau
from operator import attrgetter
from random import Random

from realizer.animation.layers import Layer
from realizer.body.skeleton import Rest
from realizer.idle.activity import Activity
from realizer.idle.expression import Expressing
from realizer.idle.eyes import Blinking, Glancing
from realizer.idle.generator import IdleGenerator
from realizer.idle.hands import Fidgeting
from realizer.idle.lean import Leaning
from realizer.idle.stress import Stressing
from realizer.idle.trunk import Breathing, Shifting
from realizer.motion.idle_signals import IdleSignals
from realizer.motion.style import Style

_DUE = attrgetter("due")


class Idle:
    """Generators that each set the next stretch of some `signals`. Times are the world's [s]."""

    def __init__(self, seed: str) -> None:
        self.signals, self.due = IdleSignals(tau * Random(seed).random()), inf
        self._seed, self._generators = seed, list[IdleGenerator]()
        self._activity: Activity | None = None

    def set_style(self, now: float, style: Style) -> None:
        """With a liveliness of 0 there are no generators."""
        if not style.liveliness:
            self._generators, self._activity = [], None
        elif not self._generators:
            common = self.signals, f"{self._seed} {now}" if now else self._seed, now
            blinking, expressing = Blinking(*common), Expressing(*common)
            self._generators = [blinking, expressing, Glancing(*common, blinking), Stressing(*common, expressing)]
            self._generators += [kind(*common) for kind in (Breathing, Shifting, Leaning, Fidgeting)]
        for generator in self._generators:
            generator.tempo = style.tempo
        self.due = min(map(_DUE, self._generators), default=inf)

    def advance(self, time: float) -> None:
        """Let the generators act that are due by `time`."""
        while self.due <= time:
            min(self._generators, key=_DUE).act(self.due)
            self.due = min(map(_DUE, self._generators))

    def follow(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], rest: Rest) -> None:
        """The layers have changed. Mostly, as when a gesture comes or goes, that concerns no generator."""
        if not self._generators:
            return
        last, before = self._activity, self._activity or Activity()
        self._activity = before.after(now, playing, waiting, rest)
        if self._activity == last:
            return
        for generator in self._generators:
            generator.activity = self._activity
            generator.notice(now, before)
        self.due = min(map(_DUE, self._generators))
