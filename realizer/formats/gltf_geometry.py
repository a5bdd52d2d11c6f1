"""The shown meshes of a glTF file as checked arrays, which are views of its bytes where they can be."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body.node_tree import NodeTree
from realizer.body.quaternion import Array
from realizer.formats.glb import Glb, pick
from realizer.formats.gltf_schema import MOST_ELEMENTS, Primitive

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


@dataclass(frozen=True, eq=False)
class Geometry:
    """One primitive of one node, in the mesh's own space. A mesh without a skin has its node as its joint."""

    glb: Glb
    node: int
    primitive: Primitive
    positions: NDArray[Any]
    triangles: NDArray[Any]
    joint_nodes: tuple[int, ...]
    inverse_binds: Array
    """(joints, 4, 4): from the mesh's space to each joint's."""
    joints: NDArray[Any]
    """(vertices, 4): indices into `joint_nodes`."""
    weights: NDArray[Any]

    def attribute(self, name: str, *widths: int) -> NDArray[Any] | None:
        """Another of the vertices' attributes, if the primitive has it."""
        if name not in self.primitive.attributes:
            return None
        return per_vertex(self.glb, self.primitive.attributes[name], len(self.positions), *widths)


def per_vertex(glb: Glb, accessor: int, count: int, *widths: int) -> NDArray[Any]:
    """An accessor that must have a row for each of `count` vertices."""
    values = glb.array(accessor, *widths)
    if len(values) != count:
        raise RealizerError(f"accessor {accessor} has {len(values)} values for {count} vertices")
    return values


def read_geometry(glb: Glb, tree: NodeTree) -> Iterator[Geometry]:
    """Every primitive in the scene that is made of triangles."""
    total = 0
    for index in tree.order:
        if (mesh := glb.document.nodes[index].mesh) is None:
            continue
        for primitive in pick(glb.document.meshes, mesh, "mesh").primitives:
            if primitive.mode in (_TRIANGLES, _STRIP, _FAN) and "POSITION" in primitive.attributes:
                geometry = _geometry(glb, index, primitive)
                total += len(geometry.positions) + len(geometry.triangles)
                if total > MOST_ELEMENTS:
                    raise RealizerError(f"the meshes have over {MOST_ELEMENTS:,} vertices and triangles")
                yield geometry


def _geometry(glb: Glb, node: int, primitive: Primitive) -> Geometry:
    document, attributes = glb.document, primitive.attributes
    positions = glb.array(attributes["POSITION"], 3)
    count = len(positions)
    for accessor in (*attributes.values(), *(a for target in primitive.targets for a in target.values())):
        if pick(document.accessors, accessor, "accessor").count != count:
            raise RealizerError(f"accessor {accessor} does not have one value for each of {count} vertices")
    if primitive.material is not None:
        pick(document.materials, primitive.material, "material")
    corners = np.arange(count) if primitive.indices is None else glb.array(primitive.indices, 1)[:, 0]
    _require_indices(corners, count, f"a triangle of node {node} has a vertex index")
    triangles = _triangles(corners, primitive.mode)

    skin_index = document.nodes[node].skin
    if skin_index is None or not {"JOINTS_0", "WEIGHTS_0"} <= attributes.keys():
        joints, weights = np.zeros((count, 4), np.uint8), np.broadcast_to([1.0, 0.0, 0.0, 0.0], (count, 4))
        return Geometry(glb, node, primitive, positions, triangles, (node,), np.eye(4)[None], joints, weights)
    skin = pick(document.skins, skin_index, "skin")
    pick(document.nodes, max(skin.joints), "node")
    binds = np.tile(np.eye(4), (len(skin.joints), 1, 1))
    if skin.inverse_bind_matrices is not None:
        stored = glb.array(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4).swapaxes(1, 2)
        if len(stored) < len(binds):
            raise RealizerError(f"skin {skin_index} has fewer inverse bind matrices than joints")
        binds[:] = stored[: len(binds)]
    joints, weights = (glb.array(attributes[name], 4) for name in ("JOINTS_0", "WEIGHTS_0"))
    # Exporters leave any number in a slot that has no weight.
    joints = joints * (weights != 0)
    _require_indices(joints, len(binds), f"a vertex of node {node} has a joint index")
    return Geometry(glb, node, primitive, positions, triangles, skin.joints, binds, joints, weights)


def _require_indices(indices: NDArray[Any], count: int, what: str) -> None:
    if indices.dtype.kind == "f" or indices.min() < 0 or indices.max() >= count:
        raise RealizerError(f"{what} out of range")


def _triangles(corners: NDArray[Any], mode: int) -> NDArray[Any]:
    if mode == _TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    n = np.arange(max(len(corners) - 2, 0))
    picks = (n, n + 1 + n % 2, n + 2 - n % 2) if mode == _STRIP else (n + 1, n + 2, 0 * n)
    return corners[np.stack(picks, axis=1)]
