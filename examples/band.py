"""A small band, for when there is no recording at hand: drums, bass and chords."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

RATE = 24_000
_ROOTS = (110.0, 146.8, 164.8, 110.0)
"""Of each bar's chord [Hz]."""


def play_music(tempi: Sequence[float]) -> NDArray[np.int16]:
    """One beat at each of these tempi. The first is at 0 s."""
    beats = np.cumsum([0, *(60 / bpm for bpm in tempi)])
    times, noise = np.arange(RATE) / RATE, np.random.default_rng(0).uniform(-1, 1, RATE)
    music = np.zeros(round((beats[-1] + 1) * RATE))

    def tone(hertz: float, decay: float) -> NDArray[np.float64]:
        return np.sin(2 * np.pi * hertz * times) * np.exp(-times / decay)

    def add(time: float, sound: NDArray[np.float64]) -> None:
        music[int(time * RATE) :][:RATE] += sound

    kick, snare = tone(60, 0.07), 0.5 * noise * np.exp(-times / 0.04) + 0.3 * tone(190, 0.05)
    hat = 0.08 * np.diff(noise, prepend=0) * np.exp(-times / 0.015)
    for n, beat in enumerate(beats[:-1]):
        root = _ROOTS[n // 4 % 4]
        add(beat, (snare if n % 2 else kick) + hat + 0.4 * tone(root * (0.75 if n % 2 else 1), 0.15))
        add(beat, 0.12 * sum(tone(root * ratio, 0.18) for ratio in (2, 2.52, 3, 4)))
        add((beat + beats[n + 1]) / 2, hat)
    return (25_000 * music[: round(beats[-1] * RATE)] / np.abs(music).max()).astype(np.int16)
