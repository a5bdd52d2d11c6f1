"""A translated block as a file."""

from collections.abc import Mapping

from lxml import etree

from realizer.base.xml import Element
from realizer.bml.namespaces import CORE, PREFIXES
from realizer.bml.vocabulary import FACE_POINTS, GESTURE_POINTS

_POINTS = (*GESTURE_POINTS, *FACE_POINTS)
_INDENT = "  "
_WORDS = ("text", "description")


def written(root: Element) -> bytes:
    """With one element to a line, but for words and whatever is not BML: those stay exactly as they are."""
    keys = (key for element in root.walk() for key in (f"{{{element.namespace}}}", *element.attributes))
    used = {key.partition("}")[0].removeprefix("{") for key in keys}
    tree = _built(root, None, depth=0, prefixes={name: uri for name, uri in PREFIXES.items() if uri in used})
    return etree.tostring(tree, xml_declaration=True, encoding="UTF-8") + b"\n"


def _built(
    element: Element, parent: etree._Element | None, depth: int | None, prefixes: Mapping[str, str] = {}
) -> etree._Element:
    """With no `depth`, it is not laid out."""
    is_unit = depth is not None and element.name[0].isupper()
    namespace = "" if is_unit or (parent is not None and not parent.nsmap[None]) else element.namespace
    tag = f"{{{namespace}}}{element.name}" if namespace else element.name
    attributes = dict(sorted(element.attributes.items(), key=lambda item: (item[0] != "id", item[0] in _POINTS)))
    if parent is None:
        node = etree.Element(tag, attributes, dict([(None, CORE), *prefixes.items()]))
    else:
        own = {} if namespace in PREFIXES.values() else {None: namespace}
        node = etree.SubElement(parent, tag, attributes, own)
    if depth is None or is_unit or element.name in _WORDS or element.text.strip():
        for item in element.content:
            if isinstance(item, Element):
                _built(item, node, None)
            elif len(node):
                node[-1].tail = (node[-1].tail or "") + item
            else:
                node.text = (node.text or "") + item
    elif children := [_built(child, node, depth + 1) for child in element]:
        node.text = f"\n{_INDENT * (depth + 1)}"
        for child in children:
            child.tail = node.text
        children[-1].tail = f"\n{_INDENT * depth}"
    return node
