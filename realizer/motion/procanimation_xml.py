"""Reading a `<ProcAnimation>`. A `<SkeletonInterpolator>` or `<SkeletonPose>` is one that has nothing else in it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.namespaces import MURML_ROOT
from realizer.body.joints import ROOT, STAND_INS, mirrored
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.unit import Durations
from realizer.formats.interpolator import INTERPOLATOR_ELEMENTS, known_joint, read_interpolator
from realizer.motion.formula import CONSTANTS, Formula
from realizer.motion.key_positions import in_order, out_of_order
from realizer.motion.procanimation import BUILT_IN, LIMBS, Effector, Key, ProcAnimation

UNIT_ROOTS = ("ProcAnimation", "KeyPoses", *INTERPOLATOR_ELEMENTS, MURML_ROOT)

_FORMULA_COUNTS = {"euler": 3, "quaternion": 4, "axisangles": 4}
_ELEMENTS = ("Parameter", "KeyPosition", "Rotation", "Keyframes", "EndEffector", "Include", *INTERPOLATOR_ELEMENTS)
_DEEPEST_INCLUDE = 4
_DIGITS = 9
"""Times and durations are divided by, so a vanishing one has to count as zero."""

Include = Callable[[str], Element]
"""Finds another unit's document by its name."""


def read_procanimation(root: Element, include: Include) -> ProcAnimation:
    """The unit that `root` describes."""
    if root.name in INTERPOLATOR_ELEMENTS:
        motion = read_interpolator(root)
        return ProcAnimation(_around(motion.duration), in_order({}), {}, {}, {}, [motion])
    if root.name != "ProcAnimation":
        raise root.error(f"<{root.name}> is not a motion unit; those are {', '.join(f'<{n}>' for n in UNIT_ROOTS)}")
    root.allow("prefDuration", "minDuration", "maxDuration", "description", "version")
    root.choice("version", ("1",), "1")
    reader = _Reader(include)
    reader.read(root, depth=0)
    turns = defaultdict(list)
    for joint, keys in (reader.keyframes | reader.rotations).items():
        turns[STAND_INS.get(joint, joint)].append(keys)
    undeclared = dict.fromkeys(sorted(reader.variables.difference(BUILT_IN)), 0.0)
    faults = []
    for point in out_of_order(reader.positions):
        message = f"the key position '{point}' ({reader.positions.pop(point):g}) is out of order, and is ignored"
        faults.append(RealizerError(message, file=root.file, line=reader.position_lines[point]))
    with root.locating_errors():
        positions = in_order(reader.positions)
    durations = _durations(root, max((motion.duration for motion in reader.motions), default=0.0))
    return ProcAnimation(
        durations, positions, undeclared | reader.parameters, dict(turns), reader.effectors, reader.motions, faults
    )


class _Reader:
    """Gathers the elements of one document, and of those that it includes."""

    def __init__(self, include: Include) -> None:
        self._include = include
        self._included: set[tuple[str, bool]] = set()
        self.parameters: dict[str, float] = {}
        self.positions: dict[str, float] = {}
        self.position_lines: dict[str, int] = {}
        self.rotations: dict[str, list[Key]] = {}
        self.keyframes: dict[str, list[Key]] = {}
        self.effectors: dict[str, Effector] = {}
        self.motions: list[RecordedMotion] = []
        self.variables: set[str] = set()

    def read(self, root: Element, depth: int) -> None:
        if root.name in INTERPOLATOR_ELEMENTS:
            self.motions.append(read_interpolator(root))
            return
        for element in root.children(*_ELEMENTS):
            match element.name:
                case "Parameter":
                    element.allow("sid", "value", "description")
                    self.parameters[_parameter_name(element)] = element.number("value")
                case "KeyPosition":
                    element.allow("id", "time", "weight")
                    self.positions[element.string("id")] = _canonical_time(element)
                    self.position_lines[element.string("id")] = element.line
                case "Rotation":
                    element.allow("target", "rotation", "local")
                    key = Key(0.0, "euler", self._formulas(element, "rotation", 3), element.flag("local", True))
                    self.rotations[_joint(element)] = [key]
                case "Keyframes":
                    self._read_keyframes(element)
                case "EndEffector":
                    self._read_effector(element)
                case "Include":
                    self._read_include(element, depth)
                case _:
                    self.read(element, depth)

    def _read_keyframes(self, element: Element) -> None:
        element.allow("target", "encoding")
        encoding = element.choice("encoding", _FORMULA_COUNTS, "euler")
        keys = []
        for frame in element.children("Keyframe"):
            frame.allow("time", "value", "local")
            formulas = self._formulas(frame, "value", _FORMULA_COUNTS[encoding])
            keys.append(Key(_canonical_time(frame), encoding, formulas, frame.flag("local", True)))
        if not 0 < len(keys) <= limits().keys_in_unit:
            raise element.error(f"<Keyframes> needs from 1 to {limits().keys_in_unit} <Keyframe> elements")
        self.keyframes[_joint(element)] = sorted(keys, key=lambda key: key.time)

    def _read_effector(self, element: Element) -> None:
        element.allow("target", "translation", "swivel", "local")
        target = element.choice("target", (*LIMBS, ROOT, "root"))
        (swivel,) = self._formulas(element, "swivel", 1, default="0")
        effector = Effector(self._formulas(element, "translation", 3), swivel, element.flag("local", False))
        self.effectors[ROOT if target == "root" else target] = effector

    def _read_include(self, element: Element, depth: int) -> None:
        element.allow("file", "mirror")
        name, mirror = element.string("file"), element.flag("mirror", False)
        if (name, mirror) in self._included or depth >= _DEEPEST_INCLUDE:
            raise element.error(f"'{name}' is included twice, or over {_DEEPEST_INCLUDE} files deep")
        self._included.add((name, mirror))
        try:
            document = self._include(name)
        except RealizerError as error:
            raise element.error(str(error)) from None
        if document.name in ("KeyPoses", MURML_ROOT):
            raise element.error(f"'{name}' is written as <{document.name}>, which cannot be included")
        other = _Reader(self._include)
        other.read(document, depth + 1)
        if mirror and other.effectors:
            raise element.error(f"'{name}' has an <EndEffector>; only rotations can be included mirrored")
        for own, theirs in ((self.rotations, other.rotations), (self.keyframes, other.keyframes)):
            for joint, keys in theirs.items():
                turned = [replace(key, mirrored=key.mirrored != mirror) for key in keys]
                own[mirrored(joint) if mirror else joint] = turned
        self.motions += [motion.mirror() if mirror else motion for motion in other.motions]
        self.effectors |= other.effectors
        self.parameters = other.parameters | self.parameters
        self.variables |= other.variables

    def _formulas(self, element: Element, name: str, count: int, default: str | None = None) -> tuple[Formula, ...]:
        texts = element.string(name, default).removesuffix(";").split(";")
        if len(texts) != count:
            raise element.error(f"'{name}' needs {count} formulas with ';' between them, not {len(texts)}")
        formulas = tuple(Formula(text, element.file, element.line) for text in texts)
        self.variables.update(*(formula.variables for formula in formulas))
        return formulas


def _parameter_name(element: Element) -> str:
    name = element.string("sid")
    if name == "t" or name in CONSTANTS:
        raise element.error(f"a parameter cannot be named '{name}': formulas give that name a value of their own")
    return name


def _joint(element: Element) -> str:
    return known_joint(element.string("target"), element)


def _canonical_time(element: Element) -> float:
    time = element.number("time")
    if not 0 <= time <= 1:
        raise element.error(f'time="{time:g}" on <{element.name}> must lie from 0 to 1')
    return round(time, _DIGITS)


def _durations(root: Element, recorded: float) -> Durations:
    names = "prefDuration", "minDuration", "maxDuration"
    preferred, shortest, longest = (round(root.number(name, 0.0), _DIGITS) for name in names)
    if not all(0 <= duration <= limits().seconds for duration in (preferred, shortest, longest)):
        raise root.error(f"a duration must lie from 0 to {limits().seconds:g} s")
    if recorded and not preferred:
        return replace(_around(recorded, shortest, longest), recorded=True)
    return _around(preferred or shortest or longest, shortest, longest)


def _around(preferred: float, shortest: float = 0.0, longest: float = 0.0) -> Durations:
    preferred = preferred or 1.0
    return Durations(preferred, min(shortest or 0.7 * preferred, preferred), max(longest or 1.5 * preferred, preferred))
