"""Reading XML safely, into an immutable tree that knows its lines."""

import codecs
import math
import re
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import cast

from lxml import etree

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.files import open_text, read_file
from realizer.base.limits import limits
from realizer.base.record import record

_SCHEMA_HINTS = "{http://www.w3.org/2001/XMLSchema-instance}"
_THOUSANDS = re.compile(r"\s*[+-]?[1-9][0-9]{0,2},[0-9]{3}\s*")
"""A decimal comma, or one that groups thousands?"""
_FENCED = re.compile(rb"^[ \t]*(?:`{3,}|~{3,})[\w-]*(.*?)(?:^[ \t]*(?:`{3,}|~{3,})|(?<=>)```|\Z)", re.M | re.DOTALL)
"""The closing fence may be missing: some language models stop at it."""
_INDENTED_DECLARATION = re.compile(rb"\A(\s+)(<\?xml\s[^>]*>)")
_UP_TO_ROOT_NAME = re.compile(rb"(?:[^<]+|<!--.*?-->|<[?!](?!--)[^>]*>)*+<[^\s/>\0]+(?=[\s/>])", re.DOTALL)
_DECLARATION = re.compile(r"\ufeff|<\?xml\s[^<>]*>")
_UNDECLARED_PREFIX = r"Namespace prefix (\S{1,80})\S* .*is not defined"

SECOND_DOCUMENT = "a second document begins here; a file or request holds one block, so send them one at a time"
_NO_ENTITIES = "the document declares entities, which are not allowed"
_TOO_DEEP = "elements are nested over {} deep"
_ADVICE = {
    "EntityRef": "a '&' must be written '&amp;'",
    "Entity '(.{1,40})' not defined": r"'&\1;' is not XML; write the character itself, or a '&' as '&amp;'",
    "Unescaped '<'": "a '<' in an attribute must be written '&lt;'; or look for missing or curly quotes before it",
    "StartTag: invalid element name": "a '<' in text must be written '&lt;'",
    "AttValue: .* expected|attribute name|attributes construct|String not": (
        'write attributes as id="a", in straight quotes; look for curly quotes or a no-break space'
    ),
    "Blank needed": "the XML declaration lacks a space, or declares UTF-16 for a file that is not saved as that",
    "Invalid bytes|not proper UTF-8": "this is not UTF-8; save it as that, or name its encoding in the XML declaration",
    "Char 0x0 ": "it has null bytes; save it as UTF-8, or as UTF-16 with a byte order mark",
    "Start tag expected": "it must begin with a tag, not with text, JSON, escaped markup or a Markdown fence in UTF-16",
    "declaration allowed only at the start": (
        "nothing may stand before the XML declaration; send one block at a time, and if it is UTF-16, save it as UTF-8"
    ),
    "Extra content": "there is more after the last closing tag; a file or request holds one block",
    _UNDECLARED_PREFIX: r"""the prefix '\1' needs an xmlns:\1="..." in the first tag""",
}
"""By libxml2's message: what the author can do about it."""


@record
class Element:
    """An XML element. Attributes of another namespace are keyed `{namespace}name`."""

    name: str
    namespace: str
    attributes: Mapping[str, str]
    content: tuple["Element | str", ...]
    line: int
    file: str | None = None

    def __iter__(self) -> Iterator["Element"]:
        return iter([item for item in self.content if isinstance(item, Element)])

    @property
    def text(self) -> str:
        """The text directly inside."""
        return "".join([item for item in self.content if isinstance(item, str)])

    def walk(self) -> Iterator["Element"]:
        """This element and all below it."""
        yield self
        for child in self:
            yield from child.walk()

    def error(self, message: str) -> RealizerError:
        """An error that points at this element."""
        return RealizerError(message, file=self.file, line=self.line)

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """An error inside the `with` that names no file is raised as one of this element."""
        try:
            yield
        except RealizerError as error:
            raise (error if error.file else self.error(error.message)) from None

    def children(self, *allowed: str) -> Iterator["Element"]:
        """The child elements, each of which must have one of these names."""
        for child in self:
            if child.name not in allowed:
                raise child.error(f"in <{self.name}>: {unknown('element', child.name, allowed)}")
            yield child

    def allow(self, *names: str) -> None:
        """Refuse any attribute but these."""
        for name in self.attributes:
            if name not in names:
                raise self.error(f"on <{self.name}>: {unknown('attribute', name, names)}")

    def string(self, name: str, default: str | None = None) -> str:
        """An attribute, which is required unless it has a default."""
        value = self.attributes.get(name, "").strip() or default
        if value is None:
            raise self.error(f"<{self.name}> needs the attribute '{name}'")
        return value

    def number(self, name: str, default: float | None = None) -> float:
        """An attribute as a finite number."""
        if name not in self.attributes and default is not None:
            return default
        if (value := finite(text := self.string(name))) is None:
            raise self.error(f'{name}="{text[:80]}" on <{self.name}> {no_number(text)}')
        return value

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        """An attribute that is one of `choices` in any letter case, spelled as it is there."""
        if (value := self.string(name, default)) in choices:
            return value
        for choice in choices:
            if choice.lower() == value.lower():
                return choice
        raise self.error(f"on <{self.name}>: {unknown(name, value, choices)}")

    def flag(self, name: str, default: bool) -> bool:
        """An attribute that is `true` or `false`."""
        return self.choice(name, ("true", "false"), str(default)) == "true"


class _Parsers(threading.local):
    """Each thread has its own, since a parser keeps the warnings of its last document."""

    def __init__(self) -> None:
        # Text is already decoded, whatever encoding its declaration names.
        self.of_bytes, self.of_text = (
            etree.XMLParser(
                encoding=encoding, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
            )
            for encoding in (None, "utf-8")
        )


_PARSERS = _Parsers()


def finite(text: str) -> float | None:
    """The finite number that `text` spells, if it spells one beyond doubt. It may have a decimal comma."""
    try:
        value = float(text if "," not in text or _THOUSANDS.fullmatch(text) else text.replace(",", "."))
    except ValueError:
        return None
    # Python also reads "1_0" and the digits of other scripts, which XML does not count as numbers.
    return value if math.isfinite(value) and text.isascii() and "_" not in text else None


def no_number(text: str) -> str:
    """The end of a message that quotes `text`: why `finite` finds no number in it."""
    if _THOUSANDS.fullmatch(text):
        return f"is ambiguous: write {text.strip().replace(',', '.')} or {text.strip().replace(',', '')}"
    return "is not a number"


def read_xml(
    source: str | bytes, file: str | None = None, prefixes: Mapping[str, str] = {}, most_elements: float = math.inf
) -> Element:
    """Parse a document. Entities are refused, and nothing is fetched. These `prefixes` need no declaration."""
    data = _unwrapped(source.encode(errors="replace") if isinstance(source, str) else source, file)
    if not data.strip():
        raise RealizerError("the document is empty", file=file, line=1)
    parser = _PARSERS.of_text if isinstance(source, str) else _PARSERS.of_bytes
    root = _parse(data, parser, {"xsi": _SCHEMA_HINTS.strip("{}"), **prefixes}, file)
    if (doctype := root.getroottree().docinfo.internalDTD) is not None:
        if doctype.entities():
            raise RealizerError(_NO_ENTITIES, file=file, line=1)
        # Beside an external DTD, libxml2 takes an undeclared entity out of an attribute with a mere warning.
        for entry in parser.error_log:
            if entry.type_name == "WAR_UNDECLARED_ENTITY":
                raise RealizerError(f"entities are not allowed: {entry.message}", file=file, line=entry.line)
    if data.count(b"<") > most_elements and cast(float, root.xpath("count(//*)")) > most_elements:
        raise TooLargeError(f"it may have at most {most_elements} elements", file=file, line=root.sourceline)
    return _freeze(root, file, depth=1)


def split_documents(data: bytes, name: str, most: int) -> list[str]:
    """The texts of documents in a row whose roots have this name. Lines keep their numbers."""
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), open_text(data).read())
    marks = re.finditer(rf"<!--.*?(?:-->|\Z)|(</(?:\w+:)?{name}\s*>)|(<!DOCTYPE|<(?:\w+:)?{name})", text, re.S | re.I)
    starts = [0, *(b.start() for a, b in pairwise(mark for mark in marks if mark.lastindex) if a[1] and b[2])]
    if len(starts) > most:
        raise TooLargeError(f"a file may have at most {most} documents")
    return ["\n" * text.count("\n", 0, start) + text[start:end] for start, end in pairwise([*starts, len(text)])]


def read_xml_file(path: Path) -> Element:
    """Parse a file."""
    return read_xml(read_file(path), str(path))


def pretty_xml(root: etree._Element) -> bytes:
    """A whole file for people to read and change: indented, in UTF-8."""
    etree.indent(root)
    return etree.tostring(root, encoding="utf-8") + b"\n"


def _unwrapped(data: bytes, file: str | None) -> bytes:
    """Without a Markdown fence and the prose around it, and with its declaration first. Lines keep their numbers."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"<"):
        return data
    if not data.lstrip().startswith(b"<"):
        fenced = [found for found in _FENCED.finditer(data) if found[1].lstrip().startswith(b"<")]
        if len(fenced) > 1:
            raise RealizerError(SECOND_DOCUMENT, file=file, line=data.count(b"\n", 0, fenced[1].start()) + 1)
        if fenced:
            data = b"\n" * data.count(b"\n", 0, fenced[0].start()) + fenced[0][1]
    return _INDENTED_DECLARATION.sub(rb"\2\1", data)


def _parse(data: bytes, parser: etree.XMLParser, prefixes: Mapping[str, str], file: str | None) -> etree._Element:
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        message, line = error.msg, max(error.position[0], 1)
    undeclared = re.match(_UNDECLARED_PREFIX, message)
    if undeclared and (prefix := undeclared[1]) in prefixes and (head := _UP_TO_ROOT_NAME.match(data)):
        declared = head[0] + f' xmlns:{prefix}="{prefixes[prefix]}"'.encode() + data[head.end() :]
        return _parse(declared, parser, {other: uri for other, uri in prefixes.items() if other != prefix}, file)
    raise RealizerError(_cause(message), file=file, line=line)


def _cause(message: str) -> str:
    # libxml2 meets its own limits before ours are checked, and then advises on its options.
    if message.startswith("Excessive depth"):
        return _TOO_DEEP.format(limits().xml_depth)
    if re.search("entity (amplification|reference loop|nesting)|external entity", message):
        return _NO_ENTITIES
    for pattern, advice in _ADVICE.items():
        if found := re.search(pattern, message):
            return f"not well-formed XML: {found.expand(advice)}"
    return "not well-formed XML: " + re.sub(r",? line \d+, column \d+$", "", message).strip()


def _freeze(node: etree._Element, file: str | None, depth: int) -> Element:
    line, tag = node.sourceline or 1, node.tag
    if not isinstance(tag, str):
        raise RealizerError(f"the entity {node.text} is not allowed", file=file, line=line)
    if depth > limits().xml_depth:
        raise RealizerError(_TOO_DEEP.format(limits().xml_depth), file=file, line=line)
    if len(node.attrib) > limits().xml_attributes:  # lxml takes quadratic time to list them.
        raise RealizerError(f"an element may have at most {limits().xml_attributes} attributes", file=file, line=line)
    content: list[Element | str] = [text] if (text := node.text) else []
    for child in node if len(node) else ():  # Even an empty loop costs lxml an iterator.
        content.append(_freeze(child, file, depth + 1))
        if tail := child.tail:
            content.append(tail)
    namespace, _, name = tag.removeprefix("{").rpartition("}")
    attributes = dict(node.items())
    if _SCHEMA_HINTS in "".join(attributes):
        attributes = {key: value for key, value in attributes.items() if _SCHEMA_HINTS not in key}
    return Element(name, namespace, attributes, tuple(content), line, file)
