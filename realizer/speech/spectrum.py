"""Sound as a row of short spectra, for comparing and for finding pauses."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from realizer.body.frame import SAMPLE_RATE, Samples

Table = NDArray[np.float32]

FRAME_RATE = 100
"""Spectra a second. Number i is centred at (i + 0.5) / FRAME_RATE seconds."""
HOP, WINDOW = SAMPLE_RATE // FRAME_RATE, 512
"""Samples."""

_MELS = np.linspace(np.log1p(60 / 700), np.log1p(7_600 / 700), 28)
_EDGES = 700 * np.expm1(_MELS)
BAND_CENTRES = _EDGES[1:-1]
"""Hertz."""
_FRAMES_AT_ONCE = 2_000
_TAPER = np.hanning(WINDOW).astype(np.float32)
_CEPSTRA = 13


def band_powers(samples: Samples) -> Table:
    """(frames, bands): the power in each band of the mel scale."""
    count = -(-len(samples) // HOP)
    return window_powers(np.pad(samples, ((WINDOW - HOP) // 2, WINDOW)))[:count]


def window_powers(samples: Samples) -> Table:
    """The same, of the windows that lie wholly within the samples."""
    windows = sliding_window_view(samples, WINDOW)[::HOP]
    powers = np.empty((len(windows), len(BAND_CENTRES)), np.float32)
    for first in range(0, len(windows), _FRAMES_AT_ONCE):
        some = windows[first : first + _FRAMES_AT_ONCE].astype(np.float32)
        some -= some.mean(axis=1, keepdims=True)
        powers[first : first + _FRAMES_AT_ONCE] = np.abs(np.fft.rfft(some * _TAPER)) ** 2 @ _filters()
    return powers


def sounding(powers: Table) -> NDArray[np.bool_]:
    """For each frame, whether it stands out from the noise of the room."""
    level = 10 * np.log10(powers.sum(axis=1) + 1)
    alive = level[level > level.max() - 70]  # Padding with zeros says nothing about the room.
    loud = np.percentile(level[level > level.max() - 25], 90)
    heard: NDArray[np.bool_] = level > max(loud - 38, min(np.percentile(alive, 5) + 5, loud - 14), 1)
    return heard


def timbres(powers: Table, heard: NDArray[np.bool_]) -> Table:
    """(frames, 26) unit vectors, alike for the same sound in two voices: cepstra, and how they change."""
    tilted = powers * (BAND_CENTRES / 1000).astype(np.float32) ** 2
    logs = np.log(tilted + 1e-4 * tilted[heard].mean() + 1e-9)
    bands = np.arange(len(BAND_CENTRES)) + 0.5
    cepstra = logs @ np.cos(np.outer(bands, np.arange(_CEPSTRA)) * np.pi / len(bands)).astype(np.float32)
    cepstra = (cepstra - cepstra[heard].mean(axis=0)) / (cepstra[heard].std(axis=0) + 1e-6)
    cepstra *= (1 / np.sqrt(1 + np.arange(_CEPSTRA) / 2)).astype(np.float32)  # Fine detail tells voices apart.
    around = np.pad(cepstra, ((1, 1), (0, 0)), mode="edge")
    both = np.hstack([cepstra, around[2:] - around[:-2]])
    units: Table = both / (np.linalg.norm(both, axis=1, keepdims=True) + 1e-6)
    return units


@cache
def _filters() -> Table:
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    triangles = [np.interp(hertz, _EDGES[band : band + 3], (0, 1, 0)) for band in range(len(BAND_CENTRES))]
    return np.array(triangles, np.float32).T
