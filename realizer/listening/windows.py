"""Heard sound is analysed in windows of 64 ms, one every 32 ms, and up to 4 kHz."""

from collections.abc import Sequence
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


def band_powers(windows: Sequence[Floats]) -> Array:
    """A row for each. Like `pitches`, it also takes windows of a higher sample rate."""
    return np.add.reduceat(_spectra(windows), _FIRST_BINS, axis=1, dtype=np.float64)


def pitches(windows: Sequence[Floats]) -> list[float]:
    """[Hz]; 0 where there is none."""
    found: list[float] = _PITCH.pitches(_spectra(windows)).tolist()
    return found


def _spectra(windows: Sequence[Floats]) -> Array:
    """The power in each bin, on the scale of 16 bits."""
    powers: Array = np.abs(np.fft.rfft(np.array(windows) * _taper(len(windows[0])))[:, : WINDOW // 2 + 1]) ** 2
    return powers


@cache
def _taper(length: int) -> Floats:
    return (np.hanning(length) * 2**15 * WINDOW / length).astype(np.float32)
