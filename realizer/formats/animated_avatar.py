"""An avatar's own file with a clip as its animation."""

from typing import Any

import numpy as np

from realizer.base.progress import Progress, stretches
from realizer.body.node_tree import decomposed, rotation_of
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.rig import Rig, unflatten
from realizer.formats.avatar import Avatar
from realizer.formats.gltf_writer import TRANSFORM, AnimatedGlb


def write_glb(clip: RecordedMotion, avatar: Avatar, progress: Progress) -> bytes:
    """Its scene is in our world's axes and metres, whatever the avatar's file had."""
    file, rig = AnimatedGlb(clip.times, avatar.data), avatar.rig
    rotations, translations, morphs = bone_tracks(clip, rig, progress)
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


def bone_tracks(clip: RecordedMotion, rig: Rig, progress: Progress) -> tuple[Array, Array, Array]:
    """The local rotations (frames, bones, 4) and translations (frames, bones, 3) of a rig's bones, and its morphs."""
    nodes, pieces = [bone.node for bone in rig.description.bones], []
    for stretch in stretches(len(clip.times), progress):
        pose = rig.pose(*clip.whole(rig.skeleton, stretch))
        pieces.append((rotation_of(pose.local[:, nodes]), pose.translations[:, nodes], pose.morphs))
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
