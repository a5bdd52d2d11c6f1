"""How the words of a speech are delivered: in a style, with breaks, or from a recording."""

from dataclasses import dataclass
from typing import NamedTuple

PARAGRAPH_PAUSE, SENTENCE_PAUSE = 0.6, 0.3
"""The silence after each [s]."""


@dataclass(frozen=True, slots=True)
class Style:
    """What SSML asks of some words. The numbers are factors on what the voice usually does."""

    rate: float = 1.0
    pitch: float = 1.0
    range: float = 1.0
    volume: float = 1.0
    emphasis: str = ""
    say_as: str = ""
    format: str = ""
    """The order of a date's parts, such as `dmy`."""
    phonemes: str = ""
    """In IPA: what is said in place of the words."""
    alias: str = ""
    """A respelling that is read in place of the words."""
    voice: str = ""
    language: str = ""


PLAIN = Style()


class Span(NamedTuple):
    """A style that holds from this character offset up to the next span."""

    offset: int
    style: Style


class Break(NamedTuple):
    """Silence before the character at `offset`."""

    offset: int
    seconds: float


class TimedWord(NamedTuple):
    """A word of a recording as its sender timed it, in seconds from the recording's start."""

    text: str
    start: float
    end: float


class Audio(NamedTuple):
    """A recording, by the name of its asset."""

    name: str
    words: tuple[TimedWord, ...] = ()


@dataclass(frozen=True, slots=True)
class Word:
    """A spoken token, as written between white space. Seconds from the first sample."""

    text: str
    offset: int
    """Where it begins in the speech's text, in code points."""
    start: float
    end: float
