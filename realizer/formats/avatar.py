"""Avatars from GLB and VRM files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import PurePath

import numpy as np

from realizer.base.errors import RealizerError, naming_file
from realizer.base.files import data_folder, read_file
from realizer.body.bone_names import bone_warnings, joints_by_name, joints_of_vrm, listed, require_humanoid, squeeze
from realizer.body.face import SHAPES
from realizer.body.face_map import Control, map_face
from realizer.body.joints import EYES, JAW, JOINTS
from realizer.body.node_tree import NodeTree
from realizer.body.retarget import Humanoid, fit_rig, stand_on_floor
from realizer.body.rig import Rig
from realizer.body.skeleton import Skeleton, neutral_poses
from realizer.formats.avatar_skin import read_skin
from realizer.formats.glb import Geometry, Glb, pick, read_geometry, read_glb
from realizer.formats.gltf_schema import Document
from realizer.formats.vrm import Vrm, read_vrm


@dataclass(frozen=True, eq=False)
class Avatar:
    """A character's looks, and how our joints and face weights move them."""

    name: str
    data: bytes = field(repr=False)
    """The file, as it was given."""
    rig: Rig = field(repr=False)
    warnings: tuple[str, ...]
    """What will not move, and why."""
    vrm: Vrm | None = field(repr=False)
    face_sources: tuple[str, ...]

    @property
    def kind(self) -> str:
        """`GLB`, `VRM 0.x` or `VRM 1.0`."""
        return f"VRM {self.vrm.version}" if self.vrm else "GLB"

    @property
    def licence_warning(self) -> str | None:
        """What one who exports it as a GLB is to be told, if its licence sets conditions on a changed copy."""
        return self.vrm.licence.warning if self.vrm else None

    @property
    def skeleton(self) -> Skeleton:
        """Our joints in this avatar's proportions."""
        return self.rig.skeleton

    @property
    def title(self) -> str:
        """Its name without any folders."""
        return PurePath(self.name).name

    @cached_property
    def digest(self) -> str:
        """A short hash of the file."""
        return sha256(self.data).hexdigest()[:16]

    def report(self) -> list[str]:
        """Its licence and the mapping in lines of text, without the warnings."""
        nodes, names = self.rig.nodes, self.rig.tree.names
        scale = np.linalg.norm(self.rig.description.model[:3])
        scaled = "" if np.isclose(scale, 1) else f", scaled by {scale:.3g}"
        return [
            f"{self.kind} avatar with its eyes at {self.skeleton.centre(EYES[0])[1]:.2f} m{scaled}",
            *(self.vrm.licence.report() if self.vrm else ()),
            f"face: {listed(self.face_sources or ['no shapes recognized'])}",
            f"bones: {len(nodes)} recognized",
            *(f"  {joint}: {names[nodes[joint]] or nodes[joint]}" for joint in JOINTS if joint in nodes),
        ]


def is_avatar(name: str, data: bytes) -> bool:
    """Whether a file is meant as an avatar, by its name or its first bytes; it may still be unusable."""
    return name.lower().endswith((".glb", ".gltf", ".vrm", ".fbx")) or data.startswith(b"glTF")


def load_avatar(data: bytes, name: str) -> Avatar:
    """Read a GLB or VRM file. One that cannot be used raises a `RealizerError` for the file `name`."""
    try:
        with naming_file(name), np.errstate(over="raise", invalid="raise", divide="raise"):
            return _load(data, name)
    except FloatingPointError:
        raise RealizerError("the nodes' transforms are too large or small to compute with", file=name) from None


@cache
def default_avatar() -> Avatar:
    """The avatar that ships with the package."""
    return load_avatar(read_file(data_folder("avatars") / "default.glb"), "default.glb")


def _load(data: bytes, name: str) -> Avatar:
    glb = read_glb(data)
    tree, vrm = glb.node_tree(), read_vrm(glb.document)
    geometry = list(read_geometry(glb, tree))
    nodes = _joint_nodes(glb.document, tree, vrm)
    face = map_face(
        list(morph_targets(glb, tree)),
        vrm.expressions if vrm else [],
        eye_bones=all(eye in nodes for eye in EYES),
        jaw_bone=JAW in nodes,
    )
    humanoid = Humanoid(
        tree,
        nodes,
        face.morphs,
        face.expressions,
        eye_damping=vrm.eye_damping if vrm else 0.0,
        jaw_opens_by_bone=not face.opens_mouth,
    )
    rig = _on_floor(fit_rig(humanoid), geometry)
    rig = replace(rig, skeleton=Skeleton(rig.skeleton.offsets, partial(read_skin, data, rig)))
    warnings = (*bone_warnings(nodes, eyes_by_shapes=face.turns_eyes), *face.warnings)
    if not geometry:
        warnings += ("no mesh: the character moves, but nothing of it will be seen",)
    return Avatar(name, data, rig, warnings, vrm, face.sources)


def _joint_nodes(document: Document, tree: NodeTree, vrm: Vrm | None) -> dict[str, int]:
    if vrm and vrm.human_bones:
        nodes = joints_of_vrm(vrm.human_bones)
        if len(set(nodes.values())) < len(nodes):
            raise RealizerError("the VRM humanoid map gives one node to two bones")
        for node in set(nodes.values()).difference(tree.order):
            pick(document.nodes, node, "node")
            raise RealizerError(f"the VRM humanoid map names node {node}, which is not in the scene")
    else:
        # A skinned mesh may be called "Head", but is no bone.
        nodes = joints_by_name(tree, {node for node in tree.order if document.nodes[node].skin is None})
    require_humanoid(nodes)
    for node in nodes.values():
        if np.linalg.matrix_rank(tree.world[node, :3, :3]) < 3:
            raise RealizerError(f"the bone '{tree.names[node][:80]}' is scaled to nothing")
    # Fingers and toes cannot be set straight without the hand or foot that they hang from.
    return {joint: node for joint, node in nodes.items() if _extremity(joint) in (None, *nodes)}


def _extremity(joint: str) -> str | None:
    if re.search("thumb|index|middle|ring|pinky", joint):
        return f"{joint[0]}_wrist"
    return f"{joint[0]}_ankle" if re.search("talar|tarsal", joint) else None


def morph_targets(glb: Glb, tree: NodeTree) -> Iterator[Control]:
    """The morph targets in the scene that have a name."""
    for index in tree.order:
        node = glb.document.nodes[index]
        if node.mesh is None:
            continue
        mesh = glb.document.meshes[node.mesh]
        lists = (e.get("targetNames") for e in (mesh.extras, mesh.primitives[0].extras) if isinstance(e, dict))
        names = next((names for names in lists if isinstance(names, list)), [])
        eyeball = re.search("eye(?!lash|brow|lid)", squeeze(node.name + mesh.name)) is not None
        for target, name in enumerate(names[: len(mesh.primitives[0].targets)]):
            yield Control(str(name), ((index, target, 1.0),), eyeball)


def _on_floor(rig: Rig, geometry: Sequence[Geometry]) -> Rig:
    """Find the floor by skinning the heights of the vertices that the feet carry, and no others."""
    neutral = rig.pose(rig.skeleton.offsets[0], neutral_poses(), np.zeros(len(SHAPES)))
    ankles = {rig.nodes[joint] for joint in ("l_ankle", "r_ankle") if joint in rig.nodes}
    feet = ankles.union(*map(rig.tree.below, ankles))
    lows = []
    for part in geometry:
        in_foot = np.array([node in feet for node in part.joint_nodes])
        carried = np.unique(np.flatnonzero(in_foot[part.joints] & (part.weights > 0.3)) // 4)
        if len(carried):
            rise = (neutral.world[list(part.joint_nodes)] @ part.inverse_binds)[part.joints[carried], 1]
            heights = np.vecdot(rise[..., :3], part.positions[carried, None]) + rise[..., 3]
            lows.append(np.average(heights, axis=1, weights=np.abs(part.weights[carried])).min())
    return stand_on_floor(rig, float(min(lows))) if lows else rig
