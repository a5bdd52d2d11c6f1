"""From the bytes of a stream, raw or in files, to samples at the rate of frames. They are decoded only when wanted."""

import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.audio_parts import container_of
from realizer.speech.file_stream import FileSplitter, StreamedFile
from realizer.speech.raw_audio import RawFormat
from realizer.speech.sound import Decoded, Sound

if TYPE_CHECKING:
    from realizer.speech.decoder import Resampler

_MOST_WITHOUT_SOUND = 30
"""Ends of files, and frames that are skipped, in one read. More would hold up the frames."""


class _RawRun:
    """Raw pieces of one format."""

    def __init__(self, form: RawFormat) -> None:
        self.form, self.data, self.has_ended = form, bytearray(), False

    def pieces(self) -> Iterator[Decoded | None]:
        while (size := min(len(self.data) // self.form.width, self.form.rate) * self.form.width) or not self.has_ended:
            samples = self.form.samples(bytes(self.data[:size]))
            del self.data[:size]
            yield Decoded(samples, self.form.rate) if size else None


class AudioStream:
    """A queue of sound. A file that cannot be decoded is passed over, and each cause is put once in `errors`."""

    def __init__(self) -> None:
        self.errors: list[RealizerError] = []
        self.has_ended = False
        """Whether no more will be added."""
        self.is_behind = False
        """Whether the last `read` stopped only because it had done much for little sound."""
        self._reported: set[str] = set()
        self._read_of_source = 0.0
        """[s]"""
        self._sources: deque[_RawRun | StreamedFile | Sound] = deque()
        self._pieces: Iterator[Decoded | None] | None = None
        """Those of the first source."""
        self._open: _RawRun | FileSplitter | None = None
        self._resampler: Resampler | None = None
        self.close = weakref.finalize(self, _close, self._sources)
        """Drops all that waits."""

    @property
    def size(self) -> int:
        """The bytes that wait."""
        return sum(len(source.data) for source in self._sources)

    @property
    def is_exhausted(self) -> bool:
        return self.has_ended and not (self._sources or self._resampler)

    @property
    def container(self) -> str | None:
        """That of the file which the next piece would continue, if one has begun."""
        file = self._open.file if isinstance(self._open, FileSplitter) else None
        return (file.container or container_of(file.head)) if file and file.length else None

    @property
    def ends_inside_a_sample(self) -> bool:
        return isinstance(self._open, _RawRun) and len(self._open.data) % self._open.form.width > 0

    def seconds_left(self) -> float | None:
        """About how long that lasts which waits; None unless it is raw sound or one whole file."""
        if len(self._sources) != 1:
            return None
        if isinstance(source := self._sources[0], _RawRun):
            return len(source.data) // source.form.width / source.form.rate
        with suppress(RealizerError):
            if isinstance(source, Sound) or len(source.data) == source.length:
                sound = source if isinstance(source, Sound) else Sound.of("piece", bytes(source.data))
                return (sound.seconds or sound.checked().seconds) - self._read_of_source
        return None

    def add(self, piece: bytes | Sound, raw: RawFormat | None = None) -> None:
        """Take the next bytes, or a whole file."""
        if len(self._sources) > limits().joined_audio_files:
            raise TooLargeError(f"at most {limits().joined_audio_files} files of audio may wait in an utterance")
        if isinstance(piece, Sound):
            self._end_source()
            self._sources.append(piece)
        elif raw:
            if not (isinstance(self._open, _RawRun) and self._open.form == raw):
                self._end_source()
                self._open = _RawRun(raw)
                self._sources.append(self._open)
            self._open.data += piece
        else:
            if not isinstance(self._open, FileSplitter):
                self._end_source()
                self._open = FileSplitter()
                self._sources.append(self._open.file)
            self._sources += self._open.add(piece)

    def end(self) -> None:
        self._end_source()
        self.has_ended = True

    def read(self, count: int) -> Samples:
        """The next samples: about so many, or all that can be decoded as yet."""
        read, empty = [np.zeros(0, np.int16)], 0
        while count > 0 and self._sources and empty < _MOST_WITHOUT_SOUND:
            self._pieces = self._pieces or self._sources[0].pieces()
            try:
                if (piece := next(self._pieces)) is None:
                    break
                read.append(self._resampled(*piece))
                count, empty = count - len(read[-1]), empty + (not len(piece.samples))
                self._read_of_source += len(piece.samples) / piece.rate
            except (StopIteration, RealizerError) as end:
                if isinstance(end, RealizerError) and end.message not in self._reported:
                    self._reported.add(end.message)
                    self.errors.append(end)
                self._pieces, self._read_of_source, empty = None, 0.0, empty + 1
                if isinstance(source := self._sources.popleft(), StreamedFile):
                    source.pass_over()
        self.is_behind = empty >= _MOST_WITHOUT_SOUND
        if self.has_ended and not self._sources:
            read.append(self._resampled(read[0], SAMPLE_RATE))
        return np.concatenate(read)

    def _resampled(self, samples: Samples, rate: int) -> Samples:
        if rate == (self._resampler.rate if self._resampler else SAMPLE_RATE):
            return self._resampler.resample(samples) if self._resampler else samples
        from realizer.speech.decoder import Resampler

        rest = self._resampler.resample(None) if self._resampler else samples[:0]
        self._resampler = None if rate == SAMPLE_RATE else Resampler(rate)
        return np.concatenate([rest, self._resampled(samples, rate)])

    def _end_source(self) -> None:
        if isinstance(self._open, FileSplitter):
            self._open.end()
        elif self._open:
            self._open.has_ended = True
        self._open = None


def _close(sources: deque[_RawRun | StreamedFile | Sound]) -> None:
    while sources:
        if isinstance(source := sources.pop(), StreamedFile):
            source.pass_over()
