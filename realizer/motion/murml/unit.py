"""A MURML description as a motion unit: key poses for its slots, with its keyframes laid over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import Durations, MotionUnit, Poses
from realizer.motion.keyposes.unit import KeyPoses
from realizer.motion.murml.tracks import Key, sampled

_FACE_RATE, _FRAMES_A_KEY = 60, 16


class FaceFrames(NamedTuple):
    """Faces (frames, 52) at times (frames,) [s], and what was left out of them."""

    times: Array
    faces: Array
    faults: Sequence[RealizerError] = ()


class Morph(NamedTuple):
    """A track of weights, and the faces (2, 52) at 1 and at -1."""

    keys: Sequence[Key]
    faces: Array


@dataclass(frozen=True, eq=False)
class Murml:
    """A `MotionUnit`. Its tracks are timed from its start, and its key poses from its `strokeStart`."""

    durations: Durations
    keys: Mapping[str, float]
    key_poses: KeyPoses | None
    joints: Mapping[str, Sequence[Key]]
    morphs: Sequence[Morph]
    is_of_the_head: bool
    """Whether it is only keyframes of the head and the face."""
    faults: Sequence[RealizerError]
    """What was left out."""

    @property
    def parameters(self) -> Mapping[str, float]:
        return self.key_poses.parameters if self.key_poses else {}

    @property
    def preparation(self) -> float:
        """The time that its keyframes give the way to the first of them [s]; 0 if they give none."""
        return self.keys["strokeStart"] * self.durations.preferred

    @property
    def has_gaze(self) -> bool:
        """Whether it says where to look."""
        return self.key_poses is not None and "Head" in self.key_poses.poses[0].parts

    @cached_property
    def face(self) -> FaceFrames:
        """Its `morphs`, with enough frames for straight lines between them."""
        keyed = np.unique([0, *(key.time for morph in self.morphs for key in morph.keys), self.durations.preferred])
        counts = np.clip(np.diff(keyed) * _FACE_RATE, 1, _FRAMES_A_KEY).astype(int)
        between = [np.linspace(a, b, count + 1)[1:] for (a, b), count in zip(pairwise(keyed), counts, strict=True)]
        times = np.unique(np.concatenate([[0.0], *between]).round(4))
        return FaceFrames(times, self.faces_at(times))

    def faces_at(self, times: Array) -> Array:
        """(times, 52), for times [s] from its start."""
        weights = np.hstack([sampled(morph.keys, times) * [1, -1] for morph in self.morphs])
        return np.asarray(np.maximum(weights, 0) @ np.vstack([morph.faces for morph in self.morphs])).clip(0, 1)

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        rotations = {}
        if self.key_poses:
            phases = np.interp(times, (self.keys["strokeStart"], 1), (0, 1))
            rotations = dict(self.key_poses.sample(phases, skeleton, values).rotations)
        for joint, keys in self.joints.items():
            rows = sampled(keys, times * self.durations.preferred)
            turns = quat.normalize(rows[:, :4])
            rotations[joint] = quat.blend(rotations[joint], turns, rows[:, 4:]) if joint in rotations else turns
        return Poses(rotations)


def face_of(unit: MotionUnit) -> FaceFrames:
    """The `face` of a unit, for a behavior that plays nothing else."""
    if not isinstance(unit, Murml) or not unit.morphs:
        faults = unit.faults if isinstance(unit, Murml) else ()
        raise RealizerError(faults[0].message if faults else "its motion unit has no MURML keyframes of the face")
    lost = [RealizerError("this plays only the face of its unit; <murmlgesture> plays all")]
    return unit.face._replace(faults=[*unit.faults, *(lost if unit.key_poses or unit.joints else ())])
