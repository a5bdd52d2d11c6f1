"""Where the hands wait while a character goes on gesturing and speaking: before the body, until its turn is over."""

from collections.abc import Hashable, Sequence
from itertools import chain, islice
from math import inf
from random import Random

from realizer.animation.layers import GestureLayer, Layer, Level, LipLayer
from realizer.animation.postures import PostureLayer
from realizer.motion.idle_signals import ArmSignal, IdleSignals, of_arm
from realizer.motion.style import Style

ARMS = ("l_arm", "r_arm")
FORESEEN = 200
"""How many of the layers that wait are taken into account for unasked motion."""

_SAME_UNIT = 1.3
"""Gestures and speech with no longer gap than this belong to one gesture unit [s]."""
_WORTH_STAYING = 0.4
"""The hands stay up only if the unit goes on for this long after a gesture [s]."""
_AFTER_SPEECH, _RAISING, _LOWERING, _MOVING = 0.25, 0.7, 1.1, 0.9
"""How long they wait for more speech, and take to come up, to go down and to find another place [s]."""
_HORIZON = 1.5
"""A layer that begins later than this, while the hands are up anyway, is looked at when it does [s]."""
_TO_A_POSTURE, _SECOND_HAND = 0.5, 0.12
"""In which a hand is left to a posture, and by which the right one goes down later than the left [s]."""


class RestPositions:
    """Sets the signals that raise and place one character's resting hands. Times are the world's [s]."""

    def __init__(self, signals: IdleSignals, seed: str) -> None:
        self.taken = frozenset[str]()
        """The arms that a posture has."""
        self.open_utterances = set[Hashable]()
        self._signals, self._random = signals, Random(f"{seed} rest positions")
        self._lowered_at = -inf
        self._ends = self._latest_start = -inf

    def follow(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], style: Style) -> None:
        """The layers have changed."""
        gesture, taken = None, frozenset[str]()
        for layer in playing:
            if isinstance(layer, PostureLayer):
                taken = (taken - layer.settles_arms if layer.level is Level.GROUND else taken) | layer.takes_arms
            elif isinstance(layer, GestureLayer) and layer.level is Level.ARM and layer.weight.fall > now:
                gesture = layer
        for arm in taken ^ self.taken:
            self._signals.go(of_arm(ARMS.index(arm), ArmSignal.TAKEN), now, float(arm in taken), _TO_A_POSTURE)
        self.taken = taken
        if not style.liveliness:
            self._lowered_at = -inf
        if not style.liveliness or not (gesture or self._lowered_at > now):
            return
        self._ends = max(min(self._ends, now + _AFTER_SPEECH), end_of_unit(now, playing, waiting))
        end = max(now, self._ends + (_SAME_UNIT if self.open_utterances else 0.0))
        if self._lowered_at > now:
            if end != self._lowered_at:
                self._lower_at(end)
        elif gesture and end > gesture.times["relax"] + _WORTH_STAYING:
            for side in range(2):
                self._signals.pulse(of_arm(side, ArmSignal.RAISED), now, 1.0, (_RAISING, 0.0, _LOWERING / style.tempo))
            self._lower_at(end)
        if gesture and gesture.times["start"] > self._latest_start:
            self._latest_start = gesture.times["start"]
            self._find_places(now, style)

    def are_down(self, now: float) -> bool:
        return all(abs(self._signals.value(of_arm(side, ArmSignal.RAISED), now)) < 1e-9 for side in range(2))

    def _lower_at(self, time: float) -> None:
        self._lowered_at = time
        for side in range(2):
            self._signals.go_back_at(of_arm(side, ArmSignal.RAISED), time + _SECOND_HAND * side)

    def _find_places(self, now: float, style: Style) -> None:
        """Much the same for both hands."""
        chance, grown = self._random, style.size - 1
        out, lift = chance.uniform(0.0, 0.1), chance.uniform(-0.28, 0.2) + 0.5 * grown
        for side in range(2):
            self._signals.go(of_arm(side, ArmSignal.OUT), now, out * chance.uniform(0.5, 1.2), _MOVING)
            self._signals.go(of_arm(side, ArmSignal.LIFT), now, lift + chance.uniform(-0.07, 0.07), _MOVING)


def end_of_unit(now: float, playing: Sequence[Layer], waiting: Sequence[Layer]) -> float:
    """When the gestures and the speech that follow each other from now on are over, or a time that is far enough."""
    end = -inf
    for layer in chain(playing, islice(waiting, FORESEEN)):
        start = layer.times["start"]
        if start > now + _SAME_UNIT and (start > end + _SAME_UNIT or end > start > now + _HORIZON):
            break
        if isinstance(layer, LipLayer) and layer.speech.has_voice:
            end = max(end, layer.times["end"] + _AFTER_SPEECH)
        elif isinstance(layer, GestureLayer) and layer.level is Level.ARM and layer.times["relax"] < inf:
            end = max(end, layer.times["relax"])
    return end
