"""VRM 0.x and 1.0: the rest pose and preset expressions, and what a file says of its bones, face and licence."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.face_map import Control
from realizer.body.joints import INDEX
from realizer.body.quaternion import Array, Z
from realizer.body.skeleton import neutral_poses
from realizer.formats.glb import pick
from realizer.formats.gltf_schema import Document, Index, Number, Part, nested, parse
from realizer.formats.vrm_licence import Licence, licence_0, licence_1

T_POSE = neutral_poses()
T_POSE[[INDEX["l_shoulder"], INDEX["r_shoulder"]]] = quat.about(Z, [np.pi / 2, -np.pi / 2])

PRESETS_OF_0 = {
    **{"A": "aa", "I": "ih", "U": "ou", "E": "ee", "O": "oh", "Blink_L": "blinkLeft", "Blink_R": "blinkRight"},
    **{"Joy": "happy", "Angry": "angry", "Sorrow": "sad", "Fun": "relaxed"},
}
"""Those of VRM 0, with their names in VRM 1."""
_POSES = {
    **{"aa": "aa", "ih": "ih", "ou": "ou", "ee": "E", "oh": "oh"},
    **{"happy": "happy", "angry": "angry", "sad": "sad", "relaxed": "content", "surprised": "surprised"},
}
_BLINKS = {"blink": ("eyeBlinkLeft", "eyeBlinkRight"), "blinkLeft": ("eyeBlinkLeft",), "blinkRight": ("eyeBlinkRight",)}
PRESETS = (*_POSES, *_BLINKS)
"""Those of VRM 1 that shape the face."""

ANIMATION = "VRMC_vrm_animation"

# A file gives the furthest that its eye bones may turn; they get there when our eyes have turned this far.
_FULL_GLANCE_DEGREES = 30.0
_MOST_EXPRESSIONS = 1_000
"""Each may override each other one."""


def preset_faces(poses: Mapping[str, Array]) -> dict[str, Array]:
    """The weights of each of `PRESETS`, by its name in lower case. `poses` has our face poses."""
    blinks = {name: np.isin(SHAPES, shapes).astype(np.float64) for name, shapes in _BLINKS.items()}
    faces = {name: poses[pose] for name, pose in _POSES.items() if pose in poses} | blinks
    return {name.lower(): weights for name, weights in faces.items()}


class _Bone(Part):
    bone: str = ""
    node: int = -1


class _Bind(Part):
    node: Index = 0
    mesh: int = -1
    index: int
    weight: Number


class _Humanoid0(Part):
    human_bones: tuple[_Bone, ...] = ()


class _Group(Part):
    name: str = ""
    preset_name: str = "unknown"
    binds: tuple[_Bind, ...] = ()
    is_binary: object = False


class _Groups(Part):
    blend_shape_groups: tuple[_Group, ...] = ()


class _Vrm0(Part):
    meta: object = None
    humanoid: _Humanoid0 = Field(default_factory=_Humanoid0)
    blend_shape_master: _Groups = Field(default_factory=_Groups)
    look_type: str = nested("firstPerson", "lookAtTypeName", default="bone")
    eye_reach: Number = nested("firstPerson", "lookAtHorizontalOuter", "yRange", default=_FULL_GLANCE_DEGREES)


class _Humanoid1(Part):
    human_bones: dict[str, _Bone] = Field(default_factory=dict)


class _Expression(Part):
    morph_target_binds: tuple[_Bind, ...] = ()
    # A value that we do not know counts as the default, and is no reason to refuse a model.
    is_binary: object = False
    override_mouth: object = None
    override_blink: object = None
    override_look_at: object = None

    def control(self, name: str) -> Control:
        targets = tuple((bind.node, bind.index, bind.weight) for bind in self.morph_target_binds)
        ways = {"mouth": self.override_mouth, "blink": self.override_blink, "lookAt": self.override_look_at}
        overrides = {kind: str(way) for kind, way in ways.items() if way in ("block", "blend")}
        return Control(name, targets, binary=self.is_binary is True, overrides=overrides)


class _Expressions(Part):
    preset: dict[str, _Expression] = Field(default_factory=dict)
    custom: dict[str, _Expression] = Field(default_factory=dict)


class _Vrm1(Part):
    meta: object = None
    humanoid: _Humanoid1 = Field(default_factory=_Humanoid1)
    expressions: _Expressions = Field(default_factory=_Expressions)
    look_type: str = nested("lookAt", "type", default="bone")
    eye_reach: Number = nested("lookAt", "rangeMapHorizontalOuter", "outputScale", default=_FULL_GLANCE_DEGREES)


@dataclass(frozen=True)
class Vrm:
    """A file's VRM extension of either version, in the terms of 1.0."""

    version: str
    human_bones: dict[str, int]
    expressions: list[Control]
    """Those that move morph targets."""
    eye_damping: float
    licence: Licence


def read_vrm(document: Document) -> Vrm | None:
    """The file's VRM extension, if it has one."""
    for name in ("VRMC_vrm", ANIMATION):  # An animation maps its bones as a model does.
        if name in document.extensions:
            return _version_1(document, parse(_Vrm1, document.extensions[name], "the VRM extension"))
    if "VRM" in document.extensions:
        return _version_0(document, parse(_Vrm0, document.extensions["VRM"], "the VRM extension"))
    return None


def _version_1(document: Document, vrm: _Vrm1) -> Vrm:
    expressions = [each.control(name) for name, each in (vrm.expressions.custom | vrm.expressions.preset).items()]
    bones = {name: bone.node for name, bone in vrm.humanoid.human_bones.items()}
    return Vrm("1.0", bones, _usable(document, expressions), _damping(vrm), licence_1(vrm.meta))


def _version_0(document: Document, vrm: _Vrm0) -> Vrm:
    expressions = []
    for group in vrm.blend_shape_master.blend_shape_groups:
        preset = group.preset_name.lower()
        name = group.name if preset in ("", "unknown") else PRESETS_OF_0.get(preset.title(), preset)
        targets = (
            (index, bind.index, bind.weight / 100)
            for bind in group.binds
            for index, node in enumerate(document.nodes)
            if node.mesh == bind.mesh and bind.index >= 0
        )
        expressions.append(Control(name, tuple(targets), binary=group.is_binary is True))
    # Version 0 lists the bones that it lacks with the node -1.
    bones = {bone.bone: bone.node for bone in vrm.humanoid.human_bones if bone.node >= 0}
    return Vrm("0.x", bones, _usable(document, expressions), _damping(vrm), licence_0(vrm.meta))


def _damping(vrm: _Vrm0 | _Vrm1) -> float:
    return min(max(1 - vrm.eye_reach / _FULL_GLANCE_DEGREES, 0.0), 0.8) if vrm.look_type.lower() == "bone" else 0.0


def _usable(document: Document, expressions: list[Control]) -> list[Control]:
    if len(expressions) > _MOST_EXPRESSIONS:
        raise RealizerError(f"it has {len(expressions)} expressions, and at most {_MOST_EXPRESSIONS} are read")
    for expression in expressions:
        for node, target, _ in expression.targets:
            mesh = pick(document.nodes, node, "node").mesh
            count = 0 if mesh is None else len(pick(document.meshes, mesh, "mesh").primitives[0].targets)
            if not 0 <= target < count:
                raise RealizerError(
                    f"the expression '{expression.name[:80]}' moves morph target {target} of node {node}, "
                    f"which has {count}"
                )
    return [expression for expression in expressions if expression.targets]
