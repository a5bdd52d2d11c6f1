"""Bindings: which unit performs a behavior, and with which parameters. The format is Elckerlyc's, plus aliases."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from realizer.base.errors import RealizerError, unknown
from realizer.base.spellings import Spellings
from realizer.base.xml import Element
from realizer.bml.namespaces import prefixed
from realizer.bml.vocabulary import BEHAVIORS
from realizer.body.unit import MotionUnit
from realizer.lexicon.text import sign_key
from realizer.physics import controllers

_KINDS = {"gesturebinding": ("gesture", "head", "posture"), "facebinding": ("faceLexeme",)}
_HANDS = {
    "LEFT_HAND": re.compile(r"_L(Arm)?(_|$)|Lf\d+$", re.IGNORECASE),
    "RIGHT_HAND": re.compile(r"_R(Arm)?(_|$)|Rt\d+$", re.IGNORECASE),
    "BOTH_HANDS": re.compile(r"_(B|Arms)(_|$)|Bt\d+$", re.IGNORECASE),
}

ROOTS = {
    "gesturebinding": ("MotionUnitSpec", "RestPoseSpec", "RestGazeSpec", "TimedMotionUnitSpec", "Alias"),
    "facebinding": ("FaceUnitSpec", "Alias"),
}
_SHIFTS = {"RestPoseSpec": "posture", "RestGazeSpec": "gazeShift"}
_FACES_BUILT_IN = ("ext:faceFacs", "bmlt:facemorph", "bmlt:facekeyframe", "murml:murmlface")
"""These say all by themselves."""
_CONTROLLED = ("bmlt:controller", "gesture", "head", "posture")

IN_MURML = "MURML"
_FILES = ("ProcAnimation", "KeyPoses", "Keyframe", "SkeletonPose", IN_MURML)
_BY_CLASS = ("class", "Gesture", "PhysicalController", "Transition")
_FACE_TYPES = ("FacePose", "AU", "Morph", "Plutchik", "FACS", "FACS2Morph", "AU2Morph")
_TYPES = {
    "MotionUnit": (*_FILES, *_BY_CLASS, controllers.COMPOUND),
    "TimedMotionUnit": (IN_MURML,),
    "RestPose": (*_FILES, *_BY_CLASS),
    "RestGaze": ("class",),
    "FaceUnit": (*_FACE_TYPES, "Keyframe", IN_MURML, "class"),
}
_ATTRIBUTES = ("type", "file", "class", "name", "filename", "facs2morphmappingresources", "facs2morphmappingfilename")

MOTION, FACE_FRAMES, BUILT_IN, UNSUPPORTED = "motion", "face frames", "built in", "unsupported"
CONTROLLER, COMPOUND = "controller", "compound controller"
_CONTROLLERS = (CONTROLLER, COMPOUND)

_CLASSES = {
    "ProcAnimationGestureMU": MOTION,
    **dict.fromkeys(("GazeMU", "DynamicGazeMU", "TweedGazeMU", "EyeGazeMU", "DynamicRestGaze"), BUILT_IN),
    **dict.fromkeys(("PointingMU", "DynamicPointingMU", "PerlinNoiseMU", "PhysicalBalanceRestPose"), BUILT_IN),
    **dict.fromkeys(("KeyframeMorphFU", "KeyframeFacsFU", "KeyframeFapsFU"), BUILT_IN),
    **dict.fromkeys(controllers.CLASSES, CONTROLLER),
}


@dataclass(frozen=True)
class Alias:
    """Where a behavior of this `kind` has one of the `names` for `key`, it means `lexeme`."""

    kind: str
    key: str
    names: Sequence[str]
    lexeme: str
    defaults: Mapping[str, str]
    source: Element

    def has(self, name: str) -> bool:
        """Letter case aside, and with or without a category, as in Greta's `deictic=You_Ges_R`."""
        return any(map(self._pattern.match, (name, name.partition("=")[2], underscored(name))))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(fnmatch.translate, self.names)), re.IGNORECASE)


def underscored(name: str) -> str:
    """`thank you`, `thank-you` and `thankYou` with an underscore between their words."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", name)


def mode_in(name: str) -> str:
    """The hands that Greta's and SmartBody's names tell of, as in `Greet_Ges_R` and `Idle_LArm_You`; or none."""
    return next((mode for mode, sign in _HANDS.items() if sign.search(name)), "")


def read_aliases(root: Element) -> list[Alias]:
    """The aliases in a `<gesturebinding>` or `<facebinding>`."""
    return [_read_alias(alias, _KINDS[root.name]) for alias in root if alias.name == "Alias"]


def _read_alias(alias: Element, kinds: tuple[str, ...]) -> Alias:
    kind = alias.choice("type", kinds)
    if kind == "posture":
        alias.allow("type", "names", "lexeme", "part")
        key = alias.string("part", "").upper() or "stance"
    else:
        alias.allow("type", "names", "lexeme")
        key = "lexeme"
    defaults = {}
    for default in alias.children("parameterdefault"):
        default.allow("name", "value")
        defaults[default.string("name")] = default.string("value")
    return Alias(kind, key, alias.string("names").split(), alias.string("lexeme"), defaults, alias)


@dataclass(frozen=True, slots=True)
class Binding:
    """One entry of a binding file: a behavior whose attributes meet its `constraints` is performed by its `unit`."""

    kind: str
    """The behavior's element name; `posture` for a rest pose."""
    constraints: Mapping[str, str]
    mapped: Mapping[str, str]
    """From a behavior's attribute or parameter to the unit's parameter."""
    defaults: Mapping[str, str]
    type: str
    """`MOTION`, `FACE_FRAMES`, `CONTROLLER`, `COMPOUND`, `FacePose`, `AU`, `Morph` or `Plutchik`."""
    unit: str
    """Its name in the library, or a controller's class."""
    source: Element
    fault: RealizerError | None = None
    """Why it cannot be used."""
    inline: MotionUnit | None = None
    """A unit that is written in the entry, and so has no name."""

    def matches(self, attributes: Mapping[str, str]) -> bool:
        """Whether every constraint holds, letter case aside."""
        return all(attributes.get(name, "").lower() == value.lower() for name, value in self.constraints.items())

    def parameters(self, attributes: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
        """The unit's parameters: the defaults, then mapped `attributes`, then those `given` by name."""
        mapped = {self.mapped[name]: value for name, value in attributes.items() if name in self.mapped}
        return {**self.defaults, **mapped, **{self.mapped.get(name, name): v for name, v in given.items()}}


class Bindings:
    """All the entries of a lexicon, in order. The first that matches a behavior wins.

    A lexeme that has none may have an alias, be spelled otherwise, or be one of the `signs` for others. An alias of
    an unknown lexeme is an error.
    """

    def __init__(
        self, entries: Iterable[Binding], signs: Mapping[str, Sequence[str]], aliases: Iterable[Alias]
    ) -> None:
        self._signs = signs
        every = list(entries)
        self._usable = [entry for entry in every if not entry.fault]
        self.entries = [entry for entry in self._usable if entry.type not in _CONTROLLERS]
        self.controllers = [entry for entry in self._usable if entry.type in _CONTROLLERS]
        self.unusable = [entry for entry in every if entry.fault]
        self.posture_parts = list(dict.fromkeys(k for e in self.entries if e.kind == "posture" for k in e.constraints))
        """`stance`, and each part of the body that has poses."""
        self._aliases = list(aliases)
        self._bound = {(e.kind, key, value.lower()) for e in self.entries for key, value in e.constraints.items()}
        values = defaultdict(set)
        for entry in self._usable:
            for key, value in entry.constraints.items():
                values[entry.kind, key].add(value.lower())
        self._spellings = {place: Spellings(names) for place, names in values.items()}
        for alias in self._aliases:
            if (alias.kind, alias.key, alias.lexeme.lower()) not in self._bound:
                raise alias.source.error(unknown("lexeme", alias.lexeme, self.by_value(alias.kind, alias.key)))

    def find(self, kind: str, attributes: Mapping[str, str], key: str | None = None) -> Binding | None:
        """The entry for a behavior, if there is one; of those that ask something of `key`, if that is given."""
        if entry := _first(self.entries, kind, attributes, key) or self._by_alias(kind, attributes, key):
            return entry
        name = key or "lexeme"
        written = attributes.get(name, "")
        tags = self._signs.get(sign_key(written)) or self._signs.get(sign_key(underscored(written)), ())
        meant = [self._respelled(kind, attributes), *({**attributes, name: tag} for tag in tags)]
        return next(filter(None, (_first(self.entries, kind, each, key) for each in meant)), None)

    def _respelled(self, kind: str, attributes: Mapping[str, str]) -> dict[str, str]:
        """With names such as `thumbs-up` and `thumbsUp` as the entries spell them."""
        respelled = dict(attributes)
        for key, value in attributes.items():
            if value[:1].isalpha() and (spellings := self._spellings.get((kind, key))):
                respelled[key] = spellings.get(underscored(value).lower()) or value
        return respelled

    def mode_of(self, lexeme: str) -> str:
        """The hands that a gesture's name asks of whatever stands in for it. One with an entry asks nothing."""
        return "" if ("gesture", "lexeme", lexeme.lower()) in self._bound else mode_in(lexeme)

    def _by_alias(self, kind: str, attributes: Mapping[str, str], key: str | None) -> Binding | None:
        """An alias counts only for a name that has no entry of its own."""
        meant: dict[str, Alias] = {}
        for alias in self._aliases:
            name = attributes.get(alias.key, "") if alias.kind == kind and alias.key not in meant else ""
            if name and (kind, alias.key, name.lower()) not in self._bound and alias.has(name):
                meant[alias.key] = alias
        renamed = {**attributes, **{name: alias.lexeme for name, alias in meant.items()}}
        entry, own = _first(self.entries, kind, renamed, key), meant.get(key or "lexeme")
        return replace(entry, defaults={**entry.defaults, **own.defaults}) if entry and own else entry

    def controller(self, kind: str, attributes: Mapping[str, str], key: str | None = None) -> Binding | None:
        """The entry for a behavior, if that is a physical controller. `find` does not see those."""
        if not self.controllers:
            return None
        spellings = (attributes, self._respelled(kind, attributes))
        entry = next(filter(None, (_first(self._usable, kind, each, key) for each in spellings)), None)
        return entry if entry and entry.type in _CONTROLLERS else None

    def refuse_unusable(self, kind: str, attributes: Mapping[str, str]) -> None:
        """Raise the fault of an entry that would have matched."""
        if (entry := _first(self.unusable, kind, attributes, None)) and entry.fault:
            raise entry.fault.with_traceback(None)

    def require(self, kind: str, attributes: Mapping[str, str], key: str, what: str) -> Binding:
        """The entry that `find` gives, or an error that lists the values of the attribute `key` that have one."""
        if entry := self.find(kind, attributes, key if kind == "posture" else None):
            return entry
        self.refuse_unusable(kind, attributes)
        raise RealizerError(unknown(what, attributes.get(key, ""), self.by_value(kind, key)))

    def by_value(self, kind: str, key: str) -> dict[str, Binding]:
        """For each value that entries of `kind` ask of the attribute `key`, the first such entry."""
        found: dict[str, Binding] = {}
        for entry in self.entries:
            if entry.kind == kind and key in entry.constraints:
                found.setdefault(entry.constraints[key], entry)
        return found


def _first(entries: Iterable[Binding], kind: str, attributes: Mapping[str, str], key: str | None) -> Binding | None:
    fitting = (entry for entry in entries if entry.kind == kind and entry.matches(attributes))
    return next((entry for entry in fitting if key is None or key in entry.constraints), None)


def read_bindings(root: Element) -> list[Binding]:
    """The entries of a `<gesturebinding>` or `<facebinding>`, but for those that bind what is built in."""
    if root.name not in ROOTS:
        raise root.error(unknown("kind of binding", root.name, ROOTS))
    root.allow("version")
    root.choice("version", ("1",), "1")
    specs = (spec for spec in root.children(*ROOTS[root.name]) if spec.name != "Alias")
    return [entry for spec in specs if (entry := _read_entry(spec))]


def _read_entry(spec: Element) -> Binding | None:
    spec.allow("type", "namespace")
    unit_element = spec.name.removesuffix("Spec")
    children: dict[str, Element] = {}
    for child in spec.children("constraints", "parametermap", "parameterdefaults", unit_element):
        if children.setdefault(child.name, child) is not child:
            raise child.error(f"<{spec.name}> may have only one <{child.name}>")
    if unit_element not in children:
        raise spec.error(f"<{spec.name}> needs a <{unit_element}>")
    unit = children[unit_element]

    def items(group: str, item: str, *attributes: str) -> list[Element]:
        found = list(children[group].children(item)) if group in children else []
        for element in found:
            element.allow(*attributes)
        return found

    constraints = {
        prefixed(item.string("namespace", ""), item.string("name")): item.string("value")
        for item in items("constraints", "constraint", "name", "value", "namespace")
    }
    mapped = {item.string("src"): item.string("dst") for item in items("parametermap", "parameter", "src", "dst")}
    defaults = {
        item.string("name"): item.string("value")
        for item in items("parameterdefaults", "parameterdefault", "name", "value")
    }
    kind = _SHIFTS.get(spec.name) or prefixed(spec.string("namespace", ""), spec.string("type"))
    unit_type, name = _read_unit(unit, defaults)
    if unit_type == BUILT_IN or kind in _FACES_BUILT_IN:
        return None
    if unit_type in _CONTROLLERS and (spec.name != "MotionUnitSpec" or kind not in _CONTROLLED):
        unit_type, name = UNSUPPORTED, f"a controller needs a <MotionUnitSpec> for one of: {', '.join(_CONTROLLED)}"
    if kind == "posture" and "part" in constraints:
        unit_type, name = UNSUPPORTED, "it asks for `part`, which only the draft of BML gave a <posture>"
    if spec.name == "TimedMotionUnitSpec" and (kind not in BEHAVIORS or kind == "faceLexeme"):
        unit_type, name = UNSUPPORTED, f"a <{spec.name}> cannot bind <{kind}>"
    if unit_type == UNSUPPORTED:
        return Binding(kind, constraints, mapped, defaults, unit_type, "", unit, unit.error(name))
    if kind not in BEHAVIORS:
        raise spec.error(f"on <{spec.name}>: {unknown('type', kind, BEHAVIORS)}")
    if (unit_element == "FaceUnit") != (kind == "faceLexeme"):
        raise spec.error(f"a <{spec.name}> cannot bind <{kind}>; a <FaceUnitSpec> binds <faceLexeme>, and only that")
    return Binding(kind, constraints, mapped, defaults, unit_type, name, unit)


def _read_unit(unit: Element, defaults: Mapping[str, str]) -> tuple[str, str]:
    """The `type` and the `unit` of a `Binding`, from its `<MotionUnit>`, `<FaceUnit>` or the like, and its parameters.

    A Java class is looked up by its last name, and never loaded. For `UNSUPPORTED`, the cause takes the unit's place.
    """
    unit.allow(*_ATTRIBUTES)
    kind = unit.choice("type", _TYPES[unit.name])
    if kind in _FILES:
        return FACE_FRAMES if unit.name == "FaceUnit" else MOTION, unit.string("file", "" if kind == IN_MURML else None)
    if kind in _BY_CLASS:
        name = unit.string("class").rpartition(".")[2]
        if name not in _CLASSES:
            return UNSUPPORTED, unknown("class", name, _CLASSES)
        if _CLASSES[name] == MOTION:
            return MOTION, unit.string("file", defaults.get("file"))
        return _CLASSES[name], name
    if kind == controllers.COMPOUND:
        return COMPOUND, unit.string("file")
    if kind in ("FacePose", "FACS", "FACS2Morph"):
        return "FacePose", unit.string("name" if kind == "FacePose" else "filename")
    return kind.removesuffix("2Morph"), ""
