"""Inverse kinematics for tracked positions of the head and the hands, which are in the body's own space [m]."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import ARM, INDEX, LEGS, SIDES, SPINE, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest, follow, planted_root
from realizer.motion.arm import Arm

HEAD = "skullbase"
MOVED = {
    HEAD: [INDEX[joint] for joint in (*LEGS, *SPINE)],
    **{f"{side}_wrist": [INDEX[joint] for joint in ARM[side][:4]] for side in SIDES},
}
"""For each joint that can be placed, those that bring it there."""

_BENDS = np.zeros((3, len(INDEX), 3))
"""What bowing, leaning and crouching by one radian do to each joint."""
_SPINE = [INDEX[joint] for joint in SPINE]
_BENDS[0, _SPINE, 0] = _BENDS[1, _SPINE, 2] = np.repeat([0.2, 0.13], 3)
for _side in SIDES:
    _BENDS[2, [INDEX[f"{_side}_{joint}"] for joint in ("hip", "knee", "ankle")], 0] = -1.45, 2.0, -0.55
_BENDS[2, INDEX[SPINE[0]], 0] = 0.15
_LEAST, _MOST = np.array([-0.6, -0.65, 0.0]), np.array([1.3, 0.65, 1.1])
_DIFFERENCE, _DAMPING = 1e-3, 0.004
_ELBOW_OUT = np.array(0.4)
"""How far the elbow is lifted outward [rad]."""


class EffectorSolver:
    """The trunk and knees go toward the head's place by one Newton step at a time. Arms are solved outright."""

    def __init__(self, rest: Rest) -> None:
        self._rest, self._offsets = rest, rest.skeleton.offsets
        self._arms = {side: Arm.of(rest.skeleton, side) for side in SIDES}
        self._bends = np.zeros(3)
        """The last is the square of the crouch, with which the height goes evenly."""

    def turns(self, effector: str, place: Array, root: Array, rotations: Array) -> Array:
        """The rotations of `MOVED[effector]`, for a body that is otherwise as given."""
        if effector == HEAD:
            return self._trunk(place, rotations)
        side, path = effector[0], path_to(SPINE[-1])
        chest, turn = follow(self._offsets, rotations, path)
        goal = quat.rotate(quat.inverse(turn), place - root - chest) * [1 if side == "l" else -1, 1, 1]
        bones = self._arms[side].reach(goal, _ELBOW_OUT, np.zeros(2))
        turns = np.array([bones.collar, quat.IDENTITY, bones.shoulder, bones.elbow])
        return turns if side == "l" else quat.mirror(turns)

    def _trunk(self, place: Array, rotations: Array) -> Array:
        poses = np.tile(rotations, (4, 1, 1))
        poses[:, MOVED[HEAD]] = self._bent(self._bends + _DIFFERENCE * np.eye(4, 3, -1))
        heads = planted_root(self._offsets, poses) + follow(self._offsets, poses, path_to(HEAD))[0]
        slopes, miss = (heads[1:] - heads[0]) / _DIFFERENCE, place - heads[0]
        # One that is at the end of its range and asked to go further is left out, and the others do what they can.
        pull = slopes @ miss
        slopes[((self._bends <= _LEAST) & (pull < 0)) | ((self._bends >= _MOST) & (pull > 0))] = 0
        stiffness = (_DAMPING + 0.5 * np.linalg.norm(miss)) * np.eye(3)
        step = np.linalg.solve(slopes @ slopes.T + stiffness, slopes @ miss)
        self._bends = np.clip(self._bends + step, _LEAST, _MOST)
        return self._bent(self._bends)

    def _bent(self, bends: Array) -> Array:
        angles = np.concatenate([bends[..., :2], np.sqrt(bends[..., 2:] + 0.01) - 0.1], axis=-1)
        turns = quat.from_rotation_vector(np.tensordot(angles, _BENDS[:, MOVED[HEAD]], 1))
        return quat.multiply(self._rest.rotations[MOVED[HEAD]], turns)
