"""Recorded motion: our joints' rotations at given times."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import mirrored
from realizer.body.quaternion import Array, Y
from realizer.body.skeleton import Skeleton
from realizer.body.unit import Poses

ROOT_HEIGHT = 0.975
"""A clip places the root of a body that stands with it this high over the origin [m], as Elckerlyc's does."""


@dataclass(frozen=True, eq=False)
class Clip:
    """At least one frame."""

    times: Array
    """(frames,) [s], never decreasing."""
    rotations: Mapping[str, Array]
    """(frames, 4) local rotations, for the joints that it moves."""
    root: Array | None = None
    """(frames, 3) [m]. None leaves the feet where they stand."""

    @property
    def duration(self) -> float:
        """From the first frame to the last [s]."""
        return float(self.times[-1] - self.times[0])

    def mirror(self) -> "Clip":
        """The same motion on the other side."""
        rotations = {mirrored(joint): quat.mirror(turns) for joint, turns in self.rotations.items()}
        return Clip(self.times, rotations, None if self.root is None else self.root * [-1, 1, 1])

    def at(self, times: Array) -> "Clip":
        """The frames at these times [s], slerped. The first and the last hold outside the clip."""
        place = np.interp(times, self.times, np.arange(len(self.times)))
        before, after, share = np.floor(place).astype(int), np.ceil(place).astype(int), (place % 1)[:, None]
        rotations = {joint: quat.slerp(turns[before], turns[after], share) for joint, turns in self.rotations.items()}
        if self.root is None:
            return Clip(times, rotations)
        return Clip(times, rotations, self.root[before] + share * (self.root[after] - self.root[before]))

    def poses(self, phases: Array, skeleton: Skeleton) -> Poses:
        """The clip stretched onto canonical time, with the way of its root scaled to `skeleton`."""
        frames, standing = self.at(self.times[0] + phases * self.duration), skeleton.offsets[0]
        if frames.root is None:
            return Poses(frames.rotations)
        return Poses(frames.rotations, standing + (frames.root - ROOT_HEIGHT * Y) * standing[1] / ROOT_HEIGHT)
