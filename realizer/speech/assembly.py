"""Making a speech out of what a voice, or a user, recorded."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np
import soxr

from realizer.base.errors import RealizerError
from realizer.bml.delivery import Word
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.aligner import align_words
from realizer.speech.audio_lips import visemes_from_audio
from realizer.speech.espeak import EspeakVoice
from realizer.speech.forced_alignment import match_phonemes
from realizer.speech.lips import LIP_RATE, viseme_track
from realizer.speech.onsets import from_onset, lift_soft_onsets, sounding_span
from realizer.speech.sound import rounded_peaks
from realizer.speech.text import plain, spoken_tokens
from realizer.speech.timed_speech import Phoneme, TimedSpeech
from realizer.speech.voice import Recording
from realizer.speech.voice_input import LOUDEST, VoiceInput
from realizer.speech.word_times import check_word_times, timed_phonemes

_RESAMPLED_AT_ONCE = 1 << 18
_VOLUME_RAMP = 0.005
"""Seconds."""


def assemble_speech(voice_input: VoiceInput, recording: Recording, espeak: EspeakVoice) -> TimedSpeech:
    """What a voice said, trimmed, with the times of its words and lips. `espeak` speaks the same language."""
    text, samples = voice_input.text, _resample(recording)
    peak = _peak(samples)
    phonemes = _phonemes(voice_input, recording, samples, espeak) if peak else ()
    if not phonemes:
        if any(character.isalnum() for character in text):
            raise RealizerError(f"this voice has no sound for '{plain(text)[:40]}'; choose another")
        return silence(text)
    first, last = sounding_span(samples, peak)
    # A whole number of lip rows, so that the last one falls exactly at the margin.
    samples = np.pad(samples[first:last], (0, (first - last) % (SAMPLE_RATE // LIP_RATE)))
    duration = len(samples) / SAMPLE_RATE
    phonemes = _fit(phonemes, first / SAMPLE_RATE, duration)
    aligned = align_words(text, phonemes, espeak.pronounce, voice_input.read_as, voice_input.sounds)
    words = tuple(from_onset(word, samples, peak) for word in aligned)
    lift_soft_onsets(samples, words, peak)
    notes = tuple(dict.fromkeys(voice_input.ignored)), tuple(dict.fromkeys(voice_input.clamped))
    visemes = viseme_track(phonemes, duration)
    return TimedSpeech(text, _at_volume(samples, words, voice_input), phonemes, words, visemes, *notes)


def align_file(text: str, recording: Recording, espeak: EspeakVoice) -> TimedSpeech:
    """A user's recording of `text`, with its sound as it is. With no text, the lips follow the sound."""
    samples = _resample(recording)
    if not spoken_tokens(text):
        return TimedSpeech(text, samples, (), (), visemes_from_audio(samples))
    phonemes = _phonemes(VoiceInput(text), recording, samples, espeak)
    words = align_words(text, phonemes, espeak.pronounce)
    return TimedSpeech(text, samples, phonemes, words, viseme_track(phonemes, len(samples) / SAMPLE_RATE))


def silence(text: str) -> TimedSpeech:
    """For a text that has nothing to say."""
    return TimedSpeech(text, np.zeros(0, np.int16), (), (), viseme_track((), 0.0))


def _phonemes(
    voice_input: VoiceInput, recording: Recording, samples: Samples, espeak: EspeakVoice
) -> tuple[Phoneme, ...]:
    """From the best that the recording brings: its own phonemes, the times of its words, or only its sound."""
    if recording.phonemes is not None:
        return recording.phonemes
    if recording.words:
        duration = len(samples) / SAMPLE_RATE
        check_word_times(recording.words, duration, recording.rate)
        return timed_phonemes(recording.words, voice_input.spoken, duration, espeak.pronounce)
    plainly = VoiceInput(voice_input.spoken)
    model = assemble_speech(plainly, espeak.speak(plainly.passages), espeak)
    return match_phonemes(samples, model) if model.words else ()


def _at_volume(samples: Samples, words: tuple[Word, ...], voice_input: VoiceInput) -> Samples:
    """Each word as loud as its style asks."""
    offsets = [span.offset for span in voice_input.spans]
    volumes = [min(voice_input.spans[bisect_right(offsets, word.offset) - 1].style.volume, LOUDEST) for word in words]
    if all(volume == 1 for volume in volumes):
        return samples
    ramps = [(word, min(_VOLUME_RAMP, (word.end - word.start) / 2)) for word in words]
    times = [time for word, ramp in ramps for time in (word.start + ramp, word.end - ramp)]
    sound = samples * np.interp(np.arange(len(samples)) / SAMPLE_RATE, times, np.repeat(volumes, 2))
    return np.rint(rounded_peaks(sound)).astype(np.int16)


def _peak(samples: Samples) -> int:
    return max(int(samples.max(initial=0)), -int(samples.min(initial=0)))


def _resample(recording: Recording) -> Samples:
    if recording.rate == SAMPLE_RATE:
        return recording.samples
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
