"""The few numbers that idle life consists of. Each follows a curve that was laid down ahead."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from realizer.body.quaternion import Array
from realizer.motion.easing import minimum_jerk


class Signal(IntEnum):
    """Angles are in radians; yaw is to the character's left and pitch is down."""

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


class Signals:
    """Each is a value plus two steps of minimum jerk: there, and back. Times are the world's [s]."""

    def __init__(self) -> None:
        self.curves: Array = np.repeat([[0.0], [0.0], [0.0], [0.0], [0.0], [1.0], [1.0]], len(Signal), axis=1)
        """(7, signals): the value; the steps' heights; their starts; their durations."""

    def value(self, signal: Signal, time: float) -> float:
        """One signal at one time."""
        value, there, back, start, turn, rising, falling = self.curves[:, signal].tolist()
        for height, u in ((there, (time - start) / rising), (back, (time - turn) / falling)):
            value += height if u >= 1 else height * minimum_jerk(u) if u > 0 else 0.0
        return float(value)

    def go(self, signal: Signal, now: float, target: float, seconds: float) -> None:
        """From wherever it is to `target`."""
        self.pulse(signal, now, target, (seconds, 0.0, 1.0), target)

    def pulse(self, signal: Signal, now: float, peak: float, times: Sequence[float], final: float = 0.0) -> None:
        """To `peak` and on to `final`, with the `times` to get there, to stay and to go back."""
        value, (there, hold, back) = self.value(signal, now), times
        self.curves[:, signal] = value, peak - value, final - peak, now, now + there + hold, there, back


def read_signals(signals: Sequence[Signals], times: Sequence[float]) -> Array:
    """(n, signals): each character's at its time."""
    curves = np.array([each.curves for each in signals]).transpose(1, 2, 0).copy()
    u = ((np.array(times) - curves[3:5]) / curves[5:]).clip(0, 1)
    steps = curves[1:3] * minimum_jerk(u)
    values: Array = (curves[0] + steps[0] + steps[1]).T
    return values
