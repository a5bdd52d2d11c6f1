"""Elckerlyc's procedural animation: joints and limb ends as formulas of canonical time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.joints import ARM, INDEX, JOINTS, PARENT, ROOT, path_to
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.skeleton import Skeleton, follow, neutral_poses
from realizer.body.unit import Durations, Poses
from realizer.motion.formula import Formula

Values = Mapping[str, float | Array]

LIMBS = {
    **{f"{s}_wrist": (ik.ARM, f"{s}_shoulder", f"{s}_elbow") for s in "lr"},
    **{f"{s}_ankle": (ik.LEG, f"{s}_hip", f"{s}_knee") for s in "lr"},
}
BUILT_IN = ("t", "armlength", "repeat")
"""Variables that every formula has: canonical time, shoulder to wrist [m], and which repetition it is."""


@dataclass(frozen=True, slots=True)
class Key:
    """A joint's rotation at one canonical time. With only one key, its formulas do all the moving."""

    time: float
    encoding: str
    formulas: tuple[Formula, ...]
    local: bool
    """Against the joint's parent; otherwise against the body."""
    mirrored: bool = False


@dataclass(frozen=True, slots=True)
class Effector:
    """Where a wrist, an ankle or the root is [m]."""

    position: tuple[Formula, ...]
    swivel: Formula
    local: bool
    """From the shoulder or hip, in its parent's axes, or from the root's neutral place; otherwise from the floor."""


@dataclass(frozen=True, eq=False)
class ProcAnimation:
    """A `MotionUnit` of formulas, keys and recorded motion, as a `<ProcAnimation>` gives them."""

    durations: Durations
    keys: Mapping[str, float]
    parameters: Mapping[str, float]
    turns: Mapping[str, Sequence[Sequence[Key]]]
    """For each joint its own keys, and those of any vertebrae that it stands in for."""
    effectors: Mapping[str, Effector]
    motions: Sequence[RecordedMotion] = ()
    """They lie under all the rest, and the later over the earlier."""
    faults: Sequence[RealizerError] = ()
    """What is wrong in its file and was passed over."""

    def sample(self, times: Array, skeleton: Skeleton, values: Values) -> Poses:
        arm = skeleton.length("r_elbow") + skeleton.length("r_wrist")
        values = {"armlength": arm, "repeat": 0.0, **self.parameters, **values, "t": times}
        pose = neutral_poses(len(times))
        root = np.tile(skeleton.offsets[0], (len(times), 1))
        recorded = [motion.poses(times, skeleton) for motion in self.motions]
        given = {
            joint: turns for poses in recorded for joint, turns in poses.rotations.items() if joint not in self.turns
        }
        for joint, turns in given.items():
            pose[:, INDEX[joint]] = turns
        roots = [poses.root for poses in recorded if poses.root is not None]
        root = roots[-1] if roots else root
        if ROOT in self.effectors:
            root = _vector(self.effectors[ROOT].position, values) + self.effectors[ROOT].local * skeleton.offsets[0]
        bases = {LIMBS[end][1]: end for end in self.effectors if end != ROOT}
        moved: set[str] = set()
        for joint in JOINTS:
            if joint in bases:
                moved |= self._reach(bases[joint], pose, root, skeleton, values)
            elif joint in self.turns and joint not in moved:
                moved.add(joint)
                for keys in self.turns[joint]:
                    turn = _interpolate(keys, joint, pose, skeleton, values)
                    pose[:, INDEX[joint]] = quat.multiply(pose[:, INDEX[joint]], turn)
        placed = roots or any(end == ROOT or end.endswith("ankle") for end in self.effectors)
        return Poses({joint: pose[:, INDEX[joint]] for joint in (*given, *moved)}, root if placed else None)

    def _reach(self, end: str, pose: Array, root: Array, skeleton: Skeleton, values: Values) -> set[str]:
        effector, (limb, base, middle) = self.effectors[end], LIMBS[end]
        goal = _vector(effector.position, values)
        if not effector.local:
            centre, facing = follow(skeleton.offsets, pose, path_to(base))
            goal = quat.rotate(quat.inverse(facing), goal - root - centre)
        lengths = skeleton.length(middle), skeleton.length(end)
        pose[:, INDEX[base]], pose[:, INDEX[middle]] = ik.reach(limb, *lengths, goal, effector.swivel(values))
        if limb is ik.ARM:
            # The goal was reached from where this unit has the collarbone, so that must not be left to others.
            return {base, middle, *ARM[end[0]][:2]}
        pose[:, INDEX[end]] = _against_parent(quat.IDENTITY, end, pose, skeleton)  # The foot stays level.
        return {base, middle, end}


def _vector(formulas: Sequence[Formula], values: Values) -> Array:
    vector = np.empty((np.size(values["t"]), len(formulas)))
    for axis, formula in enumerate(formulas):
        vector[:, axis] = formula(values)
    return vector


def _against_parent(orientation: Array, joint: str, pose: Array, skeleton: Skeleton) -> Array:
    parent = PARENT[joint]
    if parent is None:
        return orientation
    return quat.multiply(quat.inverse(follow(skeleton.offsets, pose, path_to(parent))[1]), orientation)


def _rotation(key: Key, values: Values) -> Array:
    numbers = _vector(key.formulas, values)
    if key.encoding == "euler":
        turn = quat.from_euler(numbers)
    elif key.encoding == "axisangles":
        turn = quat.from_rotation_vector(quat.normalize(numbers[:, :3]) * numbers[:, 3:])
    else:  # Written w x y z; four zeros count as no turn.
        turn = quat.normalize(np.roll(numbers, -1, axis=1) + 1e-12 * quat.IDENTITY)
    return quat.mirror(turn) if key.mirrored else turn


def _interpolate(keys: Sequence[Key], joint: str, pose: Array, skeleton: Skeleton, values: Values) -> Array:
    to_local = quat.IDENTITY
    if not all(key.local for key in keys):
        to_local = _against_parent(quat.IDENTITY, joint, pose, skeleton)
    turns = np.array(
        [_rotation(key, values) if key.local else quat.multiply(to_local, _rotation(key, values)) for key in keys]
    )
    if len(keys) == 1:
        return np.asarray(turns[0])
    place = np.interp(values["t"], [key.time for key in keys], np.arange(len(keys)))
    before, column = np.minimum(place.astype(int), len(keys) - 2), np.arange(len(pose))
    return quat.slerp(turns[before, column], turns[before + 1, column], (place - before)[:, None])
