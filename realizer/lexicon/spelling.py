"""Users' motion units and bindings with names in another letter case, spelled as the schemas have them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from realizer.base.errors import RealizerError, naming_file
from realizer.base.files import data_folder
from realizer.base.limits import limits
from realizer.base.spellings import Spellings
from realizer.base.xml import Element, read_xml, read_xml_file, split_documents
from realizer.bml.namespaces import MURML_ROOT
from realizer.body.face import SHAPES
from realizer.body.joints import JOINTS, STAND_INS

_SCHEMAS = (("motion_unit.xsd", "key_poses.xsd"), ("binding.xsd",), ("murml_description.xsd",))
_BEGINS_AS_MURML = re.compile(rf"(?:\s+|<!--.*?-->|<[?!](?!--)[^>]*>)*+<(\w+:)?{MURML_ROOT}", re.S | re.I)
_JOINTS = Spellings([*JOINTS, *STAND_INS], str.lower)
_SHAPES = Spellings(SHAPES, str.lower)


class _Names(NamedTuple):
    element: Spellings
    attribute: Spellings


def read_document(data: bytes, file: str, prefixes: Mapping[str, str] = {}) -> Element:
    """A user's file, `respelled`. Only one in MURML may have several roots, which become the children of one."""
    try:
        return respelled(read_xml(data, file, prefixes))
    except RealizerError:
        with naming_file(file):
            texts = split_documents(data, MURML_ROOT, limits().keys_in_unit)
        if len(texts) < 2 or not _BEGINS_AS_MURML.match(texts[0]):
            raise
    roots = tuple(respelled(read_xml(text, file, prefixes)) for text in texts)
    return replace(roots[0], content=roots)


def respelled(root: Element) -> Element:
    """A unit or binding with its names as the schemas spell them. Any other name stays, for its reader to judge."""
    names = _names().get(root.name.lower())
    return _respelled(root, names) if names else root


def _respelled(element: Element, names: _Names) -> Element:
    name, attributes = names.element.get(element.name) or element.name, {}
    for key, value in element.attributes.items():
        meant = names.attribute.get(key) or key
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
def _names() -> dict[str, _Names]:
    """By root, in lower case. Each has its own: a unit has a `<Parameter>`, and a controller a `<parameter>`."""
    found = {}
    for files in _SCHEMAS:
        top = [node for file in files for node in read_xml_file(data_folder("bml_schemas") / file)]
        for root in top:
            if root.name == "element":
                nodes = _reached(root, top)
                found[root.string("name").lower()] = _Names(_declared(nodes, "element"), _declared(nodes, "attribute"))
    return found


def _declared(nodes: list[Element], kind: str) -> Spellings:
    return Spellings([node.string("name", "") for node in nodes if node.name == kind], str.lower)


def _reached(root: Element, top: list[Element]) -> list[Element]:
    """All in the declaration of `root`, and in those that it refers to."""
    reached, left = list(root.walk()), [node for node in top if node is not root]
    for node in reached:  # It grows on the way.
        wanted = {node.attributes.get(link) for link in ("ref", "type", "base")} - {None}
        reached += [inner for other in left if other.attributes.get("name") in wanted for inner in other.walk()]
        left = [other for other in left if other.attributes.get("name") not in wanted]
    return reached
