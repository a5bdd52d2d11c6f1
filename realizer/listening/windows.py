"""Heard sound is analysed in windows of 64 ms, one every 32 ms, and up to 4 kHz."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array
from realizer.speech.pitch import FFT_SIZE, RATE, PitchFinder

WINDOW, HOP = FFT_SIZE, FFT_SIZE // 2
"""Samples at `RATE`."""
PERIOD = HOP / RATE
"""[s]"""

Floats = NDArray[np.float32]
"""Mono samples from -1 to 1."""

_PITCH = PitchFinder(WINDOW)
_BAND_STARTS = np.geomspace(150 + 300, RATE / 2 + 300, 17)[:-1] - 300
"""[Hz] They are about as far apart as the ear's bands."""
_FIRST_BINS = np.round(_BAND_STARTS * WINDOW / RATE).astype(int)
BANDS = len(_FIRST_BINS)


def spectrum(window: Floats) -> Array:
    """Its power in each bin, on the scale of 16 bits. The window may have a higher sample rate."""
    powers: Array = np.abs(np.fft.rfft(window * _taper(len(window)))[: WINDOW // 2 + 1]) ** 2
    return powers


def band_powers(powers: Array) -> Array:
    """Of a spectrum."""
    return np.add.reduceat(powers, _FIRST_BINS)


def pitch(powers: Array) -> float:
    """Of a spectrum [Hz]; 0 if it has none."""
    return float(_PITCH.pitches(powers))


@cache
def _taper(length: int) -> Array:
    return np.hanning(length) * 2**15 * WINDOW / length
