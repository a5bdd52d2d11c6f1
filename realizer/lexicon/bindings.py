"""Bindings: which unit performs a behavior, and with which parameters. The format is Elckerlyc's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import Element
from realizer.bml.namespaces import prefixed
from realizer.bml.vocabulary import BEHAVIORS

ROOTS = {"gesturebinding": ("MotionUnitSpec", "RestPoseSpec"), "facebinding": ("FaceUnitSpec",)}
_UNITS = {
    "MotionUnitSpec": ("MotionUnit", ("ProcAnimation", "KeyPoses"), "file"),
    "RestPoseSpec": ("RestPose", ("ProcAnimation", "KeyPoses"), "file"),
    "FaceUnitSpec": ("FaceUnit", ("FacePose",), "name"),
}
"""For each kind of entry: the element that names its unit, the unit's types, and the attribute with the name."""


@dataclass(frozen=True, slots=True)
class Binding:
    """One entry."""

    kind: str
    """The behavior's element name; `posture` for a rest pose."""
    constraints: Mapping[str, str]
    mapped: Mapping[str, str]
    """From a behavior's attribute or parameter to the unit's parameter."""
    defaults: Mapping[str, str]
    unit: str
    source: Element

    def matches(self, attributes: Mapping[str, str]) -> bool:
        """Whether every constraint holds, letter case aside."""
        return all(attributes.get(name, "").lower() == value.lower() for name, value in self.constraints.items())

    def parameters(self, attributes: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
        """The unit's parameters: the defaults, then mapped `attributes`, then those `given` by name."""
        mapped = {self.mapped[name]: value for name, value in attributes.items() if name in self.mapped}
        return {**self.defaults, **mapped, **{self.mapped.get(name, name): v for name, v in given.items()}}


class Bindings:
    """Entries in order. The first that matches wins."""

    def __init__(self, entries: Iterable[Binding]) -> None:
        self.entries = list(entries)

    def find(self, kind: str, attributes: Mapping[str, str]) -> Binding | None:
        """The entry for a behavior, if there is one."""
        return next((entry for entry in self.entries if entry.kind == kind and entry.matches(attributes)), None)

    def require(self, kind: str, attributes: Mapping[str, str], key: str, what: str) -> Binding:
        """The same, or an error that lists the values of the attribute `key` that have an entry."""
        if entry := self.find(kind, attributes):
            return entry
        raise RealizerError(unknown(what, attributes.get(key, ""), self.by_value(kind, key)))

    def by_value(self, kind: str, key: str) -> dict[str, Binding]:
        """For each value that entries of `kind` ask of the attribute `key`, the first such entry."""
        found: dict[str, Binding] = {}
        for entry in self.entries:
            if entry.kind == kind and key in entry.constraints:
                found.setdefault(entry.constraints[key], entry)
        return found


def read_bindings(root: Element) -> list[Binding]:
    """The entries of a `<gesturebinding>` or `<facebinding>`."""
    if root.name not in ROOTS:
        raise root.error(unknown("kind of binding", root.name, ROOTS))
    root.allow("version")
    root.choice("version", ("1",), "1")
    return [_read_entry(spec) for spec in root.children(*ROOTS[root.name])]


def _read_entry(spec: Element) -> Binding:
    spec.allow("type", "namespace")
    unit_element, unit_types, name_attribute = _UNITS[spec.name]
    children: dict[str, Element] = {}
    for child in spec.children("constraints", "parametermap", "parameterdefaults", unit_element):
        if children.setdefault(child.name, child) is not child:
            raise child.error(f"<{spec.name}> may have only one <{child.name}>")
    if unit_element not in children:
        raise spec.error(f"<{spec.name}> needs a <{unit_element}>")
    unit = children[unit_element]
    unit.allow("type", name_attribute)
    unit.choice("type", unit_types)

    def pairs(group: str, item: str, key: str, value: str) -> dict[str, str]:
        items = list(children[group].children(item)) if group in children else []
        for element in items:
            element.allow(key, value)
        return {element.string(key): element.string(value) for element in items}

    kind = "posture" if spec.name == "RestPoseSpec" else prefixed(spec.string("namespace", ""), spec.string("type"))
    if kind not in BEHAVIORS:
        raise spec.error(f"on <{spec.name}>: {unknown('type', kind, BEHAVIORS)}")
    return Binding(
        kind=kind,
        constraints=pairs("constraints", "constraint", "name", "value"),
        mapped=pairs("parametermap", "parameter", "src", "dst"),
        defaults=pairs("parameterdefaults", "parameterdefault", "name", "value"),
        unit=unit.string(name_attribute),
        source=unit,
    )
