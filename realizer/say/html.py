"""HTML, SSML and the thoughts of a reasoning model. Any other text between angle brackets stays text."""

import re
from html import unescape
from string import ascii_letters, digits

from realizer.say.breaks import COMMA, SENTENCE
from realizer.say.markup import CODE_WARNING, Markup
from realizer.say.source import Source

_THOUGHTS = ("think", "thinking", "thought", "reasoning")
_CODE = ("pre", "script", "style")
_EMPHATIC = ("b", "strong", "i", "em", "emphasis")
_PAUSES = {
    **dict.fromkeys(("p", "div", "br", "hr", "blockquote", "ul", "ol", "li", "table", "tr"), SENTENCE),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "details", "summary"), SENTENCE),
    **dict.fromkeys(("td", "th", "break"), COMMA),
}
_ELEMENTS = frozenset(
    (
        *(*_THOUGHTS, *_CODE, *_EMPHATIC, *_PAUSES),
        *("a", "span", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "code", "kbd", "img", "thead", "tbody"),
        *("html", "body", "speak", "prosody", "say-as"),
    )
)
_ATTRIBUTES = re.compile(r"""(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"']+))*\s*/?""")
_LONGEST_TAG = 300


def find_html(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that is a tag, a comment or an entity."""
    if source[at] == "&":
        return _entity(source, at)
    if source.has("<!--", at):
        return _unspoken(source, at, "-->")
    return _tag(source, at) if source[at] == "<" else None


def _tag(source: Source, at: int) -> Markup | None:
    closes = source[at + 1] == "/"
    first = at + 1 + closes
    last = source.past(f"{ascii_letters}{digits}-", first)
    written = source.text[first:last]
    if (name := written.lower()) not in _ELEMENTS or (end := source.find(">", last, _LONGEST_TAG)) is None:
        return None
    if not _ATTRIBUTES.fullmatch(source.text, last, end):
        return None
    opens = not closes and source[end - 1] != "/"
    if opens and name in _THOUGHTS:
        return _unspoken(source, end, f"</{written}>")
    if opens and name in _CODE:
        return Markup(source.after(f"</{written}>", end), warning=CODE_WARNING)
    return Markup(end + 1, emphasizes=opens and name in _EMPHATIC, pause=_PAUSES.get(name))


def _unspoken(source: Source, at: int, closer: str) -> Markup:
    end = source.after(closer, at)
    is_closed = source.text.endswith(closer, at, end)
    return Markup(end, (), warning=None if is_closed else f"{closer} is missing, so the rest is not read aloud")


def _entity(source: Source, at: int) -> Markup | None:
    end = source.past(f"{ascii_letters}{digits}#", at + 1)
    if source[end] != ";" or len(character := unescape(source.text[at : end + 1])) != 1:
        return None
    return Markup(end + 1, reads=[(character, at)])
