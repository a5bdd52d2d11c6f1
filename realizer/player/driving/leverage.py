"""How far small turns of the joints carry the ends of a body, in one pose."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import ARM, EYES, INDEX, JOINTS, PARENT_INDEX, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import forward_kinematics
from realizer.motion.effort import LEVERS

_ENDS = ("l_wrist", "r_wrist", EYES[0], "l_ankle", "r_ankle")
_MOVES = np.array([np.isin(range(len(JOINTS)), path_to(end)) for end in _ENDS])
_SHARED = np.isin(range(len(JOINTS)), path_to(ARM["l"][0])[:-1])
"""The root and the spine. They count apart from the limbs, which may be slowed by another share."""
_SUMS = np.array([_MOVES & _SHARED, _MOVES & ~_SHARED], dtype=float)


class Leverage:
    def __init__(self, offsets: Array, rotations: Array) -> None:
        positions, orientations = forward_kinematics(offsets, offsets[0], rotations)
        self._axes = quat.to_matrix(orientations[PARENT_INDEX])
        self._axes[0] = np.eye(3)
        self._arms = positions[[INDEX[end] for end in _ENDS], None] - positions

    def __call__(self, turns: Array) -> Array:
        """For rotation vectors in the parents' axes: for each joint, the longest way [m] of an end that it moves."""
        moves = quat.cross(np.vecdot(self._axes, turns[:, None]), self._arms)
        ways = np.linalg.norm(np.einsum("pej,ejk->pek", _SUMS, moves), axis=-1).sum(axis=0)
        # Turns that undo each other, or only twist a limb, are not for free.
        own = np.linalg.norm(turns, axis=1) * np.maximum(LEVERS, 0.15)
        return np.asarray(np.maximum((ways[:, None] * _MOVES).max(axis=0), own))
