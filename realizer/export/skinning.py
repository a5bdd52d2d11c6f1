"""An avatar's meshes, morphed and skinned for a frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.frame import Frame
from realizer.body.quaternion import Array
from realizer.body.rig import Rig, RigPose
from realizer.export.texture import Floats, read_texture
from realizer.formats import gltf_schema
from realizer.formats.avatar import Avatar
from realizer.formats.glb import Geometry, per_vertex, read_geometry, read_glb

Indices = NDArray[np.intp]


class Surface:
    """One primitive of an avatar's meshes, with its material. `images` is as in `read_texture`."""

    def __init__(self, geometry: Geometry, images: dict[int, Image.Image], rig: Rig) -> None:
        self._geometry, self.triangles = geometry, geometry.triangles.astype(np.intp)
        glb, material = geometry.glb, geometry.primitive.material
        self.material = gltf_schema.Material() if material is None else glb.document.materials[material]
        pbr = self.material.pbr_metallic_roughness or gltf_schema.Surface()
        use = pbr.base_color_texture
        self.texture = None if use is None else read_texture(glb, use.index, images)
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
