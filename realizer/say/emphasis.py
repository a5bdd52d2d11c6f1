"""Asterisks and underscores: emphasis, a stage direction, or arithmetic."""

import re

from realizer.lexicon.lexicon import Lexicon
from realizer.say import tags
from realizer.say.markup import Markup
from realizer.say.source import Source

_LONGEST_DIRECTION = 300
_OPERAND = re.compile(r"(?:[0-9)]|\b[a-z])\Z")


def find_emphasis(source: Source, at: int, lexicon: Lexicon, *, opens_sentence: bool) -> Markup | None:
    """What begins at the offset `at`, if that is one of those signs."""
    if source[at] not in "*_":
        return None
    end = source.past(source[at], at)
    before, after = source[at - 1], source[end]
    if source[at] == "_" and before.isalnum() and after.isalnum():
        return None
    if source[at] == "*" and _is_arithmetic(source, at, end):
        return Markup(at, later=(end, end), verbatim=True)
    opens = bool(after.strip()) and not before.isalnum()
    direction = _direction(source, at, end, lexicon, opens_sentence) if opens and after.isalpha() else None
    return direction or Markup(end, emphasizes=opens and after.isalnum())


def _direction(source: Source, at: int, end: int, lexicon: Lexicon, opens_sentence: bool) -> Markup | None:
    if source.text[at:end] != "*":  # Nearly always emphasis, so it must be plainly an action.
        found = source.match(
            rf"([A-Za-z ]+){re.escape(source.text[at:end])}(?![\w:]|(?<!(?:s|ing)[*_]+) [a-z])", end, 40
        )
        is_action = found and (opens_sentence or source.follows(r"\W ", at)) and tags.is_action(found[1], lexicon)
        meanings = tags.of_tag(found[1], lexicon) if found and is_action else None
        return None if found is None or meanings is None else Markup(found.end(), meanings)
    if not (close := source.find("*", end, _LONGEST_DIRECTION)):
        return None
    after_it = source[close + 1]
    apart = not (after_it.isalnum() or after_it in (",", ":", "：") or source[close + 2].islower())
    lead, words = source.text[max(at - 20, 0) : at], source.text[end:close]
    meanings = tags.of_direction(words, lexicon, lead=lead, opens_sentence=opens_sentence, apart=apart)
    return Markup(close + 1, meanings) if meanings is not None and source[close - 1].strip() else None


def _is_arithmetic(source: Source, at: int, end: int) -> bool:
    """As in `2 * 3`, `2**8`, `2*(3+4)` or `x*y`."""
    before, after = source.text[max(at - 2, 0) : at], source[end]
    if before[-1:] == after == " ":
        return end == at + 1
    return bool(_OPERAND.search(before)) and after.isascii() and (after.isalnum() or after == "(")
