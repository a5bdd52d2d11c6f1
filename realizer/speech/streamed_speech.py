"""Speech that is known only as far as its sound has come: its samples, its lips and its prosody.

Times count from its first sample [s]. Only a stretch around what is being played is kept.
"""

from collections.abc import Sequence

import numpy as np

from realizer.body.face import VISEMES
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.lips import (
    LIP_LEAD,
    LIP_MARGIN,
    LIP_RATE,
    LIP_SMOOTHING,
    mouth_levels,
    mouths_at,
    visemes_from_phonemes,
)
from realizer.speech.prosody import PITCH_WINDOW, Prosody
from realizer.speech.sliding_array import SlidingArray
from realizer.speech.spectrum import FRAME_RATE, HOP, WINDOW, window_powers
from realizer.speech.timed_speech import Phoneme

MARGIN_ROWS = round(LIP_MARGIN * LIP_RATE)

_BEYOND = (WINDOW - HOP) // 2
"""Samples by which a frame's window reaches past it."""
_REACH, _HELD = 10, 5
"""Frames that have a say in a row of the lips, to either side; and for which the latest is taken to go on."""
_CONSONANTS = 15
"""The most frames that they last, to either side of a vowel."""
_SPEAKER_FRAMES = 5 * FRAME_RATE
_BLEND = 0.06
"""In which the lips from phonemes take over from those that they replace [s]."""
_LONGEST_WORD = 0.5


class StreamedSpeech:
    def __init__(self) -> None:
        self.samples = SlidingArray(np.int16)
        self.heard = SlidingArray(np.bool_)
        self.spoken, self._vowels = SlidingArray(np.bool_), SlidingArray(np.bool_)
        """By frame: whether anything is heard; and whether that is near a vowel, and so no noise."""
        self.visemes = SlidingArray(np.float32, len(VISEMES), start=-MARGIN_ROWS)
        """Row i is at `i / LIP_RATE`. The last rows are a guess."""
        self.version = 0
        """It grows with each change."""
        self.is_complete = False
        self.prosody = Prosody()
        self._mouths = SlidingArray(np.float64, len(VISEMES))
        self._levels = mouth_levels(window_powers(np.zeros(WINDOW, np.int16)))[:0]
        self._loud, self._new_levels = np.zeros(self._levels.shape[1]), 0
        """Those of the latest frames that were heard, and of the speaker's loud moments among them."""

    @property
    def duration(self) -> float:
        """So far."""
        return self.samples.end / SAMPLE_RATE

    def add(self, samples: Samples, *, is_last: bool) -> None:
        for first in range(0, len(samples), SAMPLE_RATE):
            self.samples.append(samples[first : first + SAMPLE_RATE])
            self._analyse((self.samples.end - _BEYOND) // HOP)
        self.is_complete = is_last
        if is_last:
            self._analyse(-(-self.samples.end // HOP))
        self.version += 1

    def forget(self, before: float) -> None:
        self.samples.forget(int(before * SAMPLE_RATE))
        self.heard.forget(int(before * FRAME_RATE))
        self.spoken.forget(int(before * FRAME_RATE))
        self.visemes.forget(int(before * LIP_RATE))

    def voiced_between(self, start: float, end: float) -> float:
        """For how long the voice is heard."""
        return int(self.spoken[int(start * FRAME_RATE) : int(end * FRAME_RATE)].sum()) / FRAME_RATE

    def without_noise(self, start: float, end: float) -> Samples:
        """The samples of the frames between these times, which are silent but for what is `spoken`."""
        first, last = round(start * FRAME_RATE), round(end * FRAME_RATE)
        is_kept = np.convolve(self.spoken[first - 2 : last + 2], np.ones(5), "valid") > 0
        return self.samples[first * HOP : last * HOP] * np.repeat(is_kept, HOP)

    def gap_after(self, time: float) -> float:
        """The next silence; or, in a long word, the softest moment."""
        first = int(time * FRAME_RATE) + 1
        count = min(round(_LONGEST_WORD * FRAME_RATE), self.heard.end - first)
        if count <= 0:
            return time
        sizes = np.abs(self.samples[first * HOP : (first + count) * HOP], dtype=np.float32).reshape(count, HOP)
        return (first + int((sizes.mean(axis=1) * self.heard[first : first + count]).argmin())) / FRAME_RATE

    def use_phonemes(self, phonemes: Sequence[Phoneme], zero: float, span: tuple[float, float]) -> None:
        """Within `span`, let the lips follow these, whose times count from `zero`."""
        rows = visemes_from_phonemes(phonemes, span[1] - zero + LIP_MARGIN)
        first = round(zero * LIP_RATE) - MARGIN_ROWS
        skipped = max(self.visemes.start - first, 0)
        first, rows = first + skipped, rows[skipped : max(self.visemes.end - first, 0)]
        times = (first + np.arange(len(rows))) / LIP_RATE
        shares = np.clip(np.minimum(times - span[0], span[1] - times) / _BLEND, 0, 1)[:, None]
        self.visemes.write(first, shares * rows + (1 - shares) * self.visemes[first : first + len(rows)])
        self.version += 1

    def _analyse(self, until: int) -> None:
        """Up to this frame."""
        if (first := self.heard.end) < until:
            end = until * HOP + _BEYOND
            powers = window_powers(self.samples[first * HOP - _BEYOND : end])
            heard, vowels = self.prosody.add(powers, self.samples[(first + 1) * HOP + _BEYOND - PITCH_WINDOW : end])
            self.heard.append(heard)
            self._vowels.append(vowels)
            since = max(first - _CONSONANTS, self.spoken.start)
            near = np.convolve(
                self._vowels[since - _CONSONANTS : until + _CONSONANTS], np.ones(2 * _CONSONANTS + 1), "valid"
            )
            self.spoken.write(since, self.heard[since:until] & (near > 2))
            self._vowels.forget(until - 2 * _CONSONANTS)
            levels = mouth_levels(powers)
            self._levels = np.concatenate([self._levels[-_SPEAKER_FRAMES:], levels[heard]])
            self._new_levels += int(heard.sum())
            if self._new_levels > len(self._levels) // 10:
                self._loud, self._new_levels = np.percentile(self._levels, 90, axis=0), 0
            self._mouths.append(mouths_at(levels - self._loud) * heard[:, None])
        self._move_lips(first)

    def _move_lips(self, first: int) -> None:
        """For the frames from this one on."""
        end, since = self._mouths.end, first - 2 * _REACH
        mouths = self._mouths[since : end + _HELD]
        mouths[-_HELD:] = 0 if self.is_complete else mouths[-_HELD - 1]
        first_row = max(round(((first - _REACH) / FRAME_RATE - LIP_LEAD) * LIP_RATE), self.visemes.start)
        rows = np.arange(first_row, (end + _HELD + _REACH) * LIP_RATE // FRAME_RATE) / LIP_RATE
        frames = (since + np.arange(len(mouths)) + 0.5) / FRAME_RATE - LIP_LEAD
        weights = np.exp(-0.5 * ((rows[:, None] - frames) / LIP_SMOOTHING) ** 2)
        self.visemes.write(first_row, weights @ mouths * (0.999 / (FRAME_RATE * LIP_SMOOTHING * np.sqrt(2 * np.pi))))
        self._mouths.forget(end - 2 * _REACH)
