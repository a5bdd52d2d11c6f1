"""The words of a text in any script, and phrases that are looked for among them."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from realizer.base.errors import RealizerError

ANY, START, END = "_", "^", "$"
"""The keys of any word, and of the two ends of a clause."""

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Tibetan}\p{Line_Break=Complex_Context}ー]"
"""The letters of scripts that put no spaces between words."""
_LETTER, _MARK = r"[\p{L}\p{N}_]", r"[\p{M}\u200c\u200d]"
_LETTERS = rf"(?:{_LETTER}{_MARK}*)+"
_SPACED = rf"(?:(?!{_UNSPACED}){_LETTER}{_MARK}*)+"
_RUN = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})?")
_WORD = regex.compile(rf"{_SPACED}(?:['’]{_SPACED})?|{_LETTER}{_MARK}*")
_JOINT = regex.compile(rf"(?<={_LETTER})[-‐‑–./,:](?!{_UNSPACED})(?={_LETTER})")
"""As in "no-brainer" or "3.5", whose parts do not mean what they would alone."""
_SIGN = regex.compile(r"[^\w\s^]")


@dataclass(slots=True)
class Word:
    """In a script with no spaces, each letter is one."""

    place: int
    end: int
    text: str
    """In lower case."""
    letters: int
    """Of the whole run of letters that it is in."""
    keys: set[str]
    """All that a phrase can call it."""


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    """Words in a row, each given by the keys of which it must have one."""

    keys: tuple[frozenset[str], ...]
    stressed: int = 0
    """The index of the word that gets the behavior."""


def words_of(text: str) -> list[Word]:
    """Those of a clause, between one for its `START` and one for its `END`, which has its signs as keys too."""
    words, joints = [Word(0, 0, "", 0, {START})], {joint.start() for joint in _JOINT.finditer(text)}
    for run in _RUN.finditer(text):
        for part in _WORD.finditer(text, *run.span()):
            words.append(word := Word(*part.span(), _plain(part[0]), len(run[0]), {ANY}))
            if word.place == run.start():
                word.keys.add(run_key(run[0]))
            if joints.isdisjoint((word.place - 1, word.end)):
                word.keys.add(word.text)
    return [*words, Word(len(text), len(text), "", 0, {END, *_SIGN.findall(text)})]


def run_key(letters: str) -> str:
    """The key of a whole run of letters, whatever stands around it."""
    return f" {_plain(letters)}"


def read_phrase(text: str, named: Callable[[str], Sequence[Phrase]]) -> Sequence[Phrase]:
    """The one that is written as `text`; or, if that is only an `@name`, all that are `named` so."""
    if regex.fullmatch(r"@[^\s|]+", text):
        return named(text[1:])
    keys, stressed = list[frozenset[str]](), list[int]()
    for written in text.split():
        if written.startswith("*"):
            stressed.append(len(keys))
        written = written.removeprefix("*")
        if not _RUN.fullmatch(written):
            keys.append(frozenset().union(*(_keys_of(each, named) for each in written.split("|"))))
        else:
            keys += [frozenset([word.text]) for word in words_of(written)[1:-1]]
    if len(stressed) > 1 or not keys or any(place >= len(keys) for place in stressed):
        raise RealizerError(f"the phrase '{text[:80]}' needs a word, and may have a * before only one")
    if any(START in each for each in keys[1:]) or any(END in each for each in keys[:-1]):
        raise RealizerError(f"in the phrase '{text[:80]}', {START} must come first and {END} last")
    return [Phrase(tuple(keys), stressed[0] if stressed else int(START in keys[0] and len(keys) > 1))]


class PhraseIndex:
    """Finds many phrases at once. Each is tried only where one of its words stands."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._by_key: dict[str, list[tuple[Phrase, int]]] = defaultdict(list)
        for phrase in phrases:
            index = next((n for n, keys in enumerate(phrase.keys) if keys.isdisjoint((ANY, START))), 0)
            for key in phrase.keys[index]:
                self._by_key[key].append((phrase, index))

    def find(self, words: Sequence[Word]) -> Iterator[tuple[Phrase, int]]:
        """Each phrase that is there, with the index of its first word."""
        for place, word in enumerate(words):
            for key in word.keys:
                for phrase, index in self._by_key.get(key, ()):
                    first = place - index
                    there = words[max(first, 0) : first + len(phrase.keys)]
                    if len(there) == len(phrase.keys) and not any(map(_differ, phrase.keys, there)):
                        yield phrase, first


def _differ(keys: frozenset[str], word: Word) -> bool:
    return keys.isdisjoint(word.keys)


def _keys_of(written: str, named: Callable[[str], Sequence[Phrase]]) -> frozenset[str]:
    if written.startswith("@"):
        phrases = named(written[1:])
        if any(len(phrase.keys) > 1 for phrase in phrases):
            raise RealizerError(f"{written} has phrases of several words, so it can only stand alone")
        return frozenset().union(*(phrase.keys[0] for phrase in phrases))
    if len(written) == 1 or _WORD.fullmatch(written):
        return frozenset([_plain(written)])
    raise RealizerError(f"'{written[:80]}' in a phrase is neither one word nor one sign")


def _plain(letters: str) -> str:
    return unicodedata.normalize("NFC", letters.lower().replace("’", "'"))
