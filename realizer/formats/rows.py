"""Rows of numbers in text, of which BVH, BAP, FAP and Elckerlyc's interpolators are made."""

from collections.abc import Iterator, Sequence

import numpy as np

from realizer.base.files import open_text
from realizer.base.limits import MAX_FORMULA_VALUE
from realizer.base.xml import finite
from realizer.body.quaternion import Array

_BLANKS = " \t\n\x1a\0"
"""With what old exporters end a file."""


def lines_of(data: bytes) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. It is lazy, so a file with too many is not read to its end."""
    for number, line in enumerate(open_text(data), 1):
        if line.strip(_BLANKS):
            yield number, line.removesuffix("\n")


def numbers_of(words: Sequence[str]) -> Array:
    """The numbers that these words spell; NaN for each that spells none."""
    return np.array([finite(word) for word in words], dtype=float)


def unusable(numbers: Array, words: Sequence[str]) -> tuple[int, str] | None:
    """The index of the first number that is NaN or absurdly large, and a message about it."""
    if (usable := np.abs(numbers) < MAX_FORMULA_VALUE).all():
        return None
    place = int(usable.argmin())
    return place, f"'{words[place][:40]}' is not a usable number"
