"""Sound with no container: mono samples in one of four formats."""

import io
import wave
from typing import Literal, NamedTuple, get_args

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.body.frame import Samples
from realizer.speech.sound import RATES, as_samples

AudioFormat = Literal["pcm16", "float32", "mulaw", "alaw"]

_WIDTHS = dict(zip(get_args(AudioFormat), (2, 4, 1, 1), strict=True))


def _g711(law: str) -> Samples:
    """The value of each code of the telephone: a sign, three bits of exponent and four of mantissa."""
    codes = np.arange(256) ^ (0xFF if law == "mulaw" else 0xD5)
    exponent, mantissa = codes >> 4 & 7, codes & 15
    if law == "mulaw":
        sizes = (8 * mantissa + 132 << exponent) - 132
    else:
        sizes = 16 * mantissa + 8 + 256 * (exponent > 0) << np.maximum(exponent - 1, 0)
    return np.array(np.where(codes & 0x80, -sizes, sizes), np.int16)


_TABLES = {law: _g711(law) for law in ("mulaw", "alaw")}


class RawFormat(NamedTuple):
    """How bytes stand for samples, which are little-endian; and how many there are a second."""

    name: str
    rate: int

    @classmethod
    def given(cls, audio_format: str, sample_rate: int | None) -> "RawFormat | None":
        """From a caller's arguments, checked. None for a file."""
        if audio_format not in _WIDTHS:
            raise RealizerError(unknown("audio format", audio_format, _WIDTHS))
        if sample_rate is None:
            if audio_format != "pcm16":
                raise RealizerError(f"raw audio in the format {audio_format} needs its sample rate")
            return None
        if not isinstance(sample_rate, int | np.integer) or int(sample_rate) not in RATES:
            raise RealizerError(f"the sample rate must be a whole number from {RATES[0]} to {RATES[-1]}")
        return cls(audio_format, int(sample_rate))

    @property
    def width(self) -> int:
        """The bytes of a sample."""
        return _WIDTHS[self.name]

    def samples(self, data: bytes) -> Samples:
        """Those that are whole."""
        count = len(data) // self.width
        if self.name == "float32":
            return as_samples(np.frombuffer(data, "<f4", count))
        if self.name == "pcm16":
            return np.frombuffer(data, "<i2", count)
        return _TABLES[self.name][np.frombuffer(data, np.uint8)]

    def as_wav(self, data: bytes) -> bytes:
        """A file with this sound."""
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, self.rate, 0, "NONE", ""))
            wav.writeframes(self.samples(data).tobytes())
        return file.getvalue()
