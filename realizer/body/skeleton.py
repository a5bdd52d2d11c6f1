"""A character's proportions, and forward kinematics.

Axes are H-Anim's: +Y up, +Z forward, +X the character's left, in metres, with the origin on the floor.
With every rotation at identity the body stands with arms, fingers and legs straight down and the palms
toward the thighs, and every joint's frame is parallel to the world's.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import quaternion as quat
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import Numbers
from realizer.body.joints import INDEX, JOINTS, PARENT, PARENT_INDEX, SIDES, path_to
from realizer.body.quaternion import Array
from realizer.body.rotation import Rotation
from realizer.body.skin import NO_SKIN, Skin
from realizer.body.vector import Vector

_LEGS = np.array([path_to(f"{side}_ankle") for side in SIDES])
_ALONG = np.ones(_LEGS.shape[1])
_WEIGHT_SHIFT = 0.03
"""A foot this much higher than the other [m] carries a third as much weight."""


class Tree:
    """Forward kinematics for some of the joints, which must include all their ancestors, the root first."""

    def __init__(self, joints: Sequence[str]) -> None:
        self.joints = np.array([INDEX[joint] for joint in joints])
        none = len(joints)
        above = np.array([none, *(joints.index(PARENT[joint] or "") for joint in joints[1:]), none])
        self._ancestors = []
        """The joint 1, 2, 4, ... above each, or a place that holds no turn."""
        while (above < none).any():
            self._ancestors.append(above)
            above = above[above]

    def orientations(self, rotations: Array) -> Array:
        """Of its joints in the world, from whole poses (..., joints, 4): a running product, by doubling."""
        turns = np.empty((*rotations.shape[:-2], len(self.joints) + 1, 4))
        turns[..., :-1, :], turns[..., -1, :] = rotations.take(self.joints, -2), quat.IDENTITY
        for above in self._ancestors:
            turns = quat.multiply(turns.take(above, -2), turns)
        return turns[..., :-1, :]


_BODY = Tree(JOINTS)
_ON_THE_WAY = np.array([np.isin(range(len(JOINTS)), path_to(joint)) for joint in JOINTS], dtype=float)


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joint names, parents and offsets."""

    offsets: Array
    """(joints, 3): each joint's centre from its parent's [m]; the root's is from the origin.

    Elbows, wrists, knees and ankles lie straight below their parents, which inverse kinematics relies on.
    """
    read_skin: Callable[[], Skin] | None = field(default=None, repr=False)

    @cached_property
    def skin(self) -> Skin:
        """That of its avatar, if it has one. It is read when a hand first needs it."""
        return self.read_skin() if self.read_skin else NO_SKIN

    @classmethod
    def from_centres(cls, centres: Mapping[str, Sequence[float] | Array]) -> "Skeleton":
        """From every joint's position in the neutral pose [m]."""
        points = np.array([centres[joint] for joint in JOINTS], dtype=np.float64)
        offsets = points - np.where(PARENT_INDEX[:, None] < 0, 0.0, points[PARENT_INDEX])
        offsets.flags.writeable = False
        return cls(offsets)

    @property
    def names(self) -> tuple[str, ...]:
        """The joints' H-Anim names, parents before their children."""
        return JOINTS

    @property
    def parents(self) -> tuple[str | None, ...]:
        """Each joint's parent; None for the root."""
        return tuple(PARENT.values())

    def length(self, joint: str) -> float:
        """The length of the bone that ends at `joint` [m]."""
        return float(np.linalg.norm(self.offsets[INDEX[joint]]))

    def centre(self, joint: str) -> Array:
        """Where `joint` is in the neutral pose [m]."""
        centre: Array = self.offsets[path_to(joint)].sum(axis=0)
        return centre


def leg_length(skeleton: Skeleton) -> float:
    """From the hip to the ankle [m]."""
    return skeleton.length("l_knee") + skeleton.length("l_ankle")


def neutral_poses(*shape: int) -> Array:
    """(*shape, joints, 4): no joint is turned."""
    return np.tile(quat.IDENTITY, (*shape, len(JOINTS), 1))


def forward_kinematics(offsets: Array, root: Array, rotations: Array) -> tuple[Array, Array]:
    """Every joint's position (..., joints, 3) and orientation (..., joints, 4) in the world.

    `offsets` is (..., joints, 3), `root` the root's position (..., 3), `rotations` local (..., joints, 4).
    """
    orientations = _BODY.orientations(rotations)
    bones = quat.rotate(orientations.take(PARENT_INDEX, -2), offsets)
    bones[..., 0, :] = root
    return _ON_THE_WAY @ bones, orientations


@compiled
def locate_joint(offsets: Array2, root: Vector, pose: Array2, joint: int) -> tuple[Vector, Rotation]:
    """One joint's position and orientation, in one pose."""
    position, orientation = vec.ZERO, rot.get(pose, joint)
    while joint:
        position = vec.add(position, vec.get(offsets, joint))
        joint = PARENT_INDEX[joint]
        turn = rot.get(pose, joint)
        position, orientation = rot.rotate(turn, position), rot.multiply(turn, orientation)
    return vec.add(position, root), orientation


@compiled
def neutral_place(offsets: Array2, joint: int) -> Vector:
    """Where a joint is when none is turned."""
    position = vec.ZERO
    while joint >= 0:
        position, joint = vec.add(position, vec.get(offsets, joint)), PARENT_INDEX[joint]
    return position


def chained(offsets: Array, rotations: Array) -> Array:
    """The transform (..., 4, 4) from the last of a row of joints to the first one's parent.

    Where no quaternion is needed, this is several times quicker than `follow`.
    """
    transforms = quat.to_transform(rotations, offsets)
    transforms = transforms.transpose(-3, *range(transforms.ndim - 3), -2, -1)
    while (count := len(transforms)) > 1:  # By pairs, which takes the fewest calls.
        pairs = transforms[: count - 1 : 2] @ transforms[1::2]
        if count % 2:
            pairs[-1] = pairs[-1] @ transforms[-1]
        transforms = pairs
    product: Array = transforms[0]
    return product


def follow(offsets: Array, rotations: Array, path: Sequence[int]) -> tuple[Array, Array]:
    """The position (..., 3) and orientation (..., 4) of the last joint of `path`.

    Both are taken from the first joint's centre, in the axes of its parent: from the root, the world's.
    """
    orientations = rotations[..., path, :]
    stride = 1
    while stride < len(path):  # A running product, by doubling.
        orientations[..., stride:, :] = quat.multiply(orientations[..., :-stride, :], orientations[..., stride:, :])
        stride *= 2
    position = quat.rotate(orientations[..., :-1, :], offsets[..., path[1:], :]).sum(axis=-2)
    return position, orientations[..., -1, :]


@dataclass(frozen=True, eq=False)
class Rest:
    """The pose of a character with no behavior: the root's position [m], and all local rotations."""

    skeleton: Skeleton
    root: Array
    rotations: Array


def planted_root(offsets: Array, rotations: Array) -> Array:
    """Where the root is (..., 3) if the feet that carry the body stay where they stand in the neutral pose."""
    bones = offsets.take(_LEGS, -2)
    lifts = chained(bones, rotations.take(_LEGS, -2))[..., :3, 3] - _ALONG @ bones
    left, right = lifts[..., 0, :], lifts[..., 1, :]
    root: Array = offsets[..., 0, :] - right - (left - right) * left_foot_share(left[..., 1:2] - right[..., 1:2])
    return root


@compiled
def left_foot_share(higher: Numbers) -> Numbers:
    """Of the body's weight, if that foot is so much higher than the other [m]."""
    share: Numbers = 0.5 - 0.5 * np.tanh(higher / (2 * _WEIGHT_SHIFT))
    return share
