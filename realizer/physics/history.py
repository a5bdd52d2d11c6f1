"""The last three samples of something that moves, from which its speed and acceleration follow."""

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, Array3, Indices, Struct
from realizer.body import vector as vec
from realizer.physics.chain import TICK

OLDEST, MIDDLE, NEWEST = range(3)


class History(Struct):
    """A position, and some orientations, at each of three ticks."""

    positions: Array2
    """(3, 3) [m]"""
    orientations: Array3
    """(3, joints, 4)"""
    count: Indices
    """One number: how many of the samples follow each other with no gap."""

    def __init__(self, joints: int = 0) -> None:
        self.positions, self.orientations = np.zeros((3, 3)), np.zeros((3, joints, 4))
        self.count = np.zeros(1, np.intp)

    @property
    def is_empty(self) -> bool:
        return bool(self.count[0] <= 0)

    def forget(self) -> None:
        """After a gap. What is simulated has stood still meanwhile, so even the next sample is out of line."""
        self.count[0] = -1


@compiled
def advance(history: History, position: vec.Vector) -> None:
    """Add a sample. The caller then writes its orientations."""
    history.count[0] += 1
    for sample in range(NEWEST):
        vec.put(history.positions, sample, vec.get(history.positions, sample + 1))
        for joint in range(history.orientations.shape[1]):
            for part in range(4):
                history.orientations[sample, joint, part] = history.orientations[sample + 1, joint, part]
    vec.put(history.positions, NEWEST, position)


@compiled
def is_full(history: History) -> bool:
    """Until then its samples tell of no true motion."""
    return bool(history.count[0] > NEWEST)


@compiled
def acceleration(history: History) -> vec.Vector:
    """Of the position, at the middle sample [m/s^2]."""
    if not is_full(history):
        return vec.ZERO
    ends = vec.add(vec.get(history.positions, 0), vec.get(history.positions, 2))
    return vec.scale(vec.subtract(ends, vec.scale(vec.get(history.positions, 1), 2.0)), 1 / TICK**2)
