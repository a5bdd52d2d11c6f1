"""Showing a pose of our joints on an avatar's own nodes and morph targets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.face import SHAPE_INDEX
from realizer.body.morphs import Expression, Morph, MorphWeights
from realizer.body.node_tree import NodeTree, rotation_of, transform
from realizer.body.quaternion import Array, X, Y
from realizer.body.skeleton import Skeleton, forward_kinematics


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
    """(..., nodes, 4, 4): against the parent, in the file's units."""
    morphs: Array
    """(..., morphs): weights in the order of the description's `morphs`."""

    @property
    def rotations(self) -> Array:
        """(..., nodes, 4): the local rotations."""
        return rotation_of(self.local)

    @property
    def translations(self) -> Array:
        """(..., nodes, 3): the local translations. The hips' change, and the thighs' with `sacroiliac`."""
        return self.local[..., :3, 3]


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
