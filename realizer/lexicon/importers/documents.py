"""Writing XML for people to read and change."""

from lxml import etree


def document(root: etree._Element) -> bytes:
    """The whole file, indented, in UTF-8."""
    etree.indent(root)
    return etree.tostring(root, encoding="utf-8") + b"\n"
