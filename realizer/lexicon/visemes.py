"""Elckerlyc's viseme bindings: the mouth shapes of speech as morph targets, action units or a turn of the jaw."""

from collections.abc import Iterable, Iterator

import numpy as np

from realizer.base.errors import unknown
from realizer.base.xml import Element
from realizer.body.face import SHAPE_INDEX, VISEMES
from realizer.body.joints import JAW, JAW_ANGLE
from realizer.body.quaternion import Array, to_rotation_vector
from realizer.body.standard import STANDARD
from realizer.lexicon.faces import facs_configuration, morphs
from realizer.lexicon.library import Library

VISEME_ROOTS = ("VisemeToMorphMapping", "VisemeToFACSMapping", "speechbinding")

_DISNEY = (0, 21, 18, 17, 19, 20, 16, 15, 14, 13, 2, 4, 6, 8, 7)
_IKP = (0, 1, 5, 2, 2, 2, 7, 6, 3, 8, 11, 10, 9, 12, 13)
"""For each of our visemes, its number. A file that goes past IKP's last is taken for Disney's."""
_LAST_IKP = 15


def bound_visemes(documents: Iterable[Element], library: Library) -> Array:
    """(15, 52): each viseme as face weights. The first mapping of one wins, and a `<speechbinding>` sets its jaw."""
    shapes: dict[str, Array] = {}
    jaws: dict[str, float] = {}
    for root in documents:
        for entry, visemes in _entries(root):
            with entry.locating_errors():
                if root.name == "speechbinding":
                    jaws = dict.fromkeys(visemes, _jaw(entry, library)) | jaws
                else:
                    shapes = dict.fromkeys(visemes, _shape(root.name, entry, library)) | shapes
    faces = np.array([shapes.get(viseme, library.face_poses[viseme].weights) for viseme in VISEMES])
    for viseme, jaw in jaws.items():
        faces[VISEMES.index(viseme), SHAPE_INDEX["jawOpen"]] = jaw
    return np.asarray(np.clip(faces, 0, 1))


def _entries(root: Element) -> Iterator[tuple[Element, list[str]]]:
    root.allow()
    element, key = ("VisimeSpec", "visime") if root.name == "speechbinding" else ("Mapping", "viseme")
    named = [(entry, entry.string(key)) for entry in root.children(element)]
    numbers = {name: int(name) for _, name in named if name.removeprefix("-").isdecimal() and len(name) < 9}
    numbering = _DISNEY if max(numbers.values(), default=0) > _LAST_IKP else _IKP
    for entry, name in named:
        if name not in numbers and name not in VISEMES:
            raise entry.error(f"{unknown('viseme', name, VISEMES)}, or give a number")
        yield entry, [own for own, n in zip(VISEMES, numbering, strict=True) if own == name or n == numbers.get(name)]


def _shape(kind: str, entry: Element, library: Library) -> Array:
    if kind == "VisemeToMorphMapping":
        entry.allow("viseme", "target", "intensity")
        return entry.number("intensity", 1.0) * morphs(entry.string("target"), library.face_poses)
    entry.allow("viseme")
    faces = [facs_configuration(child, library.face_poses) for child in entry.children("FACSConfiguration")]
    if len(faces) != 1:
        raise entry.error("<Mapping> needs one <FACSConfiguration>")
    return faces[0]


def _jaw(entry: Element, library: Library) -> float:
    """How far the entry's unit opens the jaw at most."""
    entry.allow("visime")
    children = {child.name: child for child in entry.children("parameterdefaults", "MotionUnit")}
    if "MotionUnit" not in children:
        raise entry.error("<VisimeSpec> needs a <MotionUnit>")
    defaults = children["parameterdefaults"].children("parameterdefault") if len(children) > 1 else ()
    unit = library.unit(children["MotionUnit"].string("file"))
    values = {item.string("name"): item.number("value") for item in defaults}
    turns = unit.sample(np.linspace(0, 1, 21), STANDARD, {n: v for n, v in values.items() if n in unit.parameters})
    if JAW not in turns.rotations:
        raise entry.error(f"the unit of a <VisimeSpec> must turn the joint {JAW}")
    return float(to_rotation_vector(turns.rotations[JAW])[:, 0].max()) / JAW_ANGLE
