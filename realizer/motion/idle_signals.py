"""The numbers that unasked motion consists of, each on a curve of time."""

from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, Struct
from realizer.body.easing import minimum_jerk

_VALUE, _SPEED, _THERE, _THERE_AT, _THERE_TAKES, _BACK, _BACK_AT, _BACK_TAKES = range(8)
_INSTANT = 1e-4


class Signal(IntEnum):
    """Angles are in radians, for a liveliness of 1. Yaw is to the left, pitch is down, and roll lifts the left side."""

    ALIVE = 0
    """1 if anything is added at all, and else 0."""
    GAIN = auto()
    """The style's."""
    BREATH = auto()
    """From 0, empty, to about 1."""
    WEIGHT = auto()
    """From -1, on the right leg, to 1."""
    LEGS_TAKEN = auto()
    """1 while BML has the legs."""
    LEAN_PITCH = auto()
    LEAN_YAW = auto()
    LEAN_ROLL = auto()
    SHRUG = auto()
    HEAD_TAKEN = auto()
    """1 while a behavior moves the head."""
    HEAD_PITCH = auto()
    HEAD_YAW = auto()
    HEAD_ROLL = auto()
    GLANCE_PITCH = auto()
    GLANCE_YAW = auto()
    """These two are what the head does of the eyes' turn."""
    NOD = auto()
    NOD_YAW = auto()
    """These two are for the stresses of speech."""
    EYE_YAW = auto()
    EYE_PITCH = auto()
    BLINK = auto()
    BROWS = auto()
    """Above 0 they are raised and the eyes open wider; below 0 they are drawn together."""
    CHEEKS = auto()


class ArmSignal(IntEnum):
    """Those that each arm has."""

    TAKEN = 0
    """1 while a posture has it."""
    RAISED = auto()
    """From 0, where the stance has it, to 1, before the body."""
    OUT = auto()
    LIFT = auto()
    """These two move a hand that is raised: the shoulder turns outward, and the elbow bends."""
    BEND = auto()
    """Of an elbow that is not raised."""
    TWIST = auto()
    """Of the forearm, toward palm up."""
    CURL = auto()


_FIRST_OF_ARMS, _OF_AN_ARM = len(Signal), len(ArmSignal)


def of_arm(side: int, signal: ArmSignal) -> int:
    """That signal of the left arm, which is side 0, or of the right."""
    return _FIRST_OF_ARMS + side * _OF_AN_ARM + signal


class IdleSignals(Struct):
    """One character's signals, each a value plus two steps of minimum jerk: there, and back. Times are in seconds.

    A new curve sets out at the value and the speed of the old one.
    """

    curves: Array2
    """A row for each signal: its value and speed, and for each step its height, start and duration."""
    phase: float
    """Where this character's fingers are in their slow drift [rad]."""

    def __init__(self, phase: float) -> None:
        self.curves = np.tile([0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0], (_FIRST_OF_ARMS + 2 * _OF_AN_ARM, 1))
        self.phase = phase

    def value(self, signal: int, time: float) -> float:
        """One signal at one time."""
        return _curve_at(self.curves[signal].tolist(), time)

    def go(self, signal: int, now: float, target: float, seconds: float) -> None:
        """From wherever it is to `target`; with no `seconds`, at once."""
        if seconds:
            self.pulse(signal, now, target, (seconds, 0.0, _INSTANT), target)
        else:
            self.curves[signal] = target, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0

    def pulse(self, signal: int, now: float, peak: float, times: Sequence[float], final: float = 0.0) -> None:
        """To `peak` and on to `final`, with the `times` to get there, to stay and to go back."""
        curve, (there, hold, back) = self.curves[signal].tolist(), times
        value, moves = _curve_at(curve, now), now < curve[_BACK_AT] + curve[_BACK_TAKES]
        speed = (_curve_at(curve, now + _INSTANT) - value) / _INSTANT if moves else 0.0
        self.curves[signal] = value, speed, peak - value, now, there, final - peak, now + there + hold, back

    def fade(self, now: float, seconds: float) -> None:
        """Take all to 0, but those that tell which arms a posture has."""
        for signal in set(range(len(self.curves))) - {of_arm(side, ArmSignal.TAKEN) for side in range(2)}:
            self.go(signal, now, 0.0, seconds)

    def go_back_at(self, signal: int, time: float) -> None:
        """Move the end of a pulse's stay, which must still be to come."""
        self.curves[signal, _BACK_AT] = time


@compiled
def signal_at(signals: IdleSignals, signal: Signal, time: float) -> float:
    """`IdleSignals.value`, for the kernel."""
    return _curve_at(signals.curves[signal.value], time)


@compiled
def arm_signal_at(signals: IdleSignals, side: int, signal: ArmSignal, time: float) -> float:
    return _curve_at(signals.curves[_FIRST_OF_ARMS + side * _OF_AN_ARM + signal.value], time)


@compiled
def _curve_at(curve: Sequence[float], time: float) -> float:
    value = curve[_VALUE]
    there, back = (time - curve[_THERE_AT]) / curve[_THERE_TAKES], (time - curve[_BACK_AT]) / curve[_BACK_TAKES]
    if there >= 1:
        value += curve[_THERE]
    elif there > 0:
        coasted = curve[_SPEED] * curve[_THERE_TAKES] * there * (1 - there) ** 3 * (1 + 3 * there)
        value += curve[_THERE] * minimum_jerk(there) + coasted
    if back > 0:
        value += curve[_BACK] * (minimum_jerk(back) if back < 1 else 1.0)
    return value
