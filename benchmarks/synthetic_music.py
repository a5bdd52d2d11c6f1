"""Music in several styles, with the times of its beats. Instruments, balance, room and noise vary with the seed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.signal import fftconvolve

from realizer.body.quaternion import Array

Note = tuple[float, str, float, float]
"""Its place in the beat from 0 to 1, its instrument, its MIDI pitch and its amplitude."""


class Music(NamedTuple):
    samples: Array
    rate: int
    beats: Array
    """[s]"""


class _Beat(NamedTuple):
    number: int
    chord: list[int]
    random: np.random.Generator
    variant: int
    """The same for a whole piece."""


def _clicks(b: _Beat) -> Iterator[Note]:
    is_weak = b.variant % 2 and b.number % 4
    yield 0, "click" if b.variant % 3 else "hat", 84 if is_weak else 91, 0.55 if is_weak else 1
    if b.variant % 5 < 2:
        yield 0.5, "click" if b.variant % 3 else "hat", 84, 0.15 + 0.04 * (b.variant % 7)


def _rock(b: _Beat) -> Iterator[Note]:
    yield (0, "snare", 54, 0.7) if b.number % 2 else (0, "kick", 33, 1)
    if b.variant % 7 < 6:
        yield from ((0, "hat", 0, 0.25), (0.5, "hat", 0, 0.25 if b.variant % 2 else 0.15))
    if b.variant % 3 == 0 and b.random.random() < 0.2:
        yield 0.5, "kick", 33, 0.7
    if b.variant % 5 < 3:
        yield 0, "bass", b.chord[0] - 24, 0.4
    if b.variant % 7 < 4 and b.number % 4 == 0:
        yield from ((0, "piano", pitch, 0.15) for pitch in b.chord)


def _dance(b: _Beat) -> Iterator[Note]:
    yield from ((0, "kick", 33, 1), (0.5, "hat", 0, 0.4))
    if b.variant % 2 and b.number % 2:
        yield 0, "snare", 54, 0.5
    if b.variant % 3 == 0:
        yield from ((place, "hat", 0, 0.12) for place in (0, 0.25, 0.75))
    if b.variant % 5 < 2:
        yield 0.5, "bass", b.chord[0] - 24, 0.3


def _off_beat_chords(b: _Beat) -> Iterator[Note]:
    yield 0, "bass", b.chord[b.number % 2 * 2] - 24, 0.6
    yield from ((0.5, "pluck", pitch, 0.2) for pitch in b.chord)
    if b.variant % 3:
        yield (0, "snare", 54, 0.4) if b.number % 2 else (0, "kick", 33, 0.7)


def _waltz(b: _Beat) -> Iterator[Note]:
    if b.number % 3:
        yield from ((0, "piano", pitch, 0.2) for pitch in b.chord)
    else:
        yield 0, "piano", b.chord[0] - 24, 0.7
    yield from ((at, "piano", b.random.choice(b.chord) + 12, 0.3) for at in (0, 0.5) if b.random.random() < 0.7 - at)


def _piano(b: _Beat) -> Iterator[Note]:
    yield 0, "piano", b.random.choice(b.chord) + 12, 0.4
    if b.variant % 2 or b.number % 2 == 0:
        yield 0, "piano", b.chord[b.number % 3] - 12, 0.4
    if b.random.random() < 0.3 * (b.variant % 3):
        yield 0.5, "piano", b.random.choice(b.chord) + 14, 0.25


def _swing(b: _Beat) -> Iterator[Note]:
    late = 0.6 + 0.035 * (b.variant % 3)
    yield from ((0, "bass", b.random.choice(b.chord) - 24, 0.5), (0, "cymbal", 0, 0.15))
    if b.number % 2:
        yield from ((0, "hat", 0, 0.2), (late, "cymbal", 0, 0.1))
    if b.random.random() < 0.35:
        at = b.random.choice([0, late])
        yield from ((at, "piano", pitch, 0.15) for pitch in b.chord)


def _guitar(b: _Beat) -> Iterator[Note]:
    strings = [b.chord[0] - 12, b.chord[2] - 12, *b.chord]
    yield from ((0.012 * n, "pluck", pitch, 0.25) for n, pitch in enumerate(strings))
    if b.number % 4:
        yield from ((0.5 + 0.012 * n, "pluck", pitch, 0.17) for n, pitch in enumerate(strings[:1:-1]))


def _march(b: _Beat) -> Iterator[Note]:
    yield from ((0, "horn", b.chord[b.number % 2 * 2] - 24, 0.4), (0, "horn", b.random.choice(b.chord) + 12, 0.3))
    yield 0, "snare", 54, 0.4
    if b.number % 2:
        yield from ((at, "snare", 54, 0.2) for at in (0.5, 0.75))
    else:
        yield 0, "kick", 33, 0.7


def _strings(b: _Beat) -> Iterator[Note]:
    yield from ((0, "bow", b.chord[b.number % 3] - 12, 0.4), (0, "bow", b.random.choice(b.chord) + 12, 0.3))
    if b.random.random() < 0.3:
        yield 0.5, "bow", b.random.choice(b.chord) + 14, 0.25


STYLES: dict[str, Callable[[_Beat], Iterator[Note]]] = {
    "clicks": _clicks,
    "rock": _rock,
    "dance": _dance,
    "off-beat chords": _off_beat_chords,
    "waltz": _waltz,
    "piano": _piano,
    "swing": _swing,
    "guitar": _guitar,
    "march": _march,
    "strings": _strings,
}
DRIFTS = ("faster", "slower", "wandering")
_CHORDS = ([0, 4, 7], [5, 9, 12], [7, 11, 14], [-3, 0, 4], [2, 5, 9])
_TONES = {
    # Attack and decay [s], partials, and how fast those fall off.
    "click": (0.0005, 0.012, 1, 1),
    "bass": (0.006, 0.22, 5, 1.6),
    "piano": (0.003, 0.45, 9, 1.3),
    "pluck": (0.002, 0.15, 12, 1),
    "horn": (0.025, 0.2, 10, 0.8),
    "bow": (0.06, 0.4, 10, 1),
}


def beat_times(bpm: float, drift: str, seconds: float, random: np.random.Generator) -> Array:
    """Around `bpm`: 12% faster or slower over the piece, or up to 4% to either side and back in 12 to 24 s."""
    beats, cycle, phase = [random.uniform(0.1, 0.6)], random.uniform(12, 24), random.random()
    while (time := beats[-1]) < seconds:
        ramp, wave = 0.12 * (time / seconds - 0.5), 0.04 * np.sin(2 * np.pi * (time / cycle + phase))
        beats.append(time + 60 / bpm / (1 + {"faster": ramp, "slower": -ramp, "wandering": wave, "none": 0}[drift]))
    return np.array(beats)


def compose(
    style: str, bpm: float, drift: str = "none", seed: int = 0, seconds: float = 30, rate: int = 16_000
) -> Music:
    random = np.random.default_rng([seed, round(bpm), list(STYLES).index(style)])
    return render(style, beat_times(bpm, drift, seconds, random), random, rate)


def render(style: str, beats: Array, random: np.random.Generator, rate: int = 16_000) -> Music:
    """Up to the last of `beats`. Notes scatter by up to 12 ms, and noise is 15 to 50 dB below the music."""
    samples, sounds = np.zeros(round((beats[-1] + 3) * rate)), {}
    variant, key, looseness = int(random.integers(210)), int(random.integers(55, 65)), random.uniform(0, 0.012)
    mix = {name: (np.exp(random.normal(0, 0.25)), random.uniform(0.6, 1.5)) for name in (*_TONES, *_DRUMS)}
    for number, (beat, period) in enumerate(zip(beats, np.diff(beats), strict=False)):
        if number % (3 if style == "waltz" else 4) == 0:
            chord = [key + step for step in _CHORDS[random.integers(len(_CHORDS))]]
        for place, instrument, pitch, amplitude in STYLES[style](_Beat(number, chord, random, variant)):
            gain, length = mix[instrument]
            if (instrument, pitch) not in sounds:
                sounds[instrument, pitch] = _sound(instrument, pitch, length, rate, random)
            at = max(0, round((beat + place * period + random.normal(0, looseness)) * rate))
            sound = sounds[instrument, pitch]
            samples[at : at + len(sound)] += sound * gain * amplitude * np.exp(random.normal(0, 0.12))
    times = np.arange(rate) / rate
    room = random.normal(size=rate) * np.exp(-6.9 * times / random.uniform(0.3, 1.4)) * (times > 0.015)
    samples += fftconvolve(samples, room * random.uniform(0, 0.7) / np.linalg.norm(room))[: len(samples)]
    samples = samples[: round(beats[-1] * rate)]
    samples += random.normal(size=len(samples)) * samples.std() * 10 ** random.uniform(-2.5, -0.75)
    return Music(samples * 0.9 / np.abs(samples).max(), rate, beats[:-1])


_DRUMS = {"kick": 0.08, "snare": 0.05, "hat": 0.02, "cymbal": 0.2}
"""Their decay [s]."""


def _sound(instrument: str, pitch: float, length: float, rate: int, random: np.random.Generator) -> Array:
    decay = length * (_DRUMS.get(instrument) or _TONES[instrument][1])
    times, hertz = np.arange(round(min(6 * decay, 2) * rate)) / rate, 440 * 2 ** ((pitch - 69) / 12)
    envelope, noise = np.exp(-times / decay) * (1 - (times / times[-1]) ** 8), random.normal(size=len(times))
    if instrument == "kick":
        return envelope * np.sin(2 * np.pi * hertz * (times + random.uniform(0, 0.04) * (1 - np.exp(-times / 0.025))))
    if instrument == "snare":
        return envelope * (0.5 * noise + 0.5 * np.sin(2 * np.pi * hertz * times))
    if instrument in _DRUMS:
        return envelope * (noise - random.choice([0, 0.7, 1]) * np.roll(noise, 1)) / 2
    attack, _, partials, slope = _TONES[instrument]
    numbers = np.arange(1, min(partials, int(rate / 2 / hertz)) + 1)[:, None]
    waves = np.sin(2 * np.pi * hertz * numbers * times) * np.exp(-times * (numbers - 1) / (6 * decay)) / numbers**slope
    return envelope * np.minimum(1, times / attack) * waves.sum(axis=0)
