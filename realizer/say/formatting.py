"""Markdown, HTML and LaTeX, as language models write them. Each finder looks at one offset, and changes nothing."""

import re
import unicodedata
from contextlib import suppress
from html import unescape
from string import ascii_letters, digits

from realizer.say.clause import COMMA, SENTENCE
from realizer.say.markup import CODE_WARNING, LONGEST_ADDRESS, Markup
from realizer.say.source import Source

_LINE_MARKS = "#-*+>•–="
_BEFORE_A_LINE = re.compile(rf"[\s{re.escape(_LINE_MARKS)}]*")
_INDENT, _LONGEST_LINE, _LONGEST_LABEL = 20, 300, 10
_ADDRESS = re.compile(r"(<?https?://(?:[^/@]*@)?(?:www\.)?)([\w.-]*\w)(.*?)[.,;:!?)\"'”’*_\]，。]*")
_ARROWS = "→⇒⟶"
_FIRST_CHARACTERS = frozenset(_LINE_MARKS + _ARROWS + "`~|[<h\\!")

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

_CLOSERS = {"\\(": "\\)", "\\[": "\\]", "$$": "$$"}
_LONGEST_FORMULA, _LONGEST_INLINE = 500, 100
_SIGNS = {
    **{"times": "×", "cdot": "×", "div": "÷", "pm": "±", "sqrt": "√", "sum": "∑", "int": "∫", "infty": "∞"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈"},
    **{"to": "→", "rightarrow": "→", "Rightarrow": "→", "lambda": "λ", "dots": "…", "ldots": "…", "cdots": "…"},
}
_LAYOUT = re.compile(r"left|right|[dt]?frac|text\w*|math\w+|operatorname|boxed|q?quad|displaystyle|[bB]igg?|limits")
_TOKEN = re.compile(r"\\(?:begin|end)\{[^}]*\}|\^\{?\\circ\b|\\[a-zA-Z]+|\\.|\}\s*\{|[^\W\d_]{2,}-|.", re.DOTALL)
_TOKENS = {"{": "", "}": "", "_": " ", "&": " ", "~": " ", "-": " − ", "\\%": "%", "\\$": "$"}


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


def find_formula(source: Source, at: int) -> Markup | None:
    """What begins at the offset `at`, if that is a formula, or the bracket of one that has no other."""
    if source[at] not in "\\$":
        return None
    if (opener := source[at] + source[at + 1]) in _CLOSERS:
        close = source.find(_CLOSERS[opener], at + 2, _LONGEST_FORMULA, over_lines=True)
        return Markup(at + 2) if close is None else Markup(close + 2, reads=_read(source.text, at + 2, close))
    if opener in _CLOSERS.values():
        return Markup(at + 2)
    close = _closing_dollar(source, at) if source[at] == "$" else None
    return None if close is None else Markup(close + 1, reads=_read(source.text, at + 1, close))


def _closing_dollar(source: Source, at: int) -> int | None:
    if source[at - 1].isalnum() or not source[at + 1].strip() or (source[at + 1].isdigit() and _is_money(source, at)):
        return None
    close = source.find("$", at + 1, _LONGEST_INLINE)
    return close if close and source[close - 1].strip() and not source[close + 1].isalnum() else None


def _is_money(source: Source, at: int) -> bool:
    """A word or the end of a clause tells, so that speech need not wait for a second dollar."""
    for offset in range(at + 1, at + _LONGEST_INLINE):
        if source[offset] == "$":
            return False
        if source[offset] in ("", "\n") or (source[offset] in ".,;:!?" and not source[offset + 1].isdigit()):
            break
        if source[offset] == " " and source[offset + 1].isalpha() and source[offset + 2].isalpha():
            break
    return True


def _read(text: str, first: int, last: int) -> list[tuple[str, int]]:
    read: list[tuple[str, int]] = []
    for token in _TOKEN.finditer(text, first, last):
        spoken = _spoken(token[0], after_fraction="frac" in text[first : token.start()])
        offsets = range(*token.span()) if spoken == token[0] else [token.start()] * len(spoken)
        read += zip(spoken, offsets, strict=True)
    while read and read[-1][0].isspace():
        read.pop()
    return read


def _spoken(token: str, *, after_fraction: bool) -> str:
    if token in _TOKENS:
        return _TOKENS[token]
    if token.startswith("}"):
        return " ÷ " if after_fraction else " "
    if token.startswith("^") and token.endswith("circ"):
        return "°"
    if not token.startswith("\\"):
        return token
    name = token[1:]
    if name in _SIGNS:
        return f" {_SIGNS[name]} "
    with suppress(KeyError):
        return f" {unicodedata.lookup(f'GREEK SMALL LETTER {name}')} "
    return f" {name} " if name.isalpha() and not _LAYOUT.fullmatch(name) else " "
