"""A MURML description as a motion unit: key poses for its slots, with its keyframes laid over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.joints import EYES, NECK
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import Durations, MotionUnit, Poses
from realizer.motion.keyposes.unit import KeyPoses
from realizer.motion.murml.tracks import Key, sampled

_FACE_RATE = 60


@dataclass(frozen=True, eq=False)
class Murml:
    """A `MotionUnit`. Its tracks are timed from its start, and its key poses from its `strokeStart`."""

    durations: Durations
    keys: Mapping[str, float]
    key_poses: KeyPoses | None
    joints: Mapping[str, Sequence[Key]]
    morphs: Sequence[Sequence[Key]]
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
    def is_of_the_head(self) -> bool:
        """Whether it is only keyframes of the head and the face."""
        return self.key_poses is None and self.joints.keys() <= {*NECK, *EYES}

    @cached_property
    def face(self) -> tuple[Array, Array]:
        """The times (frames,) [s] and faces (frames, 52) of its `morphs`."""
        seconds = self.durations.preferred
        keyed = [key.time for keys in self.morphs for key in keys]
        times = np.unique(np.round([*np.arange(0, seconds, 1 / _FACE_RATE), *keyed, seconds], 4))
        return times, self.faces_at(times)

    def faces_at(self, times: Array) -> Array:
        """(times, 52), for times [s] from its start."""
        return np.asarray(np.clip(sum(sampled(keys, times) for keys in self.morphs), 0, 1))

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


def face_of(unit: MotionUnit) -> tuple[Array, Array]:
    """The `face` of a unit that is to have one."""
    if not isinstance(unit, Murml) or not unit.morphs:
        faults = unit.faults if isinstance(unit, Murml) else ()
        raise RealizerError(faults[0].message if faults else "its motion unit has no MURML keyframes of the face")
    return unit.face
