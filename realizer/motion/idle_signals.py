"""The few numbers that idle motion consists of, each on a curve of time."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, Struct
from realizer.body.easing import clamp, minimum_jerk


class Signal(IntEnum):
    """The numbers that idle motion consists of. Angles are in radians; yaw is to the left and pitch is down."""

    BREATH = 0
    """From 0, empty, to about 1."""
    WEIGHT = 1
    """From -1, on the right leg, to 1."""
    HEAD_PITCH = 2
    HEAD_YAW = 3
    HEAD_ROLL = 4
    NOD = 5
    """More pitch, for the stresses of speech."""
    EYE_YAW = 6
    EYE_PITCH = 7
    BLINK = 8
    BROWS = 9


class IdleSignals(Struct):
    """One character's signals, each a value plus two steps of minimum jerk: there, and back. Times are in seconds."""

    curves: Array2
    """(signals, 7): the value; the steps' heights; their starts; their durations."""

    def __init__(self) -> None:
        self.curves = np.tile([0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0], (len(Signal), 1))

    def value(self, signal: Signal, time: float) -> float:
        """One signal at one time."""
        return _curve_at(self.curves[signal].tolist(), time)

    def go(self, signal: Signal, now: float, target: float, seconds: float) -> None:
        """From wherever it is to `target`."""
        self.pulse(signal, now, target, (seconds, 0.0, 1.0), target)

    def pulse(self, signal: Signal, now: float, peak: float, times: Sequence[float], final: float = 0.0) -> None:
        """To `peak` and on to `final`, with the `times` to get there, to stay and to go back."""
        value, (there, hold, back) = self.value(signal, now), times
        self.curves[signal] = value, peak - value, final - peak, now, now + there + hold, there, back


@compiled
def signal_at(signals: IdleSignals, signal: Signal, time: float) -> float:
    """`IdleSignals.value`, for the kernel."""
    return _curve_at(signals.curves[signal.value], time)


@compiled
def _curve_at(curve: Sequence[float], time: float) -> float:
    there = minimum_jerk(clamp((time - curve[3]) / curve[5], 0.0, 1.0))
    back = minimum_jerk(clamp((time - curve[4]) / curve[6], 0.0, 1.0))
    return curve[0] + curve[1] * there + curve[2] * back
