"""What the kinematic branches do to the body that carries them: recursive Newton-Euler, for a batch of bodies.

The branches are the spine with the head, the left arm and the right arm. Each recursion is a sum along the
tree of joints, and so one product with a table of who hangs on whom.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import ARM, INDEX, NECK, PARENT, ROOT, SIDES, SPINE, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, Tree
from realizer.physics.masses import build_of

BRANCHES = (("vl3", "vt10", "skullbase"), *(ARM[side][2:5] for side in SIDES))
"""The segments of each."""

_TREE = (ROOT, *SPINE, *NECK, *(joint for side in SIDES for joint in ARM[side][:5]))
_UPPER_BODY = Tree(_TREE)
_PARENTS = np.array([_TREE.index(PARENT[joint] or ROOT) for joint in _TREE])
_SEGMENTS = [joint for branch in BRANCHES for joint in branch]
_OWNERS = np.array([_TREE.index(joint) for joint in _SEGMENTS])
# A bone runs to each joint but the root, and a lever from a joint to each segment's centre of mass.
_CARRIERS = np.concatenate([_PARENTS[1:], _OWNERS])
_OUTWARD = np.array(
    [[INDEX[j] in path_to(end) for j in _TREE[1:]] + [end == j for j in _SEGMENTS] for end in _SEGMENTS], dtype=float
)
"""(segments, levers): the way from the root to each centre."""
_INWARD = np.array([[joint in branch for joint in _SEGMENTS] for branch in BRANCHES], dtype=float)


class Reaction(NamedTuple):
    """In the world's axes, with a row for each body."""

    forces: Array
    """(bodies, branches, 3): what each branch's acceleration exerts on the rest of the body [N]."""
    torques: Array
    """(bodies, branches, 3): likewise, about the root [N m]."""
    moments: Array
    """(bodies, 3): the sum of all the branches' masses, each times its place from the root [kg m]."""


@lru_cache(maxsize=32)
def mass_table(skeleton: Skeleton) -> Array:
    """All that `reaction` needs of a body: its levers, then a row of inertias and one of mass for each segment."""
    segments = [build_of(skeleton).segments[joint] for joint in _SEGMENTS]
    rows = [(s.centre, s.inertia, np.full(3, s.mass)) for s in segments]
    return np.concatenate([skeleton.offsets[_UPPER_BODY.joints[1:]], *np.swapaxes(rows, 0, 1)])


def glimpse(roots: Array, rotations: Array) -> Array:
    """What `reaction` needs of poses: the orientations of the tree's joints, and then the root's position."""
    glimpses = np.zeros((len(roots), len(_TREE) + 1, 4))
    glimpses[:, :-1], glimpses[:, -1, :3] = _UPPER_BODY.orientations(rotations), roots
    return glimpses


def reaction(tables: Array, glimpses: Array, step: float) -> Reaction:
    """At the middle one of three glimpses (bodies, 3, ...) that lie `step` [s] apart. Weight is left out."""
    turns, roots = glimpses[:, :, :-1], glimpses[:, :, -1:, :3]
    rates = quat.to_rotation_vector(quat.multiply(turns[:, 1:], quat.inverse(turns[:, :-1]))) / step
    spins, spin_ups = (rates[:, 0] + rates[:, 1]) / 2, (rates[:, 1] - rates[:, 0]) / step
    axes = quat.to_matrix(turns[:, 1])
    inertias, masses = tables[:, len(_CARRIERS) : -len(_OWNERS)], tables[:, -len(_OWNERS) :]

    # Outward: each lever adds its tangential and its centripetal acceleration.
    levers, spin = np.vecdot(axes.take(_CARRIERS, 1), tables[:, : len(_CARRIERS), None]), spins.take(_CARRIERS, 1)
    spin_up = spin_ups.take(_CARRIERS, 1)
    added = quat.cross(spin_up, levers) + quat.cross(spin, quat.cross(spin, levers))
    accelerations = _OUTWARD @ added + (roots[:, 0] - 2 * roots[:, 1] + roots[:, 2]) / step**2
    centres = _OUTWARD @ levers

    # Inward: Newton's and Euler's equation for each segment, summed toward the root.
    own, spin, spin_up = axes.take(_OWNERS, 1), spin[:, -len(_OWNERS) :], spin_up[:, -len(_OWNERS) :]
    tensors = own * inertias[:, :, None] @ own.swapaxes(-1, -2)
    euler = np.vecdot(tensors, spin_up[:, :, None]) + quat.cross(spin, np.vecdot(tensors, spin[:, :, None]))
    forces = masses * accelerations
    torques = euler + quat.cross(centres, forces)
    return Reaction(-_INWARD @ forces, -_INWARD @ torques, (masses * centres).sum(axis=1))
