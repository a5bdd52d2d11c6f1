"""An avatar's meshes and textures, decoded once, and morphed and skinned for each frame."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.frame import Frame
from realizer.body.quaternion import Array
from realizer.body.rig import Rig, RigPose
from realizer.formats import gltf_schema
from realizer.formats.avatar import Avatar
from realizer.formats.glb import Geometry, Glb, per_vertex, pick, read_geometry, read_glb

Floats = NDArray[np.float32]

GAMMA = 2.2
_LARGEST_SIDE = 2048
_MOST_PIXELS = 8192 * 8192
_CLAMP = 33071
_TO_LINEAR = np.array([GAMMA, GAMMA, GAMMA, 1], np.float32)

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Texture:
    """An RGBA image with its origin at the top left."""

    image: Image.Image
    repeats: tuple[bool, bool]

    @cached_property
    def _levels(self) -> list[NDArray[np.uint8]]:
        levels = [self.image.split()]  # Apart, since Pillow would blacken what is transparent.
        while min(levels[-1][0].size) > 8:
            levels.append(tuple(band.reduce(2) for band in levels[-1]))
        return [np.asarray(Image.merge("RGBA", bands)) for bands in levels]

    def sample(self, uv: Floats, step: float) -> Floats:
        """Linear RGBA (n, 4) at `uv` (n, 2), blurred for samples that are `step` apart in it."""
        texels_per_pixel = step * np.sqrt(self.image.width * self.image.height)
        level = int(np.clip(np.log2(max(texels_per_pixel, 1.0)), 0, len(self._levels) - 1))
        height, width, _ = self._levels[level].shape
        texels = self._levels[level].reshape(-1, 4)
        (x0, x1, fx), (y0, y1, fy) = (
            _neighbours(uv[:, axis], size, self.repeats[axis]) for axis, size in enumerate((width, height))
        )
        a, b, c, d = (texels.take(y * width + x, axis=0).astype(np.float32) for y in (y0, y1) for x in (x0, x1))
        top, bottom = a + (b - a) * fx, c + (d - c) * fx
        return np.asarray(((top + (bottom - top) * fy) / 255) ** _TO_LINEAR)


def _read_texture(glb: Glb, index: int, images: dict[int, Image.Image]) -> Texture | None:
    """A file's texture, if it has an image that we read. `images` has those that are decoded, and gains this one."""
    texture = pick(glb.document.textures, index, "texture")
    source = texture.webp_source if texture.source is None else texture.source
    if source is None:
        return None
    if source not in images:
        images[source] = _decode(glb.image(source), source)
    if texture.sampler is None:
        return Texture(images[source], (True, True))
    sampler = pick(glb.document.samplers, texture.sampler, "sampler")
    return Texture(images[source], (sampler.wrap_s != _CLAMP, sampler.wrap_t != _CLAMP))


def _decode(data: memoryview, index: int) -> Image.Image:
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as stored:
            if stored.width * stored.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            image = stored.convert("RGBA")
    except Image.DecompressionBombError:
        raise RealizerError(f"image {index} has more pixels than 8192 x 8192") from None
    except (OSError, ValueError, SyntaxError):
        raise RealizerError(f"image {index} is not a readable PNG, JPEG or WebP") from None
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    return image


def _neighbours(at: Floats, size: int, repeats: bool) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
    place = (at - np.floor(at) if repeats else np.clip(at, 0, 1)) * size - 0.5
    floor = np.floor(place)
    first = floor.astype(np.int32)
    low, high = (n % size if repeats else np.clip(n, 0, size - 1) for n in (first, first + 1))
    return low, high, (place - floor)[:, None]


class Surface:
    """One primitive of an avatar's meshes, with its material. `images` is as in `_read_texture`."""

    def __init__(self, geometry: Geometry, images: dict[int, Image.Image], rig: Rig) -> None:
        self._geometry, self.triangles = geometry, geometry.triangles.astype(np.intp)
        glb, material = geometry.glb, geometry.primitive.material
        self.material = gltf_schema.Material() if material is None else glb.document.materials[material]
        pbr = self.material.pbr_metallic_roughness or gltf_schema.Surface()
        use = pbr.base_color_texture
        self.texture = None if use is None else _read_texture(glb, use.index, images)
        self.roughness = min(max(pbr.roughness_factor, 0.1), 1.0)
        self.colours: Floats = np.tile(np.array(pbr.base_color_factor, np.float32), (len(geometry.positions), 1))
        """(vertices, 4): linear RGBA, with the material's colour multiplied in."""
        if (painted := geometry.attribute("COLOR_0", 3, 4)) is not None:
            self.colours[:, : painted.shape[1]] *= painted
        self.uv = _uv(geometry, use)

        normals = geometry.attribute("NORMAL", 3)
        if normals is None:
            normals = _smooth_normals(geometry.positions.astype(np.float64), self.triangles)
        # Positions and normals side by side, since morphs and skins treat them alike.
        self._rest = np.stack([geometry.positions, normals], axis=1).astype(np.float32)
        weights = geometry.weights.astype(np.float32)
        self._weights = (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-6))[:, None, :]

        columns = {m.target: n for n, m in enumerate(rig.description.morphs) if m.node == geometry.node}
        node = glb.document.nodes[geometry.node]
        defaults = dict(enumerate(node.weights or glb.document.meshes[node.mesh or 0].weights))
        self._morphs: list[tuple[int, Indices, Floats]] = []
        for index, target in enumerate(geometry.primitive.targets):
            if index in columns:
                change = self._change(target)
                moved = np.flatnonzero(change.reshape(-1, 6).any(axis=1))
                self._morphs.append((columns[index], moved, change[moved]))
            elif defaults.get(index):
                self._rest += defaults[index] * self._change(target)

    def _change(self, target: dict[str, int]) -> Floats:
        change = np.zeros_like(self._rest)
        for row, name in enumerate(("POSITION", "NORMAL")):
            if name in target:
                change[:, row] = per_vertex(self._geometry.glb, target[name], len(change), 3)
        return change

    def pose(self, pose: RigPose) -> "Posed":
        geometry, shape = self._geometry, self._rest.copy()
        for column, moved, change in self._morphs:
            if pose.morphs[column] > 1e-3:
                shape[moved] += float(pose.morphs[column]) * change
        by_joint = (pose.world[list(geometry.joint_nodes)] @ geometry.inverse_binds)[:, :3].astype(np.float32)
        blended = (self._weights @ by_joint.reshape(-1, 12).take(geometry.joints, axis=0)).reshape(-1, 3, 4)
        turned = shape @ blended[:, :, :3].swapaxes(1, 2)
        normals = turned[:, 1] / (np.linalg.norm(turned[:, 1], axis=1, keepdims=True) + np.float32(1e-20))
        return Posed(self, turned[:, 0] + blended[:, :, 3], normals)


@dataclass(frozen=True, eq=False)
class Posed:
    """A surface with its vertices where a frame has them, in the world [m]."""

    surface: Surface
    positions: Floats
    normals: Floats


class Model:
    """The meshes and textures of an avatar."""

    def __init__(self, avatar: Avatar) -> None:
        self._rig = avatar.rig
        try:
            glb = read_glb(avatar.data)
            images: dict[int, Image.Image] = {}
            shown = (geometry for geometry in read_geometry(glb, self._rig.tree) if len(geometry.triangles))
            self._surfaces = [Surface(geometry, images, self._rig) for geometry in shown]
        except RealizerError as error:
            raise RealizerError(error.message, file=avatar.name) from None

    def pose(self, frame: Frame) -> list[Posed]:
        """Every surface as it is in `frame`."""
        pose = self._rig.pose(frame.root, frame.rotations, frame.weights)
        return [surface.pose(pose) for surface in self._surfaces]


def _uv(geometry: Geometry, use: gltf_schema.TextureUse | None) -> Floats:
    uv = None if use is None else geometry.attribute(f"TEXCOORD_{use.tex_coord}", 2)
    if use is None or uv is None:
        return np.zeros((len(geometry.positions), 2), np.float32)
    if layout := use.transform:
        cos, sin = np.cos(layout.rotation), np.sin(layout.rotation)
        uv = (uv * layout.scale) @ np.array([[cos, -sin], [sin, cos]]) + layout.offset
    return uv.astype(np.float32)


def _smooth_normals(positions: Array, triangles: Indices) -> Array:
    a, b, c = positions[triangles.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return quat.normalize(normals)
