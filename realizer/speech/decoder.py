"""Decoding one audio file, and resampling a stream, with FFmpeg. Importing this is slow."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, Protocol

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.container import InputContainer
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body.frame import SAMPLE_RATE
from realizer.speech.audio_parts import CUT_SHORT, ID3V1_BYTES, Part, is_trailer

_CONTAINERS = ("wav", "w64", "aiff", "caf", "au", "flac", "ogg", "mp3", "aac", "mp4", "matroska")
_COMPRESSED = ("mp3float", "mp3", "mp2", "flac", "alac", "vorbis", "opus", "libopus", "aac", "gsm", "gsm_ms")
_DECODERS = (*_COMPRESSED, *sorted(name for name in av.codecs_available if name.startswith(("pcm_", "adpcm_"))))
_OPTIONS = {
    # FFmpeg also knows playlists, which name other files and URLs, and pictures, which may take gigabytes.
    "format_whitelist": ",".join(_CONTAINERS),
    "codec_whitelist": ",".join(_DECODERS),
    "protocol_whitelist": "none",
}
_SLACK = 0.1
"""How much less sound than its header says a whole file may have, for the encoder's delay and padding [s]."""
_LONGEST_GAP = 0.5
"""Opus may leave out silences up to this long [s]."""
_MOST_PADDING = 4_096
"""Samples that fill up the last frame of AAC or Vorbis."""
_MOST_BYTES_BETWEEN_PACKETS = 1_024
_MATROSKA_INDEX = b"\x1c\x53\xbb\x6b"
_VALUES_AT_ONCE = 1 << 15
_WITH_NO_DELAY = {"probesize": "32", "analyzeduration": "1"}
"""Or FFmpeg would read seconds of a stream before it gives any sound."""


class Readable(Protocol):
    def read(self, size: int) -> bytes: ...


def measure(part: Part, most: float) -> tuple[float, int]:
    """About how long it lasts [s], by its packets and without decoding them; and its samples a second.

    Counting stops beyond `most` seconds.
    """
    with _opened(part) as (container, stream):
        seconds, tick = 0.0, float(stream.time_base or 0)
        for packet in _packets(part, container, stream):
            if packet.duration and packet.duration < 2**31:  # Above that is a negative one; see `_frames`.
                seconds += packet.duration * tick
            if seconds > most + _SLACK:
                return seconds, stream.rate
        stated = _stated_seconds(part, container, stream)
        if stream.codec_context.name != "vorbis":  # Its packets' durations are only estimates.
            _check_length(seconds, stated)
        return stated if stated and seconds < stated + _SLACK else seconds, stream.rate


def decode(part: Part, source: Readable | None = None) -> Iterator[tuple[NDArray[np.float32], int]]:
    """Its sound in pieces: mono values from -1 to 1, and how many there are a second, which may change.

    With a `source`, the bytes are read from that as they are needed, and each frame is handed out at once.
    """
    with _opened(part, source) as (container, stream):
        if stream.codec_context.name == "flac":
            stream.codec_context.options = {"err_detect": "crccheck+explode"}
        stated, seconds = _stated_seconds(part, container, stream), 0.0
        frames = _frames(part, container, stream)
        for values, rate in _pieces(_without_gaps(frames) if source else frames, 0 if source else _VALUES_AT_ONCE):
            seconds += len(values) / rate
            stated = _stated_seconds(part, container, stream) if source else stated  # Each fragment adds to it.
            padding = round((seconds - stated) * rate) if stated and part.container in ("mp4", "ogg") else 0
            yield values[:-padding] if 0 < padding <= _MOST_PADDING else values, rate
        _check_length(seconds, stated)


class Resampler:
    """From `rate` to another, for 16-bit integers or floats. It keeps back 2 ms at most, where soxr keeps up to 70."""

    def __init__(self, rate: int, to: int = SAMPLE_RATE, kind: type[np.int16 | np.float32] = np.int16) -> None:
        self.rate, self._format, self._nothing = rate, "s16" if kind is np.int16 else "flt", np.zeros(0, kind)
        self._resampler = av.AudioResampler(self._format, "mono", to)

    def resample(self, samples: NDArray[Any] | None) -> NDArray[Any]:
        """With None, the rest."""
        frames = []
        if samples is None:
            frames = self._resampler.resample(None)
        elif len(samples):
            frame = AudioFrame.from_ndarray(samples[None], self._format, "mono")
            frame.sample_rate = self.rate
            frames = self._resampler.resample(frame)
        return np.concatenate([self._nothing, *(frame.to_ndarray()[0] for frame in frames)])


@contextmanager
def _opened(part: Part, source: Readable | None = None) -> Iterator[tuple[InputContainer, AudioStream]]:
    options = _OPTIONS | {"ignore_length": str(int(part.outruns_header))} | (_WITH_NO_DELAY if source else {})
    try:
        with av.open(
            source or io.BytesIO(part.data), "r", part.container, container_options=options, metadata_errors="ignore"
        ) as container:
            if not container.streams.audio:
                raise RealizerError("it has no sound")
            stream = container.streams.audio[0]
            if stream.codec_context is None or stream.codec_context.name not in _DECODERS:
                raise RealizerError("its codec is not supported")
            yield container, stream
    except (av.FFmpegError, OSError, ValueError):
        cause = "it is damaged" if part.container else "its format is not known, or it is damaged"
        raise RealizerError(cause) from None


def _packets(part: Part, container: InputContainer, stream: AudioStream) -> Iterator[av.Packet[AudioStream]]:
    """FFmpeg passes over damage in WebM without a word, and a streamed file has no length to miss it by."""
    watched = part.container == "matroska" and part.data and len(container.streams) == 1
    read_until = None
    for packet in container.demux(stream):
        if not packet.size:
            continue
        if watched and packet.pos is not None:
            _check_unread(part.data[read_until or packet.pos : packet.pos])
            read_until = (read_until if read_until and packet.pos < read_until else packet.pos) + packet.size
        yield packet
    if read_until and not container.duration:
        _check_unread(part.data[read_until:].partition(_MATROSKA_INDEX)[0])


def _check_unread(data: bytes) -> None:
    if len(data) > _MOST_BYTES_BETWEEN_PACKETS and not is_trailer(data):
        raise RealizerError(f"it is damaged: {len(data)} bytes of it are no sound")


def _frames(part: Part, container: InputContainer, stream: AudioStream) -> Iterator[AudioFrame]:
    decoder = stream.codec_context
    # FFmpeg misplaces the end of a Vorbis file of one page. Bare packets leave it to us to cut the padding.
    bare = part.container == "ogg" and part.data and decoder.name == "vorbis"
    for packet in _packets(part, container, stream):
        data = bytes(packet)
        if container.format.name == "mp3" and is_trailer(data):
            continue
        if container.format.name == "mp3" and data.startswith(b"TAG"):  # FFmpeg would drop the frame with the tag.
            yield from decoder.decode(av.Packet(data[ID3V1_BYTES:]))
        else:
            yield from decoder.decode(av.Packet(data) if bare else packet)
    yield from decoder.decode(None)


def _without_gaps(frames: Iterator[AudioFrame]) -> Iterator[AudioFrame]:
    """FFmpeg passes over damage in a stream. The times of the frames show it; the rest is played first."""
    lost, expected = 0.0, None
    for frame in frames:
        if frame.time is not None:
            lost += frame.time - expected if expected is not None and frame.time > expected + _LONGEST_GAP else 0.0
            expected = frame.time + frame.samples / frame.sample_rate
        yield frame
    if lost:
        raise RealizerError(f"it is damaged: {lost:.2f} s of it are missing")


def _stated_seconds(part: Part, container: InputContainer, stream: AudioStream) -> float | None:
    """What its header says. For some files FFmpeg only guesses, from the bit rate."""
    if part.outruns_header or (part.container is None and container.format.name in ("mp3", "aac")):
        return None
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration and len(container.streams) == 1 else None


def _check_length(seconds: float, stated: float | None) -> None:
    if stated and seconds < stated - _SLACK:
        raise RealizerError(f"{CUT_SHORT} or damaged: it has {seconds:.2f} s of its {stated:.2f} s")


def _pieces(frames: Iterator[AudioFrame], at_once: int) -> Iterator[tuple[NDArray[np.float32], int]]:
    """Frames are short, so many are converted at once."""
    for (rate, channels, planar), run in groupby(frames, _form):
        arrays, size = [], 0
        for frame in run:
            values = frame.to_ndarray()
            arrays.append(values if planar else values.reshape(-1, channels).T)
            size += values.size
            if size >= at_once:
                yield _mono(np.concatenate(arrays, axis=1)), rate
                arrays, size = [], 0
        if arrays:
            yield _mono(np.concatenate(arrays, axis=1)), rate


def _form(frame: AudioFrame) -> tuple[int, int, bool]:
    return frame.sample_rate, frame.layout.nb_channels, frame.format.is_planar


def _mono(channels: NDArray[np.number]) -> NDArray[np.float32]:
    mean: NDArray[np.float32] = channels.mean(axis=0, dtype=np.float32)
    if channels.dtype.kind == "f":
        return mean
    half_range = np.float32(2 ** (8 * channels.itemsize - 1))
    return mean / half_range - np.float32(channels.dtype.kind == "u")
