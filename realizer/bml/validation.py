"""Holding a file to BML 1.0: to XML as it stands, and to our schema."""

import re
from functools import cache

from lxml import etree

from realizer.base.data import data_folder
from realizer.base.errors import RealizerError
from realizer.base.xml import Element
from realizer.bml.dialects.translation import read_block, translate
from realizer.bml.namespaces import CORE, PREFIXES, prefixed

_QUALIFIED = re.compile(r"\{([^{}']*)\}(\w+)")
_OWN = (CORE, "", *PREFIXES.values())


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
