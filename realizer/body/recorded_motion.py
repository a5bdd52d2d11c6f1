"""Recorded motion: our joints' rotations and the face at given times, for a body of any size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.frame import Frame
from realizer.body.joints import INDEX, JOINTS, mirrored
from realizer.body.quaternion import Array, Y
from realizer.body.skeleton import Skeleton, neutral_poses, planted_root
from realizer.body.unit import Poses

ROOT_HEIGHT = 0.975
"""A motion places the root of a body that stands with it this high over the origin [m], as Elckerlyc's does."""


@dataclass(frozen=True, eq=False)
class RecordedMotion:
    """Frames of a body and a face at given times, as motion files have them. There is at least one."""

    times: Array
    """(frames,) [s], never decreasing."""
    rotations: Mapping[str, Array]
    """(frames, 4) local rotations, for the joints that it moves."""
    root: Array | None = None
    """(frames, 3) [m]. None leaves the feet where they stand."""
    face: Array | None = None
    """(frames, 52) weights."""

    @classmethod
    def of_frames(cls, times: Array, frames: Sequence[Frame]) -> "RecordedMotion":
        """All that these frames show."""
        rotations = np.array([frame.rotations for frame in frames]).swapaxes(0, 1)
        root = recorded_root(np.array([f.root for f in frames]), np.array([f.skeleton.offsets[0] for f in frames]))
        return cls(times, dict(zip(JOINTS, rotations, strict=True)), root, np.array([f.weights for f in frames]))

    @property
    def duration(self) -> float:
        """From the first frame to the last [s]."""
        return float(self.times[-1] - self.times[0])

    def mirror(self) -> "RecordedMotion":
        """The same motion of the body on the other side."""
        rotations = {mirrored(joint): quat.mirror(turns) for joint, turns in self.rotations.items()}
        return replace(self, rotations=rotations, root=None if self.root is None else self.root * [-1, 1, 1])

    def at(self, times: Array) -> "RecordedMotion":
        """The frames at these times [s], slerped. The first and the last hold outside the motion."""
        place = np.interp(times, self.times, np.arange(len(self.times)))
        before, after, share = np.floor(place).astype(int), np.ceil(place).astype(int), (place % 1)[:, None]
        rotations = {joint: quat.slerp(turns[before], turns[after], share) for joint, turns in self.rotations.items()}
        root, face = (
            None if rows is None else rows[before] + share * (rows[after] - rows[before])
            for rows in (self.root, self.face)
        )
        return RecordedMotion(times, rotations, root, face)

    def evenly(self, fps: int) -> "RecordedMotion":
        """The same from the time 0, with a frame each 1 / `fps` s until its end is reached."""
        times = np.arange(np.ceil(self.duration * fps - 1e-3) + 1, dtype=np.float64) / fps
        return replace(self.at(self.times[0] + times), times=times)

    def poses(self, phases: Array, skeleton: Skeleton) -> Poses:
        """The motion stretched onto canonical time, with the way of its root scaled to `skeleton`."""
        frames = self.at(self.times[0] + phases * self.duration)
        return Poses(frames.rotations, None if frames.root is None else _placed(frames.root, skeleton))

    def all_rotations(self, rows: slice = slice(None)) -> Array:
        """(frames, joints, 4), with no turn at the joints that it leaves out."""
        rotations = neutral_poses(len(self.times[rows]))
        for joint, turns in self.rotations.items():
            rotations[:, INDEX[joint]] = turns[rows]
        return rotations

    def whole(self, skeleton: Skeleton, rows: slice = slice(None)) -> tuple[Array, Array, Array]:
        """Root (frames, 3) [m], rotations (frames, joints, 4) and face (frames, 52). What it leaves out is neutral."""
        rotations = self.all_rotations(rows)
        root = planted_root(skeleton.offsets, rotations) if self.root is None else _placed(self.root[rows], skeleton)
        return root, rotations, np.zeros((len(rotations), len(SHAPES))) if self.face is None else self.face[rows]


def recorded_root(positions: Array, standing: Array) -> Array:
    """A motion's `root`, from the way of a root that is at `standing` in the neutral pose, in any one unit."""
    return ROOT_HEIGHT * (Y + (positions - standing) / standing[..., 1:2])


def _placed(root: Array, skeleton: Skeleton) -> Array:
    standing: Array = skeleton.offsets[0]
    return standing + (root / ROOT_HEIGHT - Y) * float(standing[1])
