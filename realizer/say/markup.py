"""Finding tags, links, emphasis, stage directions and emoji. Each finder looks at one offset, and changes nothing."""

import re
from collections.abc import Sequence
from string import digits
from typing import NamedTuple

from realizer.lexicon.lexicon import Lexicon, Meaning
from realizer.say import tags
from realizer.say.source import Source

LONGEST_ADDRESS = 2000
CODE_WARNING = "a block of code is not read aloud"

_LONGEST_TAG, _LONGEST_DIRECTION = 200, 300
_PICTURE = re.compile(
    "[\U0001f000-\U0001faff\u2500-\u27bf\u2194-\u21aa\u2122\u2139\u00ae\u2b00-\u2bff\u231a\u231b\u23e9-\u23fa]"
)
_MODIFIER = re.compile("[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_OPERAND = re.compile(r"(?:[0-9)]|\b[a-z])\Z")
_JOINER, _LONGEST_EMOJI = "\u200d", 20


class Markup(NamedTuple):
    """Text that is passed over, up to the offset `end`."""

    end: int
    meanings: Sequence[Meaning] | None = None
    """None for what is only layout, and does not part words."""
    unknown_tag: str | None = None
    warning: str | None = None
    emphasizes: bool = False
    later: tuple[int, int] | None = None
    """A stretch further on that is passed over too: the address of a link."""
    verbatim: bool = False
    """Whether all is only text up to that stretch."""
    pause: float | None = None
    """It ends the clause, with this pause [s]."""
    heads_item: bool = False
    reads: Sequence[tuple[str, int]] = ()
    """The characters that are read in its place, each with the offset that it stands for."""


def find_markup(source: Source, at: int, lexicon: Lexicon, *, opens_sentence: bool) -> Markup | None:
    """What begins at the offset `at`, if that is no plain text."""
    character = source[at]
    if (end := source.past_terminal_code(at)) > at:
        return Markup(end)
    if character == "[":
        return _bracket(source, at, lexicon)
    if found := _smiley(source, at, lexicon) or _emoji(source, at, lexicon):
        return found
    if character == "*":
        return _asterisks(source, at, lexicon, opens_sentence)
    if character == "_":
        end = source.past("_", at)
        inside = source[at - 1].isalnum() and source[end].isalnum()
        return None if inside else Markup(end, emphasizes=source[end].isalnum())
    return Markup(at + 1) if _MODIFIER.match(character) else None


def _bracket(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    close = source.find("]", at, _LONGEST_TAG)
    if close is None:
        return None
    if source[close + 1] == "(" and (end := source.find(")", close, LONGEST_ADDRESS)):
        address = source.text[close + 2 : end]
        if " " not in address.partition(' "')[0]:
            return Markup(at + 1, later=(close, source.past(")", end, 1 + address.count("("))))
    tag = source.text[at + 1 : close]
    if (meanings := tags.of_tag(tag, lexicon)) is not None:
        return Markup(close + 1, meanings)
    if source[close + 1] == "[" and not tag.isdecimal() and source[last := source.past(digits, close + 2)] == "]":
        return Markup(at + 1, later=(close, last + 1))  # A link whose address is in a footer.
    return Markup(close + 1, (), tag)


def _asterisks(source: Source, at: int, lexicon: Lexicon, opens_sentence: bool) -> Markup | None:
    end = source.past("*", at)
    before, after = source[at - 1], source[end]
    if _is_arithmetic(source, at, end):
        return Markup(at, later=(end, end), verbatim=True)
    opens = bool(after.strip()) and not before.isalnum()
    if opens and after.isalpha() and end == at + 1 and (close := source.find("*", end, _LONGEST_DIRECTION)):
        after_it = source[close + 1]
        apart = not (after_it.isalnum() or after_it in (",", ":", "：") or source[close + 2].islower())
        lead, words = source.text[max(at - 20, 0) : at], source.text[end:close]
        meanings = tags.of_direction(words, lexicon, lead=lead, opens_sentence=opens_sentence, apart=apart)
        if meanings is not None and source[close - 1].strip():
            return Markup(close + 1, meanings)
    return Markup(end, emphasizes=opens and after.isalnum())


def _is_arithmetic(source: Source, at: int, end: int) -> bool:
    """As in `2 * 3`, `2**8`, `2*(3+4)` or `x*y`."""
    before, after = source.text[max(at - 2, 0) : at], source[end]
    if before[-1:] == after == " ":
        return end == at + 1
    return bool(_OPERAND.search(before)) and after.isascii() and (after.isalnum() or after == "(")


def _smiley(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    for smiley in lexicon.text.smileys.get(source[at], ()):
        if source.has(smiley, at) and not source[at - 1].isdigit():
            end = source.past(smiley[-1], at + len(smiley))
            if not source[end].isalnum():
                return Markup(end, tags.of_sign(smiley, lexicon))
    return None


def _emoji(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    if not _PICTURE.match(source[at]):
        return None
    end = at + 1
    while end < at + _LONGEST_EMOJI and (source[end] == _JOINER or _MODIFIER.match(source[end])):
        end += 2 if source[end] == _JOINER and source[end + 1] > "\u2000" else 1
    return Markup(end, tags.of_sign(source.text[at:end], lexicon))
