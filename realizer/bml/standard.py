"""Files in strict BML 1.0: checking one against our schema, and writing a translated block as one."""

import re
from collections.abc import Mapping
from functools import cache

from lxml import etree

from realizer.base.errors import RealizerError
from realizer.base.files import data_folder
from realizer.base.xml import Element
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.namespaces import CORE, PREFIXES, prefixed
from realizer.bml.vocabulary import FACE_POINTS, GESTURE_POINTS

_QUALIFIED = re.compile(r"\{([^{}']*)\}(\w+)")
_OWN = (CORE, "", *PREFIXES.values())

_POINTS = (*GESTURE_POINTS, *FACE_POINTS)
_INDENT = "  "
_WORDS = ("text", "description")


def violations(data: bytes, file: str) -> list[RealizerError]:
    """All that the realizer forgives in a block that it can read, and the standard does not."""
    document = read_block(data, file)
    dialect, found = translate(document).dialect, _violations(data, document)
    if dialect and found:
        return [document.error(f"this is in the dialect of {dialect}; `realizer convert` writes it as BML 1.0"), *found]
    return found


def _violations(data: bytes, document: Element) -> list[RealizerError]:
    file = document.file
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        return [RealizerError(f"as it stands, it is not well-formed XML: {error.msg}", file=file, line=error.lineno)]
    if root.tag != f"{{{CORE}}}bml":
        return [document.error(f'it must begin <bml xmlns="{CORE}"')]
    _remove_extensions(root)
    schema = _schema()
    schema.validate(root)
    return [RealizerError(_plain(entry.message), file=file, line=entry.line) for entry in schema.error_log]


def _remove_extensions(root: etree._Element) -> None:
    """The standard allows any element or attribute of another namespace."""
    for node in list(root.iter("{*}*")):
        for key in [key for key in node.attrib if (etree.QName(key).namespace or "") not in _OWN]:
            del node.attrib[key]
        if (parent := node.getparent()) is not None and (etree.QName(node).namespace or "") not in _OWN:
            parent.remove(node)


@cache
def _schema() -> etree.XMLSchema:
    return etree.XMLSchema(file=str(data_folder("bml_schemas") / "bml.xsd"))


def _plain(message: str) -> str:
    return _QUALIFIED.sub(lambda name: prefixed(name[1], name[2]), message)


def write_block(root: Element) -> bytes:
    """A translated block as a file, with one element to a line. Words and whatever is not BML stay as they are."""
    keys = (key for element in root.walk() for key in (f"{{{element.namespace}}}", *element.attributes))
    used = {key.partition("}")[0].removeprefix("{") for key in keys}
    tree = _built(root, None, depth=0, prefixes={name: uri for name, uri in PREFIXES.items() if uri in used})
    return etree.tostring(tree, xml_declaration=True, encoding="UTF-8") + b"\n"


def _built(
    element: Element, parent: etree._Element | None, depth: int | None, prefixes: Mapping[str, str] = {}
) -> etree._Element:
    """`element` as a child of `parent`. With no `depth`, it is not indented."""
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
