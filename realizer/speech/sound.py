"""Users' audio files."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.audio_parts import Part, has_signature, split

RATES = range(1_000, 768_001)
"""Samples a second."""
ONSET_LEVEL, _END_LEVEL = 0.01, 0.005
"""Fractions of the peak sample, above which a sound has begun and below which it has ended."""

_ENDINGS = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".aac", ".webm")
_KNEE, _FULL_SCALE = 26_000, 32_767
_RESAMPLED_AT_ONCE = 1 << 18


class Decoded(NamedTuple):
    """Mono samples, and how many there are a second."""

    samples: Samples
    rate: int


@dataclass(frozen=True, slots=True)
class Sound:
    """An audio file, undecoded. Only a worker decodes it, since that is slow. Files with the same bytes are equal."""

    name: str = field(compare=False)
    data: bytes = field(compare=False, repr=False)
    digest: bytes
    seconds: float = field(default=0.0, compare=False)
    """How long it lasts, once it is `checked`."""

    @classmethod
    def of(cls, name: str, data: bytes) -> "Sound":
        """The sound in these bytes, which are not checked."""
        return cls(name, data, hashlib.sha256(data).digest())

    def checked(self) -> "Sound":
        """Raises `RealizerError` if it cannot be opened, is cut short or is too long."""
        from realizer.speech import decoder

        seconds = 0.0
        with named_in_errors(self.name):
            for part in self._parts():
                length, rate = decoder.measure(part, limits().audio_seconds - seconds)
                _check_rate(rate)
                seconds += length
                _check_seconds(seconds)
        return replace(self, seconds=seconds)

    def pieces(self) -> Iterator[Decoded]:
        """Its sound, which is decoded as it is asked for."""
        from realizer.speech import decoder

        seconds = 0.0
        with named_in_errors(self.name):
            for part in self._parts():
                for piece in checked_pieces(decoder.decode(part)):
                    seconds += len(piece.samples) / piece.rate
                    _check_seconds(seconds)
                    yield piece
        if not seconds:
            raise RealizerError(f"the audio '{self.name}' is empty")

    def decode(self) -> tuple[Samples, int]:
        """Its samples in mono, and how many there are a second. Parts of different rates get that of frames."""
        pieces = self.pieces()
        runs = [(np.concatenate([samples for samples, _ in run]), rate) for rate, run in groupby(pieces, itemgetter(1))]
        if len(runs) == 1:
            return runs[0]
        return np.concatenate([resampled(samples, rate) for samples, rate in runs]), SAMPLE_RATE

    def _parts(self) -> list[Part]:
        if not (parts := split(self.data)):
            raise RealizerError("it has no sound")
        return parts


@contextmanager
def named_in_errors(name: str) -> Iterator[None]:
    """Says of which audio the errors inside are, and what it should be."""
    try:
        yield
    except TooLargeError as error:
        raise TooLargeError(f"the audio '{name}' {error.message}") from None
    except RealizerError as error:
        wanted = "it must be a whole WAV, FLAC, OGG, MP3, M4A, AAC or WebM file, or raw samples with their sample rate"
        raise RealizerError(f"cannot read the audio '{name}' ({error.message}); {wanted}") from None


def checked_pieces(pieces: Iterable[tuple[NDArray[np.float32], int]]) -> Iterator[Decoded]:
    """What a decoder gives, as samples."""
    for values, rate in pieces:
        _check_rate(rate)
        yield Decoded(as_samples(values), rate)


def _check_rate(rate: int) -> None:
    if rate not in RATES:
        raise RealizerError(f"it claims {rate} samples a second")


def _check_seconds(seconds: float) -> None:
    if round(seconds, 6) > limits().audio_seconds:
        raise TooLargeError(f"may last at most {limits().audio_seconds} s")


def resampled(samples: Samples, rate: int) -> Samples:
    """Samples of `rate` a second, at `SAMPLE_RATE`."""
    import soxr

    if rate == SAMPLE_RATE:
        return samples
    # In floats, because soxr dithers integers at random; in pieces, to spare memory on long sounds.
    stream = soxr.ResampleStream(rate, SAMPLE_RATE, 1, dtype="float32")
    pieces = [np.zeros(0, np.int16)]
    for start in range(0, len(samples), _RESAMPLED_AT_ONCE):
        end = start + _RESAMPLED_AT_ONCE
        piece = stream.resample_chunk(samples[start:end].astype(np.float32), last=end >= len(samples))
        pieces.append(np.rint(piece).clip(-_FULL_SCALE, _FULL_SCALE).astype(np.int16))
    return np.concatenate(pieces)


def is_sound(name: str, data: bytes) -> bool:
    """Whether a file is meant to be audio, by its first bytes or its name."""
    return has_signature(data) or data.startswith(b"RF64") or PurePosixPath(name).suffix.lower() in _ENDINGS


def as_samples(values: NDArray[np.floating[Any]]) -> Samples:
    """Floats from -1 to 1 as 16-bit samples."""
    samples: Samples = np.rint(np.nan_to_num(values).clip(-1, 1) * 32768).clip(-32767, 32767).astype(np.int16)
    return samples


def sounding_span(samples: Samples, peak: int) -> tuple[int, int]:
    """The slice of `samples` that is left without the silence at either end."""
    return first_above(samples, ONSET_LEVEL * peak), len(samples) - first_above(samples[::-1], _END_LEVEL * peak)


def first_above(samples: Samples, level: float) -> int:
    """The index of the first sample beyond `level`, or 0 if there is none."""
    return int((np.abs(samples) > int(level)).argmax()) if len(samples) else 0


def rounded_peaks(sound: NDArray[np.float64]) -> NDArray[np.float64]:
    """Amplified samples, with the peaks that would not fit in 16 bits rounded off and not clipped."""
    excess, room = np.maximum(np.abs(sound) - _KNEE, 0), _FULL_SCALE - _KNEE
    rounded: NDArray[np.float64] = sound - np.sign(sound) * (excess - room * np.tanh(excess / room))
    return rounded
