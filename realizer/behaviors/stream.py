"""The timed unit of a sound that plays while it is still coming."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from realizer.behaviors.sound import TimedSoundUnit
from realizer.bml.model import Behavior
from realizer.body.face import VISEMES
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array
from realizer.speech.audio_mixer import FADE
from realizer.speech.lips import LIP_RATE
from realizer.speech.spectrum import HOP
from realizer.speech.streamed_speech import MARGIN_ROWS, StreamedSpeech
from realizer.speech.timed_speech import TimedSpeech
from realizer.timing.pegs import SECOND, UNKNOWN, micros
from realizer.timing.phases import fixed_phase
from realizer.timing.unit import Claim

_ROW = SAMPLE_RATE // LIP_RATE
_LONGEST_SEGMENT = 6 * SAMPLE_RATE
_KEPT = SAMPLE_RATE // 2
"""A segment is dropped this long after its end."""
_AT_REST = np.clip(np.arange(MARGIN_ROWS) / (MARGIN_ROWS / 2), 0, 1, dtype=np.float32)[:, None]


@dataclass(slots=True, eq=False)
class _Segment:
    """A phrase or a pause, from this sample of the stream on. Its arrays are written while they are being played."""

    first: int
    samples: Samples
    visemes: NDArray[np.float32]
    sound: TimedSpeech

    @classmethod
    def empty(cls, first: int, is_pause: bool, end: int | None = None) -> "_Segment":
        """With no `end`, it is the one that grows."""
        samples = np.zeros(length := _LONGEST_SEGMENT if end is None else end - first, np.int16)
        visemes = np.zeros((-(-length // _ROW) + 2 * MARGIN_ROWS + 1, len(VISEMES)), np.float32)
        sound = TimedSpeech("", samples[:], (), (), visemes[:], is_pause=is_pause, is_growing=end is None)
        return cls(first, samples, visemes, sound)

    @property
    def end(self) -> int:
        return self.first + len(self.samples)


class TimedStreamUnit(TimedSoundUnit):
    """It plays `speech` from the sample `first` on, to its end or until the next sample is late.

    It then goes to silence by a ramp, and the unit that goes on comes from silence by one. So no sample is changed.
    """

    def __init__(self, behavior: Behavior, visemes: Array, speech: StreamedSpeech, first: int) -> None:
        super().__init__(behavior, visemes)
        self.claim = Claim((frozenset(["voice"]),), "start", "start", "end")
        self.set_phases([fixed_phase(UNKNOWN + micros(60))])
        self.first = self.last = first
        """The samples of the stream that it has."""
        self.is_open = True
        """Whether it may get more."""
        self.length: float | None = None
        """That of the stream, if that is known before all of it has been decoded [s]."""
        self._speech, self._version, self._has_run_dry = speech, -1, False
        self._zero = first - FADE if first else 0
        """The sample that its start stands for."""
        changes = speech.prosody.changes
        is_pause = changes[0][1] if changes else not speech.prosody.is_in_phrase
        self._segments = [_Segment.empty(self._zero, is_pause)]

    def position(self, now: int) -> float:
        """How far into the stream it is [s]. Before its start, that is less than where it begins."""
        return self._zero / SAMPLE_RATE + self.played_by(min(now, self.reported[-1])) / SECOND

    def time_at(self, position: float) -> int:
        return self.time_into(micros(position - self._zero / SAMPLE_RATE))

    def sound_played(self, now: int) -> float:
        return (
            min(max(self.position(now) * SAMPLE_RATE, self.first), self.last) / SAMPLE_RATE - self.first / SAMPLE_RATE
        )

    def next_gap(self, now: int) -> int:
        return self.time_at(self._speech.gap_after(self.position(now)))

    def split_at(self, now: int) -> tuple[str, str]:
        """Its words are the utterance's."""
        return "", ""

    def extend(self, now: int, length: float | None) -> bool:
        """Take what has come since, and the stream's `length` [s]. Returns whether its layers or its end change."""
        speech, before = self._speech, list(self._segments)
        position = round(self.position(now) * SAMPLE_RATE) if self.times and self.passed else self._zero
        phases, is_new = self.phases, speech.version != self._version and not self._has_run_dry
        if is_new and self.is_open:
            self._take_samples()
        if self.is_open and (speech.is_complete or position > self.last):
            self._close(position)
            is_new = True
        elif self.is_open and length is not None and self.length is None:
            self.length = length
            self._end_at(round(length * SAMPLE_RATE))
        if is_new:
            self._version = speech.version
            self._write_lips()
        if self.segments and phases is self.phases and before == self._segments:
            return False
        self._segments = [each for each in self._segments[:-1] if each.end + _KEPT > position] + self._segments[-1:]
        self.segments = [(micros((each.first - self._zero) / SAMPLE_RATE), each.sound) for each in self._segments]
        return True

    def retire(self) -> None:
        super().retire()
        self.segments, self._segments = [], []

    def _take_samples(self) -> None:
        speech, written, self.last = self._speech, self.last, self._speech.samples.end
        changes, latest = speech.prosody.changes, self._segments[-1]
        while True:
            # A cut lies on a row of the lips, and on a whole microsecond.
            cut = self._zero + (changes[0][0] * HOP - self._zero) // _ROW * _ROW if changes else latest.end + 1
            if cut <= latest.end:
                is_pause = not changes.popleft()[1]
                if is_pause != latest.sound.is_pause:
                    latest = self._begin_segment(max(cut, latest.first), is_pause)
            elif self.last + FADE > latest.end:
                latest = self._begin_segment(latest.end - HOP, latest.sound.is_pause)
            else:
                break
        self._write_samples(latest, max(written, latest.first))

    def _begin_segment(self, first: int, is_pause: bool) -> _Segment:
        self._shorten(first)
        self._segments.append(segment := _Segment.empty(first, is_pause))
        self._write_samples(segment, first)
        return segment

    def _shorten(self, end: int) -> None:
        latest = self._segments.pop()
        if end > latest.first:
            self._segments.append(segment := _Segment.empty(latest.first, latest.sound.is_pause, end))
            self._write_samples(segment, latest.first)

    def _write_samples(self, segment: _Segment, since: int) -> None:
        """With the ramps. The one at the end is written over if more comes in time."""
        since = segment.first if since <= self.first else since
        stream = self._speech.samples
        samples = stream[since : min(self.last + FADE, segment.end)]
        if since < self.first:
            samples[:FADE] = _ramp(stream[self.first : min(self.first + FADE, self.last)][::-1])[::-1]
        if len(after := samples[self.last - since :]):
            after[:] = _ramp(stream[max(self.last - FADE, 0) : self.last])[: len(after)]
        segment.samples[since - segment.first :][: len(samples)] = samples

    def _close(self, position: int) -> None:
        self.is_open, self._has_run_dry = False, not self._speech.is_complete
        self._shorten(end := self.last + FADE * self._has_run_dry)
        self._end_at(max(end, position))

    def _end_at(self, sample: int) -> None:
        paused = sum(length for _, length in self.pauses)
        self.set_phases([fixed_phase(micros((sample - self._zero) / SAMPLE_RATE) + paused)])

    def _write_lips(self) -> None:
        """Each row belongs to one segment, so that theirs add up to the stream's."""
        for segment in self._segments:
            rows, first = segment.visemes, round(segment.first / _ROW) - MARGIN_ROWS
            rows[:] = self._speech.visemes[first : first + len(rows)]
            rows[:MARGIN_ROWS] *= _AT_REST if segment.first == self._zero else 0
            if segment is self._segments[-1]:
                rows[-MARGIN_ROWS:] *= _AT_REST[::-1]
            else:
                rows[-MARGIN_ROWS - 1 :] = 0


def _ramp(samples: Samples) -> Array:
    """`FADE` samples that lead from these to silence: as soon as can be with no steeper step than theirs."""
    value, steepest = float(samples[-1]), float(np.abs(np.diff(samples.astype(float))).max(initial=1.0))
    return np.interp(np.arange(1, FADE + 1), (0, min(1 + abs(value) / steepest, FADE)), (value, 0))
