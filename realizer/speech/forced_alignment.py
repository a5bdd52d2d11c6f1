"""Timing the phonemes of a recording by laying a synthetic reading of the same text over it.

One speaker pauses where another does not. So a first pass only finds between which words each pause falls, and the
stretches between the pauses are then matched one by one.
"""

import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body.frame import Samples
from realizer.speech.spectrum import FRAME_RATE, HOP, Table, band_powers, sounding, timbres
from realizer.speech.timed_speech import Phoneme, TimedSpeech

_SHORTEST_PAUSE = 16
"""Frames; longer than the closure of a stop."""
_KEPT_OF_PAUSE = 4
"""Frames at either end of a pause that take part in the matching."""
_NEAR_A_BOUNDARY = 0.15
"""Seconds. A pause that is further than this from any boundary lies inside a word, such as a long number."""
_MOST_HURRY = 4.0
"""How many times faster than the synthetic reading a recording can be."""

Indices = NDArray[np.intp]
_Costs = NDArray[np.float64]

_MOST_CELLS = 10_000_000
_CELLS_AT_ONCE = 10_000
_COARSER = 3
_LEEWAY = 60
"""Frames by which the fine path may leave the coarse one."""
_STRETCH = 0.1
"""What it costs to go on in one row of vectors and not in the other."""
_FAIR_MATCH = 10
"""A percentile of what a frame costs against all those of the reading."""
_UNEVEN, _PAUSE_IN_A_WORD = 0.2, 3.0
_BOTH, _DOWN, _ACROSS = 0, 1, 2


class _Features(NamedTuple):
    """A sound frame by frame: its timbre, whether it is above the noise, and whether it takes part in the matching."""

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


def common_beginning(samples: Samples, reference: TimedSpeech, *, has_all_words: bool) -> tuple[int, int]:
    """How many words of `reference` the sound has, and in how many of its samples. Either may go on further.

    Each frame of the sound takes the reading on by up to two frames. Past the reading's end, it costs what a fair
    match would. So all paths are equally long, and the cheapest shows which of the two ends first.
    """
    ours, theirs = _Features.of(reference.samples), _Features.of(samples)
    a, b = ours.frames(0, len(ours.kept)), theirs.frames(0, len(theirs.kept))
    costs = 1 - theirs.timbres[b] @ ours.timbres[a].T
    past_the_end = np.percentile(costs, _FAIR_MATCH, axis=1)
    ends = np.searchsorted(a, [word.end * FRAME_RATE for word in reference.words]).clip(1, len(a))
    from_a_boundary = np.abs(np.arange(len(a))[:, None] - ends).min(axis=1)
    for first, _ in theirs.pauses[1:-1]:
        costs[np.searchsorted(b, first)] += _PAUSE_IN_A_WORD * np.minimum(
            from_a_boundary / FRAME_RATE / _NEAR_A_BOUNDARY, 1
        )
    totals, steps = np.full(len(a) + 3, np.inf), np.empty((len(b), len(a) + 1), np.uint8)
    totals[2] = 0
    for column, cost in enumerate(np.column_stack([costs, past_the_end])):
        ways = np.stack([totals[2:] + _UNEVEN, totals[1:-1], totals[:-2] + _UNEVEN])
        ways[0, -1] -= _UNEVEN
        steps[column], totals[2:] = ways.argmin(axis=0), ways.min(axis=0) + cost
    rows = [len(a) if has_all_words and totals[-1] < np.inf else int(totals[2:].argmin())]
    for step in steps[:0:-1]:
        rows.append(rows[-1] - int(step[rows[-1]]))
    count = len(ends) if has_all_words else int(np.searchsorted(ends, rows[0] + 1, "right"))
    column = np.searchsorted(rows[::-1], ends[count - 1])
    return count, (int(b[min(column, len(b) - 1)]) + 1) * HOP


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


def warp(a: Table, b: Table) -> tuple[Indices, Indices]:
    """Dynamic time warping of two rows of unit vectors: the indices in each of the cheapest path through both.

    It goes from coarse to fine, so that time and memory grow with the length and not its square.
    """
    lows, highs = np.zeros(len(a), np.intp), np.full(len(a), len(b))
    if len(a) * len(b) > _MOST_CELLS:
        rows, columns = warp(_pooled(a), _pooled(b))
        coarse = np.arange(len(a)) // _COARSER
        near = _LEEWAY // _COARSER
        lows = np.maximum(columns[np.searchsorted(rows, coarse - near)] * _COARSER - _LEEWAY, 0)
        highs = np.minimum(columns[np.searchsorted(rows, coarse + near, "right") - 1] * _COARSER + _LEEWAY, len(b))
    moves = _cheapest_moves(a, b, lows.tolist(), highs.tolist())
    row, column = len(a) - 1, len(b) - 1
    path = [(row, column)]
    while row or column:
        move = moves[row][column - lows[row]]
        row, column = row - int(move != _ACROSS), column - int(move != _DOWN)
        path.append((row, column))
    steps = np.array(path[::-1])
    return steps[:, 0], steps[:, 1]


def _cheapest_moves(a: Table, b: Table, lows: list[int], highs: list[int]) -> list[NDArray[np.uint8]]:
    """For each row, how each of its cells from `low` up to `high` is best reached."""
    moves = []
    # The row above, shifted by one so that index c holds column c - 1.
    above = np.full(len(b) + 1, np.inf)
    above[0] = 0
    for (along, rest), low, high, stale in zip(_sums(a, b, lows, highs), lows, highs, [0, *lows], strict=False):
        both, down = above[low:high], above[low + 1 : high + 1] + _STRETCH
        ahead = np.minimum(both, down) + rest
        least = np.minimum.accumulate(ahead)
        moves.append(move := (down < both).view(np.uint8))
        move[least < ahead] = _ACROSS
        above[stale : low + 1] = np.inf
        np.add(least, along, out=above[low + 1 : high + 1])
    return moves


def _sums(a: Table, b: Table, lows: list[int], highs: list[int]) -> Iterator[tuple[_Costs, _Costs]]:
    """For each row's cells: the running cost of going across them, and each one's own cost less that."""
    count = 1 + _CELLS_AT_ONCE // max(map(operator.sub, highs, lows))
    for first in range(0, len(a), count):
        rows = slice(first, first + count)
        left, right = min(lows[rows]), max(highs[rows])
        costs = 1 - a[rows] @ b[left:right].T
        running = np.cumsum(costs + _STRETCH, axis=1, dtype=np.float64)
        for along, rest, low, high in zip(running, costs - running, lows[rows], highs[rows], strict=True):
            yield along[low - left : high - left], rest[low - left : high - left]


def _pooled(vectors: Table) -> Table:
    sums = np.add.reduceat(vectors, np.arange(0, len(vectors), _COARSER))
    units: Table = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6)
    return units
