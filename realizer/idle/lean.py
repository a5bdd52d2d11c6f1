"""A new lean of the trunk and turn of the head: with each phrase of speech, and now and then in silence."""

from math import inf

from realizer.idle.activity import Activity
from realizer.idle.generator import IdleGenerator
from realizer.motion.idle_signals import IdleSignals, Signal

_BETWEEN = {False: 5.0, True: 1.4}
"""Seconds, by whether the character speaks."""
_SHORTEST_PHRASE, _AHEAD = 0.9, 0.25
"""A lean stays for the first of these at least, and sets out the second before its phrase [s]."""
_STOPPING = 0.3
_TURNS = {False: (0.07, 0.15), True: (0.08, 0.17)}
"""How far the head turns to a side, at least and at most [rad]. The eyes stay on whoever is ahead."""


class Leaning(IdleGenerator):
    def __init__(self, signals: IdleSignals, seed: str, now: float) -> None:
        super().__init__(signals, seed, now)
        self._side, self._last = self.random.choice((-1, 1)), -inf
        self._next = self.due = now + self.random.uniform(1, 3)

    def notice(self, now: float, before: Activity) -> None:
        if (taken := self.activity.has_head) != before.has_head:  # A nod is to be lowest at its stroke.
            self.signals.go(Signal.HEAD_TAKEN, now, float(taken), _STOPPING if taken else 1.0)
            self.signals.go(Signal.HEAD_PITCH, now, self.signals.value(Signal.HEAD_PITCH, now), _STOPPING)
        if before.has_turn and not self.activity.has_turn:  # It faces the one who is to answer.
            self._lean(now, 0, 0.3, 1.2)
            self._next = now + self.about(_BETWEEN[False], 0.3)
        self._plan(now)

    def act(self, now: float) -> None:
        speaks, chance = self.activity.speaks(now), self.random
        self._side = chance.choice([side for side in (-1, -1, 0, 1, 1) if side != self._side])
        seconds = (chance.uniform(0.65, 1.0) if speaks else chance.uniform(0.8, 1.3)) / self.tempo
        self._lean(now, self._side * chance.uniform(*_TURNS[speaks]), 1.0 if speaks else 0.5, seconds)
        self._last, self._next = now, now + seconds + self.about(_BETWEEN[speaks], 0.3) / self.tempo
        self._plan(now)

    def _lean(self, now: float, yaw: float, size: float, seconds: float) -> None:
        """The trunk goes along with the head, but more slowly."""
        spread, go = self.random.uniform, self.signals.go
        go(Signal.HEAD_YAW, now, yaw, seconds)
        if not self.activity.has_head:
            go(Signal.HEAD_PITCH, now, size * spread(-0.05, 0.04), 1.3 * seconds)
        go(Signal.HEAD_ROLL, now, size * spread(-0.08, 0.08), 1.2 * seconds)
        go(Signal.LEAN_YAW, now, size * (0.55 * yaw + spread(-0.02, 0.02)), 1.9 * seconds)
        go(Signal.LEAN_PITCH, now, size * spread(-0.025, 0.05), 2 * seconds)
        go(Signal.LEAN_ROLL, now, size * spread(-0.035, 0.035), 2 * seconds)

    def _plan(self, now: float) -> None:
        """A phrase that is near brings the next lean forward, or puts it off."""
        phrase = self.activity.phrase_from(max(now, self._last + _SHORTEST_PHRASE))[0] - _AHEAD
        self.due = max(now, phrase if phrase < self._next + _SHORTEST_PHRASE else self._next)
