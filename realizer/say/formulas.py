"""Formulas in LaTeX, which are read as their signs."""

import re
import unicodedata
from contextlib import suppress

from realizer.say.markup import Markup
from realizer.say.source import Source

_CLOSERS = {"\\(": "\\)", "\\[": "\\]", "$$": "$$"}
_LONGEST_FORMULA, _LONGEST_INLINE = 500, 100
_SIGNS = {
    **{"times": "×", "cdot": "×", "div": "÷", "pm": "±", "sqrt": "√", "sum": "∑", "int": "∫", "infty": "∞"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈"},
    **{"to": "→", "rightarrow": "→", "Rightarrow": "→", "lambda": "λ", "dots": "…", "ldots": "…", "cdots": "…"},
}
_LAYOUT = re.compile(r"left|right|[dt]?frac|text\w*|math\w+|operatorname|boxed|q?quad|displaystyle|[bB]igg?|limits")
_TOKEN = re.compile(
    r"\\(?:begin|end)\{[^}]*\}|\^\{?\\circ\b|\^(?:\{-?[0-9]{1,3}\}|[0-9](?![0-9.]))|\\[a-zA-Z]+|\\.|\}\s*\{|[^\W\d_]{2,}-|.",
    re.DOTALL,
)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_TOKENS = {"{": "", "}": "", "_": " ", "&": " ", "~": " ", "-": " − ", "\\%": "%", "\\$": "$"}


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
        if spoken[1:].strip("{-}").isdecimal() and spoken[0] == "^":
            spoken = _power(spoken, "".join(character for character, _ in read[-4:]))
        offsets = range(*token.span()) if spoken == token[0] else [token.start()] * len(spoken)
        read += zip(spoken, offsets, strict=True)
    while read and read[-1][0].isspace():
        read.pop()
    return read


def _power(token: str, base: str) -> str:
    """Raised digits are read as a power, but after a word, where they would be a footnote's."""
    digits = token.strip("^{}")
    is_term = re.search(r"[\w)]\Z", base) and not (len(base) == 4 and base.isalpha())
    return digits.translate(_RAISED) if is_term else f"^{digits}"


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
