"""The phrases and accents of a voice, found as its sound comes. They need no words, and so no language.

A syllable is a peak of loudness in the band of the vowels. It is the more of an accent, the louder and the higher it
is than the speaker's other syllables.
"""

from collections import deque
from dataclasses import dataclass
from math import exp, inf
from statistics import median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array
from realizer.speech.pitch import FFT_SIZE, RATE, PitchFinder
from realizer.speech.spectrum import BAND_CENTRES, FRAME_RATE, HOP, Table

PITCH_WINDOW = 4 * HOP

_FULL_SCALE = 133.0
"""The level of a frame at full scale, in `band_powers` [dB]."""
_OVER_NOISE, _UNDER_SPEAKER, _THRESHOLDS = 10.0, 38.0, (-62.0, -32.0)
"""A voice is this much louder than the room and at most this much softer than its vowels, within a range [dB]."""
_USUAL_LEVEL = -18.0
"""Of a vowel [dB of full scale]."""
_BACKGROUND, _RISE, _FALL = 20.0, 0.1, 0.03
"""What is so much softer than the speaker [dB] is in the background. The speaker's level follows a louder frame by the
second as a share, and a softer one by the third [dB]."""
_NOISE_FRAMES, _SYLLABLES = 5 * FRAME_RATE, 10
"""The room and the speaker are judged by this many of the latest."""
_ONSET, _PAUSE, _RELEASE = 3, 25, 5
"""Frames of voice that begin a phrase, frames of silence that end it, and how many of those belong to it."""
_VOWEL_BANDS = (BAND_CENTRES > 250) & (BAND_CENTRES < 3_000)
_SMOOTHING = 5
"""Frames."""
_DIP = 2.5
"""Between two syllables [dB]."""
_DECIMATION = SAMPLE_RATE // RATE
_PITCH = PitchFinder(PITCH_WINDOW // _DECIMATION)
_SEMITONE, _MOST_SEMITONES, _SPREAD = 0.6, 5.0, 2.5
"""What a semitone counts as [dB], and how many do; and the excess [dB] that makes a clear accent."""


@dataclass(slots=True)
class Syllable:
    """The latest may still be rising, and then changes."""

    time: float
    """Of its peak, in the sound [s]."""
    level: float
    """[dB of full scale]"""
    pitch: float
    """[semitones]"""
    strength: float = 0.0
    """As an accent: from 0 to 1, where the speaker's usual syllable has a half."""
    energy: float = 0.0
    """How much louder it is than usual speech, this speaker's and anyone's [dB]."""


class Prosody:
    """What it finds gathers in `syllables` and `changes`, for the caller to take."""

    def __init__(self) -> None:
        self.syllables: deque[Syllable] = deque()
        self.changes: deque[tuple[int, bool]] = deque()
        """The frames at which a phrase begins, or ends."""
        self.is_in_phrase = False
        self._frame = self._run = 0
        """`_run` counts the latest frames that speak against `is_in_phrase`."""
        self._levels = np.zeros(0)
        self._vowel_powers = np.zeros(_SMOOTHING - 1)
        self._earlier: deque[Syllable] = deque(maxlen=_SYLLABLES)
        self._usual: tuple[float, float] | None = None
        """The level and the pitch of those."""
        self._syllable: Syllable | None = None
        self._valley, self._loud = -inf, _USUAL_LEVEL - _BACKGROUND / 2
        """The second is the level of the speaker's loud syllables."""

    def add(self, powers: Table, samples: Samples) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Take the next frames; `samples` has a window for the pitch of each.

        Returns which of them are heard, and which are clearly the speaker's vowels.
        """
        levels = _decibels(powers.sum(axis=1))
        self._levels = np.concatenate([self._levels[-_NOISE_FRAMES:], levels])
        noise = np.partition(self._levels, rank := len(self._levels) // 20)[rank]
        faintest = self._loud - _UNDER_SPEAKER
        heard: NDArray[np.bool_] = levels > min(max(noise + _OVER_NOISE, faintest, _THRESHOLDS[0]), _THRESHOLDS[1])
        self._vowel_powers = np.concatenate([self._vowel_powers[1 - _SMOOTHING :], powers @ _VOWEL_BANDS])
        vowels = _decibels(np.convolve(self._vowel_powers, np.full(_SMOOTHING, 1 / _SMOOTHING), "valid"))
        frames, is_clear = (
            zip(heard.tolist(), vowels.tolist(), _pitches(samples).tolist(), strict=True),
            np.zeros_like(heard),
        )
        for index, (is_heard, level, pitch) in enumerate(frames):
            self._follow_phrase(is_heard)
            self._follow_syllable(level, pitch if is_heard else 0.0)
            if is_heard and pitch:
                self._loud += (level - self._loud) * _RISE if level > self._loud else -_FALL
                is_clear[index] = level > self._loud - _BACKGROUND
            self._frame += 1
        return heard, is_clear

    def _follow_phrase(self, is_heard: bool) -> None:
        self._run = self._run + 1 if is_heard != self.is_in_phrase else 0
        if self._run == (_PAUSE if self.is_in_phrase else _ONSET):
            self.changes.append((self._frame + 1 - self._run + _RELEASE * self.is_in_phrase, is_heard))
            self.is_in_phrase, self._run = is_heard, 0

    def _follow_syllable(self, level: float, pitch: float) -> None:
        syllable = self._syllable
        if syllable and level < syllable.level - _DIP:
            self._earlier.append(syllable)
            self._usual = median(each.level for each in self._earlier), median(each.pitch for each in self._earlier)
            self._syllable, self._valley = None, level
        elif not syllable and (self._valley > level or self._valley == -inf):
            self._valley = level
        elif (
            pitch and level > self._loud - _BACKGROUND and level > (syllable.level if syllable else self._valley + _DIP)
        ):
            if not syllable:
                self.syllables.append(syllable := Syllable(0.0, level, pitch))
            usual_level, usual_pitch = self._usual or (level, pitch)
            higher = min(max(pitch - usual_pitch, -_MOST_SEMITONES), _MOST_SEMITONES)  # An octave is a mistake.
            excess = level - usual_level + _SEMITONE * higher
            syllable.time = (self._frame + 1 - _SMOOTHING / 2) / FRAME_RATE
            syllable.level, syllable.pitch, syllable.strength = level, pitch, 1 / (1 + exp(-excess / _SPREAD))
            syllable.energy, self._syllable = level - (usual_level + _USUAL_LEVEL) / 2, syllable


def _decibels(powers: Table | Array) -> Array:
    levels: Array = 10 * np.log10(powers + 1.0) - _FULL_SCALE
    return levels


def _pitches(samples: Samples) -> Array:
    """For each window [semitones above 1 Hz]; 0 where it is not periodic."""
    low = samples.reshape(-1, _DECIMATION).mean(axis=1)
    windows = sliding_window_view(low, len(_PITCH.taper))[:: HOP // _DECIMATION]
    spectra = np.fft.rfft((windows - windows.mean(axis=1, keepdims=True)) * _PITCH.taper, FFT_SIZE)
    pitches: Array = 12 * np.log2(np.maximum(_PITCH.pitches(np.abs(spectra) ** 2), 1.0))
    return pitches
