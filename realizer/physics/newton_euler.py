"""What the kinematic branches do to the body that carries them: recursive Newton-Euler, for a batch of bodies.

The branches are the spine with the head, the left arm and the right arm. Each recursion is a sum along the
tree of joints, and so one product with a table of who hangs on whom.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import ARM, INDEX, NECK, PARENT, ROOT, SIDES, SPINE, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, Tree
from realizer.physics.masses import mass_model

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
_INWARD = -np.array([[joint in branch for joint in _SEGMENTS] for branch in BRANCHES], dtype=float)
"""(branches, segments): what is exerted on the segments, they exert on the rest."""
_OWN = slice(-len(_OWNERS), None)
_SECOND_DIFFERENCE = np.array([[1.0, -2.0, 1.0]])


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
    segments = [mass_model(skeleton).segments[joint] for joint in _SEGMENTS]
    rows = [(s.centre, s.inertia, np.full(3, s.mass)) for s in segments]
    return np.concatenate([skeleton.offsets[_UPPER_BODY.joints[1:]], *np.swapaxes(rows, 0, 1)])


def snapshot(roots: Array, rotations: Array) -> Array:
    """What `reaction` needs of poses: the orientations of the tree's joints, and then the root's position."""
    snapshots = np.zeros((len(roots), len(_TREE) + 1, 4))
    snapshots[:, :-1], snapshots[:, -1, :3] = _UPPER_BODY.orientations(rotations), roots
    return snapshots


def reaction(tables: Array, snapshots: Array, step: float) -> Reaction:
    """At the middle one of three snapshots (bodies, 3, ...) that lie `step` [s] apart. Weight is left out."""
    turns, count = snapshots[:, :, :-1], len(snapshots)
    turned = quat.to_rotation_vector(quat.multiply(turns[:, 1:], quat.inverse(turns[:, :-1])))
    rates = (_differences(step) @ turned.reshape(count, 2, -1)).reshape(turned.shape).take(_CARRIERS, 2)
    axes, crossings = quat.to_matrix(turns[:, 1].take(_CARRIERS, 1)), quat.crossing(rates)
    spinning, inertias, masses = crossings[:, 0], tables[:, len(_CARRIERS) : -len(_OWNERS)], tables[:, _OWN]

    # Outward: each lever adds its tangential and its centripetal acceleration.
    levers = axes @ tables[:, : len(_CARRIERS), :, None]
    added = crossings[:, 1] @ levers + spinning @ (spinning @ levers)
    jolts = _SECOND_DIFFERENCE @ snapshots[:, :, -1, :3] / step**2
    forces, centres = masses * (_OUTWARD @ added[..., 0] + jolts), _OUTWARD @ levers[..., 0]

    # Inward: Newton's and Euler's equation for each segment, summed toward the root.
    own = axes[:, _OWN]
    momenta = own @ (inertias[..., None] * (own.swapaxes(-1, -2) @ rates[:, :, _OWN].transpose(0, 2, 3, 1)))
    torques = momenta[..., 1] + (spinning[:, _OWN] @ momenta)[..., 0] + quat.cross(centres, forces)
    return Reaction(_INWARD @ forces, _INWARD @ torques, np.add.reduce(masses * centres, 1))


@cache
def _differences(step: float) -> Array:
    """From two turns, one after the other, to the spin between them and its rate."""
    return np.array([[0.5 / step, 0.5 / step], [-1 / step**2, 1 / step**2]])
