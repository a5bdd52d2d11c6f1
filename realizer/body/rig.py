"""Showing a pose of our joints on an avatar's own nodes and morph targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joints import EYES, INDEX
from realizer.body.node_tree import NodeTree, transform
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import Skeleton, forward_kinematics

LOOKS = tuple(f"{eye}Eye{way}" for eye in ("left", "right") for way in ("Left", "Right", "Up", "Down"))
FACE_INPUTS = (*SHAPES, *LOOKS)
"""What morph targets are computed from: the 52 weights, then how far each eye is turned each way."""

_EYES = [INDEX[eye] for eye in EYES]


@dataclass(frozen=True)
class Morph:
    """A morph target's weight, as a weighted sum of face inputs."""

    node: int
    """The glTF index of the node that holds the mesh; the weight is for all of its primitives."""
    target: int
    """The morph target's index in that mesh."""
    inputs: tuple[int, ...]
    gains: tuple[float, ...]


@dataclass(frozen=True)
class Expression:
    """A VRM expression: a weighted sum of face inputs, and the model's rules for how much of that shows."""

    inputs: tuple[int, ...]
    gains: tuple[float, ...]
    morphs: tuple[int, ...]
    """The morph targets that it moves, as indices into the rig's `morphs`."""
    weights: tuple[float, ...]
    """How far it moves each of those."""
    threshold: float
    """Up to this sum it does not show, and from twice this it shows in full."""
    binary: bool
    blocked_by: tuple[int, ...]
    blended_by: tuple[int, ...]
    """The expressions that override it, as indices into the rig's `expressions`."""


class MorphWeights:
    """The weights of an avatar's morph targets: steps 3 and 4 of the formula in `RigDescription`."""

    def __init__(self, morphs: Sequence[Morph], expressions: Sequence[Expression]) -> None:
        self._morph_gains, self._expression_gains = _gains(morphs), _gains(expressions)
        self._thresholds = np.array([expression.threshold for expression in expressions])
        self._binary = np.array([expression.binary for expression in expressions], dtype=bool)
        self._binds = np.zeros((len(expressions), len(morphs)))
        self._blocks, self._blends = np.zeros((2, len(expressions), len(expressions)))
        for index, expression in enumerate(expressions):
            np.add.at(self._binds[index], list(expression.morphs), expression.weights)
            self._blocks[list(expression.blocked_by), index] = 1
            self._blends[list(expression.blended_by), index] = 1

    def __call__(self, rotations: Array, weights: Array) -> Array:
        """(..., morphs), for local `rotations` (..., joints, 4) and a face (..., 52)."""
        inputs = _face_inputs(rotations, weights)
        sums = inputs @ self._expression_gains
        asked = np.minimum(sums, 2 * (sums - self._thresholds)).clip(0, 1)
        asked = np.where(self._binary, asked > 0.5, asked)
        overridden = np.minimum((asked > 0) @ self._blocks + asked @ self._blends, 1)
        shown = asked * np.where(self._binary, overridden == 0, 1 - overridden)
        morphs: Array = np.clip(inputs @ self._morph_gains + (shown - sums) @ self._binds, 0.0, 1.0)
        return morphs


def _gains(sums: Sequence[Morph | Expression]) -> Array:
    gains = np.zeros((len(FACE_INPUTS), len(sums)))
    for column, each in enumerate(sums):
        gains[list(each.inputs), column] = each.gains
    return gains


def _face_inputs(rotations: Array, weights: Array) -> Array:
    sight = quat.rotate(rotations[..., _EYES, :], Z)
    looks = np.maximum(sight[..., [0, 0, 1, 1]] * [1, -1, 1, -1], 0.0)
    return np.concatenate([weights, looks.reshape(*weights.shape[:-1], len(LOOKS))], axis=-1)


@dataclass(frozen=True)
class Bone:
    """A node that follows one of our joints. Joints are indices into the skeleton's names."""

    node: int
    """The glTF node index."""
    joint: int
    matrix: tuple[float, ...]
    """The node's world matrix in the neutral pose, less the joint's centre: 16 numbers, column by column."""
    twist_joint: int = 0
    twist_share: float = 0.0
    """The node also turns about Y by this share of `twist_joint`'s twist: a forearm with its wrist."""
    damping: float = 0.0
    """The share of the joint's own rotation that is left out: a cartoon's flat eyes cannot turn far."""
    jaw_angle: float = 0.0
    """The node also turns about X by this angle [rad] times `jawOpen`."""


@dataclass(frozen=True)
class RigDescription:
    """All that is needed to show frames on an avatar, as plain numbers (`dataclasses.asdict` gives JSON).

    Give the glTF scene the matrix `model`. Then, for a frame with local rotations `q[j]` and face weights:

    1. Forward kinematics on the skeleton gives each joint's world position `P[j]` and orientation `G[j]`:
       `G[j] = G[parent] * q[j]` and `P[j] = P[parent] + G[parent] * offset[j]`; the root has `q[0]` and
       the frame's root position.
    2. For each of `bones`, in order (parents come first):

           t     = q[twist_joint], negated if t.w < 0
           turn  = G[joint] * slerp(identity, inverse(q[joint]), damping)
                   * aboutY(twist_share * 2 * atan2(t.y, t.w)) * aboutX(jaw_angle * jawOpen)
           world = compose(position P[joint], rotation turn, scale 1) * matrix
           local = inverse(the parent node's world matrix, brought up to date) * world

       `local` becomes the node's matrix. Every other node keeps the one it has in the file.
    3. The face inputs are the 52 weights and then, for `l_eyeball_joint` and `r_eyeball_joint` in turn,
       with `d = q[eye] * (0, 0, 1)`: `max(d.x, 0), max(-d.x, 0), max(d.y, 0), max(-d.y, 0)`. Each of
       `morphs` gets `clamp(sum(gains[i] * face_inputs[inputs[i]]), 0, 1)`. Other targets keep their weights.
    4. A VRM has `expressions`. Step 3 counts each at its plain sum, so before the clamp its `morphs[i]` gets
       `weights[i] * (shown - plain)` more, where:

           plain = sum(gains[i] * face_inputs[inputs[i]])
           asked = clamp(min(plain, 2 * (plain - threshold)), 0, 1); if binary, 1 above 0.5 and else 0
           over  = 1 if any of blocked_by has asked > 0, else min(sum of asked over blended_by, 1)
           shown = asked * (1 - over); if binary, 0 when over > 0

    In three.js, find nodes with `gltf.parser.getDependency("node", index)`, read matrices with
    `Matrix4.fromArray`, and switch off `matrixAutoUpdate` on the bones and `frustumCulled` on the meshes.
    """

    model: tuple[float, ...]
    """From the file's units and axes to ours: 16 numbers, column by column."""
    bones: tuple[Bone, ...]
    morphs: tuple[Morph, ...]
    expressions: tuple[Expression, ...]


@dataclass(frozen=True, eq=False)
class RigPose:
    """An avatar's nodes, by glTF index, and its morph targets in one pose or a batch of them."""

    world: Array
    """(..., nodes, 4, 4): in our world [m]."""
    local: Array
    """(..., nodes, 4, 4): against the parent, in the file's units. The hips move, and the thighs with `sacroiliac`."""
    morphs: Array
    """(..., morphs): weights in the order of the description's `morphs`."""


@dataclass(frozen=True, eq=False)
class Rig:
    """Retargets frames of `skeleton` to an avatar, by the formula of `RigDescription`."""

    skeleton: Skeleton
    tree: NodeTree
    description: RigDescription
    nodes: dict[str, int]
    """For each joint that the avatar has, the node that lands on it."""

    def pose(self, root: Array, rotations: Array, weights: Array) -> RigPose:
        """The avatar for `root` (..., 3) [m], local `rotations` (..., joints, 4) and a face (..., 52)."""
        placed = self.bone_matrices(root, rotations, weights)
        slots = {bone.node: slot for slot, bone in enumerate(self.description.bones)}
        local = np.broadcast_to(self.tree.local, (*rotations.shape[:-2], *self.tree.local.shape)).copy()
        # One more row holds the model transform, so that the parent -1 finds it.
        world = np.concatenate([local, local[..., :1, :, :]], axis=-3)
        world[..., -1, :, :] = unflatten(self.description.model)
        for node in self.tree.order:
            world[..., node, :, :] = (
                placed[..., slots[node], :, :]
                if node in slots
                else world[..., self.tree.parents[node], :, :] @ self.tree.local[node]
            )
        parents = [self.tree.parents[node] for node in slots]
        local[..., list(slots), :, :] = np.linalg.solve(world[..., parents, :, :], placed)
        return RigPose(world[..., :-1, :, :], local, self._morph_weights(rotations, weights))

    def bone_matrices(self, root: Array, rotations: Array, weights: Array) -> Array:
        """(..., bones, 4, 4): the world matrices of the description's `bones` alone."""
        bones = self.description.bones
        joints = [bone.joint for bone in bones]
        share, damping, jaw = np.array([(b.twist_share, b.damping, b.jaw_angle) for b in bones]).T
        positions, orientations = forward_kinematics(self.skeleton.offsets, root, rotations)
        turn = orientations[..., joints, :]
        for extra in (
            quat.slerp(quat.IDENTITY, quat.inverse(rotations[..., joints, :]), damping[:, None]),
            quat.about(Y, share * twist_of(rotations[..., [bone.twist_joint for bone in bones], :])),
            quat.about(X, jaw * weights[..., SHAPE_INDEX["jawOpen"], None]),
        ):
            turn = quat.multiply(turn, extra)
        return transform(quat.to_matrix(turn), positions[..., joints, :]) @ self._neutral_matrices

    @cached_property
    def _neutral_matrices(self) -> Array:
        return np.array([unflatten(bone.matrix) for bone in self.description.bones])

    @cached_property
    def _morph_weights(self) -> MorphWeights:
        return MorphWeights(self.description.morphs, self.description.expressions)


def twist_of(rotation: Array) -> Array:
    """How far rotations (..., 4) turn about Y, from -pi to pi."""
    y, w = rotation[..., 1], rotation[..., 3]
    return 2 * np.arctan2(np.where(w < 0, -y, y), np.abs(w))


def flatten(matrix: Array) -> tuple[float, ...]:
    """A 4 x 4 matrix, column by column."""
    return tuple(matrix.T.ravel().tolist())


def unflatten(numbers: tuple[float, ...]) -> Array:
    """The 4 x 4 matrix that is given column by column."""
    return np.array(numbers).reshape(4, 4).T
