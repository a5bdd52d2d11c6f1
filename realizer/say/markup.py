"""Finding what in a text is not to be read aloud. Each finder looks at one offset, and changes nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.names import Meaning
from realizer.say import tags
from realizer.say.source import Source

_LONGEST_TAG, _LONGEST_DIRECTION, _LONGEST_ADDRESS = 200, 150, 2000
_PICTURE = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a\u231b\u23e9-\u23fa]")
_MODIFIER = re.compile("[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_JOINER, _LONGEST_EMOJI = "\u200d", 20


class Markup(NamedTuple):
    """Text that is passed over, up to the offset `end`."""

    end: int
    meanings: Sequence[Meaning] | None = None
    """None for what is only layout, and does not part words."""
    warning: str | None = None
    emphasizes: bool = False
    later: tuple[int, int] | None = None
    """A stretch further on that is passed over too: the address of a link."""


def find_markup(source: Source, at: int, lexicon: Lexicon, *, opens_sentence: bool) -> Markup | None:
    """What begins at the offset `at`, if that is no plain text."""
    character = source[at]
    if character == "[":
        return _bracket(source, at, lexicon)
    if found := _smiley(source, at, lexicon) or _emoji(source, at, lexicon) or _line_mark(source, at):
        return found
    if character == "*":
        return _asterisks(source, at, lexicon, opens_sentence)
    if character == "_":
        end = source.past("_", at)
        inside = source[at - 1].isalnum() and source[end].isalnum()
        return None if inside else Markup(end, emphasizes=source[end].isalnum())
    if character == "`" or _MODIFIER.match(character):
        return Markup(at + 1)
    return Markup(at + 2) if source.has("~~", at) else None


def _bracket(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    close = source.find("]", at, _LONGEST_TAG)
    if close is None:
        return None
    if source[close + 1] == "(" and (end := source.find(")", close, _LONGEST_ADDRESS)):
        address = source.text[close + 2 : end]
        if " " not in address.partition(' "')[0]:
            return Markup(at + 1, later=(close, source.past(")", end, 1 + address.count("("))))
    tag = source.text[at + 1 : close]
    meanings = tags.of_tag(tag, lexicon)
    return Markup(close + 1, meanings or (), tags.unknown_tag(tag, lexicon) if meanings is None else None)


def _asterisks(source: Source, at: int, lexicon: Lexicon, opens_sentence: bool) -> Markup | None:
    end = source.past("*", at)
    before, after = source[at - 1], source[end]
    if end == at + 1 and ((before == after == " ") or (before.isdigit() and after.isdigit())):
        return None  # It is a product.
    opens = bool(after.strip()) and not before.isalnum()
    if opens and after.isalpha() and end == at + 1 and (close := source.find("*", end, _LONGEST_DIRECTION)):
        meanings = tags.of_direction(source.text[end:close], lexicon, opens_sentence=opens_sentence)
        if meanings is not None and source[close - 1].strip():
            return Markup(close + 1, meanings)
    return Markup(end, emphasizes=opens and after.isalnum())


def _smiley(source: Source, at: int, lexicon: Lexicon) -> Markup | None:
    for smiley in lexicon.text.smileys if not source[at].isalpha() else ():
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


def _line_mark(source: Source, at: int) -> Markup | None:
    """That of a heading, an item, a quotation or a rule."""
    if source[at] not in "#-*+>•" or source.text[max(at - 20, 0) : at].rpartition("\n")[2].strip():
        return None
    end = source.past(source[at], at)
    return None if source[end].strip() else Markup(end)
