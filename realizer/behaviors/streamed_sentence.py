"""A sentence that plays while its voice is still making it. Offsets are those of its `TimedSpeechUnit` [µs]."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.lips import LIP_MARGIN, LIP_RATE, visemes_from_audio
from realizer.speech.timed_speech import TimedSpeech
from realizer.timing.pegs import SECOND, micros

LOW_BUFFER = micros(0.2)
"""With less than this left to play, any new sound is taken. The lips look about so far ahead."""

_ROW = SAMPLE_RATE // LIP_RATE
"""Samples in a row of visemes. The sound is cut only between rows."""
_FADE = np.linspace(0, 1, _ROW)
_MOST_AT_ONCE = 3 * SAMPLE_RATE
_LIPS_LOOK_BACK = 2 * SAMPLE_RATE
"""Both in samples. They bound the work that one frame may get."""


class StreamedSentence:
    """Its sound is one segment that grows. Where that runs out, it fades, and the rest becomes a new segment."""

    def __init__(self, start: int) -> None:
        self.segments: list[tuple[int, TimedSpeech]] = []
        self._starts = [(0, start)]
        """Each segment's first sample in the sentence, and its offset."""
        self._taken = 0
        """How many samples the segments have."""

    @property
    def end(self) -> int:
        """The offset at which its sound ends, as things stand."""
        return self.offset_of(self._taken / SAMPLE_RATE)

    def offset_of(self, seconds: float) -> int:
        """Where a time in the sentence's sound is played."""
        first, offset = max(start for start in self._starts if start[0] <= seconds * SAMPLE_RATE + 0.5)
        return offset + micros(seconds - first / SAMPLE_RATE)

    def grow(self, parts: Sequence[Samples], played: int, buffer: int) -> bool:
        """Take more of the sound so far, if it is needed. After a gap, `buffer` samples are. Returns whether it did.

        Each time costs a new plan, so while much is left, it waits for as much again.
        """
        new, left = min(sum(map(len, parts)) - self._taken, _MOST_AT_ONCE) // _ROW * _ROW, self.end - played
        if self.segments and self._has_run_out(played):
            if new < buffer:
                return False
            self._start_segment(played)
        elif new <= 0 or (self.segments and left > max(LOW_BUFFER, micros(new / SAMPLE_RATE))):
            return False
        (first, offset), self._taken = self._starts[-1], self._taken + new
        samples = np.concatenate(parts)[first : self._taken]
        past = max(round((played - offset) / SECOND * SAMPLE_RATE) - _LIPS_LOOK_BACK, 0) // _ROW
        visemes = np.pad(visemes_from_audio(samples[past * _ROW :]), ((past, 0), (0, 0)))
        samples[-_ROW:] = samples[-_ROW:] * _FADE[::-1]
        self._set_last(TimedSpeech("", samples, (), (), visemes))
        return True

    def finish(self, speech: TimedSpeech, played: int) -> None:
        """Take the whole sentence, whose sound begins with what has been streamed."""
        if self._has_run_out(played) and len(speech.samples) > self._taken:
            self._start_segment(played)
        first = min(self._starts[-1][0], len(speech.samples))
        self._taken, visemes = max(self._starts[-1][0], len(speech.samples)), speech.visemes[first // _ROW :].copy()
        if first:
            visemes *= np.minimum(np.arange(len(visemes)) / (LIP_MARGIN * LIP_RATE), 1)[:, None]
        self._set_last(replace(speech, samples=speech.samples[first:], visemes=visemes))

    def _has_run_out(self, played: int) -> bool:
        """Whether the fade at its end has begun."""
        return played >= self.end - SECOND // LIP_RATE

    def _start_segment(self, played: int) -> None:
        self._starts.append((self._taken, played + micros(LIP_MARGIN)))

    def _set_last(self, speech: TimedSpeech) -> None:
        first, offset = self._starts[-1]
        if first and len(speech.samples):
            opening = (speech.samples[:_ROW] * _FADE).astype(np.int16)
            speech = replace(speech, samples=np.concatenate([opening, speech.samples[_ROW:]]))
        self.segments[len(self._starts) - 1 :] = [(offset, speech)]
