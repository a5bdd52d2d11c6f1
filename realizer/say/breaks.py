"""Where a clause ends, and how long the pause after it is [s]."""

import re
from collections.abc import Set

from realizer.say.clause import Clause
from realizer.say.source import Source

COMMA, SENTENCE = 0.16, 0.34

_WIDE = dict.fromkeys("，、；：،؛", COMMA) | dict.fromkeys("。！？؟।", SENTENCE)
_PAUSES = {",": COMMA, ";": 0.24, ":": 0.24, "—": COMMA} | dict.fromkeys(".!?…", SENTENCE)
_TRAILING = "\"'”’»)*_"
_LONG, _LONGEST = 160, 300
"""With no punctuation, a clause ends at the first space past the one, or at the other [characters]."""
_ORDINAL = re.compile(r"(?i)\b(?:am|im|vom|zum|zur|de[rnms]) [0-9]{1,2}\.\Z")
"""As German writes it."""
_INITIALS = re.compile(r"(\w{1,2}\.)+\w|[^\W\dI]")


def pause_after(clause: Clause, source: Source, at: int, abbreviations: Set[str]) -> float | None:
    """`clause` has been given the character at the offset `at`. Returns None if it goes on."""
    character = source[at]
    if len(clause.text) >= (_LONG if character.isspace() else _LONGEST):
        return 0.0
    if not clause.has_words:
        return None
    if character == "\n" or character in _WIDE:
        return _WIDE.get(character, SENTENCE)
    stem = clause.last_word.rstrip(_TRAILING)
    if not stem or stem[-1] not in _PAUSES or character.isspace():
        return None
    word, sign = stem[:-1].lstrip("\"'“‘«("), stem[-1]
    if sign == "." and (word.lower() in abbreviations or _INITIALS.fullmatch(word) or _numbers_an_item(clause)):
        return None
    if sign == "." and (_ORDINAL.search(clause.text) or (word == "No" and _is_before_a_number(source, at))):
        return None
    # Where nothing but a space or a quotation mark can follow, waiting for that would only cost time.
    sure = character in ",!?—" and word[-1:].isalpha() and "/" not in word and not _is_quoting(clause)
    return _PAUSES[sign] if sure or _is_followed_by_space(source, at) else None


def _is_followed_by_space(source: Source, at: int) -> bool:
    after = source[source.past_terminal_code(source.past("*_", at + 1))]
    return not after.strip() or after == "[" or after >= "\u2600"


def _is_before_a_number(source: Source, at: int) -> bool:
    return source[at + 1] == " " and source[at + 2].isdigit()


def _numbers_an_item(clause: Clause) -> bool:
    return clause.text[:-1].isdecimal()


def _is_quoting(clause: Clause) -> bool:
    return clause.text.count('"') % 2 == 1 or any(clause.text.count(a) > clause.text.count(b) for a, b in ("“”", "()"))
