"""Which of several regular pulses a listener would take for the beat, and whether there is a beat at all."""

from typing import NamedTuple

import numpy as np

from realizer.body.quaternion import Array
from realizer.listening.onsets import AMPLITUDE, REGISTERS

STEPS = 12
"""A beat is looked at in so many places: step 6 is its half, 4 a third, and 3 and 9 are quarters."""

_TINY = 1e-12
_USUAL_PERIOD = 55
"""[frames], about 110 a minute."""


class Rating(NamedTuple):
    """A value for each pulse."""

    scores: Array
    """Logarithms of their odds, but for a common term."""
    clarities: Array
    """How much the onsets repeat from beat to beat and from bar to bar, up to 1. Noise has about 0, and speech 0.2."""


def rate_pulses(onsets: Array, weights: Array, periods: Array, path_scores: Array) -> Rating:
    """`onsets` has the axes pulse, beat (from the latest back), step and column; `weights` the first three.

    The cues' factors are from a logistic regression, on the material that docs/music.md names.
    """
    profile, likeness = _mean(onsets, weights), _likeness(onsets[..., REGISTERS], weights)
    contrast = (profile - profile.mean(axis=1, keepdims=True))[..., REGISTERS]
    flux = np.clip(_relative(contrast.sum(axis=2)), -1, 1)
    accents = np.minimum(_relative(profile[..., AMPLITUDE]), 1)
    # A register that has only a trace of the others says nothing.
    on_beat = np.abs(contrast[:, 0])
    scales = on_beat.max(axis=0) + 0.15 * on_beat.sum(axis=1).max() + _TINY
    bass, middle, treble = np.clip(contrast / scales, -1, 1).transpose(2, 0, 1)
    odd, even = (_mean(onsets[:, n::2, :1], weights[:, n::2, :1])[:, 0] for n in (0, 1))
    *_, even_treble, even_accents = (np.minimum(odd, even) / (np.maximum(odd, even) + _TINY)).T
    half = np.sqrt(np.clip(flux[:, 6] - flux.min(axis=1), 0, 1))
    sharp_half = np.sqrt(np.clip(flux[:, 6] - flux[:, [4, 5, 7, 8]].mean(axis=1), 0, 1))
    quarters = np.sqrt(np.clip((flux[:, 3::6] - (flux[:, 2::6] + flux[:, 4::6]) / 2).min(axis=1), 0, 1))
    # Nearly 1 above 130 a minute, and below 80: there half or twice the tempo is a rival.
    fast, slow = 1 / (1 + np.exp((periods - 52) / 3)), 1 / (1 + np.exp((66 - periods) / 4))
    cues = [
        # Which pulse has the strong onsets.
        (4.7, path_scores / (path_scores.max() + _TINY)),
        (2.3, bass[:, 0]),
        (2.2, treble[:, 0]),
        (2.6, accents[:, 0]),
        (-3.2, accents[:, 6]),
        # How its beats are divided: notes lead up to a beat more often than they trail one.
        (1.4, half),
        (2.8, middle[:, 6]),
        (-1.4, flux[:, 4]),
        (4.0, flux[:, 9]),
        # Whether beats and bars repeat.
        (1.6, likeness[0]),
        (2.9, likeness[3]),
        # Half or twice the tempo. If every other beat is weak, those are not beats.
        (3.2, np.minimum(even_accents, 0.7)),
        (-2.7, even_accents * np.log2(periods / _USUAL_PERIOD)),
        (2.3, fast * sharp_half),
        (-2.3, slow * quarters),
        (-2.2, slow * even_treble),
        (-5.1, np.maximum(periods - 92, 0) / 10 + np.maximum(36 - periods, 0) / 3),
    ]
    factors, values = zip(*cues, strict=True)
    return Rating(np.array(factors) @ values, (likeness[0] + likeness[1] + likeness[2:].max(axis=0)) / 3)


def _mean(onsets: Array, weights: Array) -> Array:
    """Over the beats."""
    shares = weights / (weights.sum(axis=1, keepdims=True) + _TINY)
    mean: Array = shares.transpose(0, 2, 1)[:, :, None] @ onsets.transpose(0, 2, 1, 3)
    return mean[:, :, 0]


def _relative(values: Array) -> Array:
    """To the highest that any pulse has on its beat."""
    return values / (float(np.abs(values[:, 0]).max()) + _TINY)


def _likeness(flux: Array, weights: Array) -> Array:
    """The correlation of each beat's onsets with those 1, 2, 3 and 4 beats before: a row for each of these."""
    is_heard = weights > 0
    flux = flux - (is_heard / (is_heard.sum(axis=2, keepdims=True) + _TINY))[:, :, None] @ flux
    heard, weighted = flux * is_heard[..., None], flux * weights[..., None]
    powers, rows = np.einsum("pbsc,pbsc->pbs", flux, flux), []
    for lag in (1, 2, 3, 4):
        both = _dot(powers[:, lag:] + powers[:, :-lag], weights[:, :-lag] * is_heard[:, lag:])
        rows.append(2 * _dot(heard[:, lag:], weighted[:, :-lag]) / (both + _TINY))
    return np.array(rows)


def _dot(a: Array, b: Array) -> Array:
    """For each pulse."""
    products: Array = np.vecdot(a.reshape(len(a), -1), b.reshape(len(b), -1))
    return products
