"""Markdown and addresses, as language models write them."""

import re

from realizer.say.clause import COMMA
from realizer.say.markup import CODE_WARNING, LONGEST_ADDRESS, Markup
from realizer.say.source import Source

_LINE_MARKS = "#-*+>•–="
_BEFORE_A_LINE = re.compile(rf"[\s{re.escape(_LINE_MARKS)}]*")
_INDENT, _LONGEST_LINE, _LONGEST_LABEL = 20, 300, 10
_ADDRESS = re.compile(r"(<?(?:\w+://(?:[^/@]*@)?)?(?:www\.)?)([\w.-]*\w)(.*?)[.,;:!?)\"'”’*_\]，。]*", re.IGNORECASE)
_DOMAINS = r"com|org|net|edu|gov|io|ai|dev|app|info|co|uk|nl|fr|eu|ly|tv"
_HOST = rf"\b[A-Za-z0-9-]+\.(?:{_DOMAINS}|de|be|me)"
_IN_AN_ADDRESS = r"[^\s，。、|<]*"
_LANGUAGES = r"(?:python|json|js|javascript|typescript|bash|sh|sql|html|css|java|cpp|xml|yaml|tool_code|tool_call)\s"
_DELIMITER_ROW = r" *\|? *:?-+:? *\|[-:| \r]*(?:\n|\Z)"
_ARROWS = "→⇒⟶"
_FIRST_CHARACTERS = frozenset(_LINE_MARKS + _ARROWS + "`~|[<hHwWf/:\\!")


def find_layout(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that is layout, code or an address."""
    if source[at] not in _FIRST_CHARACTERS:
        return None
    finders = (_code_block, _inline_code, _table, _line_mark, _footer, _address, _path, _escape, _sign)
    return next(filter(None, (find(source, at) for find in finders)), None)


def find_rest_of_host(source: Source, at: int) -> Markup | None:
    """The "com" of an address whose "example." waited so long that it ended its sentence. It gets the dot again."""
    if not (source.follows(r"[A-Za-z0-9]\.", at) and (domain := source.match(rf"(?:{_DOMAINS})\b", at))):
        return None
    return Markup(domain.end(), reads=[(".", at), *zip(domain[0], range(*domain.span()), strict=True)])


def _opens_line(source: Source, at: int) -> bool:
    """Whether only the marks of items and quotations stand before it."""
    return bool(_BEFORE_A_LINE.fullmatch(source.text[max(at - _INDENT, 0) : at].rpartition("\n")[2]))


def _code_block(source: Source, at: int) -> Markup | None:
    if source[at] not in "`~" or (end := source.past(source[at], at)) - at < 3:
        return None
    if _opens_line(source, at):
        is_fence = bool(source.match(_LANGUAGES, end)) or not source.find(source[at], end, _LONGEST_LINE)
    else:
        bare = r"| *\r?\n" if source.follows(r"[\s:]", at) else ""
        is_fence = bool(source.match(rf"{_LANGUAGES}|[\w+#.-]+ *\r?\n{bare}", end))
    return Markup(source.after(source.text[at:end], end), (), warning=CODE_WARNING) if is_fence else None


def _inline_code(source: Source, at: int) -> Markup | None:
    if source[at] != "`":
        return None
    end = source.past("`", at)
    close = source.find(source.text[at:end], end, _LONGEST_LINE)
    return Markup(end, later=(close, close + end - at), verbatim=True) if close else Markup(end)


def _table(source: Source, at: int) -> Markup | None:
    """Cells are read as a list."""
    if source[at] in "|:-" and source.follows("^ *", at) and (row := source.match(_DELIMITER_ROW, at)):
        return Markup(row.end())
    if source[at] != "|":
        return None
    # With no bar at its start, a row is known by the row above it or the delimiters below.
    in_a_table = source.follows(r"^ {0,2}\|.*|^ {0,2}|\|.*\n.*", at, LONGEST_ADDRESS)
    if not (in_a_table or source.match(rf".*\n{_DELIMITER_ROW}", at, 2 * _LONGEST_LINE)):
        return None
    end = source.past("|-: \r", at, _LONGEST_LINE if _opens_line(source, at) else _INDENT)
    return Markup(end) if source[end] in ("\n", "") else Markup(at + 1, pause=COMMA)


def _line_mark(source: Source, at: int) -> Markup | None:
    """That of a heading, an item, a quotation or a rule."""
    if source[at] not in _LINE_MARKS or not _opens_line(source, at):
        return None
    end = source.past(source[at], at, _LONGEST_LINE)
    if source[end].strip() or source.has("= ", at):  # That goes on with a sum.
        return None
    boxed = any(source.has(f" [{tick}] ", end) for tick in " xX")
    return Markup(end + len(" [x]") if boxed else end, heads_item=source[end] == " ")


def _footer(source: Source, at: int) -> Markup | None:
    """A line such as `[1]: http://…`, which gives a link its address."""
    close = source.find("]", at, _LONGEST_LABEL) if source[at] == "[" and _opens_line(source, at) else None
    return Markup(source.after("\n", at)) if close and source.has("]: http", close) else None


def _address(source: Source, at: int) -> Markup | None:
    """Only its host is read."""
    found = source.match(rf"<?(?i:https?://|ftp://|www\.(?=\w)){_IN_AN_ADDRESS}", at, LONGEST_ADDRESS)
    if not found or not (address := _ADDRESS.fullmatch(source.text, at, found.end())):
        return None
    return Markup(address.end(1), later=address.span(3), verbatim=True)


def _path(source: Source, at: int) -> Markup | None:
    """What follows the host in an address such as `example.org/a/b`."""
    if source[at] != "/" or not source.follows(_HOST, at):
        return None
    path = source.match(rf"/(?:{_IN_AN_ADDRESS}[\w/=])?", at, LONGEST_ADDRESS)
    return Markup(path.end()) if path else None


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
