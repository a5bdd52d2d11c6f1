"""Timing the phonemes of a recording by laying a synthetic reading of the same text over it.

One speaker pauses where another does not. So a first pass only finds between which words each pause falls, and the
stretches between the pauses are then matched one by one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body.frame import Samples
from realizer.speech.dtw import Indices, warp
from realizer.speech.spectrum import FRAME_RATE, Table, band_powers, sounding, timbres
from realizer.speech.timed_speech import Phoneme, TimedSpeech

_SHORTEST_PAUSE = 16
"""Frames; longer than the closure of a stop."""
_KEPT_OF_PAUSE = 4
"""Frames at either end of a pause that take part in the matching."""
_NEAR_A_BOUNDARY = 0.15
"""Seconds. A pause that is further than this from any boundary lies inside a word, such as a long number."""
_MOST_HURRY = 4.0
"""How many times faster than the synthetic reading a recording can be."""


class _Features(NamedTuple):
    timbres: Table
    heard: NDArray[np.bool_]
    pauses: list[tuple[int, int]]
    """Slices of frames, with one at either end, however short."""
    kept: NDArray[np.bool_]

    @classmethod
    def of(cls, samples: Samples) -> "_Features":
        powers = band_powers(samples)
        heard = sounding(powers)
        if not heard.any():
            raise RealizerError("the audio is silent, so the words cannot be found in it")
        loud = np.flatnonzero(heard).tolist()
        gaps = list(zip([0, *(frame + 1 for frame in loud)], [*loud, len(heard)], strict=True))
        pauses = [gaps[0], *(gap for gap in gaps[1:-1] if gap[1] - gap[0] >= _SHORTEST_PAUSE), gaps[-1]]
        kept = np.ones(len(heard), np.bool_)
        for first, last in pauses[1:-1]:
            kept[first + _KEPT_OF_PAUSE : last - _KEPT_OF_PAUSE] = False
        kept[: loud[0]] = kept[loud[-1] + 1 :] = False
        return cls(timbres(powers, heard), heard, pauses, kept)

    def frames(self, first: int, last: int) -> Indices:
        return first + np.flatnonzero(self.kept[first:last])


def match_phonemes(samples: Samples, reference: TimedSpeech) -> tuple[Phoneme, ...]:
    """The phonemes of `reference`, at the times at which `samples` has them."""
    ours, theirs = _Features.of(reference.samples), _Features.of(samples)
    if ours.heard.sum() > _MOST_HURRY * theirs.heard.sum():
        spoken = theirs.heard.sum() / FRAME_RATE
        raise RealizerError(
            f"the audio has {spoken:.1f} s of sound, too little for a text of {reference.duration:.1f} s"
        )
    middles = [(phoneme.start + phoneme.end) / 2 for phoneme in reference.phonemes]
    firsts = [0, *np.searchsorted(middles, [word.end for word in reference.words[:-1]], "right").tolist(), len(middles)]
    matched: list[Phoneme] = []
    for words, frames in _stretches(ours, theirs, reference):
        if phonemes := reference.phonemes[firsts[words.start] : firsts[words.stop]]:
            matched += _laid_over(phonemes, ours, theirs, theirs.frames(frames.start, frames.stop))
    return tuple(matched)


def _stretches(ours: _Features, theirs: _Features, reference: TimedSpeech) -> Iterator[tuple[range, range]]:
    """Which words are said in which frames. A noise between two pauses, such as a breath, gets none."""
    words = reference.words
    word, frame = 0, theirs.pauses[0][1]
    if inner := theirs.pauses[1:-1]:
        a, b = ours.frames(0, len(ours.kept)), theirs.frames(0, len(theirs.kept))
        rows, columns = warp(ours.timbres[a], theirs.timbres[b])
        opens = np.array([0.0, *(each.end for each in words)])
        closes = np.array([*(each.start for each in words), reference.duration])
        for first, last in inner:
            time = a[rows[np.searchsorted(b[columns], first + _KEPT_OF_PAUSE)]] / FRAME_RATE
            distances = np.maximum(opens - time, time - closes)[word:]
            if distances.min() <= _NEAR_A_BOUNDARY:
                boundary = word + int(distances.argmin())
                yield range(word, boundary), range(frame, first)
                word, frame = boundary, last
    yield range(word, len(words)), range(frame, theirs.pauses[-1][0])


def _laid_over(phonemes: Sequence[Phoneme], ours: _Features, theirs: _Features, b: Indices) -> list[Phoneme]:
    times = np.array([(phoneme.start, phoneme.end) for phoneme in phonemes]) * FRAME_RATE
    a = ours.frames(int(times[0, 0]), int(times[-1, 1]) + 1)
    if not len(a):
        a = np.array([min(int(times[0, 0]), len(ours.kept) - 1)])
    rows, columns = warp(ours.timbres[a], theirs.timbres[b])
    entered = b[columns[np.searchsorted(rows, np.arange(len(a)))]]
    moved = np.interp(times, [*a, a[-1] + 1], [*entered, b[-1] + 1]) / FRAME_RATE
    return [Phoneme(phoneme.symbol, start, end) for phoneme, (start, end) in zip(phonemes, moved.tolist(), strict=True)]
