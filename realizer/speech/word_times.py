"""Word times that came with a recording: checking them, and making phonemes of them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from realizer.base.errors import RealizerError
from realizer.bml.delivery import TimedWord
from realizer.speech.ipa import VOWELS, letters
from realizer.speech.timed_speech import Phoneme

_OVERHANG = 0.25
"""Seconds by which the last word may outlast the sound; recognizers round."""
_SHORTEST_MEAN_WORD = 0.02
_UNITS = {"hundredths of a second": 1e2, "milliseconds": 1e3, "microseconds": 1e6, "ticks of 100 ns": 1e7}
_VOWEL_LENGTH = 1.5
"""Against a consonant's."""


def check_word_times(words: Sequence[TimedWord], duration: float, rate: int) -> None:
    """Raise unless they are seconds, in order, within `duration` [s] of sound at `rate` samples a second."""
    for word in words:
        if not 0 <= word.start < math.inf or not math.isfinite(word.end):
            raise RealizerError(f"the word '{word.text[:40]}' has a time that is negative or no number")
        if word.end < word.start:
            raise RealizerError(f"the word '{word.text[:40]}' ends before it starts; give its end, not its duration")
    for word, after in pairwise(words):
        if after.start < word.start:
            raise RealizerError(f"the word '{after.text[:40]}' starts before '{word.text[:40]}', which it follows")
    last = max((word.end for word in words), default=0.0)
    misfit = f"the word times end at {last:g}, but the audio lasts {duration:.2f} s"
    if last > duration + _OVERHANG:
        units = _UNITS | {"samples": rate, "nanoseconds": 1e9}
        fitting = [unit for unit, size in units.items() if duration / 4 < last / size <= duration + _OVERHANG]
        guess = (
            f"they look like {min(fitting, key=units.__getitem__)};" if fitting else "are they of another recording?"
        )
        raise RealizerError(f"{misfit}: {guess} give seconds from the start of this audio")
    if words and last - words[0].start < _SHORTEST_MEAN_WORD * len(words):
        guess = "they look like minutes" if duration / 4 < 60 * last <= duration + _OVERHANG else "nobody is that quick"
        raise RealizerError(f"{misfit}: {guess}; give seconds from the start of this audio")


def timed_phonemes(
    words: Sequence[TimedWord], text: str, duration: float, pronounce: Callable[[str], str]
) -> tuple[Phoneme, ...]:
    """Each word's sounds, spread over its time. The words need not be cut or spelled as they are in `text`."""
    phonemes: list[Phoneme] = []
    limits = [min(word.start, duration) for word in words[1:]] + [duration]
    for word, limit in zip(words, limits, strict=True):
        if sounds := letters(pronounce(word.text)):
            start, end = min(word.start, limit), min(word.end, limit)
            edges = list(accumulate((_VOWEL_LENGTH if sound in VOWELS else 1.0 for sound in sounds), initial=0.0))
            times = [start + (end - start) * edge / edges[-1] for edge in edges[:-1]] + [end]
            phonemes += map(Phoneme, sounds, times, times[1:])
    timed = Counter(phoneme.symbol for phoneme in phonemes)
    written = Counter("".join(letters(pronounce(word)) for word in text.split()))
    if 2 * (timed & written).total() < max(timed.total(), written.total()):
        raise RealizerError(f"the timed words ('{' '.join(w.text for w in words)[:40]}') are not those of the text")
    return tuple(phonemes)
