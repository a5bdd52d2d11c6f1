"""From a recording, a voice's or a user's, to a `TimedSpeech`: its sound, with the times of its words and lips."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from realizer.base.errors import RealizerError
from realizer.bml.delivery import TimedWord, Word
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.aligner import align_words, expected_letters
from realizer.speech.espeak import EspeakVoice
from realizer.speech.forced_alignment import match_phonemes
from realizer.speech.ipa import VOWELS, letters
from realizer.speech.lips import LIP_RATE, visemes_from_audio, visemes_from_phonemes
from realizer.speech.reading.reader import read_words
from realizer.speech.sound import ONSET_LEVEL, first_above, resampled, rounded_peaks, sounding_span
from realizer.speech.text import has_words, plain, spoken_tokens
from realizer.speech.timed_speech import Phoneme, TimedSpeech
from realizer.speech.voice import Recording
from realizer.speech.voice_input import LOUDEST, VoiceInput

_VOLUME_RAMP = 0.005
"""Seconds."""

_CLEARLY_HEARD = 0.055
"""A fraction of the peak sample."""
_ATTACK = round(0.022 * SAMPLE_RATE)
"""Samples in which a word after a pause is to be clearly heard."""
_MOST_GAIN = 4.0
_PAUSE = 0.06
"""Seconds; longer than the closure of a stop."""

_OVERHANG = 0.25
"""Seconds by which the last word may outlast the sound; recognizers round."""
_SHORTEST_MEAN_WORD = 0.02
_UNITS = {"hundredths of a second": 1e2, "milliseconds": 1e3, "microseconds": 1e6, "ticks of 100 ns": 1e7}
_VOWEL_LENGTH = 1.5
"""Against a consonant's."""


def assemble_speech(voice_input: VoiceInput, recording: Recording, espeak: EspeakVoice) -> TimedSpeech:
    """What a voice said, trimmed, with the times of its words and lips. `espeak` speaks the same language."""
    text, samples = voice_input.text, resampled(recording.samples, recording.rate)
    peak = _peak(samples)
    read = voice_input.as_people_read(espeak.language)
    phonemes = _phonemes(read, recording, samples, espeak) if peak else ()
    notes = tuple(dict.fromkeys(voice_input.ignored)), tuple(dict.fromkeys(voice_input.clamped))
    if not phonemes:
        if voice_input.clamped and not has_words(voice_input.spoken):
            return replace(silence(text), clamped=notes[1])
        if any(character.isalnum() for character in text):
            raise RealizerError(f"this voice has no sound for '{plain(text)[:40]}'; choose another")
        return silence(text)
    first, last = sounding_span(samples, peak)
    # A whole number of lip rows, so that the last one falls exactly at the margin.
    samples = np.pad(samples[first:last], (0, (first - last) % (SAMPLE_RATE // LIP_RATE)))
    duration = len(samples) / SAMPLE_RATE
    phonemes = _fit(phonemes, first / SAMPLE_RATE, duration)
    aligned = align_words(text, phonemes, espeak.pronounce, read.read_as, voice_input.sounds)
    words = tuple(from_onset(word, samples, peak) for word in aligned)
    lift_soft_onsets(samples, words, peak)
    visemes = visemes_from_phonemes(phonemes, duration)
    return TimedSpeech(text, _at_volume(samples, words, voice_input), phonemes, words, visemes, *notes)


def align_file(text: str, recording: Recording, espeak: EspeakVoice) -> TimedSpeech:
    """A user's recording of `text`, with its sound as it is. With no text, the lips follow the sound."""
    samples = resampled(recording.samples, recording.rate)
    if not spoken_tokens(text):
        return TimedSpeech(text, samples, (), (), visemes_from_audio(samples))
    read = VoiceInput(text).as_people_read(espeak.language)
    phonemes = _phonemes(read, recording, samples, espeak)
    words = align_words(text, phonemes, espeak.pronounce, read.read_as)
    return TimedSpeech(text, samples, phonemes, words, visemes_from_phonemes(phonemes, len(samples) / SAMPLE_RATE))


def silence(text: str) -> TimedSpeech:
    """For a text that has nothing to say."""
    return TimedSpeech(text, np.zeros(0, np.int16), (), (), visemes_from_phonemes((), 0.0))


def _phonemes(
    voice_input: VoiceInput, recording: Recording, samples: Samples, espeak: EspeakVoice
) -> tuple[Phoneme, ...]:
    """From the best that the recording brings: its own phonemes, the times of its words, or only its sound."""
    if recording.phonemes is not None:
        return recording.phonemes
    if recording.words:
        duration = len(samples) / SAMPLE_RATE
        check_word_times(recording.words, duration, recording.rate)
        return timed_phonemes(recording.words, voice_input.spoken, duration, espeak.pronounce, espeak.language)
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


def _fit(phonemes: tuple[Phoneme, ...], trimmed: float, duration: float) -> tuple[Phoneme, ...]:
    """Move the phonemes `trimmed` seconds earlier, and make them reach from 0 to `duration` exactly."""

    def moved(time: float) -> float:
        return min(max(time - trimmed, 0.0), duration)

    fitted = [Phoneme(phoneme.symbol, moved(phoneme.start), moved(phoneme.end)) for phoneme in phonemes]
    fitted[0] = replace(fitted[0], start=0.0)
    fitted[-1] = replace(fitted[-1], end=duration)
    return tuple(fitted)


def from_onset(word: Word, samples: Samples, peak: int) -> Word:
    """Start the word where it is first heard, which for a p or t is after the closure."""
    silent = first_above(_sound_of(word, samples), ONSET_LEVEL * peak)
    return replace(word, start=min(word.start + silent / SAMPLE_RATE, word.end))


def lift_soft_onsets(samples: Samples, words: Sequence[Word], peak: int) -> None:
    """Amplify, in place, a faint f, h or th that follows a pause.

    Such a word seems to begin with its consonant in a quiet room, and up to 85 ms later, with its vowel,
    in a noisy one. No mark could be on time for both.
    """
    silent_since = -_PAUSE
    for word in words:
        sound = _sound_of(word, samples)
        faint = first_above(sound, _CLEARLY_HEARD * peak) if word.start - silent_since >= _PAUSE else 0
        if faint > _ATTACK:
            gain = min(_CLEARLY_HEARD * peak / max(int(np.abs(sound[:_ATTACK]).max()), 1), _MOST_GAIN)
            sound[:faint] = np.rint(sound[:faint] * np.interp(np.arange(faint), (_ATTACK, faint), (gain, 1)))
        silent_since = word.end


def _sound_of(word: Word, samples: Samples) -> Samples:
    return samples[round(word.start * SAMPLE_RATE) : round(word.end * SAMPLE_RATE)]


def check_word_times(words: Sequence[TimedWord], duration: float, rate: int) -> None:
    """Raise unless they are seconds, in order, within `duration` [s] of sound at `rate` samples a second."""
    for word in words:
        if not 0 <= word.start < math.inf or not math.isfinite(word.end):
            raise RealizerError(f"the word '{word.text[:40]}' has a time that is negative or no number")
        if word.end < word.start:
            raise RealizerError(f"the word '{word.text[:40]}' ends before it starts; give its end, not its duration")
    for word, after in pairwise(words):
        if after.start < word.start:
            raise RealizerError(f"the word '{after.text[:40]}' starts before '{word.text[:40]}', which it follows")
    last = max((word.end for word in words), default=0.0)
    misfit = f"the word times end at {last:g}, but the audio lasts {duration:.2f} s"
    if last > duration + _OVERHANG:
        units = _UNITS | {"samples": rate, "nanoseconds": 1e9}
        fitting = [unit for unit, size in units.items() if duration / 4 < last / size <= duration + _OVERHANG]
        guess = (
            f"they look like {min(fitting, key=units.__getitem__)};" if fitting else "are they of another recording?"
        )
        raise RealizerError(f"{misfit}: {guess} give seconds from the start of this audio")
    if words and last - words[0].start < _SHORTEST_MEAN_WORD * len(words):
        guess = "they look like minutes" if duration / 4 < 60 * last <= duration + _OVERHANG else "nobody is that quick"
        raise RealizerError(f"{misfit}: {guess}; give seconds from the start of this audio")


def timed_phonemes(
    words: Sequence[TimedWord], text: str, duration: float, pronounce: Callable[[str], str], language: str = ""
) -> tuple[Phoneme, ...]:
    """Each word's sounds, spread over its time. The words need not be cut or spelled as they are in `text`.

    With the tag of a `language`, the numbers and signs among them are read as people do.
    """
    texts = [word.text for word in words]
    expected = expected_letters(texts, read_words(texts, language) if language else texts, pronounce)
    phonemes: list[Phoneme] = []
    latest = [min(word.start, duration) for word in words[1:]] + [duration]
    for word, limit, sounds in zip(words, latest, expected, strict=True):
        if sounds:
            start, end = min(word.start, limit), min(word.end, limit)
            edges = list(accumulate((_VOWEL_LENGTH if sound in VOWELS else 1.0 for sound in sounds), initial=0.0))
            times = [start + (end - start) * edge / edges[-1] for edge in edges[:-1]] + [end]
            phonemes += map(Phoneme, sounds, times, times[1:])
    timed = Counter(phoneme.symbol for phoneme in phonemes)
    written = Counter("".join(letters(pronounce(word)) for word in text.split()))
    if 2 * (timed & written).total() < max(timed.total(), written.total()):
        raise RealizerError(f"the timed words ('{' '.join(w.text for w in words)[:40]}') are not those of the text")
    return tuple(phonemes)
