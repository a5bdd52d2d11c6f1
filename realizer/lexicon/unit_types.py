"""What a binding's `type` and `class` stand for. A Java class is looked up here by its last name, and never loaded."""

from collections.abc import Mapping
from typing import NamedTuple

from realizer.base.errors import unknown
from realizer.base.xml import Element
from realizer.physics import controllers

_FILES = ("ProcAnimation", "KeyPoses", "Keyframe", "SkeletonPose")
_BY_CLASS = ("class", "Gesture", "PhysicalController", "Transition")
_TYPES = {
    "MotionUnit": (*_FILES, *_BY_CLASS, controllers.COMPOUND),
    "TimedMotionUnit": ("MURML",),
    "RestPose": (*_FILES, *_BY_CLASS),
    "RestGaze": ("class",),
    "FaceUnit": ("FacePose", "AU", "Morph", "Plutchik", "FACS", "FACS2Morph", "AU2Morph", "Keyframe", "class"),
}
_ATTRIBUTES = ("type", "file", "class", "name", "filename", "facs2morphmappingresources", "facs2morphmappingfilename")

MOTION, FACE_FRAMES, BUILT_IN, UNSUPPORTED = "motion", "face frames", "built in", "unsupported"
CONTROLLER, COMPOUND = "controller", "compound controller"

_CLASSES = {
    "ProcAnimationGestureMU": MOTION,
    **dict.fromkeys(("GazeMU", "DynamicGazeMU", "TweedGazeMU", "EyeGazeMU", "DynamicRestGaze"), BUILT_IN),
    **dict.fromkeys(("PointingMU", "DynamicPointingMU", "PerlinNoiseMU", "PhysicalBalanceRestPose"), BUILT_IN),
    **dict.fromkeys(("KeyframeMorphFU", "KeyframeFacsFU", "KeyframeFapsFU"), BUILT_IN),
    **dict.fromkeys(controllers.CLASSES, CONTROLLER),
}


class UnitName(NamedTuple):
    """What performs an entry."""

    type: str
    """One of the constants above, or `FacePose`, `AU`, `Morph` or `Plutchik`."""
    name: str = ""
    """Its name in the library; a controller's class; or why it is not supported."""


def read_unit_name(unit: Element, defaults: Mapping[str, str]) -> UnitName:
    """From a `<MotionUnit>`, `<FaceUnit>` or the like, and the parameters that its entry gives it."""
    unit.allow(*_ATTRIBUTES)
    kind = unit.choice("type", _TYPES[unit.name])
    if kind in _FILES:
        return UnitName(FACE_FRAMES if unit.name == "FaceUnit" else MOTION, unit.string("file"))
    if kind in _BY_CLASS:
        name = unit.string("class").rpartition(".")[2]
        if name not in _CLASSES:
            return UnitName(UNSUPPORTED, unknown("class", name, _CLASSES))
        if _CLASSES[name] == MOTION:
            return UnitName(MOTION, unit.string("file", defaults.get("file")))
        return UnitName(_CLASSES[name], name)
    if kind == controllers.COMPOUND:
        return UnitName(COMPOUND, unit.string("file"))
    if kind == "MURML":
        return UnitName(UNSUPPORTED, f"{kind} is not supported")
    if kind in ("FacePose", "FACS", "FACS2Morph"):
        return UnitName("FacePose", unit.string("name" if kind == "FacePose" else "filename"))
    return UnitName(kind.removesuffix("2Morph"))
