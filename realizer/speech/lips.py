"""The movement of the mouth, from timed phonemes or from sound alone.

Each phoneme pulls the mouth toward its viseme with a dominance that fades before and after it, and the
mouth takes the weighted mean (after Cohen and Massaro). A mean never quite closes the lips, so the
contacts of p, b, m, f and v are laid over it.

With no phonemes: an open mouth is loud around its first formant, and spread lips make a bright sound.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.body.face import VISEMES
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array
from realizer.speech.ipa import VOWELS, letters
from realizer.speech.spectrum import BAND_CENTRES, FRAME_RATE, Table, band_powers, sounding
from realizer.speech.timed_speech import Phoneme

LIP_RATE = 200
"""Rows a second."""
LIP_MARGIN = 0.1
"""Seconds for which the lips move before the first sample and after the last."""
LIP_LEAD = 0.04
"""Seconds by which the lips are ahead. Viewers notice early sound far sooner than late sound."""

LIP_SMOOTHING = 0.035
"""Seconds, as a standard deviation."""
_AT_REST = 0.05
"""Seconds in which the lips come from rest, and go back to it."""
_MOUTH_HERTZ = ((100, 450), (600, 1_500), (1_800, 3_200), (4_000, 8_000), (600, 900), (900, 1_600))
_MOUTH_BANDS = np.array([(low <= BAND_CENTRES) & (high > BAND_CENTRES) for low, high in _MOUTH_HERTZ], float).T


class _Shape(NamedTuple):
    """A viseme: the IPA letters that show it, and how strongly and how far it pulls at the sounds around it."""

    letters: str
    dominance: float
    before: float
    """Seconds before the sound at which its dominance is down to 1/e."""
    after: float


_REST = "sil"
# Sounds made with the tongue leave the lips to their neighbours; rounding begins long before its vowel.
_SHAPES = {
    _REST: _Shape("", 1.0, 0.025, 0.03),
    "PP": _Shape("pbmɓʙ", 0.6, 0.025, 0.025),
    "FF": _Shape("fvʋɱɸβ", 1.0, 0.025, 0.025),
    "TH": _Shape("θð", 1.4, 0.03, 0.025),
    "DD": _Shape("tdɾʈɖɗɽ", 0.5, 0.03, 0.025),
    "kk": _Shape("kɡgŋxɣχqɢɠcɟɰʁʀɴ", 0.35, 0.03, 0.025),
    "CH": _Shape("ʃʒɕʑʂʐ", 1.4, 0.04, 0.03),
    "SS": _Shape("sz", 1.0, 0.03, 0.025),
    "nn": _Shape("nlɫɲɳɭʎɬɮ", 0.45, 0.03, 0.025),
    "RR": _Shape("rɹɻɚɝɜ", 0.8, 0.04, 0.03),
    "aa": _Shape("aɑɐæʌɶ", 1.0, 0.04, 0.035),
    "E": _Shape("eɛəɘɤ", 0.9, 0.04, 0.035),
    "ih": _Shape("iɪɨᵻjʝɯ", 0.9, 0.04, 0.035),
    "oh": _Shape("oɔɒɵøœɞ", 1.2, 0.075, 0.04),
    "ou": _Shape("uʊʉᵿyʏwʍɥ", 1.4, 0.085, 0.04),
}
_VISEME_OF = {letter: viseme for viseme, shape in _SHAPES.items() for letter in shape.letters}
_BREATHS = frozenset("hɦħʕʔ")
_UNKNOWN_SOUND = "E"

_SHORTEST_REST = 0.06
"""Seconds of pause, below which the mouth goes straight on to the next sound."""
_CONTACT_RAMP = 0.045
"""Seconds in which the lips meet or part."""
_SHORTEST_CONTACT = 0.046
"""Seconds for which a contact is held at least: a frame at 30 a second cannot miss that."""
_HELD_PART = {"FF": 0.8, "PP": 0.5}
"""How much of its sound a contact lasts. The closure is laid on last, so that nothing weakens it."""


class _Segment(NamedTuple):
    viseme: str
    start: float
    end: float


def row_times(duration: float) -> Array:
    """The time [s] of each row of visemes, for `duration` seconds of sound."""
    return np.arange(round((duration + 2 * LIP_MARGIN) * LIP_RATE) + 1) / LIP_RATE - LIP_MARGIN


def visemes_from_phonemes(phonemes: Sequence[Phoneme], duration: float) -> NDArray[np.float32]:
    """(rows, 15) activations in the order of `VISEMES`, for `duration` seconds of sound.

    Row i is at `i / LIP_RATE - LIP_MARGIN` seconds. A row sums to at most 1. Rest is all zeros, so `sil`
    is never active; the first and last rows are at rest.
    """
    times = row_times(duration)
    segments = [
        _Segment(viseme, start - LIP_LEAD, end - LIP_LEAD)
        for viseme, start, end in _with_rests(_sounds(phonemes), duration)
    ]
    table = _blend(segments, times)
    table *= _ease(np.minimum(times - times[0], times[-1] - times) / _CONTACT_RAMP)[:, None]
    for viseme in _HELD_PART:
        contact = _contact(segments, viseme, times)
        table *= 1 - contact[:, None]
        table[:, VISEMES.index(viseme)] += contact
    # Rounding down, by steps that float32 adds exactly, keeps every sum at or below 1.
    steps = 2.0**20
    return (np.floor(table * steps + 1e-6) / steps).astype(np.float32)


def _sounds(phonemes: Sequence[Phoneme]) -> list[_Segment]:
    """A segment for each letter, so that a diphthong has two. Built backward, as h looks ahead."""
    segments: list[_Segment] = []
    for phoneme in reversed(phonemes):
        base = letters(phoneme.symbol)
        if len(base) == 2 and base[0] in "td" and base[1] not in VOWELS:
            base = base[1]  # An affricate looks like its second half throughout.
        step = (phoneme.end - phoneme.start) / max(len(base), 1)
        for index, letter in reversed(list(enumerate(base))):
            viseme = _VISEME_OF.get(letter, _UNKNOWN_SOUND)
            if letter in _BREATHS and segments and segments[-1].viseme not in ("PP", "FF"):
                viseme = segments[-1].viseme
            start = phoneme.start + index * step
            segments.append(_Segment(viseme, start, start + step))
    return segments[::-1]


def _with_rests(sounds: list[_Segment], duration: float) -> Iterator[_Segment]:
    silent_since = -1.0
    for sound in sounds:
        if sound.start - silent_since >= _SHORTEST_REST:
            yield _Segment(_REST, silent_since, sound.start)
        yield sound
        silent_since = sound.end
    yield _Segment(_REST, silent_since, duration + 1.0)


def _blend(segments: list[_Segment], times: Array) -> Array:
    pull = np.zeros((len(times), len(VISEMES)))
    for viseme, start, end in segments:
        shape = _SHAPES[viseme]
        rows = _rows(start - 3 * shape.before, end + 3 * shape.after)
        near = times[rows]
        distance = np.maximum(np.maximum((start - near) / shape.before, (near - end) / shape.after), 0)
        pull[rows, VISEMES.index(viseme)] += shape.dominance * np.exp(-(distance**2))
    pull /= pull.sum(axis=1, keepdims=True)
    pull[:, VISEMES.index(_REST)] = 0
    return pull


def _contact(segments: list[_Segment], viseme: str, times: Array) -> Array:
    """For each row, how fully the lips make the contact of `viseme`: exactly 1 while it is held."""
    contact = np.zeros(len(times))
    for shown, start, end in segments:
        if shown != viseme:
            continue
        held = max((end - start) * _HELD_PART[viseme], _SHORTEST_CONTACT)
        # Too short a sound borrows time from before it, so that the lips are never late.
        first = max(min((start + end - held) / 2, end - held), times[0] + _CONTACT_RAMP)
        rows = _rows(first - _CONTACT_RAMP, first + held + _CONTACT_RAMP)
        outside = np.maximum(first - times[rows], times[rows] - first - held)
        contact[rows] = 1 - (1 - contact[rows]) * _ease(outside / _CONTACT_RAMP)
    contact[0] = contact[-1] = 0
    return contact


def _rows(start: float, end: float) -> slice:
    return slice(max(int((start + LIP_MARGIN) * LIP_RATE), 0), max(int((end + LIP_MARGIN) * LIP_RATE) + 1, 0))


def _ease(progress: Array) -> Array:
    clipped = np.minimum(np.maximum(progress, 0), 1)
    eased: Array = clipped * clipped * (3 - 2 * clipped)
    return eased


def visemes_from_audio(samples: Samples) -> NDArray[np.float32]:
    """As `visemes_from_phonemes`, for speech of which the words are not known."""
    times = row_times(len(samples) / SAMPLE_RATE)
    table = np.zeros((len(times), len(VISEMES)), np.float32)
    powers = band_powers(samples)
    heard = sounding(powers)
    if not heard.any():
        return table
    frames = (np.arange(-1, len(powers) + 1) + 0.5) / FRAME_RATE - LIP_LEAD
    steps = np.arange(-20, 21) * (times[1] - times[0])
    kernel = np.exp(-0.5 * (steps / LIP_SMOOTHING) ** 2)
    ends = np.minimum(np.minimum(times - times[0], times[-1] - times) / _AT_REST, 1)
    for viseme, weights in enumerate(mouths(powers, heard).T):
        if weights.any():
            rows = np.interp(times, frames, np.pad(weights * heard, 1))
            table[:, viseme] = 0.999 * ends * np.convolve(rows, kernel / kernel.sum(), "same")
    return table


def mouths(powers: Table, heard: NDArray[np.bool_]) -> Array:
    """(frames, 15): how much of each viseme. They add up to at most 1."""
    levels = mouth_levels(powers)
    return mouths_at(levels - np.percentile(levels[heard], 90, axis=0))


def mouth_levels(powers: Table) -> Array:
    """For each frame, the decibels in the bands that tell of the mouth."""
    levels: Array = 10 * np.log10(powers @ _MOUTH_BANDS + 1.0)
    return levels


def mouths_at(levels: Array) -> Array:
    """`mouths`, from `mouth_levels` less those of the speaker's loud moments."""
    hum, formant, bright, hiss, low_formant, high_formant = levels.T
    hissing = _ramp(hiss - np.maximum(hum, formant), 0, 15)
    voiced = (1 - hissing) * _ramp(np.maximum(hum, formant), -40, -20)
    opened = _ramp(0.8 * low_formant + 0.2 * high_formant - 0.5 * hum, -14, 3.5)
    rounded = _ramp(np.maximum(hum, formant) - bright, 10, 25)
    weights = np.zeros((len(levels), len(VISEMES)))
    for viseme, weight in (
        ("SS", hissing),
        ("aa", voiced * opened * (1 - rounded)),
        ("oh", voiced * opened * rounded),
        ("ih", voiced * (1 - opened) * (1 - rounded)),
        ("ou", voiced * (1 - opened) * rounded * _ramp(formant, -30, -15)),
    ):
        weights[:, VISEMES.index(viseme)] = weight
    return weights


def _ramp(values: Array, none: float, full: float) -> Array:
    return np.minimum(np.maximum((values - none) / (full - none), 0), 1)
