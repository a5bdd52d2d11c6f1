"""What one call of `say` brings."""

from collections.abc import Sequence
from typing import NamedTuple

from realizer.base.errors import RealizerError
from realizer.bml.delivery import TimedWord
from realizer.speech.raw_audio import RawFormat
from realizer.speech.sound import Sound


class Piece(NamedTuple):
    """Its sound is an asset, or bytes: `raw` ones, or those of a file or of a part."""

    text: str
    sound: Sound | bytes | None
    raw: RawFormat | None
    words: tuple[TimedWord, ...]
    transcript: str
    final: bool


def timed_words(words: Sequence[tuple[str, float, float]]) -> tuple[TimedWord, ...]:
    """A caller's words, checked."""
    try:
        return tuple(TimedWord(str(text), float(start), float(end)) for text, start, end in words)
    except (TypeError, ValueError):
        raise RealizerError("each of the words must be (word, start, end), with its times in seconds") from None
