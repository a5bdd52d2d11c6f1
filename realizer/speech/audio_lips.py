"""Lips from sound alone. An open mouth is loud around its first formant, and spread lips make a bright sound."""

import numpy as np
from numpy.typing import NDArray

from realizer.body.face import VISEMES
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array
from realizer.speech.lips import LIP_LEAD, row_times
from realizer.speech.spectrum import BAND_CENTRES, FRAME_RATE, Table, band_powers, sounding

_SMOOTHING = 0.035
"""Seconds, as a standard deviation."""
_AT_REST = 0.05
"""Seconds in which the lips come from rest, and go back to it."""


def visemes_from_audio(samples: Samples) -> NDArray[np.float32]:
    """As `lips.viseme_track`, for speech of which the words are not known."""
    times = row_times(len(samples) / SAMPLE_RATE)
    track = np.zeros((len(times), len(VISEMES)), np.float32)
    powers = band_powers(samples)
    heard = sounding(powers)
    if not heard.any():
        return track
    frames = (np.arange(-1, len(powers) + 1) + 0.5) / FRAME_RATE - LIP_LEAD
    steps = np.arange(-20, 21) * (times[1] - times[0])
    kernel = np.exp(-0.5 * (steps / _SMOOTHING) ** 2)
    ends = np.minimum(np.minimum(times - times[0], times[-1] - times) / _AT_REST, 1)
    for viseme, weights in mouths(powers, heard).items():
        rows = np.interp(times, frames, np.pad(weights * heard, 1))
        track[:, VISEMES.index(viseme)] = 0.999 * ends * np.convolve(rows, kernel / kernel.sum(), "same")
    return track


def mouths(powers: Table, heard: NDArray[np.bool_]) -> dict[str, Array]:
    """For each frame, how much of each viseme. They add up to at most 1."""

    def level(low: float, high: float) -> Array:
        """Decibels in these hertz, against the speaker's loud moments there."""
        decibels = 10 * np.log10(powers[:, (low <= BAND_CENTRES) & (high > BAND_CENTRES)].sum(axis=1) + 1.0)
        against: Array = decibels - np.percentile(decibels[heard], 90)
        return against

    hum, formant, bright, hiss = level(100, 450), level(600, 1_500), level(1_800, 3_200), level(4_000, 8_000)
    hissing = _ramp(hiss - np.maximum(hum, formant), 0, 15)
    voiced = (1 - hissing) * _ramp(np.maximum(hum, formant), -40, -20)
    opened = _ramp(0.8 * level(600, 900) + 0.2 * level(900, 1_600) - 0.5 * hum, -14, 3.5)
    rounded = _ramp(np.maximum(hum, formant) - bright, 10, 25)
    return {
        "SS": hissing,
        "aa": voiced * opened * (1 - rounded),
        "oh": voiced * opened * rounded,
        "ih": voiced * (1 - opened) * (1 - rounded),
        "ou": voiced * (1 - opened) * rounded * _ramp(formant, -30, -15),
    }


def _ramp(values: Array, none: float, full: float) -> Array:
    return np.clip((values - none) / (full - none), 0, 1)
