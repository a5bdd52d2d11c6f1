"""Making an utterance out of what a voice recorded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import soxr
from numpy.typing import NDArray

from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.aligner import align_words
from realizer.speech.lips import LIP_RATE, viseme_track
from realizer.speech.text import spoken_tokens
from realizer.speech.utterance import Phoneme, Utterance, Word
from realizer.speech.voice import Recording, Voice

# Fractions of the peak. A sound has begun at the first, and has died away at the second.
_ONSET_LEVEL = 0.02
_END_LEVEL = 0.005
_RESAMPLED_AT_ONCE = 1 << 18


def make_utterance(text: str, voice: Voice, pronounce: Callable[[str], str]) -> Utterance:
    """Have `voice` say `text`, and time its words and lips. `pronounce` gives one word's IPA."""
    if not spoken_tokens(text):
        return _silence(text)
    recording = voice.speak(text)
    samples = _resample(recording)
    peak = max(int(samples.max(initial=0)), -int(samples.min(initial=0)))
    if not peak or not recording.phonemes:
        return _silence(text)
    sounding = _louder_than(samples, _ONSET_LEVEL * peak)
    first = int(sounding.argmax())
    last = len(samples) - int(_louder_than(samples, _END_LEVEL * peak)[::-1].argmax())
    # A whole number of lip rows, so that the last one falls exactly at the margin.
    samples = np.pad(samples[first:last], (0, (first - last) % (SAMPLE_RATE // LIP_RATE)))
    duration = len(samples) / SAMPLE_RATE
    phonemes = _fit(recording.phonemes, first / SAMPLE_RATE, duration)
    words = tuple(_from_onset(word, sounding[first:]) for word in align_words(text, phonemes, pronounce))
    return Utterance(text, samples, phonemes, words, viseme_track(phonemes, duration))


def _silence(text: str) -> Utterance:
    return Utterance(text, np.zeros(0, np.int16), (), (), viseme_track((), 0.0))


def _resample(recording: Recording) -> Samples:
    # In floats, because soxr dithers integers at random; in pieces, to spare memory on long texts.
    stream = soxr.ResampleStream(recording.rate, SAMPLE_RATE, 1, dtype="float32")
    pieces = [np.zeros(0, np.int16)]
    for start in range(0, len(recording.samples), _RESAMPLED_AT_ONCE):
        end = start + _RESAMPLED_AT_ONCE
        piece = recording.samples[start:end].astype(np.float32)
        resampled = stream.resample_chunk(piece, last=end >= len(recording.samples))
        pieces.append(np.rint(resampled).clip(-32767, 32767).astype(np.int16))
    return np.concatenate(pieces)


def _louder_than(samples: Samples, level: float) -> NDArray[np.bool_]:
    return np.abs(samples) > int(level)


def _fit(phonemes: tuple[Phoneme, ...], trimmed: float, duration: float) -> tuple[Phoneme, ...]:
    """Move the phonemes `trimmed` seconds earlier, and make them reach from 0 to `duration` exactly."""

    def moved(time: float) -> float:
        return min(max(time - trimmed, 0.0), duration)

    fitted = [Phoneme(phoneme.symbol, moved(phoneme.start), moved(phoneme.end)) for phoneme in phonemes]
    fitted[0] = replace(fitted[0], start=0.0)
    fitted[-1] = replace(fitted[-1], end=duration)
    return tuple(fitted)


def _from_onset(word: Word, sounding: NDArray[np.bool_]) -> Word:
    """Start the word where it is first heard: after the closure of a p, or once an h has swelled."""
    first = round(word.start * SAMPLE_RATE)
    inside = sounding[first : round(word.end * SAMPLE_RATE)]
    if not inside.any():
        return word
    return replace(word, start=min(word.start + int(inside.argmax()) / SAMPLE_RATE, word.end))
