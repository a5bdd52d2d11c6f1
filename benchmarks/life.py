"""Idle life, measured on frames, against what is known of people."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks

from benchmarks.blocks import block
from benchmarks.figure import Figure
from realizer import Frame, Realizer, step_all
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, Z

_TEXT = (
    "When the rain had stopped, we walked down to the harbour and looked at the boats. Most of them were tied up "
    "for the winter, but one was being loaded with nets. Nobody could tell us where it was going. "
)
_SEEDS = 6
_SACCADE_FPS, _SACCADE_SPEED = 1000, 5.0
"""A saccade lasts while the eyes turn faster than this [degrees a second]."""


@dataclass(frozen=True)
class Traces:
    """(characters, frames) each."""

    lids: Array
    chest: Array
    """The height of the shoulders over the top of the spine [m]."""
    looks: Array
    """The left eye's direction, on a last axis."""


def record(seconds: float, fps: int, *, speaking: bool, seeds: int = _SEEDS) -> Traces:
    realizers = [Realizer(seed=seed, fps=fps, physics=False) for seed in range(seeds)]
    for realizer in realizers if speaking else ():
        realizer.perform(block(f'<speech id="s"><text>{_TEXT * int(seconds / 9 + 1)}</text></speech>'))
    rows = [[_read(tick.frames["default"]) for tick in step_all(realizers)] for _ in range(round(seconds * fps))]
    table = np.array(rows).swapaxes(0, 1)
    return Traces(table[..., 0], table[..., 1], quat.rotate(table[..., 2:], Z))


def measure() -> Iterator[Figure]:
    for state, blinks, breaths in (("at rest", (12, 22), (12, 18)), ("speaking", (20, 32), (15, 20))):
        traces = record(120, 20, speaking=state == "speaking")
        yield Figure(f"blinks a minute, {state}", _peaks(traces.lids, 0.7) / 2, "", blinks[1], blinks[0])
        yield Figure(f"breaths a minute, {state}", _peaks(traces.chest, 0.0005) / 2, "", breaths[1], breaths[0])
        away = 100 * float(np.mean(traces.looks[..., 2] < np.cos(np.radians(4))))
        yield Figure(f"time looking away, {state}", away, "%")
    sizes, durations = saccades(record(12, _SACCADE_FPS, speaking=True, seeds=4))
    slope, intercept = np.polyfit(sizes, durations, 1)
    yield Figure(f"saccade duration, fitted to {len(sizes)}: a constant of", intercept, "ms", 30, 20)
    yield Figure("  and for each degree", slope, "ms", 2.7, 2.2)


def saccades(traces: Traces) -> tuple[list[float], list[float]]:
    """Their sizes [degrees] and durations [ms], from the last still frame to the next."""
    sizes, durations = [], []
    for looks in traces.looks:
        steps = np.degrees(np.linalg.norm(np.diff(looks, axis=0), axis=1))
        edges = np.flatnonzero(np.diff(steps * _SACCADE_FPS > _SACCADE_SPEED, prepend=False, append=False))
        for first, last in edges.reshape(-1, 2):
            sizes.append(float(steps[first:last].sum()))
            durations.append(1000 * (last - first + 1) / _SACCADE_FPS)
    return sizes, durations


def _read(frame: Frame) -> list[float]:
    chest = frame.position("l_shoulder") + frame.position("r_shoulder") - 2 * frame.position("vt1")
    return [frame.face["eyeBlinkLeft"], chest[1] / 2, *frame.orientation("l_eyeball_joint")]


def _peaks(rows: Array, prominence: float) -> float:
    return float(np.mean([len(find_peaks(row, prominence=prominence)[0]) for row in rows]))
