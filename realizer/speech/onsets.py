"""Where sound really begins and ends. Levels are fractions of the speech's peak sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from realizer.bml.delivery import Word
from realizer.body.frame import SAMPLE_RATE, Samples

_DIED_AWAY = 0.005
_BEGUN = 0.01
_CLEARLY_HEARD = 0.055
_ATTACK = round(0.022 * SAMPLE_RATE)
"""Samples in which a word after a pause is to be clearly heard."""
_MOST_GAIN = 4.0
_PAUSE = 0.06
"""Seconds; longer than the closure of a stop."""


def sounding_span(samples: Samples, peak: int) -> tuple[int, int]:
    """The slice of `samples` that is left without the silence at either end."""
    return _first_above(samples, _BEGUN * peak), len(samples) - _first_above(samples[::-1], _DIED_AWAY * peak)


def from_onset(word: Word, samples: Samples, peak: int) -> Word:
    """Start the word where it is first heard, which for a p or t is after the closure."""
    silent = _first_above(_sound_of(word, samples), _BEGUN * peak)
    return replace(word, start=min(word.start + silent / SAMPLE_RATE, word.end))


def lift_soft_onsets(samples: Samples, words: Sequence[Word], peak: int) -> None:
    """Amplify, in place, a faint f, h or th that follows a pause.

    Such a word seems to begin with its consonant in a quiet room, and up to 85 ms later, with its vowel,
    in a noisy one. No mark could be on time for both.
    """
    silent_since = -_PAUSE
    for word in words:
        sound = _sound_of(word, samples)
        faint = _first_above(sound, _CLEARLY_HEARD * peak) if word.start - silent_since >= _PAUSE else 0
        if faint > _ATTACK:
            gain = min(_CLEARLY_HEARD * peak / max(int(np.abs(sound[:_ATTACK]).max()), 1), _MOST_GAIN)
            sound[:faint] = np.rint(sound[:faint] * np.interp(np.arange(faint), (_ATTACK, faint), (gain, 1)))
        silent_since = word.end


def _sound_of(word: Word, samples: Samples) -> Samples:
    return samples[round(word.start * SAMPLE_RATE) : round(word.end * SAMPLE_RATE)]


def _first_above(samples: Samples, level: float) -> int:
    """The index of the first sample beyond `level`, or 0 if there is none."""
    return int((np.abs(samples) > int(level)).argmax()) if len(samples) else 0
