"""How far small turns of the joints carry the ends of a body, in one pose. The lower foot stays on the floor."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import ARM, EYES, INDEX, JOINTS, LEGS, PARENT_INDEX, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import forward_kinematics
from realizer.motion.effort import LEVERS

_ENDS = ("l_wrist", "r_wrist", EYES[0], "l_ankle", "r_ankle")
_FEET = slice(-2, None)
_ON_PATH = np.array([np.isin(range(len(JOINTS)), path_to(end)) for end in _ENDS])
_TRUNK = np.isin(range(len(JOINTS)), path_to(ARM["l"][0])[:-1])
_LEGS = np.isin(JOINTS, LEGS) & ~_TRUNK
_MOVES = _ON_PATH | _ON_PATH[_FEET].any(axis=0)
_GROUPS = np.array([_TRUNK, 1.5 * _LEGS, ~_TRUNK & ~_LEGS])
"""They count apart, as each may be slowed by another share. The legs count more, since they carry the whole body."""


class Leverage:
    def __init__(self, offsets: Array, rotations: Array) -> None:
        positions, orientations = forward_kinematics(offsets, offsets[0], rotations)
        self._axes = quat.to_matrix(orientations[PARENT_INDEX])
        self._axes[0] = np.eye(3)
        self._arms = positions[[INDEX[end] for end in _ENDS], None] - positions
        left, right = positions[[INDEX[end] for end in _ENDS[_FEET]], 1]
        on_left = 0.5 - 0.5 * np.tanh((left - right) / 0.1)
        self._support = np.array([[0.5, on_left, 0.5], [0.5, 1 - on_left, 0.5]])[:, None]
        """How much of each foot's way along each axis the root has to undo."""

    def __call__(self, turns: Array) -> Array:
        """For rotation vectors in the parents' axes: for each joint, the longest way [m] of an end that it moves."""
        moves = quat.cross(np.vecdot(self._axes, turns[:, None]), self._arms) * _ON_PATH[..., None]
        moves -= (self._support * moves[_FEET]).sum(axis=0)
        ways = np.linalg.norm(_GROUPS @ moves, axis=-1).sum(axis=1)
        # When one foot passes the other's height, the body's rise or fall changes by their difference in speed.
        ways[_FEET] = np.maximum(ways[_FEET], 2.2 * abs(np.subtract(*moves[_FEET, :, 1].sum(axis=1))))
        # Turns that undo each other, or only twist a limb, are not for free.
        own = np.linalg.norm(turns, axis=1) * np.maximum(LEVERS, 0.15)
        return np.asarray(np.maximum((ways[:, None] * _MOVES).max(axis=0), own))
