"""Finding the beat in a stream of onsets, staying with it, and letting it go."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array
from realizer.listening.beat_cues import STEPS, rate_pulses
from realizer.listening.beat_paths import BEATS, MEMORY, PERIODS, BeatPaths, shifted
from realizer.listening.onsets import AMPLITUDE, BLOCK, DELAY, FRAME_RATE, REGISTERS

_PEAK_KEPT = 0.86
"""In each block, of the highest onset. Onsets count as shares of that, so a soft passage soon weighs as a loud one."""
_CHANCE, _ENOUGH = 0.3, 0.6
"""A beat is found when one pulse's clarity above the first has added up to the second, block by block."""
_FAINT, _MOST_DOUBT = 0.2, 0.5
"""It is lost when the clarity below the first has added up to the second."""
_LEAD_WHEN_FOUND, _LEAD_BEFORE = (0.6, 4.5), (0.0, 1.0)
"""Another pulse takes over when its lead in score, beyond the first of a pair, has added up to the second."""
_LONGEST_REST = 250
"""[frames] with no onsets on the beat."""
_DRIFT_HORIZON = 2
"""Beats for which a change of tempo is expected to go on."""


class Pulse(NamedTuple):
    """Regular beats [s]. Beat 0 is the latest that was heard."""

    time: float
    period: float
    drift: float
    """By how much the period grows in a beat."""

    def time_of(self, beat: int) -> float:
        drifting = max(0, min(beat, _DRIFT_HORIZON))
        return self.time + beat * self.period + self.drift * drifting * (beat - drifting / 2)

    def is_like(self, other: "Pulse") -> bool:
        beats = (other.time - self.time) / self.period
        return abs(beats - round(beats)) < 0.2 and abs(other.period / self.period - 1) < 0.1


class BeatTracker:
    """Its times count from the end of the latest block."""

    def __init__(self) -> None:
        self._onsets, self._paths = np.zeros((MEMORY, AMPLITUDE + 1)), BeatPaths()
        self._pulse: Pulse | None = None
        self._is_found = False
        self.has_lost_beat = False
        """What comes next may be another piece, which a new tracker finds sooner."""
        self._peak = self._evidence = self._doubt = self._lead = 0.0

    @property
    def beat(self) -> Pulse | None:
        return self._pulse if self._is_found else None

    def add(self, onsets: Array) -> None:
        """Take a block of an `OnsetDetector`."""
        self._peak = max(_PEAK_KEPT * self._peak, onsets[:, REGISTERS].sum(axis=1).max(), 1e-9)
        onsets = onsets.copy()
        onsets[:, REGISTERS] /= self._peak
        self._onsets = shifted(self._onsets, onsets)
        strengths = self._onsets[:, REGISTERS].sum(axis=1)
        self._paths.add(strengths[-BLOCK:])
        beats, path_scores = self._paths.best()
        on_beats = np.where(beats < 0, 0, strengths[np.maximum(beats, 0)])
        # A fit to all the beats tells how regular they are, and one to the latest where the next will be.
        whole, latest = _fit(beats, on_beats, 600, 1.0), _fit(beats, on_beats, 250, 4.0)
        latest[:, 1] = np.clip(latest[:, 1], 0.9 * PERIODS[0], 1.1 * PERIODS[-1])
        frames = np.rint(whole @ _STEP_TERMS).astype(int).reshape(-1, BEATS, STEPS)
        weights = np.where((frames >= 0) & (frames < MEMORY), _RECENCY.take(frames, mode="clip"), 0)
        on_steps = self._onsets.take(frames, axis=0, mode="clip")
        scores, clarities = rate_pulses(on_steps, weights, latest[:, 1], path_scores)
        latest[:, 0] -= MEMORY - 1 + DELAY * FRAME_RATE
        pulses = [Pulse(*row) for row in (latest / FRAME_RATE).tolist()]
        chosen = self._choose(pulses, scores, clarities)
        self._pulse = pulses[chosen]
        self._weigh(clarities[chosen], _is_resting(strengths, frames[chosen, :, 0]))

    def _choose(self, pulses: list[Pulse], scores: Array, clarities: Array) -> int:
        """The one that continues the last choice, unless another has long been better. An unclear one is no beat."""
        best = int(scores.argmax())
        before = self._pulse and self._pulse._replace(time=self._pulse.time - BLOCK / FRAME_RATE)
        same = [n for n, pulse in enumerate(pulses) if before and before.is_like(pulse)]
        if same:
            kept = max(same, key=lambda n: scores[n])
            margin, most = _LEAD_WHEN_FOUND if self._is_found else _LEAD_BEFORE
            self._lead = max(0.0, self._lead + scores[best] - scores[kept] - margin)
            if self._lead < most:
                return kept
        if not same or clarities[best] < _CHANCE:
            self._evidence = 0.0
        self._is_found = self._is_found and clarities[best] >= _CHANCE
        self._lead = 0.0
        return best

    def _weigh(self, clarity: float, is_resting: bool) -> None:
        if self._is_found:
            self._doubt = max(0.0, self._doubt + _FAINT - clarity)
            self.has_lost_beat = is_resting or self._doubt > _MOST_DOUBT
            self._is_found = not self.has_lost_beat
        else:
            self._evidence = 0.0 if is_resting else max(0.0, self._evidence + clarity - _CHANCE)
            self._is_found = self._evidence > _ENOUGH


def _terms(beats: Array) -> Array:
    """What the time, period and drift of a pulse are multiplied by to give these beats' times."""
    return np.array([np.ones_like(beats), beats, beats**2 / 2])


_BEAT_TERMS = _terms(-np.arange(BEATS, dtype=float))
_STEP_TERMS = _terms((np.arange(STEPS) / STEPS - np.arange(BEATS)[:, None]).ravel())
_RECENCY = np.exp((np.arange(MEMORY) - MEMORY) / 600)


def _fit(beats: NDArray[np.int64], strengths: Array, memory: float, steadiness: float) -> Array:
    """A time, period and drift for each row of `beats` [frames], by least squares. Strong and late beats count most."""
    weights = (strengths / (strengths.max(axis=1, keepdims=True) + 1e-9) + 1e-3) * np.exp((beats - MEMORY) / memory)
    weighted = _BEAT_TERMS * weights[:, None]
    return np.linalg.solve(weighted @ _BEAT_TERMS.T + np.diag([0, 0, steadiness]), weighted @ beats[..., None])[..., 0]


def _is_resting(strengths: Array, beats: NDArray[np.int64]) -> bool:
    """Whether the latest beats have hardly more onsets than the time between them."""
    recent = beats[(beats >= MEMORY - _LONGEST_REST) & (beats < MEMORY)]
    return not len(recent) or strengths[recent].max() < np.sort(strengths[-_LONGEST_REST:])[_LONGEST_REST // 2] + 0.1
