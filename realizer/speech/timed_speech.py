"""Speech that is ready to play: its sound, the times of its words, and its lips."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from realizer.bml.delivery import Word
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.text import spoken_span

_OPENING = "«‹“‘„([{¿¡"
_MARKS_AFTER = re.compile(rf"(?:\s+[^\w\s{re.escape(_OPENING)}]+(?!\S))*")


@dataclass(frozen=True, slots=True)
class Phoneme:
    """One speech sound, in IPA. Seconds from the first sample; a gap between two is a pause."""

    symbol: str
    start: float
    end: float


def as_written(text: str, words: Sequence[Word], index: int) -> str:
    """A word with the unspoken marks that stand apart from it: those that open before it, and the others after it."""
    first = words[index - 1].offset + len(words[index - 1].text) if index else 0
    around = text[first : words[index + 1].offset if index + 1 < len(words) else None].split()
    if around == [words[index].text]:
        return around[0]

    def end_of(index: int) -> int:
        end, following = words[index].offset + len(words[index].text), words[index + 1 : index + 2]
        marks = _MARKS_AFTER.match(text, end, following[0].offset if following else len(text))
        return marks.end() if marks else end

    return " ".join(text[end_of(index - 1) if index else 0 : end_of(index)].split())


@dataclass(frozen=True, slots=True, eq=False)
class TimedSpeech:
    """A text as one voice speaks it. The arrays are read-only, since all worlds share them."""

    text: str
    samples: Samples
    """Mono, at `SAMPLE_RATE`. What a voice said has no silence at either end."""
    phonemes: tuple[Phoneme, ...]
    words: tuple[Word, ...]
    visemes: NDArray[np.float32]
    """(rows, 15): see `lips.visemes_from_phonemes`."""
    ignored: tuple[str, ...] = ()
    """What SSML asked for and the voice cannot do."""
    clamped: tuple[str, ...] = ()
    """A note for each value of SSML that the voice cannot reach."""
    is_pause: bool = False
    """Whether it is only the sound of the room, between two phrases of a stream."""
    is_growing: bool = False
    """Whether its later samples are yet to be written, as the stream comes."""

    def __post_init__(self) -> None:
        self.samples.setflags(write=False)
        self.visemes.setflags(write=False)

    @property
    def duration(self) -> float:
        """The length of the sound, in seconds."""
        return len(self.samples) / SAMPLE_RATE

    @property
    def has_voice(self) -> bool:
        return len(self.samples) > 0 and not self.is_pause

    def time_at(self, offset: int) -> float:
        """The time, in seconds, of a mark placed before the character at `offset`.

        That is the start of the next word, or the end of the last. Inside a word it is in proportion
        to the letters; the punctuation around them takes no time.
        """
        index = bisect_right(self.words, offset, key=lambda word: word.offset + len(word.text))
        if index == len(self.words):
            return self.words[-1].end if self.words else 0.0
        word = self.words[index]
        if offset <= word.offset:
            return word.start
        first, last = spoken_span(word.text)
        passed = offset - word.offset - first
        if passed <= 0:
            return word.start
        return min(word.end, word.start + (word.end - word.start) * passed / max(last - first, 1))
