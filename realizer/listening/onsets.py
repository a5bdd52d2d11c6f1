"""Onset strength of a stream of sound: spectral flux in three registers, 100 frames a second."""

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array

FRAME_RATE = 100
BLOCK = 50
"""Frames that are made at once. Blocks are counted in samples, so it does not matter how the sound was cut."""
DELAY = 0.055
"""From an onset to the end of the frame in which its strength peaks [s]."""
REGISTERS, AMPLITUDE = slice(0, 3), 3
"""Columns: the flux of the low, middle and high register; and the amplitude of all that is new, which tells accents."""

_LEAST_RATE = 16_000
_WINDOW = 0.046
"""[s]"""
_BAND_EDGES = np.concatenate([np.arange(30, 360, 30), 360 * 2 ** (np.arange(54) / 12)])
"""[Hz]. Semitones, where the window can tell them apart."""
_REGISTER_EDGES = (200, 2000)
_REGISTER_WEIGHTS = (3.0, 1.0, 0.5)
"""Bass has few bands, and says most about the beat."""
_RIPPLE = 1.2
"""By how much a band's power must grow. That of a steady tone varies a little from frame to frame."""
_FLOOR = 0.005
"""Flux below this share of the level is none. The ripple of a hum would be a perfect beat."""
_BEFORE = 4
"""A band is compared with its highest in the frames from this many to two before."""
_SPREAD = np.hanning(9)[1:-1] / 4
"""An onset is spread over these frames, since players are not exact."""
_SMOOTHING = np.array([np.pad(_SPREAD, (n, BLOCK - 1 - n)) for n in range(BLOCK)])


class OnsetDetector:
    """For one sample rate. A high one is divided by averaging, which is cheap and leaves the bass clean."""

    def __init__(self, sample_rate: int) -> None:
        divisor = max(1, sample_rate // _LEAST_RATE)
        rate = sample_rate / divisor
        block, size = round(rate * BLOCK / FRAME_RATE), 128 * round(_WINDOW * rate / 128)
        self.block_samples, self._average = block * divisor, np.full(divisor, 1 / divisor, np.float32)
        self._window = (np.hanning(size) / size).astype(np.float32)
        self._starts = np.round(np.arange(1, BLOCK + 1) * block / BLOCK).astype(int)
        self._edges = np.unique(np.round(_BAND_EDGES[rate / 2 > _BAND_EDGES] * size / rate).astype(int))
        registers = np.searchsorted(_REGISTER_EDGES, self._edges[:-1] * rate / size)
        self._registers = np.diag(_REGISTER_WEIGHTS)[registers]
        self._samples = np.zeros(size, np.float32)
        self._powers: Array | None = None
        self._onsets = np.zeros((len(_SPREAD) - 1, AMPLITUDE + 1))

    def onsets(self, block: NDArray[np.float32]) -> Array:
        """Of the next `block_samples` samples: a row for each frame, with the columns `REGISTERS` and `AMPLITUDE`."""
        size = len(self._window)
        samples = np.concatenate([self._samples, block.reshape(-1, len(self._average)).dot(self._average)])
        self._samples = samples[-size:]
        frames = np.lib.stride_tricks.sliding_window_view(samples, size)[self._starts] * self._window
        spectra = np.abs(np.fft.rfft(frames)[:, : self._edges[-1]]).astype(float)
        powers = np.add.reduceat(spectra**2, self._edges[:-1], axis=1)
        if self._powers is None:  # The start of the stream is no onset.
            powers[:_BEFORE] = powers[_BEFORE]
            self._powers = powers[:_BEFORE]
        recent, self._powers = np.concatenate([self._powers, powers]), powers[-_BEFORE:]
        before = np.minimum(powers, _RIPPLE * np.maximum.reduce([recent[n : n + BLOCK] for n in range(_BEFORE - 1)]))
        # Roots, and not logarithms, so that the sound's level changes nothing but the scale.
        levels, earlier = (np.sqrt(np.sqrt(each)) @ self._registers for each in (powers, before))
        flux = np.maximum(0, levels - earlier - _FLOOR * levels.sum(axis=1, keepdims=True))
        onsets = np.concatenate([self._onsets, np.column_stack([flux, np.sqrt((powers - before).sum(axis=1))])])
        self._onsets = onsets[BLOCK:]
        smoothed: Array = _SMOOTHING @ onsets
        return smoothed
