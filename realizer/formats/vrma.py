"""Writing VRM Animation: a T-posed skeleton with no mesh, and nodes that stand for expressions and the gaze."""

from collections.abc import Mapping

import numpy as np

from realizer.base.progress import Progress
from realizer.body import quaternion as quat
from realizer.body.bone_names import VRM_BONES
from realizer.body.face_map import map_expressions
from realizer.body.joints import EYES, INDEX, JAW, JOINTS, parent_among
from realizer.body.node_tree import NodeTree, transform
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.retarget import Figure, fit_rig
from realizer.body.rig import unflatten
from realizer.body.skeleton import forward_kinematics
from realizer.formats.avatar import Avatar
from realizer.formats.gltf_writer import AnimatedGlb, bone_tracks
from realizer.formats.humanoid import PRESETS, T_POSE
from realizer.formats.vrm import ANIMATION


def write_vrma(motion: RecordedMotion, avatar: Avatar, progress: Progress) -> bytes:
    """It plays on any VRM. It is fitted to `avatar`: if that is a VRM, to its bones and its own expressions."""
    vrm = avatar.vrm
    points = _own_rest(avatar) if vrm else _t_pose(avatar)
    tree = _tree(points)
    names = [expression.name for expression in vrm.expressions] if vrm and vrm.expressions else PRESETS
    face = map_expressions(names)
    rig = fit_rig(Figure(tree, {joint: node for node, joint in enumerate(points)}, face.morphs, face.expressions))
    rotations, translations, weights = bone_tracks(motion, rig, progress)

    file = AnimatedGlb(motion.times)
    for name, local, children in zip(tree.names, tree.local, tree.children, strict=True):
        file.add(
            "nodes", {"name": name, "translation": local[:3, 3].tolist()} | ({"children": children} if children else {})
        )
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
    file.document |= {
        "scene": 0,
        "scenes": [scene],
        "extensionsUsed": [ANIMATION],
        "extensions": {ANIMATION: extension},
    }
    return file.data()


def _bones() -> list[str]:
    """Eyes may have no tracks, and the jaw is the expressions' to move."""
    return [joint for joint in JOINTS if joint in VRM_BONES and joint not in (*EYES, JAW)]


def _own_rest(avatar: Avatar) -> dict[str, Array]:
    """A player takes a VRM's rest pose for the T-pose, even where that is only nearly true."""
    rig = avatar.rig
    rest = unflatten(rig.description.model) @ rig.tree.world
    return {joint: rest[rig.nodes[joint], :3, 3] for joint in _bones() if joint in rig.nodes}


def _t_pose(avatar: Avatar) -> dict[str, Array]:
    offsets = avatar.skeleton.offsets
    positions = forward_kinematics(offsets, offsets[0], T_POSE)[0]
    return {joint: positions[INDEX[joint]] for joint in _bones()}


def _tree(points: Mapping[str, Array]) -> NodeTree:
    joints = list(points)
    parents = [-1, *(joints.index(parent_among(joint, points)) for joint in joints[1:])]
    places = np.array([*points.values(), np.zeros(3)])
    local = transform(np.tile(np.eye(3), (len(joints), 1, 1)), places[:-1] - places[parents])
    return NodeTree(tuple(VRM_BONES[joint] for joint in joints), tuple(parents), local, tuple(range(len(joints))))
