"""Written text: its tokens, and which of their characters have a sound."""

import re
import unicodedata
from typing import NamedTuple

# Unicode counts these as punctuation, but a voice reads them out among words.
_READ_ALOUD = "#%&*/@\\§¶‰"
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_TOKEN = re.compile(r"[^\s，。、！？；：]+[，。、！？；：]*|\S")
"""Chinese and Japanese have no spaces, so their punctuation ends a token too."""


class Token(NamedTuple):
    """A run of characters between white space, and where it begins, in code points."""

    text: str
    offset: int


def plain(text: str) -> str:
    """`printable`, with no space at either end."""
    return printable(text).strip()


def printable(text: str) -> str:
    """`text` on one line, without the control characters that an engine could take for commands."""
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", _CONTROLS.sub(" ", text)))


def spoken_tokens(text: str) -> list[Token]:
    """The tokens that are more than punctuation; none if the whole text is only that."""
    if all(_is_punctuation(character) for character in text):
        return []
    tokens = (Token(match.group(), match.start()) for match in _TOKEN.finditer(text))
    return [token for token in tokens if not all(map(_is_silent, token.text))]


def has_words(text: str) -> bool:
    """Whether it has any `spoken_tokens`."""
    return any(map(str.isalnum, text)) or bool(spoken_tokens(text))


def spoken_span(token: str) -> tuple[int, int]:
    """The slice of `token` that is left without the punctuation around it."""
    first, last = 0, len(token)
    while first < last and _is_silent(token[first]):
        first += 1
    while first < last and _is_silent(token[last - 1]):
        last -= 1
    return first, last


def _is_silent(character: str) -> bool:
    return character not in _READ_ALOUD and _is_punctuation(character)


def _is_punctuation(character: str) -> bool:
    """Spaces and invisible characters count too."""
    category = unicodedata.category(character)
    return category[0] in "PZ" or category in ("Cc", "Cf", "Cs")
