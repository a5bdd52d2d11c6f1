"""The layout of Markdown, as language models write it. Each finder looks at one offset, and changes nothing."""

import re

from realizer.say.breaks import COMMA
from realizer.say.markup import CODE_WARNING, LONGEST_ADDRESS, Markup
from realizer.say.source import Source

_LINE_MARKS = "#-*+>•–="
_BEFORE_A_LINE = re.compile(rf"[\s{re.escape(_LINE_MARKS)}]*")
_INDENT, _LONGEST_LINE, _LONGEST_LABEL = 20, 300, 10
_ADDRESS = re.compile(r"(<?https?://(?:[^/@]*@)?(?:www\.)?)([\w.-]*\w)(.*?)[.,;:!?)\"'”’*_\]，。]*")
_ARROWS = "→⇒⟶"
_FIRST_CHARACTERS = frozenset(_LINE_MARKS + _ARROWS + "`~|[<h\\!")


def find_layout(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that is layout, code or an address."""
    if source[at] not in _FIRST_CHARACTERS:
        return None
    finders = (_code_block, _inline_code, _table, _line_mark, _footer, _address, _escape, _sign)
    return next(filter(None, (find(source, at) for find in finders)), None)


def _opens_line(source: Source, at: int) -> bool:
    """Whether only the marks of items and quotations stand before it."""
    return bool(_BEFORE_A_LINE.fullmatch(source.text[max(at - _INDENT, 0) : at].rpartition("\n")[2]))


def _code_block(source: Source, at: int) -> Markup | None:
    if source[at] not in "`~" or not _opens_line(source, at):
        return None
    end = source.past(source[at], at)
    if end - at < 3 or source.find(source[at], end, _LONGEST_LINE):
        return None
    return Markup(source.after(source.text[at:end], end), warning=CODE_WARNING)


def _inline_code(source: Source, at: int) -> Markup | None:
    if source[at] != "`":
        return None
    end = source.past("`", at)
    close = source.find(source.text[at:end], end, _LONGEST_LINE)
    return Markup(end, later=(close, close + end - at), verbatim=True) if close else Markup(end)


def _table(source: Source, at: int) -> Markup | None:
    """Cells are read as a list."""
    if source[at] != "|" or not source.text.startswith(("|", " |", "  |"), source.text.rfind("\n", 0, at) + 1):
        return None
    end = source.past("|-: \r", at, _LONGEST_LINE if _opens_line(source, at) else _INDENT)
    return Markup(end) if source[end] in ("\n", "") else Markup(at + 1, pause=COMMA)


def _line_mark(source: Source, at: int) -> Markup | None:
    """That of a heading, an item, a quotation or a rule."""
    if source[at] not in _LINE_MARKS or not _opens_line(source, at):
        return None
    end = source.past(source[at], at, _LONGEST_LINE)
    if source[end].strip():
        return None
    boxed = any(source.has(f" [{tick}] ", end) for tick in " xX")
    return Markup(end + len(" [x]") if boxed else end, heads_item=source[end] == " ")


def _footer(source: Source, at: int) -> Markup | None:
    """A line such as `[1]: http://…`, which gives a link its address."""
    close = source.find("]", at, _LONGEST_LABEL) if source[at] == "[" and _opens_line(source, at) else None
    return Markup(source.after("\n", at)) if close and source.has("]: http", close) else None


def _address(source: Source, at: int) -> Markup | None:
    """Only its host is read."""
    if not any(source.has(scheme, at + (source[at] == "<")) for scheme in ("http://", "https://")):
        return None
    end = at
    while end < at + LONGEST_ADDRESS and source[end].strip() and source[end] not in "，。|":
        end += 1
    if not (address := _ADDRESS.fullmatch(source.text, at, end)):
        return None
    return Markup(address.end(1), later=address.span(3), verbatim=True)


def _escape(source: Source, at: int) -> Markup | None:
    """A backslash before a sign keeps that as text."""
    if source[at] != "\\" or not (sign := source[at + 1]):
        return None
    return Markup(at + 1, later=(at + 2, at + 2), verbatim=True) if sign in "*_`#|$~.-!" else None


def _sign(source: Source, at: int) -> Markup | None:
    if source[at] in _ARROWS:
        return Markup(at + 1, pause=COMMA)
    if source.has("~~", at):
        return Markup(at + 2)
    pictured = not source[at - 1].strip() and source.has("![", at)
    return Markup(at + 1) if pictured else None
