"""What a user's `speak` returns or yields, as a `Recording`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.bml.delivery import TimedWord
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.lips import LIP_RATE, visemes_from_phonemes
from realizer.speech.sound import RATES, Sound, as_samples, sounding_span
from realizer.speech.timed_speech import TimedSpeech
from realizer.speech.voice import Recording, SoundListener

_ANSWERS = (
    "speak() must return the bytes of an audio file or (samples, rate), and may add (word, start, end) times; "
    "or it must yield pieces of one of those kinds"
)
_BYTES = (bytes, bytearray, memoryview)
_AUDIBLE = 64
"""Streamed sound begins at the first sample beyond this. How loud the rest will be is not yet known."""


class _Answer(NamedTuple):
    """One value that `speak` gave."""

    sound: Any
    rate: int | None
    """None for a file, or a part of one."""
    words: tuple[TimedWord, ...]

    @classmethod
    def of(cls, value: Any) -> "_Answer":
        sound, *rest = value if isinstance(value, tuple) and value else [value]
        rate = int(rest.pop(0)) if rest and isinstance(rest[0], int | float | np.integer) else None
        if rate is None and not isinstance(sound, _BYTES):
            raise RealizerError(_ANSWERS)
        if rate is not None and rate not in RATES:
            raise RealizerError(f"it gave {rate} samples a second")
        given = rest[0] if rest and rest[0] else ()
        return cls(sound, rate, tuple(TimedWord(str(word), float(start), float(end)) for word, start, end in given))


def whole_recording(value: Any) -> Recording:
    """From what `speak` returned."""
    sound, rate, words = _Answer.of(value)
    samples, rate = (_mono(sound, rate), rate) if rate else Sound.of("that it gave", bytes(sound)).decode()
    if not len(samples):
        raise RealizerError("it gave no samples")
    return Recording(samples, rate, words=words)


def streamed_recording(values: Iterable[Any], listener: SoundListener | None) -> Recording:
    """From what `speak` yields. A `listener` gets samples as they come, but nothing of a file."""
    words: list[TimedWord] = []

    def answers() -> Iterator[_Answer]:
        in_file = None
        for answer in map(_Answer.of, values):
            if in_file == (answer.rate is not None):
                raise RealizerError("it gave both samples and the bytes of a file; give the rate with every piece")
            in_file = answer.rate is None
            words.extend(answer.words)
            if len(words) > limits().timed_words:
                raise TooLargeError(f"it may give at most {limits().timed_words} timed words")
            yield answer

    pieces = answers()
    if (first := next(pieces, None)) is None:
        raise RealizerError("it gave no samples")
    if first.rate is None:
        return whole_recording((_file(chain([first], pieces)), words))
    parts, count, onset = [], 0, None
    for samples in _resampled(chain([first], pieces)):
        if listener and onset is None and (audible := np.flatnonzero(np.abs(samples) > _AUDIBLE)).size:
            onset = count + int(audible[0])
        if listener and onset is not None and len(samples):
            listener(samples[max(onset - count, 0) :])
        parts.append(samples)
        count += len(samples)
    if not count:
        raise RealizerError("it gave no samples")
    return Recording(np.concatenate(parts), SAMPLE_RATE, words=tuple(words), streamed_from=onset)


def as_streamed(speech: TimedSpeech, recording: Recording) -> TimedSpeech:
    """The speech that was assembled from a recording, with the very samples that were streamed, if any were."""
    if recording.streamed_from is None or not speech.words:
        return speech
    first, last = sounding_span(recording.samples, int(np.abs(recording.samples).max()))
    samples = recording.samples[recording.streamed_from : last]
    samples = np.pad(samples, (0, -len(samples) % (SAMPLE_RATE // LIP_RATE)))
    delay, duration = (first - recording.streamed_from) / SAMPLE_RATE, len(samples) / SAMPLE_RATE

    def moved(time: float) -> float:
        return min(max(time + delay, 0.0), duration)

    phonemes = tuple(replace(each, start=moved(each.start), end=moved(each.end)) for each in speech.phonemes)
    words = tuple(replace(each, start=moved(each.start), end=moved(each.end)) for each in speech.words)
    return replace(
        speech, samples=samples, phonemes=phonemes, words=words, visemes=visemes_from_phonemes(phonemes, duration)
    )


def _file(pieces: Iterable[_Answer]) -> bytearray:
    data = bytearray()
    for piece in pieces:
        data += piece.sound
        if len(data) > limits().asset_bytes:
            raise TooLargeError(f"what it gives may have at most {limits().asset_bytes} bytes")
    return data


def _resampled(pieces: Iterable[_Answer]) -> Iterator[Samples]:
    """At `SAMPLE_RATE`, with no seams. Bytes may be cut inside a sample."""
    import soxr

    seconds = 0.0
    for rate, run in groupby(pieces, attrgetter("rate")):
        stream, odd = soxr.ResampleStream(rate, SAMPLE_RATE, 1, dtype="float32"), b""
        for sound, _, _ in run:
            if isinstance(sound, _BYTES):
                data = odd + bytes(sound)
                sound, odd = data[: len(data) & ~1], data[len(data) & ~1 :]
            samples = _mono(sound, rate)
            seconds += len(samples) / rate
            _check_length(seconds)
            yield samples if rate == SAMPLE_RATE else as_samples(stream.resample_chunk(samples / np.float32(32768)))
        yield as_samples(stream.resample_chunk(np.zeros(0, np.float32), last=True))


def _mono(sound: Any, rate: int) -> Samples:
    values = np.frombuffer(sound, "<i2") if isinstance(sound, _BYTES) else np.asarray(sound).squeeze()
    if values.ndim > 2:
        raise RealizerError(f"it gave samples of the shape {values.shape}")
    _check_length(max(values.shape, default=1) / rate)
    values = values / (32768 if values.dtype.kind == "i" else 1)
    is_stereo = values.ndim == 2 and values.size
    return as_samples(values.mean(axis=int(np.argmin(values.shape))) if is_stereo else values.ravel())


def _check_length(seconds: float) -> None:
    if seconds > limits().audio_seconds:
        raise TooLargeError(f"what it gives may last at most {limits().audio_seconds} s")
