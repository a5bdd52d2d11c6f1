"""Importing Greta's lexicon: which file holds what, the names, and the bindings."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from lxml import etree
from lxml.builder import E

from realizer.base.errors import RealizerError
from realizer.base.xml import Element, pretty_xml, read_xml
from realizer.body import quaternion as quat
from realizer.body.joints import ARM
from realizer.body.quaternion import X, Y, Z
from realizer.lexicon.faces import SIDES
from realizer.lexicon.greta.gestures import key_poses
from realizer.lexicon.lexicon import shipped_lexicon

GRETA_ROOTS = ("gestuary", "HandShapes", "facelibrary", "touchpoints")
_MODES = {frozenset(["LeftHand"]): "LEFT_HAND", frozenset(["RightHand"]): "RIGHT_HAND"}
_LONGEST_NAME = 100

_NEAREST_SHAPES = {
    **{"form_open": "flat", "form_openapart": "spread", "form_fist": "fist", "form_point1": "index"},
    **{"form_point2": "pair", "form_2apart": "two", "form_3apart": "three", "number_two": "pair"},
    **{"relax": "relaxed", "bend_angled": "bent", "bend_curved": "cup", "bend_closed": "curled"},
    **{"open_thumbin": "four", "open_thumbout": "open", "open_default": "open", "thumb_away": "thumb"},
    **{"symbol_1_closed": "pinch", "symbol_2_closed": "purse", "symbol_3_closed": "purse"},
    **{"symbol_1_open": "grip", "symbol_2_open": "grip", "symbol_3_open": "grip"},
    **{"number_one_ok": "thumb", "index_straight": "index"},
}
"""Our nearest shape, for one that the input names and does not define."""

_DIGITS = ARM["r"][5:]


def import_greta(sources: Mapping[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """The files of a folder, by their paths; and what the user should know. Later sources lie over earlier ones."""
    result = _Import([read_xml(data, name) for name, data in sources.items()])
    counts = {
        "hand shapes": result.hands(),
        "gestures and rest poses": result.gestures(),
        "expressions": result.faces(),
    }
    if not result.files:
        cause = "there is no gesture, hand shape or expression to convert"
        if result.entries("touchpoints", "touchpoint"):
            cause += "; touch points are not needed, since a gestuary's are found on our body by their names"
        raise RealizerError(cause, file=next(iter(sources)))
    made = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    files = {name: pretty_xml(root) for name, root in result.files.items()}
    return files, [*result.notes.values(), f"converted {made}"]


@dataclass
class _Import:
    """Makes `files` of the documents `roots`. `hands`, `gestures` and `faces` each return how many they made."""

    roots: list[Element]
    files: dict[str, etree._Element] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    """By message, so that each is told once."""
    shapes: dict[str, str | None] = field(default_factory=dict)

    def entries(self, root: str, name: str, *key: str) -> dict[str, Element]:
        """By their paths in our folder. Greta matches names in any letter case."""
        found = (child for each in self.roots if each.name == root for child in each if child.name == name)
        return {"/".join(_file_name(entry.string(part)) for part in key): entry for entry in found}

    def warn(self, element: Element, message: str) -> None:
        self.notes.setdefault(message, str(element.error(f"warning: {message}")))

    def hands(self) -> int:
        for name, shape in self.entries("HandShapes", "HandShape", "id").items():
            unit = _hand_shape(shape)
            self.shapes[name] = None if unit is None else f"greta/{name}"
            if unit is not None:
                self.files[f"hands/greta/{name}.xml"] = unit
        return sum(map(bool, self.shapes.values()))

    def gestures(self) -> int:
        specs, count, taken = [], 0, _shipped("gesture", "lexeme") | _shipped("posture", "ARMS")
        for name, gesture in self.entries("gestuary", "gesture", "category", "id").items():
            rests = name.startswith("rest/")
            unit = key_poses(gesture, self._shape, self.warn, last_only=rests)
            if unit is None:
                self.warn(gesture, f"'{gesture.string('id')}' moves no hand, and is left out")
                continue
            file, count = f"greta/{name}.xml", count + 1
            self.files[file] = unit
            mode = _MODES.get(frozenset(str(hand.tag) for hand in unit[-1]))
            for lexeme in _lexemes(gesture.string("category"), gesture.string("id"), taken):
                if rests:
                    specs.append(E.RestPoseSpec(_constraints(ARMS=lexeme), E.RestPose(type="KeyPoses", file=file)))
                else:
                    asked = _constraints(lexeme=lexeme, **({"mode": mode} if mode else {}))
                    specs.append(E.MotionUnitSpec(asked, E.MotionUnit(type="KeyPoses", file=file), type="gesture"))
        if specs:
            self.files["bindings/greta_gestures.xml"] = E.gesturebinding(*specs, version="1")
        return count

    def faces(self) -> int:
        poses, specs, taken = [], [], _shipped("faceLexeme", "lexeme")
        shown = shipped_lexicon().library.face_poses
        lacking: dict[str, Element] = {}
        for expression in self.entries("facelibrary", "expression", "class", "instance").values():
            actions, parts = list(expression.children("action")), []
            for action in actions:
                if (name := action.string("name").upper()) in shown:
                    weight = f"{action.number('intensity', 1.0):g}"
                    parts.append(E.Pose(ref=name, weight=weight, side=action.choice("side", SIDES, "BOTH")))
                else:
                    lacking.setdefault(name, action)
            if parts or not actions:
                lexemes = list(_lexemes(expression.string("class"), expression.string("instance"), taken))
                poses.append(E.FacePose(*parts, id=lexemes[0], description=f"Greta's {expression.string('instance')}"))
                for lexeme in lexemes:
                    unit = E.FaceUnit(type="FacePose", name=lexemes[0])
                    specs.append(E.FaceUnitSpec(_constraints(lexeme=lexeme), unit, type="faceLexeme"))
        if lacking:
            message = f"no ARKit shape shows {', '.join(lacking)}; they are left out, with expressions of nothing else"
            self.warn(next(iter(lacking.values())), message)
        if poses:
            self.files["greta/faces.xml"] = E.FacePoses(*poses, version="1")
            self.files["bindings/greta_faces.xml"] = E.facebinding(*specs, version="1")
        return len(poses)

    def _shape(self, element: Element) -> str | None:
        name = _file_name(element.string("value", "empty"))
        if name in self.shapes or name in ("empty", "reset"):
            return self.shapes.get(name)
        instead = f"our '{_NEAREST_SHAPES[name]}' stands in" if name in _NEAREST_SHAPES else "the hand keeps its shape"
        self.warn(element, f"the hand shape '{name}' is not among the inputs; {instead}")
        return _NEAREST_SHAPES.get(name)


def _file_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name.lower())[:_LONGEST_NAME]


def _shipped(kind: str, key: str) -> set[str]:
    return {name.lower() for name in shipped_lexicon().bindings.by_value(kind, key)}


def _lexemes(group: str, name: str, taken: set[str]) -> Iterator[str]:
    """Greta's own key; and the name alone, unless that already means something."""
    yield f"{group}={name}"
    if name.lower() not in taken:
        taken.add(name.lower())
        yield name


def _constraints(**values: str) -> etree._Element:
    return E.constraints(*(E.constraint(name=name, value=value) for name, value in values.items()))


def _hand_shape(shape: Element) -> etree._Element | None:
    """A ProcAnimation for the right hand; None for a shape that turns no joint, and so means no change."""
    turns = {}
    for joint in shape.children(*_DIGITS):
        x, y, z = (np.radians(joint.number(axis, 0.0)) for axis in "xyz")
        turn = quat.multiply(quat.about(Z, z), quat.multiply(quat.about(Y, y), quat.about(X, x)))
        turns[joint.name] = quat.to_euler(turn)
    if not np.any(list(turns.values())):
        return None
    rotations = (
        E.Rotation(target=joint, rotation="; ".join(f"{angle + 0:g}" for angle in turns[joint].round(3)))
        for joint in _DIGITS
        if joint in turns
    )
    return E.ProcAnimation(*rotations, version="1", description=f"Greta's hand shape {shape.string('id')}")
