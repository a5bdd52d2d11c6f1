"""The pitch of a voice, by the autocorrelation of short windows."""

import numpy as np

from realizer.body.quaternion import Array

RATE = 8_000
"""Of the samples that it works on."""
FFT_SIZE = 512

_PERIODIC = 0.45
_LAGS = slice(RATE // 450, RATE // 65)
# Of the multiples of a period, the first is meant.
_PREFERENCE = np.linspace(1, 0.75, _LAGS.stop - _LAGS.start)


class PitchFinder:
    """For windows of this many samples under a Hann `taper`."""

    def __init__(self, length: int) -> None:
        self.taper = np.hanning(length)
        correlation = np.correlate(self.taper, self.taper, "full")[length - 1 :]
        self._untapering = correlation[0] / correlation[_LAGS]

    def pitches(self, powers: Array) -> Array:
        """From power spectra of `FFT_SIZE` points, on the scale of 16 bits [Hz]; 0 where there is no period."""
        correlations = np.fft.irfft(powers)
        alike = correlations[..., _LAGS] / (correlations[..., :1] + 1.0) * self._untapering
        lags = _LAGS.start + (alike * _PREFERENCE).argmax(axis=-1)
        pitches: Array = RATE / lags * (alike.max(axis=-1) > _PERIODIC)
        return pitches
