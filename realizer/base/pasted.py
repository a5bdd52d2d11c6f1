"""Mending a document that was pasted from a chat, or written in a program. No line changes its number."""

import re

from realizer.base.errors import RealizerError
from realizer.base.xml_faults import SECOND_DOCUMENT

_BOM = b"\xef\xbb\xbf"
_FENCE = re.compile(rb"^[ \t]*(?:`{3,}|~{3,})[\w-]*|(?<=>)```", re.MULTILINE)
_INDENTED = re.compile(rb"\A(\s+)(<\?xml\s[^>]*>)")
_ROOT_NAME = re.compile(rb"(?:[^<]+|<!--.*?-->|<[?!](?!--)[^>]*>)*+<[^\s/>\0]+(?=[\s/>])", re.DOTALL)


def unwrapped(data: bytes, file: str | None) -> bytes:
    """Without a Markdown fence and the prose around that, and with its XML declaration first."""
    data = data.removeprefix(_BOM)
    fences = [] if data.lstrip().startswith(b"<") else [found.span() for found in _FENCE.finditer(data)]
    # The last fence may be missing: some models stop at it.
    fenced = [(start, end) for (_, start), (end, _) in zip(fences[::2], [*fences[1::2], (None, 0)], strict=False)]
    markup = [(start, end) for start, end in fenced if data[start:end].lstrip().startswith(b"<")]
    if markup[1:]:
        raise RealizerError(SECOND_DOCUMENT, file=file, line=data.count(b"\n", 0, markup[1][0]) + 1)
    if markup:
        start, end = markup[0]
        data = b"\n" * data.count(b"\n", 0, start) + data[start:end]
    return _INDENTED.sub(rb"\2\1", data)


def declaring(data: bytes, prefix: str, namespace: str) -> bytes:
    """With this prefix declared in its first tag."""
    found = _ROOT_NAME.match(data)
    return found[0] + f' xmlns:{prefix}="{namespace}"'.encode() + data[found.end() :] if found else data
