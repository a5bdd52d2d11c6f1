"""Reading the skin of an avatar from its file."""

import numpy as np

from realizer.body.face import SHAPES
from realizer.body.rig import Rig
from realizer.body.skeleton import neutral_poses
from realizer.body.skin import NO_SKIN, Skin
from realizer.formats.glb import read_geometry, read_glb


def read_skin(data: bytes, rig: Rig) -> Skin:
    """Of a file that has been loaded as `rig`."""
    world = rig.pose(rig.skeleton.offsets[0], neutral_poses(), np.zeros(len(SHAPES))).world
    joint_of = {bone.node: bone.joint for bone in rig.description.bones}
    for node in rig.tree.order:
        joint_of.setdefault(node, joint_of.get(rig.tree.parents[node], -1))
    vertices, joints, triangles, count = [], [], [], 0
    with np.errstate(all="ignore"):
        for part in read_geometry(read_glb(data), rig.tree):
            matrices = (world[list(part.joint_nodes)] @ part.inverse_binds)[:, :3]
            weights = part.weights / np.maximum(part.weights.sum(axis=1, keepdims=True), 1e-6)
            blended = sum(weights[:, slot, None, None] * matrices[part.joints[:, slot]] for slot in range(4))
            places = np.vecdot(blended, np.insert(part.positions, 3, 1, axis=1)[:, None])
            heaviest = part.joints[np.arange(len(weights)), weights.argmax(axis=1)]
            own = np.array([joint_of.get(node, -1) for node in part.joint_nodes])[heaviest]
            on_body = (own >= 0) & np.isfinite(places).all(axis=1)  # A floor or a prop follows no bone.
            triangles.append(count + part.triangles[on_body[part.triangles].all(axis=1)].astype(np.intp))
            vertices.append(places)
            joints.append(own)
            count += len(places)
        return Skin.of_mesh(*map(np.concatenate, (vertices, joints, triangles))) if count else NO_SKIN
