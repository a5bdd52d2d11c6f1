"""The steps of reading a text, in order. Each is imported only for a text that needs it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from realizer.speech.reading.language import language_of
from realizer.speech.reading.rewriting import Reading

_DIGIT = re.compile(r"[0-9¼-¾⅐-⅞]")
_ROMAN = re.compile(r"[IVX]{2}|[IVXL][LC]|MM|\w\.? [IVX](?:e|er)?\b|\b[VX]e\b|\b[IVX] век")
_SIGN = re.compile(r"[<>=~^*/#\[+²³¹×÷±‰⁰-⁻№→⇒−-≥〜]|[0-9]|\b\w - \w\b")


def read(text: str, tag: str) -> Reading:
    """`text` as it is read in the language with this tag. What espeak-ng reads well stays, such as most digits."""
    reading = Reading(text, language_of(tag))
    if not text.isascii():
        from realizer.speech.reading.letters import read_letters

        read_letters(reading)
    reading.replace(r"\s{2,}|[^\S ]", " ")
    if _DIGIT.search(reading.text):
        from realizer.speech.reading.numbers import read_numbers

        read_numbers(reading)
    if _ROMAN.search(reading.text):
        from realizer.speech.reading.romans import read_romans

        read_romans(reading)
    if _SIGN.search(reading.text):
        from realizer.speech.reading.signs import read_signs

        read_signs(reading)
    if reading.language.code == "ja":
        from realizer.speech.reading.japanese import read_japanese

        read_japanese(reading)
    return reading


def read_words(words: Sequence[str], tag: str) -> list[str]:
    """What is read for each of these words, which follow each other; they themselves if some cannot be read."""
    reading = read(" ".join(words), tag)
    edges = [bisect_left(reading.origins, at) for at in accumulate((len(word) + 1 for word in words), initial=0)]
    return list(words) if reading.notes else [reading.text[first:last].strip() for first, last in pairwise(edges)]
