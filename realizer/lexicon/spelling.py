"""Users' motion units and bindings with names in another letter case, spelled as the schemas have them."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from realizer.base.data import data_folder
from realizer.base.spellings import Spellings
from realizer.base.xml import Element, read_xml_file
from realizer.body.face import SHAPES
from realizer.body.joints import JOINTS, STAND_INS

_SCHEMAS = (("motion_unit.xsd", "key_poses.xsd"), ("binding.xsd",))
_JOINTS = Spellings([*JOINTS, *STAND_INS], str.lower)
_SHAPES = Spellings(SHAPES, str.lower)


class _Names(NamedTuple):
    roots: Spellings
    elements: Spellings
    attributes: Spellings


def read_own_file(path: Path) -> Element:
    """A file of the user's."""
    return respelled(read_xml_file(path))


def respelled(root: Element) -> Element:
    """A name that no schema has stays, for the reader to take or to tell of."""
    names = next((names for names in _names() if names.roots.get(root.name)), None)
    return _respelled(root, names) if names else root


def _respelled(element: Element, names: _Names) -> Element:
    name, attributes = names.elements.get(element.name) or element.name, {}
    for key, value in element.attributes.items():
        meant = names.attributes.get(key) or key
        attributes[key if meant in element.attributes or meant in attributes else meant] = _value(name, meant, value)
    content = tuple(item if isinstance(item, str) else _respelled(item, names) for item in element.content)
    return replace(element, name=name, attributes=attributes, content=content)


def _value(element: str, attribute: str, value: str) -> str:
    if (element, attribute) == ("Shape", "name"):
        return _SHAPES.get(value.strip()) or value
    if attribute in ("target", "parts") and element not in ("Mapping", "FaceInterpolator"):
        return re.sub(r"\w+", lambda word: _JOINTS.get(word[0]) or word[0], value)
    return value


@cache
def _names() -> list[_Names]:
    def named(kind: str, nodes: list[Element]) -> Spellings:
        return Spellings((node.string("name", "") for node in nodes if node.name == kind), str.lower)

    found = []
    for files in _SCHEMAS:
        schemas = [read_xml_file(data_folder("bml_schemas") / file) for file in files]
        top, every = [node for schema in schemas for node in schema], [n for schema in schemas for n in schema.walk()]
        found.append(_Names(named("element", top), named("element", every), named("attribute", every)))
    return found
