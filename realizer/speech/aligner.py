"""Finding the written words among the timed phonemes of any voice.

Each word is pronounced alone, and those letters are matched by edit distance with the letters that were
really said. Engines' own word events are no use: they merge "of the" and split numbers.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from realizer.bml.delivery import Word
from realizer.speech.ipa import VOWELS, letters
from realizer.speech.text import Token, spoken_tokens
from realizer.speech.timed_speech import Phoneme

# Stands between words in the one string and for a pause in the other, so that pauses fall between words.
_BREAK = " "
_SHORTEST_PAUSE = 0.02
"""Seconds."""

# Whole numbers, so that ties are exact.
_GAP, _SAME_KIND, _OTHER_KIND, _NEVER = 5, 3, 8, 11
_UNREACHED = 1 << 40
_BAND = 400
"""How many said letters are compared with each written one. This keeps time and memory linear."""
_MATCH, _UNSAID, _UNWRITTEN = 0, 1, 2


def align_words(
    text: str,
    phonemes: Sequence[Phoneme],
    pronounce: Callable[[str], str],
    read_as: Mapping[int, str] | None = None,
    sounds: Mapping[int, str] | None = None,
) -> tuple[Word, ...]:
    """The spoken words of `text`, in order and without overlap.

    `pronounce` gives one word's IPA. `read_as` has what was read in place of the tokens at some offsets, and
    `sounds` the IPA that was said for some.
    """
    tokens = spoken_tokens(text)
    said, spans = _said_letters(phonemes)
    if not tokens or not said:
        return ()
    read = [(read_as or {}).get(token.offset, token.text) for token in tokens]
    alone = expected_letters([token.text for token in tokens], read, pronounce)
    given = {offset: letters(ipa) for offset, ipa in (sounds or {}).items()}
    expected = [given.get(token.offset, word) for token, word in zip(tokens, alone, strict=True)]
    written = [_BREAK + word if word else "" for word in expected]
    owners = [index for index, word in enumerate(written) for _ in word]
    if not owners:
        return ()
    times: dict[int, tuple[float, float]] = {}
    for letter, (start, end), place in zip(said, spans, _match("".join(written), said), strict=True):
        if letter != _BREAK:
            owner = owners[place]
            times[owner] = (times[owner][0] if owner in times else start, end)
    return _words(tokens, times)


def expected_letters(written: Sequence[str], read: Sequence[str], pronounce: Callable[[str], str]) -> list[str]:
    """The letters of IPA for each `written` word, from what is `read` for it.

    Words that are read as one, such as "1 000 000", have that reading on the first of them, and share it equally.
    """
    alone = {word: letters(pronounce(word)) for word in dict.fromkeys(read)}
    is_merged = [
        any(map(str.isalnum, word)) and not any(map(str.isalnum, said))
        for word, said in zip(written, read, strict=True)
    ]
    firsts = [index for index, merged in enumerate(is_merged) if not (merged and index)]
    expected: list[str] = []
    for first, last in pairwise([*firsts, len(read)]):
        sounds, count = alone[read[first]], last - first
        expected += [sounds[len(sounds) * part // count : len(sounds) * (part + 1) // count] for part in range(count)]
    return expected


def _said_letters(phonemes: Sequence[Phoneme]) -> tuple[str, list[tuple[float, float]]]:
    """The letters of the phonemes and pauses, each with its start and end."""
    said: list[str] = []
    spans: list[tuple[float, float]] = []
    for phoneme in phonemes:
        base = letters(phoneme.symbol)
        if base and (not spans or phoneme.start - spans[-1][1] >= _SHORTEST_PAUSE):
            said.append(_BREAK)
            spans.append((phoneme.start, phoneme.start))
        start = phoneme.start
        for index, letter in enumerate(base):
            end = phoneme.end - (phoneme.end - start) * (1 - 1 / (len(base) - index))
            said.append(letter)
            spans.append((start, end))
            start = end
    return "".join(said), spans


def _words(tokens: list[Token], times: dict[int, tuple[float, float]]) -> tuple[Word, ...]:
    words: list[Word] = []
    for index, token in enumerate(tokens):
        if index in times:
            words.append(Word(token.text, token.offset, *times[index]))
        elif any(character.isalnum() for character in token.text):
            # The voice swallowed it, but its progress is still due.
            moment = words[-1].end if words else min(times.values())[0]
            words.append(Word(token.text, token.offset, moment, moment))
    return tuple(words)


def _match(written: str, said: str) -> list[int]:
    """For each said letter, the index of the written one that it matches or, failing that, follows."""
    firsts, moves = _cheapest_moves(written, said)
    places = [len(written) - 1] * len(said)
    row, column = len(written) - 1, firsts[-1] + moves.shape[1] - 1
    while column > 0 and row >= 0:
        move = moves[row, column - firsts[row]]
        if move != _UNSAID:
            column -= 1
            places[column] = row
        if move != _UNWRITTEN:
            row -= 1
    places[:column] = [0] * column
    return places


def _cheapest_moves(written: str, said: str) -> tuple[list[int], NDArray[np.uint8]]:
    """The edit table in a band that follows the best match: each row's first column, and its moves.

    Row r and column c stand for the written letters up to and including r, and the first c said ones.
    """
    width = min(_BAND, len(said) + 1)
    alphabet, codes = np.unique(list(_BREAK + said), return_inverse=True)
    sounds = alphabet.tolist()
    costs_of = {letter: np.array([_cost(letter, sound) for sound in sounds]) for letter in set(written)}
    gaps = _GAP * np.arange(width)
    # The row above, shifted by one so that index c holds column c - 1.
    above = np.full(len(said) + 2, _UNREACHED)
    above[1 : width + 1] = gaps
    moves = np.empty((len(written), width), np.uint8)
    firsts: list[int] = []
    first = 0
    for row, letter in enumerate(written):
        matched = above[first : first + width] + costs_of[letter][codes[first : first + width]]
        unsaid = above[first + 1 : first + width + 1] + _GAP
        direct = np.minimum(matched, unsaid)
        costs = np.minimum.accumulate(direct - gaps) + gaps
        # On a tie, a sound that nobody wrote stays with the word before it, like a linking r.
        moves[row] = np.where(costs < direct, _UNWRITTEN, unsaid <= matched)
        firsts.append(first)
        above[first] = _UNREACHED
        above[first + 1 : first + width + 1] = costs
        first = min(first + max(int(costs.argmin()) - width // 2, 0), len(said) + 1 - width)
    return firsts, moves


@cache
def _cost(written: str, said: str) -> int:
    if written == said:
        return 0
    if _BREAK in (written, said):
        return _NEVER
    return _SAME_KIND if (written in VOWELS) == (said in VOWELS) else _OTHER_KIND
