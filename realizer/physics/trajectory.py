"""The motion that a tick of physics has made, as the animation kernel reads it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array3, Indices, Struct
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import interval_at
from realizer.body.quaternion import Array
from realizer.body.rotation import Rotation

START, STEP, COUNT = range(3)
"""The places in `Trajectory.timing`."""
_EXTRAPOLATION = 0.02
"""How far it is continued beyond its ends [s]."""


@dataclass(eq=False)
class Trajectory(Struct):
    """Rotations of some joints at even steps of time, interpolated linearly. Each tick overwrites its arrays."""

    joints: Indices
    rows: Array3
    """(steps, joints, 3): rotation vectors [rad]."""
    timing: Array1
    """The time of the first row, and from one to the next [s]; and how many there are: two or more, or none."""

    @classmethod
    def empty(cls, joints: Indices, most_rows: int) -> Self:
        return cls(joints, np.zeros((most_rows, len(joints), 3)), np.zeros(3))

    def set(self, start: float, step: float, rows: Array) -> None:
        self.rows[: len(rows)] = rows
        set_timing(self, start, step, len(rows))

    def clear(self) -> None:
        self.timing[COUNT] = 0


@compiled
def set_timing(trajectory: Trajectory, start: float, step: float, count: int) -> None:
    """After so many of its rows have been written."""
    trajectory.timing[START], trajectory.timing[STEP], trajectory.timing[COUNT] = start, step, float(count)


@compiled
def has_motion(trajectory: Trajectory) -> bool:
    return bool(trajectory.timing[COUNT] > 0)


@compiled
def vector_at(trajectory: Trajectory, time: float, place: int) -> vec.Vector:
    """The rotation vector of the joint at this place in `joints`."""
    timing = trajectory.timing
    steps = int(timing[COUNT]) - 1
    passed = min(max(time - timing[START], -_EXTRAPOLATION), timing[STEP] * steps + _EXTRAPOLATION)
    row, share = interval_at(passed / timing[STEP], steps)
    return vec.lerp(vec.get(trajectory.rows[row], place), vec.get(trajectory.rows[row + 1], place), share)


@compiled
def rotation_at(trajectory: Trajectory, time: float, place: int) -> Rotation:
    """The same as a quaternion."""
    return rot.from_vector(vector_at(trajectory, time, place))
