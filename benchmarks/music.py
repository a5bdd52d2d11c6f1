"""The conductor of examples/conductor.py on synthetic music: how well it keeps the beat, and what hearing costs."""

import sys
import time
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy.signal import find_peaks

from benchmarks.figure import Figure, milliseconds
from benchmarks.synthetic_music import DRIFTS, STYLES, Music, compose
from realizer import Realizer, Tick
from realizer.body.frame import SAMPLE_RATE
from realizer.body.quaternion import Array

TEMPI = (70, 80, 90, 100, 115, 130, 145, 160)
NEAR, SETTLING = 0.07, 8.0
"""[s]"""
_SEED = 1000
"""The tracker's factors were fitted with seeds below 100, and on the first six styles."""
_PIECE = 0.02


def measure() -> Iterator[Figure]:
    for row, style in enumerate(STYLES):
        shares = []
        for n, bpm in enumerate(TEMPI):
            music = compose(style, bpm, DRIFTS[(row + n) % 3], _SEED + n, rate=SAMPLE_RATE)
            with Realizer(fps=20, idle=False, physics=False) as r:
                shares.append(agreement(strokes(conducted(r, music)), music.beats))
        on_beats, with_stroke = 100 * np.array(shares).T
        yield Figure(f"{style}: strokes within 70 ms of a beat", on_beats.mean(), "%", 100, 80)
        yield Figure("  in the worst piece", on_beats.min(), "%")
        yield Figure("  beats with a stroke", with_stroke.mean(), "%")
    for bpm in (70, 115, 160):
        music = compose("rock", bpm, "wandering", _SEED, rate=SAMPLE_RATE)
        with Realizer() as r:
            on_beats, with_stroke = agreement(lowest_points(conducted(r, music)), music.beats)
        yield Figure(f"rock at {bpm}: the wrist's low points within 70 ms of a beat", 100 * on_beats, "%", 100, 80)
        yield Figure("  beats with one", 100 * with_stroke, "%")
    for rate in (8_000, 48_000, 192_000):
        share, calls = _cost(compose("rock", 120, "wandering", _SEED, rate=rate))
        yield Figure(f"music at {rate // 1000} kHz in pieces of 20 ms: share of a core", share, "%", 1)
        yield Figure("  longest call of hear", max(calls), "ms", 8)


def conducted(r: Realizer, music: Music) -> Iterator[Tick]:
    """In a new world, where the music begins at 0 s. It must have the rate of frames."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
    try:
        conductor = import_module("conductor")
    finally:
        del sys.path[0]
    return conductor.conducting(r, (music.samples * 32767).astype(np.int16))


def strokes(ticks: Iterable[Tick]) -> Array:
    return np.array([m.global_time for tick in ticks for m in tick.feedback if ":arm:beat" in m.id and "bar" in m.id])


def lowest_points(ticks: Iterable[Tick]) -> Array:
    """When the wrist turns upward after a fall of 2 cm or more."""
    times, heights = np.array([(tick.time, tick.frames["default"].position("r_wrist")[1]) for tick in ticks]).T
    return times[find_peaks(-heights, prominence=0.02)[0]]


def agreement(times: Array, beats: Array) -> tuple[float, float]:
    """After `SETTLING` and up to the last beat: the share of `times` near a beat, and of beats near one of them."""
    is_near = np.abs(times[:, None] - beats) <= NEAR
    counted = (times > SETTLING) & (times < beats[-1] + NEAR)
    if not counted.any():
        return 0.0, 0.0
    return is_near.any(axis=1)[counted].mean(), is_near.any(axis=0)[beats > SETTLING].mean()


def _cost(music: Music) -> tuple[float, list[float]]:
    """What hearing adds to a world's steps [% of a core], and the processor's time for each call [ms]."""
    samples, size = (music.samples * 32767).astype("<i2"), round(_PIECE * music.rate)
    pieces, spent, calls = [samples[at : at + size].tobytes() for at in range(0, len(samples), size)], [], []
    for is_heard in (False, True):
        with Realizer(fps=round(1 / _PIECE), idle=False, physics=False) as r:
            if is_heard:
                r.add_anticipator("band", "music")
            began = time.process_time()
            for piece in pieces:
                r.step()
                if is_heard:
                    calls.append(milliseconds(lambda: r.hear(piece, music.rate, id="band"), time.thread_time))  # noqa: B023
            spent.append((time.process_time() - began) / r.time)
    return 100 * (spent[1] - spent[0]), calls
