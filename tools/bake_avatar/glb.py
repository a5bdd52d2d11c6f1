"""Writes the figure's bones and the parts as one binary glTF file."""

import io

import numpy as np
import pygltflib as gltf

from realizer.body.face import SHAPES

from .figure import Figure
from .mesh import UP, Floats, Material, Part, triangles, unit, vertex_normals

COPYRIGHT = "Made from CC0 data: MakeHuman and MPFB2 assets, and the Face Units by Mika Suominen."
SMALLEST_OFFSET_M = 4e-5
SMALLEST_NORMAL_CHANGE = 0.02
JPEG_QUALITY = 88
ALPHA_CUTOFF = 0.4
SPECULAR_EXTENSION = "KHR_materials_specular"

COMPONENT_TYPES = {"uint8": gltf.UNSIGNED_BYTE, "uint16": gltf.UNSIGNED_SHORT, "float32": gltf.FLOAT}
ELEMENT_TYPES = {1: gltf.SCALAR, 2: gltf.VEC2, 3: gltf.VEC3, 4: gltf.VEC4, 16: gltf.MAT4}


def encode_glb(figure: Figure, parts: list[Part]) -> bytes:
    writer = _Writer()
    writer.add_skeleton(figure)
    for part in parts:
        writer.add_part(part)
    return writer.finish()


def _append(items: list, item: object) -> int:
    items.append(item)
    return len(items) - 1


def _bounds(values: np.ndarray) -> dict[str, list[float]]:
    values = values.astype(np.float32)
    return {"min": values.min(0).tolist(), "max": values.max(0).tolist()}


def _strongest_four(weights: Floats) -> tuple[np.ndarray, np.ndarray]:
    bones = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    shares = np.take_along_axis(weights, bones, axis=1)
    shares = np.where(shares > 1e-3, shares, 0)
    shares /= shares.sum(1, keepdims=True)
    return np.where(shares > 0, bones, 0).astype(np.uint8), shares


class _Writer:
    def __init__(self) -> None:
        self.file = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[0])], samplers=[gltf.Sampler()])
        self.file.extensionsUsed = [SPECULAR_EXTENSION]
        self.blob = bytearray()
        self.materials: dict[Material, int] = {}

    def add_skeleton(self, figure: Figure) -> None:
        names = list(figure.joints)
        for name, position in figure.joints.items():
            offset = position - figure.joints.get(figure.parents[name], 0)
            children = [index for index, child in enumerate(names) if figure.parents[child] == name]
            self.file.nodes.append(gltf.Node(name=name, translation=offset.tolist(), children=children))
        inverse_binds = np.tile(np.eye(4), (len(names), 1, 1))
        inverse_binds[:, 3, :3] = -np.array(list(figure.joints.values()))  # Stored column by column.
        matrices = self._accessor(inverse_binds.reshape(-1, 16), target=None)
        self.file.skins = [gltf.Skin(joints=list(range(len(names))), inverseBindMatrices=matrices, skeleton=0)]

    def add_part(self, part: Part) -> None:
        normals = vertex_normals(part.points, part.quads) if part.normals is None else unit(part.normals)
        normals = np.where(np.linalg.norm(normals, axis=1, keepdims=True) > 0.999, normals, UP)
        bones, shares = _strongest_four(part.weights)
        attributes = gltf.Attributes(
            POSITION=self._accessor(part.points, **_bounds(part.points)),
            NORMAL=self._accessor(normals),
            JOINTS_0=self._accessor(bones),
            WEIGHTS_0=self._accessor(shares),
        )
        if part.uvs is not None:
            attributes.TEXCOORD_0 = self._accessor(part.uvs)
        if part.colours is not None:
            attributes.COLOR_0 = self._accessor(np.clip(part.colours, 0, 1) ** 2.2)  # These are linear.
        indices = triangles(part.quads).astype(np.uint16).reshape(-1, 1)
        names = [name for name in SHAPES if np.abs(part.shapes.get(name, 0)).max() > SMALLEST_OFFSET_M]
        primitive = gltf.Primitive(
            attributes=attributes,
            indices=self._accessor(indices, target=gltf.ELEMENT_ARRAY_BUFFER),
            material=self._material(part.material),
            targets=[self._morph_target(part, name) for name in names],
        )
        mesh = gltf.Mesh(name=part.name, primitives=[primitive], weights=[0.0] * len(names))
        if names:
            mesh.extras = {"targetNames": names}
        node = gltf.Node(name=part.name, mesh=_append(self.file.meshes, mesh), skin=0)
        self.file.scenes[0].nodes.append(_append(self.file.nodes, node))

    def finish(self) -> bytes:
        self.file.asset = gltf.Asset(generator="tools.bake_avatar", copyright=COPYRIGHT)
        self.file.buffers = [gltf.Buffer(byteLength=len(self.blob))]
        self.file.set_binary_blob(bytes(self.blob))
        return b"".join(self.file.save_to_bytes())

    def _morph_target(self, part: Part, name: str) -> dict[str, int]:
        target = {"POSITION": self._sparse_accessor(part.shapes[name], SMALLEST_OFFSET_M)}
        if part.normal_shapes:
            target["NORMAL"] = self._sparse_accessor(part.normal_shapes[name], SMALLEST_NORMAL_CHANGE)
        return target

    def _view(self, content: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self.blob), byteLength=len(content), target=target)
        self.blob += content + bytes(-len(content) % 4)
        return _append(self.file.bufferViews, view)

    def _accessor(self, values: np.ndarray, target: int | None = gltf.ARRAY_BUFFER, **bounds: list) -> int:
        values = values.astype(np.float32) if values.dtype.kind == "f" else values
        accessor = gltf.Accessor(
            bufferView=self._view(values.tobytes(), target),
            componentType=COMPONENT_TYPES[values.dtype.name],
            type=ELEMENT_TYPES[values.shape[1]],
            count=len(values),
            **bounds,
        )
        return _append(self.file.accessors, accessor)

    def _sparse_accessor(self, offsets: Floats, smallest: float) -> int:
        moves = np.abs(offsets).max(1) > smallest
        moves[0] |= not moves.any()  # A sparse accessor may not be empty.
        indices = self._view(np.flatnonzero(moves).astype(np.uint16).tobytes())
        values = self._view(offsets[moves].astype(np.float32).tobytes())
        accessor = gltf.Accessor(
            byteOffset=None,
            componentType=gltf.FLOAT,
            type=gltf.VEC3,
            count=len(offsets),
            sparse=gltf.Sparse(
                count=int(moves.sum()),
                indices=gltf.AccessorSparseIndices(bufferView=indices, componentType=gltf.UNSIGNED_SHORT),
                values=gltf.AccessorSparseValues(bufferView=values),
            ),
            **_bounds(offsets * moves[:, None]),
        )
        return _append(self.file.accessors, accessor)

    def _material(self, material: Material) -> int:
        if material in self.materials:
            return self.materials[material]
        surface = gltf.PbrMetallicRoughness(metallicFactor=0.0, roughnessFactor=material.roughness)
        entry = gltf.Material(name=material.name, pbrMetallicRoughness=surface, doubleSided=material.double_sided)
        entry.extensions = {SPECULAR_EXTENSION: {"specularFactor": material.specular}}
        if material.texture is not None:
            content = io.BytesIO()
            if material.texture.mode == "RGBA":
                material.texture.save(content, "PNG", optimize=True)
                entry.alphaMode, entry.alphaCutoff, mime = gltf.MASK, ALPHA_CUTOFF, "image/png"
            else:
                material.texture.save(content, "JPEG", quality=JPEG_QUALITY, optimize=True)
                mime = "image/jpeg"
            image = _append(self.file.images, gltf.Image(bufferView=self._view(content.getvalue()), mimeType=mime))
            texture = _append(self.file.textures, gltf.Texture(sampler=0, source=image))
            surface.baseColorTexture = gltf.TextureInfo(index=texture)
        self.materials[material] = _append(self.file.materials, entry)
        return self.materials[material]
