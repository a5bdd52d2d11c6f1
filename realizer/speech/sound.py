"""Users' audio files."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from realizer.base import limits
from realizer.base.errors import RealizerError, TooLargeError
from realizer.body.frame import Samples

RATES = range(1_000, 768_001)
"""Samples a second."""

_ENDINGS = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".aac", ".webm")
_BEGINNINGS = (b"RIFF", b"RF64", b"fLaC", b"OggS", b"ID3", b"FORM", b"\xff\xfb", b"\xff\xfa", b"\xff\xf3", b"\xff\xf2")
_BEGINNINGS_OF_SLOW_MP3 = (b"\xff\xe3", b"\xff\xe2")
_VALUES_AT_ONCE = 1 << 18
_KNEE, _FULL_SCALE = 26_000, 32_767


@dataclass(frozen=True, slots=True)
class Sound:
    """A file as it came. Only a worker decodes it, since that is slow. Files with the same bytes are equal."""

    name: str = field(compare=False)
    data: bytes = field(compare=False, repr=False)
    digest: bytes
    seconds: float = field(default=0.0, compare=False)
    """How long it lasts, once it is `checked`."""

    @classmethod
    def of(cls, name: str, data: bytes) -> "Sound":
        """Takes the bytes on trust."""
        return cls(name, data, hashlib.sha256(data).digest())

    def checked(self) -> "Sound":
        """Raises `RealizerError` unless it can be opened."""
        return replace(self, seconds=self.measure()[0])

    def measure(self) -> tuple[float, int]:
        """Its length [s] and its samples a second, as its header has them."""
        with self._opened() as file:
            return file.frames / file.samplerate, file.samplerate

    def decode(self) -> tuple[Samples, int]:
        """Its samples in mono, and how many there are a second."""
        with self._opened() as file:
            pieces, left = [], limits.AUDIO_SECONDS * file.samplerate
            while left > 0 and len(piece := file.read(_VALUES_AT_ONCE // file.channels, "float32", always_2d=True)):
                pieces.append(as_samples(piece.mean(axis=1)))
                left -= len(piece)
            if not pieces:
                raise RealizerError(f"the audio '{self.name}' is empty")
            return np.concatenate(pieces), file.samplerate

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        import soundfile

        try:
            with soundfile.SoundFile(io.BytesIO(self.data)) as file:
                if file.samplerate not in RATES:
                    raise RealizerError(f"the audio '{self.name}' claims {file.samplerate} samples a second")
                if file.frames > limits.AUDIO_SECONDS * file.samplerate:
                    raise TooLargeError(f"the audio '{self.name}' may last at most {limits.AUDIO_SECONDS} s")
                yield file
        except soundfile.LibsndfileError as error:
            cause = error.error_string.removeprefix("Error : ").rstrip(".")
            message = f"cannot read the audio '{self.name}' ({cause}); it must be a whole WAV, FLAC, OGG or MP3 file"
            raise RealizerError(message) from None


def is_sound(name: str, data: bytes) -> bool:
    """Whether a file is meant to be audio, by its first bytes or its name."""
    return data.startswith(_BEGINNINGS + _BEGINNINGS_OF_SLOW_MP3) or PurePosixPath(name).suffix.lower() in _ENDINGS


def as_samples(values: NDArray[np.floating[Any]]) -> Samples:
    """Floats from -1 to 1 as 16-bit samples."""
    samples: Samples = np.rint(np.nan_to_num(values).clip(-1, 1) * 32768).clip(-32767, 32767).astype(np.int16)
    return samples


def rounded_peaks(sound: NDArray[np.float64]) -> NDArray[np.float64]:
    """Amplified samples, with the peaks that would not fit in 16 bits rounded off and not clipped."""
    excess, room = np.maximum(np.abs(sound) - _KNEE, 0), _FULL_SCALE - _KNEE
    rounded: NDArray[np.float64] = sound - np.sign(sound) * (excess - room * np.tanh(excess / room))
    return rounded
