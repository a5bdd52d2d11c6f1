"""The GLB container: its JSON, its node tree and the arrays in its buffers. No URI is ever followed.

pygltflib checks no index or size in an upload, and takes half a second over a file that is opened here in 3 ms.
"""

import base64
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.node_tree import NodeTree, transform
from realizer.body.rig import unflatten
from realizer.formats.gltf_schema import Document, Stored, parse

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
