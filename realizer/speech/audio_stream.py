"""From the bytes of a stream, raw or in files, to samples at the rate of frames. They are decoded only when wanted."""

import weakref
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.audio_parts import container_of
from realizer.speech.file_stream import FileSplitter, StreamedFile
from realizer.speech.raw_audio import RawFormat
from realizer.speech.sound import Decoded, Sound

if TYPE_CHECKING:
    from realizer.speech.decoder import Resampler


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
    """A queue of sound. A file that cannot be decoded is passed over, and its cause is put in `errors`."""

    def __init__(self) -> None:
        self.errors: list[RealizerError] = []
        self.has_ended = False
        """Whether no more will be added."""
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

    def add(self, piece: bytes | Sound, raw: RawFormat | None = None) -> None:
        """Take the next bytes, or a whole file."""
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
        read = [np.zeros(0, np.int16)]
        while count > 0 and self._sources:
            self._pieces = self._pieces or self._sources[0].pieces()
            try:
                if (piece := next(self._pieces)) is None:
                    break
                read.append(self._resampled(*piece))
                count -= len(read[-1])
            except (StopIteration, RealizerError) as end:
                self.errors += [end] if isinstance(end, RealizerError) else []
                self._pieces = None
                if isinstance(source := self._sources.popleft(), StreamedFile):
                    source.pass_over()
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
