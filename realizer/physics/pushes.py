"""Pushes on the chest."""

import math

import numpy as np

from realizer.body.quaternion import Array

_MOST_IMPULSE = 65.0
"""Of a push, for de Leva's subject [N s]. A harder push would take a step to catch."""
_PUSH_TIME = 0.2
_CHEST = np.array([0.0, 0.32, 0.0])
"""Where a push acts, from the root [m]."""


class Pushes:
    """The pushes on the chest that are under way, each half a sine of force. `size` is as in `MassModel`."""

    def __init__(self, size: float) -> None:
        self._most = _MOST_IMPULSE * size**2.5
        """The greatest impulse that the body is given within a short time [N s]."""
        self._lever = _CHEST * size
        self.under_way: list[tuple[float, Array]] = []
        self._spent, self._spent_at = 0.0, 0.0

    def add(self, time: float, impulse: Array) -> float:
        """Begin a push at `time`, as far as those just before it leave room. Returns its size [N s]."""
        self._spent, self._spent_at = self._spent * max(0.0, 1 - 2 * (time - self._spent_at)), time
        asked = math.hypot(*impulse)
        given = min(asked, self._most - self._spent)
        if given > 0:
            self._spent += given
            self.under_way.append((time, impulse * (given / asked)))
        return given

    def wrench(self, start: float, end: float) -> Array:
        """The mean force, and torque about the root, between two times."""
        force = sum(impulse * (_share_given(end - at) - _share_given(start - at)) for at, impulse in self.under_way) / (
            end - start
        )
        self.under_way = [push for push in self.under_way if push[0] + _PUSH_TIME > end]
        return np.concatenate([force, np.cross(self._lever, force)])


def _share_given(time: float) -> float:
    return (1 - math.cos(math.pi * min(max(time / _PUSH_TIME, 0.0), 1.0))) / 2
