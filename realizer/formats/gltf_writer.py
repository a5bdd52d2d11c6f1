"""Writing a motion as glTF: into an avatar's GLB, or as a VRM Animation, which has a skeleton and no mesh."""

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from realizer.base.progress import Progress, chunks
from realizer.body import quaternion as quat
from realizer.body.bone_names import VRM_BONES
from realizer.body.face_map import map_expressions
from realizer.body.joints import EYES, INDEX, JAW, JOINTS, parent_among
from realizer.body.node_tree import NodeTree, decomposed, rotation_of, transform
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.retarget import Humanoid, fit_rig
from realizer.body.rig import Rig, unflatten
from realizer.body.skeleton import forward_kinematics
from realizer.formats.avatar import Avatar
from realizer.formats.glb import chunks_of, read_glb
from realizer.formats.vrm import ANIMATION, PRESETS, T_POSE

GENERATOR = "realizer"
TRANSFORM = ("translation", "rotation", "scale")

_FLOAT = 5126
_TYPES = {"rotation": "VEC4", "translation": "VEC3", "weights": "SCALAR"}
_STILL = 1e-7


class AnimatedGlb:
    """A GLB being written, whose JSON is `document`. Its one animation replaces any other: players take the first."""

    def __init__(self, times: Array, data: bytes | None = None) -> None:
        self.document: dict[str, Any] = {"asset": {"version": "2.0"}}
        self._buffer = bytearray()
        if data is not None:
            self.document = json.loads(bytes(chunks_of(data)[b"JSON"]).rstrip(b"\0"))
            starts = [self._append(bytes(buffer)) for buffer in read_glb(data).buffers]
            for view in self.document.get("bufferViews", ()):
                view["byteOffset"], view["buffer"] = starts[view["buffer"]] + view.get("byteOffset", 0), 0
        self.document["asset"]["generator"] = GENERATOR
        self._animation: dict[str, Any] = {"name": "performance", "samplers": [], "channels": []}
        self.document["animations"] = [self._animation]
        self._times = times.astype(np.float32)
        self._inputs: dict[int, int] = {}

    def add(self, kind: str, item: dict[str, Any]) -> int:
        """Append to one of the document's lists. Returns the item's index."""
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def animate(self, node: int, path: str, values: Array) -> None:
        """Give a node's `rotation`, `translation` or `weights` a row for each time."""
        if path == "rotation":  # Not every player goes the short way by itself.
            values = quat.unflipped(values)
        rows = np.unique([0, len(values) - 1]) if np.ptp(values, axis=0).max() < _STILL else np.arange(len(values))
        if len(rows) not in self._inputs:
            times = self._times[rows]
            self._inputs[len(rows)] = self._accessor(times, "SCALAR", min=[float(times[0])], max=[float(times[-1])])
        output = self._accessor(values[rows].ravel() if path == "weights" else values[rows], _TYPES[path])
        samplers = self._animation["samplers"]
        self._animation["channels"].append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": self._inputs[len(rows)], "output": output})

    def data(self) -> bytes:
        """The file."""
        self.document["buffers"] = [{"byteLength": len(self._buffer)}]
        text = json.dumps(self.document, separators=(",", ":")).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._buffer))
        body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _append(self, data: bytes) -> int:
        start = len(self._buffer)
        self._buffer += data + bytes(-len(data) % 4)
        return start

    def _accessor(self, values: Any, kind: str, **bounds: list[float]) -> int:
        data = values.astype("<f4").tobytes()
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": self._append(data), "byteLength": len(data)})
        layout = {"bufferView": view, "componentType": _FLOAT, "count": len(values), "type": kind}
        return self.add("accessors", layout | bounds)


def write_glb(motion: RecordedMotion, avatar: Avatar, progress: Progress) -> bytes:
    """The avatar's file with `motion` as its animation, in our world's axes and metres."""
    file, rig = AnimatedGlb(motion.times, avatar.data), avatar.rig
    rotations, translations, morphs = _bone_keys(motion, rig, progress)
    for slot, bone in enumerate(rig.description.bones):
        rest, node = rig.tree.local[bone.node], file.document["nodes"][bone.node]
        node.pop("matrix", None)  # An animated node may not have one.
        node |= _decomposed(rest)
        file.animate(bone.node, "rotation", rotations[:, slot])
        if np.abs(translations[:, slot] - rest[:3, 3]).max() * _metres(rig, bone.node) > 1e-5:
            file.animate(bone.node, "translation", translations[:, slot])
    for index in dict.fromkeys(morph.node for morph in rig.description.morphs):
        weights = np.tile(_resting_weights(file.document, index), (len(morphs), 1))
        for morph, column in zip(rig.description.morphs, morphs.T, strict=True):
            if morph.node == index:
                weights[:, morph.target] = column
        file.animate(index, "weights", weights)
    _into_our_world(file, rig)
    return file.data()


def _bone_keys(motion: RecordedMotion, rig: Rig, progress: Progress) -> tuple[Array, Array, Array]:
    """The local rotations (frames, bones, 4) and translations (frames, bones, 3) of a rig's bones, and its morphs."""
    nodes, pieces = [bone.node for bone in rig.description.bones], []
    for chunk in chunks(len(motion.times), progress):
        pose = rig.pose(*motion.whole(rig.skeleton, chunk))
        pieces.append((rotation_of(pose.local[:, nodes]), pose.local[..., :3, 3][:, nodes], pose.morphs))
    rotations, translations, morphs = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
    return rotations, translations, morphs


def _metres(rig: Rig, node: int) -> float:
    """The length of a unit in which the node is placed [m]."""
    parent = rig.tree.parents[node]
    own = 1.0 if parent < 0 else np.linalg.norm(rig.tree.world[parent, :3, 0])
    return float(own * np.linalg.norm(rig.description.model[:3]))


def _decomposed(matrix: Array) -> dict[str, list[float]]:
    return {path: part.tolist() for path, part in zip(TRANSFORM, decomposed(matrix), strict=True)}


def _resting_weights(document: dict[str, Any], index: int) -> Array:
    node = document["nodes"][index]
    mesh = document["meshes"][node["mesh"]]
    count = len(mesh["primitives"][0]["targets"])
    return np.array([*(node.get("weights") or mesh.get("weights", ())), *[0] * count][:count], dtype=np.float64)


def _into_our_world(file: AnimatedGlb, rig: Rig) -> None:
    """Hang the scene under one more node. A skinned mesh stays at the top, where glTF wants it."""
    nodes, scene = file.document["nodes"], file.document["scenes"][file.document.get("scene", 0)]
    tops = [node for node in rig.tree.order if rig.tree.parents[node] < 0]
    skinned = [node for node in tops if "skin" in nodes[node] and not rig.tree.children[node]]
    placed = _decomposed(unflatten(rig.description.model))
    below = [node for node in tops if node not in skinned]
    scene["nodes"] = [file.add("nodes", {"name": "Character", "children": below, **placed}), *skinned]


def write_vrma(motion: RecordedMotion, avatar: Avatar, progress: Progress) -> bytes:
    """A VRM Animation, which plays on any VRM. If `avatar` is a VRM, it has that one's bones and expressions."""
    vrm = avatar.vrm
    points = _vrm_rest_points(avatar) if vrm else _t_pose_points(avatar)
    tree = _tree(points)
    names = [expression.name for expression in vrm.expressions] if vrm and vrm.expressions else PRESETS
    face = map_expressions(names)
    rig = fit_rig(Humanoid(tree, {joint: node for node, joint in enumerate(points)}, face.morphs, face.expressions))
    rotations, translations, weights = _bone_keys(motion, rig, progress)

    file = AnimatedGlb(motion.times)
    for name, local, children in zip(tree.names, tree.local, tree.children, strict=True):
        below = {"children": children} if children else {}
        file.add("nodes", {"name": name, "translation": local[:3, 3].tolist(), **below})
    for slot, bone in enumerate(rig.description.bones):
        file.animate(bone.node, "rotation", rotations[:, slot])
    file.animate(0, "translation", translations[:, 0])

    expressions: dict[str, dict[str, dict[str, int]]] = {}
    for morph, column in zip(face.morphs, weights.T, strict=True):
        name = names[morph.node]
        node = file.add("nodes", {"name": name})
        file.animate(node, "translation", column[:, None] * [1, 0, 0])
        expressions.setdefault("preset" if name in PRESETS else "custom", {})[name] = {"node": node}

    gaze = file.add("nodes", {"name": "lookAt"})
    left, right = (motion.rotations.get(eye, np.tile(quat.IDENTITY, (len(motion.times), 1))) for eye in EYES)
    file.animate(gaze, "rotation", quat.blend(left, right, np.array([0.5])))
    between_eyes = avatar.skeleton.offsets[[INDEX[eye] for eye in EYES]].mean(axis=0)

    extension = {
        "specVersion": "1.0",
        "humanoid": {"humanBones": {name: {"node": node} for node, name in enumerate(tree.names)}},
        "expressions": expressions,
        "lookAt": {"node": gaze, "offsetFromHeadBone": between_eyes.tolist()},
    }
    scene = {"nodes": [0, *range(len(tree.names), gaze + 1)]}
    file.document |= {"scene": 0, "scenes": [scene]}
    file.document |= {"extensionsUsed": [ANIMATION], "extensions": {ANIMATION: extension}}
    return file.data()


def _bones() -> list[str]:
    """The joints that a VRMA animates. The eyes may not be among them, and the expressions move the jaw."""
    return [joint for joint in JOINTS if joint in VRM_BONES and joint not in (*EYES, JAW)]


def _vrm_rest_points(avatar: Avatar) -> dict[str, Array]:
    """A player takes a VRM's rest pose for the T-pose, even where that is only nearly true."""
    rig = avatar.rig
    rest = unflatten(rig.description.model) @ rig.tree.world
    return {joint: rest[rig.nodes[joint], :3, 3] for joint in _bones() if joint in rig.nodes}


def _t_pose_points(avatar: Avatar) -> dict[str, Array]:
    offsets = avatar.skeleton.offsets
    positions = forward_kinematics(offsets, offsets[0], T_POSE)[0]
    return {joint: positions[INDEX[joint]] for joint in _bones()}


def _tree(points: Mapping[str, Array]) -> NodeTree:
    joints = list(points)
    parents = [-1, *(joints.index(parent_among(joint, points)) for joint in joints[1:])]
    places = np.array([*points.values(), np.zeros(3)])
    local = transform(np.tile(np.eye(3), (len(joints), 1, 1)), places[:-1] - places[parents])
    return NodeTree(tuple(VRM_BONES[joint] for joint in joints), tuple(parents), local, tuple(range(len(joints))))
