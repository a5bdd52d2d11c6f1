"""Reading GLB: its JSON, node tree and meshes, as checked views of its bytes. No URI is ever followed.

pygltflib checks no index or size in an upload, and takes half a second over a file that is opened here in 3 ms.
"""

import base64
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.node_tree import NodeTree, transform
from realizer.body.quaternion import Array
from realizer.body.rig import unflatten
from realizer.formats.gltf_schema import MOST_ELEMENTS, Document, Primitive, Stored, parse

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_DRACO = "KHR_draco_mesh_compression"
_COMPRESSIONS = {
    _DRACO: "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
    "KHR_texture_basisu": "KTX2 texture",
}
_HARMLESS = (
    *("VRM", "KHR_materials_", "KHR_lights_", "KHR_texture_transform", "KHR_mesh_quantization"),
    "EXT_texture_webp",
)

Item = TypeVar("Item")

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def pick(items: Sequence[Item], index: int, what: str) -> Item:
    """The `what` that the file refers to by `index`."""
    if not 0 <= index < len(items):
        raise RealizerError(f"the file refers to {what} {index}, but has only {len(items)}")
    return items[index]


@dataclass(frozen=True, eq=False)
class Glb:
    """A binary glTF file."""

    document: Document
    buffers: tuple[memoryview, ...]

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = pick(self.document.buffer_views, index, "buffer view")
        buffer = pick(self.buffers, view.buffer, "buffer")
        if view.byte_offset + view.byte_length > len(buffer):
            raise RealizerError(f"buffer view {index} runs past the end of its buffer")
        return buffer[view.byte_offset : view.byte_offset + view.byte_length]

    def image(self, index: int) -> memoryview:
        """An image's encoded bytes."""
        image = pick(self.document.images, index, "image")
        return _embedded(image) if image.buffer_view is None else self.view(image.buffer_view)

    def array(self, index: int, *widths: int) -> NDArray[Any]:
        """An accessor (count, width) with one of these `widths`. Normalized integers become floats."""
        accessor = pick(self.document.accessors, index, "accessor")
        width, component = _WIDTHS[accessor.type], accessor.component_type
        if width not in widths:
            raise RealizerError(f"accessor {index} is a {accessor.type}, which does not suit its use")
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), _COMPONENTS[component])
        else:
            values = self._rows(accessor.buffer_view, accessor.byte_offset, component, accessor.count, width)
        if (sparse := accessor.sparse) is not None:
            at, new = sparse.indices, sparse.values
            rows = self._rows(at.buffer_view, at.byte_offset, at.component_type, sparse.count, 1)[:, 0]
            if rows.max() >= accessor.count:
                raise RealizerError(f"accessor {index} has a sparse index out of range")
            values = values.copy()
            values[rows] = self._rows(new.buffer_view, new.byte_offset, component, sparse.count, width)
        if values.dtype.kind == "f":
            if not np.isfinite(values).all():
                raise RealizerError(f"accessor {index} holds a value that is not a finite number")
        elif accessor.normalized:
            return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1.0))
        return values

    def _rows(self, view: int, offset: int, component: int, count: int, width: int) -> NDArray[Any]:
        data, kind = self.view(view), np.dtype(_COMPONENTS[component])
        stride = self.document.buffer_views[view].byte_stride or width * kind.itemsize
        if offset + (count - 1) * stride + width * kind.itemsize > len(data):
            raise RealizerError(f"an accessor runs past the end of buffer view {view}")
        return np.ndarray((count, width), kind, data, offset, (stride, kind.itemsize))

    def node_tree(self) -> NodeTree:
        """The nodes at rest; those of the default scene are shown."""
        nodes = self.document.nodes
        if not nodes or not self.document.scenes:
            raise RealizerError("no humanoid skeleton: the file has no scene with nodes")
        parents = [-1] * len(nodes)
        for index, node in enumerate(nodes):
            for child in node.children:
                if pick(parents, child, "node") >= 0:
                    raise RealizerError(f"the nodes form a cycle or share a child: node {child} has two parents")
                parents[child] = index
        if len(self._descend([index for index, parent in enumerate(parents) if parent < 0])) < len(nodes):
            raise RealizerError("the nodes form a cycle")
        listed = dict.fromkeys(pick(self.document.scenes, self.document.scene, "scene").nodes)
        order = self._descend([top for top in listed if pick(parents, top, "node") < 0])

        turns = quat.to_matrix(quat.normalize(np.array([node.rotation for node in nodes])))
        scales = np.array([node.scale for node in nodes])
        local = transform(turns * scales[:, None, :], np.array([node.translation for node in nodes]))
        for index, node in enumerate(nodes):
            if node.matrix is not None:
                local[index, :3] = unflatten(node.matrix)[:3]
        return NodeTree(tuple(node.name for node in nodes), tuple(parents), local, tuple(order))

    def _descend(self, tops: list[int]) -> list[int]:
        for node in tops:
            tops += self.document.nodes[node].children
        return tops


def read_glb(data: bytes) -> Glb:
    """Open a GLB or VRM file that holds all of its own data."""
    chunks = chunks_of(data)
    if b"JSON" not in chunks:
        raise RealizerError("the GLB file has no JSON chunk")
    document = parse(Document, bytes(chunks[b"JSON"]).rstrip(b"\0"), "the glTF JSON")
    # Browsers give up on Draco even where the file calls it optional.
    for extension in (*document.extensions_required, *({_DRACO} & set(document.extensions_used))):
        if extension in _COMPRESSIONS:
            raise RealizerError(f"{_COMPRESSIONS[extension]} compression cannot be read; export without it")
        if not extension.startswith(_HARMLESS):
            raise RealizerError(f"the file needs the extension {extension[:80]}, which cannot be read")
    for stored in (*document.buffers, *document.images):
        if stored.uri is not None and not stored.uri.startswith("data:"):
            raise RealizerError(
                f"the file names the external file '{stored.uri[:80]}'; export one GLB with everything in it"
            )
    own = chunks.get(b"BIN\0", memoryview(b""))
    return Glb(document, tuple(own if b.uri is None else _embedded(b) for b in document.buffers))


def chunks_of(data: bytes) -> dict[bytes, memoryview]:
    """The JSON and the binary data, by their four letters."""
    if not data:
        raise RealizerError("the file is empty")
    if data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise RealizerError("this is JSON, as in a .gltf with external files; export one binary .glb instead")
    if not data.startswith(b"glTF"):
        raise RealizerError("not a GLB or VRM file: it does not begin with 'glTF'")
    if len(data) < 20:
        raise RealizerError("the file is cut short inside its header")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise RealizerError(f"this is glTF version {version}; only version 2 can be read")
    if length > len(data):
        raise RealizerError(f"the file is cut short: it has {len(data)} of its {length} bytes")
    chunks: dict[bytes, memoryview] = {}
    start = 12
    for _ in ("JSON", "BIN"):
        if start + 8 <= length:
            size, kind = struct.unpack_from("<I4s", data, start)
            if start + 8 + size > length:
                raise RealizerError("the file is cut short: a chunk runs past its end")
            chunks[kind] = memoryview(data)[start + 8 : start + 8 + size]
            start += 8 + size
    return chunks


def _embedded(stored: Stored) -> memoryview:
    _, marker, text = (stored.uri or "").partition(";base64,")
    try:
        if marker:
            return memoryview(base64.b64decode(text))
    except ValueError:
        pass
    raise RealizerError("an embedded buffer or image is not valid base64 data")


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
