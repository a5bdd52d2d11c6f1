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
    # Bass that is only a trace of the other registers says nothing.
    on_beat = np.abs(contrast[:, 0])
    bass = contrast[:, 0, 0] / (on_beat[:, 0].max() + 0.15 * on_beat.sum(axis=1).max() + _TINY)
    odd, even = (_mean(onsets[:, n::2, :1], weights[:, n::2, :1])[:, 0] for n in (0, 1))
    *_, even_treble, even_accents = (np.minimum(odd, even) / (np.maximum(odd, even) + _TINY)).T
    half = np.sqrt(np.clip(flux[:, 6] - flux.min(axis=1), 0, 1))
    sharp_half = np.sqrt(np.clip(flux[:, 6] - flux[:, [4, 5, 7, 8]].mean(axis=1), 0, 1))
    quarters = np.sqrt(np.clip((flux[:, 3::6] - (flux[:, 2::6] + flux[:, 4::6]) / 2).min(axis=1), 0, 1))
    # Nearly 1 above 130 a minute, and below 80: there half or twice the tempo is a rival.
    fast, slow = 1 / (1 + np.exp((periods - 52) / 3)), 1 / (1 + np.exp((66 - periods) / 4))
    cues = [
        # Which pulse has the strong onsets.
        (3.3, path_scores / (path_scores.max() + _TINY)),
        (3.4, bass),
        (4.8, accents[:, 0]),
        (-2.2, accents[:, 6]),
        # How its beats are divided: notes lead up to a beat more often than they trail one.
        (3.4, half),
        (-1.6, flux[:, 4]),
        (3.9, flux[:, 9]),
        # Whether beats and bars repeat.
        (1.7, likeness[0]),
        (0.9, likeness[2]),
        (3.8, likeness[3]),
        # Half or twice the tempo. If every other beat is weak, those are not beats.
        (3.8, np.minimum(even_accents, 0.7)),
        (-3.0, even_accents * np.log2(periods / _USUAL_PERIOD)),
        (2.2, fast * sharp_half),
        (-2.5, slow * quarters),
        (-3.0, slow * even_treble),
        (-4.3, np.maximum(periods - 92, 0) / 10 + np.maximum(36 - periods, 0) / 3),
    ]
    factors, values = zip(*cues, strict=True)
    return Rating(np.array(factors) @ values, (likeness[0] + likeness[1] + likeness[2:].max(axis=0)) / 3)


def _mean(onsets: Array, weights: Array) -> Array:
    """Over the beats."""
    mean: Array = np.einsum("pbsc,pbs->psc", onsets, weights) / (weights.sum(axis=1)[..., None] + _TINY)
    return mean


def _relative(values: Array) -> Array:
    """To the highest that any pulse has on its beat."""
    return values / (float(np.abs(values[:, 0]).max()) + _TINY)


def _likeness(flux: Array, weights: Array) -> Array:
    """The correlation of each beat's onsets with those 1, 2, 3 and 4 beats before: a row for each of these."""
    is_heard = weights > 0
    means = np.einsum("pbsc,pbs->pbc", flux, is_heard / (is_heard.sum(axis=2, keepdims=True) + _TINY))
    flux = flux - means[:, :, None]
    powers, rows = np.einsum("pbsc,pbsc->pbs", flux, flux), []
    for lag in (1, 2, 3, 4):
        both = weights[:, :-lag] * is_heard[:, lag:]
        product = np.einsum("pbsc,pbsc,pbs->p", flux[:, lag:], flux[:, :-lag], both)
        rows.append(2 * product / (np.einsum("pbs,pbs->p", powers[:, lag:] + powers[:, :-lag], both) + _TINY))
    return np.array(rows)
