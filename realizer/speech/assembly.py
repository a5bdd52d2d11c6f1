"""Making an utterance out of what a voice recorded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import soxr

from realizer.base.errors import RealizerError
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.aligner import align_words
from realizer.speech.lips import LIP_RATE, viseme_track
from realizer.speech.onsets import from_onset, lift_soft_onsets, sounding_span
from realizer.speech.text import plain, spoken_tokens
from realizer.speech.utterance import Phoneme, Utterance
from realizer.speech.voice import Recording, Voice

_RESAMPLED_AT_ONCE = 1 << 18


def make_utterance(text: str, voice: Voice, pronounce: Callable[[str], str]) -> Utterance:
    """Have `voice` say `text`, and time its words and lips. `pronounce` gives one word's IPA."""
    if not spoken_tokens(text):
        return _silence(text)
    recording = voice.speak(text)
    samples = _resample(recording)
    peak = max(int(samples.max(initial=0)), -int(samples.min(initial=0)))
    if not peak or not recording.phonemes:
        if any(character.isalnum() for character in text):
            raise RealizerError(f"this voice has no sound for '{plain(text)[:40]}'; choose another")
        return _silence(text)
    first, last = sounding_span(samples, peak)
    # A whole number of lip rows, so that the last one falls exactly at the margin.
    samples = np.pad(samples[first:last], (0, (first - last) % (SAMPLE_RATE // LIP_RATE)))
    duration = len(samples) / SAMPLE_RATE
    phonemes = _fit(recording.phonemes, first / SAMPLE_RATE, duration)
    words = tuple(from_onset(word, samples, peak) for word in align_words(text, phonemes, pronounce))
    lift_soft_onsets(samples, words, peak)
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


def _fit(phonemes: tuple[Phoneme, ...], trimmed: float, duration: float) -> tuple[Phoneme, ...]:
    """Move the phonemes `trimmed` seconds earlier, and make them reach from 0 to `duration` exactly."""

    def moved(time: float) -> float:
        return min(max(time - trimmed, 0.0), duration)

    fitted = [Phoneme(phoneme.symbol, moved(phoneme.start), moved(phoneme.end)) for phoneme in phonemes]
    fitted[0] = replace(fitted[0], start=0.0)
    fitted[-1] = replace(fitted[-1], end=duration)
    return tuple(fitted)
