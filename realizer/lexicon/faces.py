"""Faces as 52 weights: from `<FacePoses>`, and from Elckerlyc's action units, morph targets, emotions and frames."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import Element, finite
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.quaternion import Array
from realizer.formats.interpolator import read_rows
from realizer.formats.mpeg4.fap import FAP_NUMBERS, faces_of

SIDES = ("BOTH", "LEFT", "RIGHT")

_MOST = 2.0
"""A shape this strong is complete at BML's default amount, as the shut eye of a wink has to be."""
_OTHER_SIDE = [
    SHAPE_INDEX[shape.replace("Left", "Right") if shape.endswith("Left") else shape.replace("Right", "Left")]
    for shape in SHAPES
]
_IS_LEFT = np.array([shape.endswith("Left") for shape in SHAPES])
_IS_RIGHT = _IS_LEFT[_OTHER_SIDE]


@dataclass(frozen=True, slots=True)
class FacePose:
    """A named face: a weight for each of ARKit's 52 shapes."""

    weights: Array
    description: str

    def on(self, side: str) -> Array:
        """The pose on one side of the face, or on BOTH. One that is written for the left only is mirrored."""
        if side == "BOTH":
            return self.weights
        if side == "RIGHT" and not self.weights[_IS_RIGHT].any():
            return self.weights[_OTHER_SIDE]
        return np.where(_IS_RIGHT if side == "LEFT" else _IS_LEFT, 0.0, self.weights)


def mirrored_faces(faces: Array) -> Array:
    """Faces (..., 52) with left and right swapped."""
    return faces[..., _OTHER_SIDE]


def read_face_poses(documents: Iterable[Element], earlier: Mapping[str, FacePose] = {}) -> dict[str, FacePose]:
    """The poses of these documents by id. A pose may use those before it, and replaces one of its own id."""
    poses = dict(earlier)
    for root in documents:
        root.allow("version")
        root.choice("version", ("1",), "1")
        for element in root.children("FacePose"):
            element.allow("id", "description")
            weights = np.zeros(len(SHAPES))
            for part in element.children("Shape", "Pose"):
                weights += _read_part(part, poses)
            poses[element.string("id")] = FacePose(np.clip(weights, 0, _MOST), element.string("description", ""))
    return poses


def weights_of(poses: Mapping[str, FacePose]) -> dict[str, Array]:
    """The weights of each pose."""
    return {name: pose.weights for name, pose in poses.items()}


def _read_part(part: Element, poses: dict[str, FacePose]) -> Array:
    weight = part.number("weight", 1.0)
    if part.name == "Shape":
        part.allow("name", "weight")
        weights = np.zeros(len(SHAPES))
        weights[SHAPE_INDEX[part.choice("name", SHAPES)]] = weight
        return weights
    part.allow("ref", "weight", "side")
    if part.string("ref") not in poses:
        raise part.error(unknown("face pose", part.string("ref"), poses))
    return weight * poses[part.string("ref")].on(part.choice("side", SIDES, "BOTH"))


Poses = Mapping[str, FacePose]

_ARMANDIA = {
    f"Body_NG-mesh-morpher-{morph}": pose
    for morph, pose in {
        **{"yeux_NG01-1": "AU43", "Wink-20": "AU46", "Smile01-9": "AU12", "P_B-8": "PP", "F-7": "FF"},
        **{"T_dent-13": "DD", "A-2": "aa", "O-3": "oh", "U-4": "ou", "E-5": "E", "I-6": "ih"},
    }.items()
}
"""The morph targets of Elckerlyc's own character, as our poses."""
_EMOTIONS = (
    (45, 4.9, {1: 1.0, 2: 0.6, 4: 0.6, 5: 1.0, 20: 0.7, 26: 0.3}),
    (90, 6.5, {1: 1.0, 2: 1.0, 5: 0.9, 26: 0.8}),
    (135, 3.8, {1: 1.0, 4: 0.5, 15: 0.9}),
    (180, 5.0, {9: 1.0, 10: 0.5, 15: 0.4}),
    (225, 4.2, {4: 1.0, 5: 0.4, 7: 0.6, 23: 0.8}),
    (315, 5.4, {6: 0.8, 12: 1.0}),
)
"""Fear, surprise, sadness, disgust, anger and joy: the angle on Plutchik's wheel, full activation, and action units."""
_LARGEST_NUMBER = 1024
"""Of any parameter. It is a whole unit of a FAP, and the others need less."""


def action_units(poses: Poses) -> dict[int, str]:
    """The ids of the face poses that are action units, in the order of their numbers."""
    return dict(sorted((int(name[2:]), name) for name in poses if name.startswith("AU") and name[2:].isdecimal()))


def action_unit(number: int, side: str, poses: Poses) -> Array:
    """One action unit at full strength."""
    if f"AU{number}" not in poses:
        raise RealizerError(unknown("action unit", str(number), map(str, action_units(poses))))
    if side.upper() not in (*SIDES, "NONE"):
        raise RealizerError(unknown("side", side, SIDES))
    return poses[f"AU{number}"].on(side.upper().replace("NONE", "BOTH"))


def morphs(names: str, poses: Poses, weights: str = "") -> Array:
    """The sum of ARKit shapes and face poses. Both arguments are lists with commas; a weight left out is 1."""
    targets = [name.strip() for name in names.split(",")]
    factors = [_number("targetweights", text) for text in weights.replace(",", " ").split()]
    if len(factors) > len(targets):
        raise RealizerError(f"there are {len(factors)} targetweights for {len(targets)} targets")
    factors += [1.0] * (len(targets) - len(factors))
    return np.asarray(np.array(factors) @ np.array([_morph(target, poses) for target in targets]))


def morph_targets(poses: Poses) -> dict[str, Array]:
    """The weights of every name that `morphs` takes."""
    return {name: _morph(name, poses) for name in (*SHAPES, *poses, *_ARMANDIA)}


def face_unit(kind: str, parameters: Mapping[str, str], poses: Poses) -> Array:
    """A binding's `AU`, `Morph` or `Plutchik`, with these parameters."""

    def number(name: str, default: str = "") -> float:
        return _number(name, parameters.get(name, default))

    if kind == "AU":
        return action_unit(int(number("au")), parameters.get("side", "BOTH"), poses)
    if kind == "Morph":
        return morphs(parameters.get("targetname", ""), poses, parameters.get("targetweights", ""))
    angles = [angle for angle, _, _ in _EMOTIONS]
    face = np.zeros(len(SHAPES))
    for own, (_, full, units) in zip(np.eye(len(angles)), _EMOTIONS, strict=True):
        share = np.interp(number("angle"), angles, own, period=360) * number("activation", "4") / full
        face += share * sum(weight * action_unit(unit, "BOTH", poses) for unit, weight in units.items())
    return np.clip(face, 0, 1)


def facs_configuration(root: Element, poses: Poses) -> Array:
    """The sum of the `<AU>` in a `<FACSConfiguration>`. Those at 0 need not be ones that we can show."""
    face = np.zeros(len(SHAPES))
    for unit in root.children("AU"):
        unit.allow("number", "side", "value")
        with unit.locating_errors():
            if value := unit.number("value"):
                face += value * action_unit(int(unit.number("number")), unit.string("side", "BOTH"), poses)
    return np.clip(face, 0, 1)


def face_frames(root: Element, kind: str, poses: Poses) -> tuple[Array, Array]:
    """The times (frames,) [s] and faces (frames, 52) of a `<FaceInterpolator>` of `MORPH`, `FACS` or `FAPS` parts."""
    root.allow("parts")
    parts = root.string("parts").split()
    times, values = read_rows(root, len(parts))
    with root.locating_errors():
        if kind == "FAPS":
            return times, faces_of([_fap(part) for part in parts], values)
        return times, np.maximum(values, 0) @ np.array([_part(part, kind, poses) for part in parts])


def check_face_file(root: Element, poses: Poses) -> None:
    """Raise for what is wrong in it. What the parts of a `<FaceInterpolator>` are, only its behavior says."""
    if root.name == "FacePoses":
        read_face_poses([root], poses)
    elif root.name == "FACSConfiguration":
        facs_configuration(root, poses)
    else:
        read_rows(root, len(root.string("parts").split()))


def _part(name: str, kind: str, poses: Poses) -> Array:
    if kind == "MORPH":
        return _morph(name, poses)
    text, _, side = name.partition(".")
    return action_unit(int(_number("parts", text)), side or "BOTH", poses)


def _fap(name: str) -> int:
    if (number := int(_number("parts", name))) not in FAP_NUMBERS:
        raise RealizerError(f"there is no FAP {number}; they run from {FAP_NUMBERS[0]} to {FAP_NUMBERS[-1]}")
    return number


def _morph(name: str, poses: Poses) -> Array:
    if name in SHAPE_INDEX:
        return np.eye(1, len(SHAPES), SHAPE_INDEX[name]).ravel()
    if name not in poses and name not in _ARMANDIA:
        raise RealizerError(unknown("shape or face pose", name, [*SHAPES, *poses]))
    return poses[name if name in poses else _ARMANDIA[name]].weights


def _number(name: str, text: str) -> float:
    if (number := finite(text)) is None or abs(number) > _LARGEST_NUMBER:
        raise RealizerError(f"'{name}' needs a number up to {_LARGEST_NUMBER}, not '{text[:80]}'")
    return number
