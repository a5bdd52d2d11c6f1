"""What the kinematic branches do to the body that carries them: recursive Newton-Euler.

The branches are the spine with the head, the left arm and the right arm. All results are in the world's axes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array1, Array2, Struct
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.joints import ARM, INDEX, NECK, PARENT, ROOT, SIDES, SPINE
from realizer.body.rotation import Rotation
from realizer.body.skeleton import Skeleton
from realizer.body.vector import Vector
from realizer.physics.chain import TICK
from realizer.physics.history import MIDDLE, NEWEST, OLDEST, History, acceleration, advance, is_full
from realizer.physics.masses import mass_model
from realizer.physics.pose_sample import PLANNED, PoseSample

BRANCHES = (("vl3", "vt10", "skullbase"), *(ARM[side][2:5] for side in SIDES))
"""The segments of each."""

_TREE = (ROOT, *SPINE, *NECK, *(joint for side in SIDES for joint in ARM[side][:5]))
_JOINTS = np.array([INDEX[joint] for joint in _TREE])
_PARENTS = np.array([_TREE.index(PARENT[joint] or ROOT) for joint in _TREE])
_OWNERS = np.array([[_TREE.index(joint) for joint in branch] for branch in BRANCHES])


@dataclass(frozen=True, eq=False)
class _Build(Struct):
    """A row for each joint of the tree. The last three are those of the `Segment` that it turns, or zero."""

    offsets: Array2
    masses: Array1
    centres: Array2
    inertias: Array2


class Branches(Struct):
    """One body's branches: how they move, and their reaction at the middle one of the last three ticks."""

    build: _Build
    history: History
    """The root's position, and the orientations of the tree's joints."""
    spins: Array2
    spin_rates: Array2
    """For each joint of the tree [rad/s, rad/s^2]."""
    places: Array2
    accelerations: Array2
    """Of the same joints; the places are from the root [m, m/s^2]."""
    forces: Array2
    """(branches, 3): what each branch's acceleration exerts on the rest of the body [N]. Weight is left out."""
    torques: Array2
    """(branches, 3): likewise, about the root [N m]."""
    moments: Array2
    """(branches, 3): the sum of each branch's masses, each times its place from the root [kg m]."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.build, self.history = _build_of(skeleton), History(len(_TREE))
        self.spins, self.spin_rates, self.places, self.accelerations = np.zeros((4, len(_TREE), 3))
        self.forces, self.torques, self.moments = np.zeros((3, len(BRANCHES), 3))


@lru_cache(maxsize=32)
def _build_of(skeleton: Skeleton) -> _Build:
    masses, (centres, inertias) = np.zeros(len(_TREE)), np.zeros((2, len(_TREE), 3))
    for joint in _OWNERS.flat:
        segment = mass_model(skeleton).segments[_TREE[joint]]
        masses[joint], centres[joint], inertias[joint] = segment.mass, segment.centre, segment.inertia
    return _Build(skeleton.offsets[_JOINTS], masses, centres, inertias)


@Kernel
def react(bodies: Sequence[Branches], samples: Sequence[PoseSample]) -> None:
    """Give each its planned pose at the next tick, and work out its reaction."""
    for row in range(len(bodies)):
        branches = bodies[row]
        _remember(branches.history, vec.get(samples[row].roots, PLANNED), samples[row].planned)
        orientations = branches.history.orientations[MIDDLE if is_full(branches.history) else NEWEST]
        _find_spins(branches)
        _pass_outward(branches, orientations)
        for branch in range(len(_OWNERS)):
            _pass_inward(branches, orientations, branch)


@compiled
def _remember(history: History, root: Vector, rotations: Array2) -> None:
    advance(history, root)
    orientations = history.orientations[NEWEST]
    for joint in range(len(_JOINTS)):
        above = rot.get(orientations, _PARENTS[joint]) if joint else rot.IDENTITY
        rot.put(orientations, joint, rot.multiply(above, rot.get(rotations, _JOINTS[joint])))


@compiled
def _find_spins(branches: Branches) -> None:
    """By central differences."""
    samples, first, second = branches.history.orientations, vec.ZERO, vec.ZERO
    for joint in range(len(_JOINTS)):
        if is_full(branches.history):
            middle = rot.get(samples[MIDDLE], joint)
            first = _turn(rot.get(samples[OLDEST], joint), middle)
            second = _turn(middle, rot.get(samples[NEWEST], joint))
        vec.put(branches.spins, joint, vec.scale(vec.add(first, second), 0.5 / TICK))
        vec.put(branches.spin_rates, joint, vec.scale(vec.subtract(second, first), 1 / TICK**2))


@compiled
def _turn(before: Rotation, after: Rotation) -> Vector:
    """From one orientation to another, the short way round."""
    x, y, z, w = rot.multiply(after, rot.inverse(before))
    return rot.to_vector((x, y, z, w) if w >= 0 else (-x, -y, -z, -w))


@compiled
def _pass_outward(branches: Branches, orientations: Array2) -> None:
    """From the root to each joint."""
    vec.put(branches.accelerations, 0, acceleration(branches.history))
    for joint in range(1, len(_JOINTS)):
        parent = _PARENTS[joint]
        bone = rot.rotate(rot.get(orientations, parent), vec.get(branches.build.offsets, joint))
        vec.put(branches.places, joint, vec.add(vec.get(branches.places, parent), bone))
        vec.put(branches.accelerations, joint, _acceleration_at(branches, parent, bone))


@compiled
def _acceleration_at(branches: Branches, joint: int, lever: Vector) -> Vector:
    """Of a point that a joint carries."""
    spin = vec.get(branches.spins, joint)
    tangential = vec.cross(vec.get(branches.spin_rates, joint), lever)
    centripetal = vec.cross(spin, vec.cross(spin, lever))
    return vec.add(vec.get(branches.accelerations, joint), vec.add(tangential, centripetal))


@compiled
def _pass_inward(branches: Branches, orientations: Array2, branch: int) -> None:
    """Newton's and Euler's equation for each segment. What is exerted on those, they exert on the rest."""
    forces, torques, moments = vec.ZERO, vec.ZERO, vec.ZERO
    for segment in range(_OWNERS.shape[1]):
        joint = _OWNERS[branch, segment]
        orientation, mass = rot.get(orientations, joint), branches.build.masses[joint]
        lever = rot.rotate(orientation, vec.get(branches.build.centres, joint))
        centre = vec.add(vec.get(branches.places, joint), lever)
        force = vec.scale(_acceleration_at(branches, joint, lever), mass)
        inertia, spin = vec.get(branches.build.inertias, joint), vec.get(branches.spins, joint)
        gyroscopic = vec.cross(spin, _times_inertia(inertia, orientation, spin))
        torque = vec.add(_times_inertia(inertia, orientation, vec.get(branches.spin_rates, joint)), gyroscopic)
        forces = vec.subtract(forces, force)
        torques = vec.subtract(torques, vec.add(torque, vec.cross(centre, force)))
        moments = vec.add(moments, vec.scale(centre, mass))
    vec.put(branches.forces, branch, forces)
    vec.put(branches.torques, branch, torques)
    vec.put(branches.moments, branch, moments)


@compiled
def _times_inertia(inertia: Vector, orientation: Rotation, v: Vector) -> Vector:
    x, y, z = rot.rotate(rot.inverse(orientation), v)
    return rot.rotate(orientation, (inertia[0] * x, inertia[1] * y, inertia[2] * z))
