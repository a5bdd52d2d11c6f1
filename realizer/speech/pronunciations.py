"""The user's list of how words and phrases are said, as styles on a text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from realizer.base.errors import RealizerError
from realizer.bml.delivery import PLAIN, Span, Style
from realizer.speech.ipa import letters

if TYPE_CHECKING:
    import regex

Pronunciations = frozenset[tuple[str, str]]
"""Each as it is written, and as it is said: IPA between slashes, or a respelling."""

_MOST_CHARACTERS = 100
_ONLY_IN_IPA = frozenset("ˈˌːɪʊʌɑɒɜɹʃ")
# A word keeps its apostrophes, but for that of a possessive. In a script with no spaces, any character may begin one.
_LETTERS = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+"
_TOKEN = rf"(?V1){_LETTERS}(?:['’](?![sS]\b){_LETTERS})*|\s+|\X"
_POSSESSIVE = re.compile(r"['’][sS]\b")
_HUM = re.compile(r"(?<![\w-])m{1,3}-?hm{1,3}(?![\w-])", re.IGNORECASE)


def check_pronunciation(written: str, said: object) -> None:
    """Raise unless this can be an entry of the list."""
    if isinstance(said, dict):
        raise RealizerError("a word with a full stop in it is written in quotes")
    if not isinstance(said, str) or not any(map(str.isalnum, said)):
        raise RealizerError('give a respelling, as "Shivawn", or IPA between slashes, as "/ʃɪˈvɔːn/"')
    if not any(map(str.isalnum, written)):
        raise RealizerError("only a word or a phrase can have a pronunciation")
    if max(len(written), len(said)) > _MOST_CHARACTERS:
        raise RealizerError(f"a phrase and its pronunciation may each have at most {_MOST_CHARACTERS} characters")
    if ipa := _ipa(said):
        if wrong := next((sign for sign in ipa if sign.isupper() or sign.isdigit() or sign == "/"), None):
            raise RealizerError(f"'{wrong}' is no sign of IPA; a respelling is written with no slashes")
    elif "/" in said or not _ONLY_IN_IPA.isdisjoint(said):
        raise RealizerError("IPA needs a slash at each end")


def with_hums(listed: Pronunciations, text: str) -> Pronunciations:
    """With the text's spellings of "mm-hm" that are not listed. espeak-ng would read them as letters."""
    hums = [hum for hum in _HUM.findall(text) if not hum.isupper()]
    new = {(hum, "/mmhˈmm/") for hum in hums if all(hum.lower() != written.lower() for written, _ in listed)}
    return listed | new if new else listed


def with_pronunciations(text: str, spans: Sequence[Span], listed: Pronunciations, language: str) -> Sequence[Span]:
    """`spans`, and more that say how the listed words are said. What SSML says of that comes first."""
    if not listed:
        return spans
    outer, found = [Span(0, PLAIN), *spans], []
    matches = list(_matches(text, listed))
    for (first, style), (last, _) in pairwise([*outer, Span(len(text), PLAIN)]):
        found.append(Span(first, style))
        for start, end, said in matches:
            if first <= start and end <= last and not (style.phonemes or style.say_as):
                possessive = _POSSESSIVE.match(text, end, last)
                found.append(Span(start, _said_as(said, style, bool(possessive), language)))
                found.append(Span(possessive.end() if possessive else end, style))
    return found if len(found) > len(outer) else spans


def _matches(text: str, listed: Pronunciations) -> Iterator[tuple[int, int, str]]:
    """From where to where an entry stands, and how it is said. Of two that begin together, the longer counts."""
    tokens, done = _tokens(text), 0
    words = tuple(_folded(token[0]) for token in tokens)
    for index, word in enumerate(words):
        for entry, said in _by_first_word(listed).get(word.casefold(), ()) if index >= done else ():
            here = words[index : index + len(entry)]
            if len(here) == len(entry) and all(map(_is_same, entry, here)):
                done = index + len(entry)
                yield tokens[index].start(), tokens[done - 1].end(), said
                break


@lru_cache(maxsize=8)
def _by_first_word(listed: Pronunciations) -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """The longest first, and then those with capitals."""
    entries = [(tuple(_folded(token[0]) for token in _tokens(written.strip())), said) for written, said in listed]
    table: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for entry, said in sorted(entries, key=lambda each: (-len(each[0]), each)):
        table.setdefault(entry[0].casefold(), []).append((entry, said))
    return table


def _tokens(text: str) -> "list[regex.Match[str]]":
    import regex  # Most workers have no list, and are spared its memory.

    return list(regex.finditer(_TOKEN, text))


def _folded(token: str) -> str:
    return " " if token.isspace() else unicodedata.normalize("NFC", token).replace("’", "'")


def _is_same(listed: str, word: str) -> bool:
    """An entry's capitals count, so that "Nice" leaves "nice" alone."""
    return word.casefold() == listed.casefold() if listed.islower() else word in (listed, listed.upper())


def _said_as(said: str, style: Style, is_possessive: bool, language: str) -> Style:
    if not (ipa := _ipa(said)):
        return replace(style, alias=said.strip() + "'s" * is_possessive)
    if is_possessive:
        last = letters(ipa)[-1:]
        ipa += "s" if not language.lower().startswith("en") or last in "ptkfθ" else "ɪz" if last in "szʃʒʧʤ" else "z"
    return replace(style, phonemes=ipa)


def _ipa(said: str) -> str:
    """Empty for a respelling."""
    said = said.strip()
    return said[1:-1].strip() if said.startswith("/") and said.endswith("/") else ""
