"""The VMC protocol: a humanoid's bones and expressions over OSC.

Its bones are Unity's, at rest in a T-pose, and its axes are ours with X turned round.
"""

import math
from collections.abc import Mapping

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.bone_names import VRM_BONES
from realizer.body.face import SHAPES
from realizer.body.face_map import Control, map_face
from realizer.body.frame import Frame
from realizer.body.joints import ARM, INDEX, JOINTS, PARENT_INDEX, path_to
from realizer.body.quaternion import Array
from realizer.body.skeleton import Tree, forward_kinematics
from realizer.formats import osc
from realizer.formats.humanoid import PRESETS_OF_0, T_POSE, preset_faces

_TIME, _BONE, _VALUE = "/VMC/Ext/T", "/VMC/Ext/Bone/Pos", "/VMC/Ext/Blend/Val"
_THUMB = {"1": "Proximal", "2": "Intermediate", "3": "Distal"}
_BONES = {
    joint: f"{name.partition('Thumb')[0].title()}Thumb{_THUMB[joint[-1]]}"
    if "thumb" in joint
    else name[0].upper() + name[1:]
    for joint, name in sorted(VRM_BONES.items(), key=lambda pair: INDEX[pair[0]])
}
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

_PRESETS = {old: new for old, new in PRESETS_OF_0.items() if old != "Fun"}
"""The protocol asks for VRM 0's names. A smile is sent as Joy alone."""
_SHAPES = {shape.lower(): shape for shape in SHAPES}
_RESTART = 1.0
"""A tracker whose clock goes back by more than this has started again [s]."""


class Writer:
    """`face` says which names are sent: `vrm`, `arkit` or `both`."""

    def __init__(self, face: str) -> None:
        controls = [Control(name, ((place, 0, 1.0),)) for place, name in enumerate(_PRESETS.values())]
        presets = np.zeros((len(_PRESETS), len(SHAPES)))
        for morph in map_face([], controls, eye_bones=True, jaw_bone=False).morphs:
            presets[morph.node, list(morph.inputs)] = morph.gains
        rows = dict(zip(_PRESETS, presets, strict=True)) if face != "arkit" else {}
        if face != "vrm":
            rows |= {shape[0].upper() + shape[1:]: row for shape, row in zip(SHAPES, np.eye(len(SHAPES)), strict=True)}
        self._names, self._gains = list(rows), np.array(list(rows.values()))

    def datagrams(self, time: float, frame: Frame) -> list[bytes]:
        """The root stays at the origin, and the hips carry the body through the world."""
        offsets = frame.skeleton.offsets
        points = forward_kinematics(offsets, offsets[0], T_POSE)[0][_OWN]
        places = points - points[_PARENTS]
        turned = quat.multiply(_BODY.orientations(frame.rotations), quat.inverse(_AT_REST))[_ENDS]
        turns = quat.multiply(quat.inverse(turned[_PARENTS]), turned)
        places[0], turns[0] = frame.root, turned[0]
        bones = np.hstack([places * [-1, 1, 1], quat.mirror(turns)]).tolist()
        weights = (self._gains @ frame.weights).clip(0, 1).tolist()
        messages = [
            osc.message("/VMC/Ext/OK", numbers=[1], kind="i"),
            osc.message("/VMC/Ext/Root/Pos", "root", [0, 0, 0, 0, 0, 0, 1]),
            *(osc.message(_BONE, name, numbers) for name, numbers in zip(_BONES.values(), bones, strict=True)),
            *(osc.message(_VALUE, name, [weight]) for name, weight in zip(self._names, weights, strict=True)),
            osc.message("/VMC/Ext/Blend/Apply"),
        ]
        return osc.bundles(osc.message(_TIME, numbers=[time]), messages)


class Reader:
    """Gathers what a tracker sends. `poses` has our face poses by name, for VRM's expressions."""

    def __init__(self, poses: Mapping[str, Array]) -> None:
        self._presets = preset_faces(poses)
        for old, new in PRESETS_OF_0.items():
            if (face := self._presets.get(new.lower())) is not None:
                self._presets[old.lower()] = face
        self._bones: dict[str, tuple[float, ...]] = {}
        self._expressions: dict[str, float] = {}
        self._shapes: dict[str, float] = {}
        self._face: dict[str, float] = {}
        self._time = -math.inf

    def add(self, datagram: bytes) -> None:
        """Raises if it is not OSC. One that has been overtaken, and a value that is no number, are passed over."""
        messages = [each for each in osc.read(datagram) if math.isfinite(sum(each[2]))]
        for time in [numbers[0] for address, _, numbers in messages if address == _TIME and numbers][-1:]:
            if 0 < self._time - time < _RESTART:
                return
            self._time = time
        for address, name, numbers in messages:
            if address == _BONE and name in _BY_NAME and len(numbers) >= 7 and 0.5 < math.hypot(*numbers[3:7]) < 2:
                self._bones[_BY_NAME[name]] = numbers[3:7]
            elif address == _VALUE and numbers and name.lower() in _SHAPES:
                self._shapes[_SHAPES[name.lower()]] = numbers[0]
            elif address == _VALUE and numbers and name.lower() in self._presets:
                self._expressions[name.lower()] = min(max(numbers[0], 0.0), 1.0)
            elif address == "/VMC/Ext/Blend/Apply":
                self._apply()

    def take(self) -> tuple[dict[str, Array], dict[str, float]]:
        """The joints and face weights that have come since the last time."""
        bones, face, self._bones, self._face = self._bones, self._face, {}, {}
        own, counts = [INDEX[joint] for joint in bones], np.array([len(_RUNS[joint]) for joint in bones])
        turns = quat.mirror(quat.normalize(np.array(list(bones.values())).reshape(-1, 4)))
        above = np.maximum(PARENT_INDEX[own], 0)
        turns = quat.multiply(quat.inverse(_AT_REST[above]), quat.multiply(turns, _AT_REST[own]))
        shares = quat.from_rotation_vector(quat.to_rotation_vector(turns) / counts[:, None])
        return {joint: share for bone, share in zip(bones, shares, strict=True) for joint in _RUNS[bone]}, face

    def _apply(self) -> None:
        """A tracker that sends ARKit's shapes has said it all with those."""
        if self._shapes:
            self._face |= self._shapes
        elif self._expressions:
            weights = np.sum([self._presets[name] * weight for name, weight in self._expressions.items()], axis=0)
            reached = np.any([self._presets[name] for name in self._expressions], axis=0)
            self._face |= {SHAPES[shape]: float(weights[shape]) for shape in np.flatnonzero(reached)}
        self._shapes = {}
