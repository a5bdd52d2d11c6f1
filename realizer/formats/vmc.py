"""The VMC protocol: a humanoid's bones and expressions over OSC.

Its bones are Unity's, at rest in a T-pose, and its axes are ours with X turned round.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.bone_names import VRM_BONES
from realizer.body.face import SHAPES
from realizer.body.face_map import map_expressions
from realizer.body.frame import Frame
from realizer.body.joints import ARM, INDEX, JOINTS, PARENT_INDEX, ROOT, path_to
from realizer.body.node_tree import rotation_of
from realizer.body.quaternion import Array
from realizer.body.rig import MorphWeights, unflatten
from realizer.body.skeleton import Skeleton, Tree, forward_kinematics
from realizer.formats import osc
from realizer.formats.avatar import Avatar
from realizer.formats.vrm import PRESETS_OF_0, T_POSE, preset_faces

Bones = Literal["model", "normalized"]
Face = Literal["vrm", "arkit", "both"]

_TIME, _ROOT, _BONE, _VALUE = "/VMC/Ext/T", "/VMC/Ext/Root/Pos", "/VMC/Ext/Bone/Pos", "/VMC/Ext/Blend/Val"
_THUMB = {"1": "Proximal", "2": "Intermediate", "3": "Distal"}
_BONES = {joint: VRM_BONES[joint][0].upper() + VRM_BONES[joint][1:] for joint in JOINTS if joint in VRM_BONES}
_BONES |= {f"{side[0].lower()}_thumb{n}": f"{side}Thumb{_THUMB[n]}" for side in ("Left", "Right") for n in _THUMB}
"""Unity's name for each joint that is a bone. It counts a thumb's bones as VRM 0.x does."""
_RUNS = {joint: (joint,) for joint in _BONES} | {
    **{"vl5": ("vl5", "vl3", "vl1"), "vt6": ("vt6", "vt1"), "vc4": ("vc4", "vc2")},
    **{f"{side}_sternoclavicular": joints[:2] for side, joints in ARM.items()},
}
"""The joints that make up each bone."""
_OWN = [INDEX[joint] for joint in _BONES]
_ENDS = [INDEX[_RUNS[joint][-1]] for joint in _BONES]
_PARENTS = [max((_OWN.index(above) for above in path_to(joint)[:-1] if above in _OWN), default=0) for joint in _BONES]
_BY_NAME = {name: joint for joint, name in _BONES.items()}
_BODY = Tree(JOINTS)

_AT_REST = _BODY.orientations(T_POSE)
_TURN_X = np.array([-1, 1, 1])
_FROM_FILE = {"1.0": np.array([-1, 1, 1, 1, -1, -1, 1]), "0.x": np.array([1, 1, -1, -1, -1, 1, 1])}
"""Factors for a node's position and rotation. Unity loads a VRM 1.0 with X turned round, and a VRM 0.x with Z."""
_LEG = ("l_knee", "l_ankle")
_SHORTEST_LEG, _FURTHEST = 0.05, 1_000.0
"""[m]"""

_PRESETS = {old: new for old, new in PRESETS_OF_0.items() if old != "Fun"}
"""The protocol asks for VRM 0's names. A smile is sent as Joy alone."""
_SHAPES = {shape.lower(): shape for shape in SHAPES}
_RESTART = 1.0
"""A tracker whose clock goes back by more than this has started again [s]."""


class Writer:
    """Makes VMC datagrams of frames. `face` says which names are sent, and `bones` whose bones.

    A bone's message has a position as well as a rotation, and receivers put their own model's bone there. So `model`
    sends a VRM avatar's own nodes, and no bones for another avatar. `normalized` sends our skeleton from a T-pose.
    """

    def __init__(self, face: Face, bones: Bones) -> None:
        self._bones, presets = bones, map_expressions(list(_PRESETS.values()))
        self._presets = MorphWeights(presets.morphs, presets.expressions)
        self._names = [list(_PRESETS)[morph.node] for morph in presets.morphs]
        self._names += [shape[0].upper() + shape[1:] for shape in SHAPES]
        count = len(presets.morphs)
        self._sent = {"vrm": slice(count), "arkit": slice(count, None), "both": slice(None)}[face]
        self._model: _Model | None = None

    def sends_bones(self, avatar: Avatar) -> bool:
        return self._bones == "normalized" or avatar.vrm is not None

    def datagrams(self, time: float, frame: Frame, avatar: Avatar) -> list[bytes]:
        """A frame as OSC bundles. The root stays at the origin, and the hips carry the body through the world."""
        weights = [*self._presets(frame.rotations, frame.weights).tolist(), *frame.weights.clip(0, 1).tolist()]
        face = zip(self._names[self._sent], weights[self._sent], strict=True)
        messages = [
            osc.message("/VMC/Ext/OK", numbers=[1], kind="i"),
            osc.message(_ROOT, "root", [0, 0, 0, 0, 0, 0, 1]),
            *(osc.message(_BONE, name, numbers) for name, numbers in self._bones_of(frame, avatar).items()),
            *(osc.message(_VALUE, name, [weight]) for name, weight in face),
            osc.message("/VMC/Ext/Blend/Apply"),
        ]
        return osc.bundles(osc.message(_TIME, numbers=[time]), messages)

    def _bones_of(self, frame: Frame, avatar: Avatar) -> dict[str, list[float]]:
        if self._bones == "normalized":
            return _normalized_bones(frame)
        if avatar.vrm is None:
            return {}
        if self._model is None or self._model.avatar is not avatar:
            self._model = _Model(avatar, avatar.vrm.version)
        return self._model.bones(frame)


def _normalized_bones(frame: Frame) -> dict[str, list[float]]:
    offsets = frame.skeleton.offsets
    points = forward_kinematics(offsets, offsets[0], T_POSE)[0][_OWN]
    places = points - points[_PARENTS]
    turned = quat.multiply(_BODY.orientations(frame.rotations), quat.inverse(_AT_REST))[_ENDS]
    turns = quat.multiply(quat.inverse(turned[_PARENTS]), turned)
    places[0], turns[0] = frame.root, turned[0]
    return dict(zip(_BONES.values(), np.hstack([places * _TURN_X, quat.mirror(turns)]).tolist(), strict=True))


class _Model:
    """A VRM's humanoid bones as Unity has them. Only the hips leave the position that the file gives them."""

    def __init__(self, avatar: Avatar, version: str) -> None:
        rig, tree = avatar.rig, avatar.rig.tree
        joints = [joint for joint in _BONES if joint in rig.nodes]
        nodes, slots = [rig.nodes[joint] for joint in joints], [bone.node for bone in rig.description.bones]
        self.avatar, self._factors = avatar, _FROM_FILE[version]
        self._names, self._slots = [_BONES[joint] for joint in joints], [slots.index(node) for node in nodes]
        self._positions = tree.local[nodes, :3, 3]
        # A node between two bones stays as it is in the receiver. The place -1 stands for the file's scene.
        self._above, between = [], []
        for node in nodes:
            parent, matrix = tree.parents[node], np.eye(4)
            while parent >= 0 and parent not in nodes:
                parent, matrix = tree.parents[parent], tree.local[parent] @ matrix
            self._above.append(nodes.index(parent) if parent >= 0 else -1)
            between.append(matrix)
        self._between, self._scene = np.array(between), unflatten(rig.description.model)

    def bones(self, frame: Frame) -> dict[str, list[float]]:
        placed = self.avatar.rig.bone_matrices(frame.root, frame.rotations, frame.weights)[self._slots]
        parents = np.concatenate([placed, self._scene[None]])[self._above] @ self._between
        local = np.asarray(np.linalg.solve(parents, placed), dtype=float)
        numbers = np.hstack([self._positions, rotation_of(local)])
        numbers[0, :3] = local[0, :3, 3]
        return dict(zip(self._names, (numbers * self._factors).tolist(), strict=True))


@dataclass(frozen=True)
class Received:
    """What a tracker has sent, in our axes and metres."""

    joints: dict[str, Array]
    face: dict[str, float]
    root: tuple[Array, Array] | None
    """The position and rotation of the whole model."""
    hips: Array | None
    """Their position within the model."""
    leg: float | None
    """The length of the tracker's model from hip to ankle."""

    def hips_for(self, skeleton: Skeleton) -> Array | None:
        """Where the hips are for a body of these proportions."""
        if self.hips is None or self.leg is None:
            return self.hips
        leg = np.linalg.norm(skeleton.offsets[[INDEX[joint] for joint in _LEG]], axis=1).sum()
        return np.asarray(self.hips * leg / self.leg)


class Reader:
    """Gathers what a tracker sends. `poses` has our face poses by name, for VRM's expressions."""

    def __init__(self, poses: Mapping[str, Array]) -> None:
        self._presets = preset_faces(poses)
        for old, new in PRESETS_OF_0.items():
            if (face := self._presets.get(new.lower())) is not None:
                self._presets[old.lower()] = face
        self._bones: dict[str, tuple[float, ...]] = {}
        self._lengths = dict.fromkeys(_LEG, 0.0)
        self._root: tuple[float, ...] | None = None
        self._expressions: dict[str, float] = {}
        self._shapes: dict[str, float] = {}
        self._face: dict[str, float] = {}
        self._time = -math.inf

    def add(self, datagram: bytes) -> None:
        """Raises if it is not OSC. One that has been overtaken, and a value that is no number, are passed over."""
        messages = [each for each in osc.read(datagram) if math.isfinite(sum(each[2]))]
        if times := [numbers[0] for address, _, numbers in messages if address == _TIME and numbers]:
            if 0 < self._time - times[-1] < _RESTART:
                return
            self._time = times[-1]
        for address, name, numbers in messages:
            if address == _BONE and name in _BY_NAME and _is_transform(numbers):
                self._bones[_BY_NAME[name]] = numbers[:7]
            elif address == _ROOT and _is_transform(numbers):
                self._root = numbers[:7]  # Version 2.1 adds a scale and an offset, which are for mixed reality.
            elif address == _VALUE and numbers and name.lower() in _SHAPES:
                self._shapes[_SHAPES[name.lower()]] = numbers[0]
            elif address == _VALUE and numbers and name.lower() in self._presets:
                self._expressions[name.lower()] = min(max(numbers[0], 0.0), 1.0)
            elif address == "/VMC/Ext/Blend/Apply":
                self._apply()

    def take(self) -> Received:
        """What has come since the last time."""
        bones, face, root = self._bones, self._face, self._root
        self._bones, self._face, self._root = {}, {}, None
        self._lengths |= {joint: math.hypot(*bones[joint][:3]) for joint in _LEG if joint in bones}
        leg = sum(self._lengths.values()) if min(self._lengths.values()) > _SHORTEST_LEG / 2 else None
        # A tracker that knows no positions sends zeros.
        hips = _TURN_X * np.array(bones[ROOT][:3]) if ROOT in bones and any(bones[ROOT][:3]) else None
        placed = (_TURN_X * np.array(root[:3]), quat.mirror(quat.normalize(np.array(root[3:])))) if root else None
        return Received(_joints(bones), face, placed, hips, leg)

    def _apply(self) -> None:
        """A tracker that sends ARKit's shapes has said it all with those."""
        if self._shapes:
            self._face |= self._shapes
        elif self._expressions:
            weights = np.sum([self._presets[name] * weight for name, weight in self._expressions.items()], axis=0)
            reached = np.any([self._presets[name] for name in self._expressions], axis=0)
            self._face |= {SHAPES[shape]: float(weights[shape]) for shape in np.flatnonzero(reached)}
        self._shapes = {}


def _is_transform(numbers: tuple[float, ...]) -> bool:
    return len(numbers) >= 7 and 0.5 < math.hypot(*numbers[3:7]) < 2 and math.hypot(*numbers[:3]) < _FURTHEST


def _joints(bones: Mapping[str, tuple[float, ...]]) -> dict[str, Array]:
    """A bone's rotation is shared evenly among its joints."""
    own, counts = [INDEX[joint] for joint in bones], np.array([len(_RUNS[joint]) for joint in bones])
    turns = quat.mirror(quat.normalize(np.array(list(bones.values())).reshape(-1, 7)[:, 3:]))
    above = np.maximum(PARENT_INDEX[own], 0)
    turns = quat.multiply(quat.inverse(_AT_REST[above]), quat.multiply(turns, _AT_REST[own]))
    shares = quat.from_rotation_vector(quat.to_rotation_vector(turns) / counts[:, None])
    return {joint: share for bone, share in zip(bones, shares, strict=True) for joint in _RUNS[bone]}
