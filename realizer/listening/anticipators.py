"""The anticipators that can be made by name. Those of a rhythm have the points `tick1`, `tick2` and so on."""

import math
from collections.abc import Callable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.plugins import FAILURES, find_plugin
from realizer.listening.ticks import Ticks
from realizer.timing.anticipators import Anticipator, check_source

_REMEMBERED = 256
_TEMPI = (10.0, 600.0)
_OLDEST_WORLD = 1e9
"""Seconds. A POSIX time is more."""

_VOICE = {True: True, False: False, "on": True, "off": False}


def _period(bpm: object) -> float:
    if isinstance(bpm, bool) or not isinstance(bpm, int | float) or not _TEMPI[0] <= bpm <= _TEMPI[1]:
        raise RealizerError(f"bpm must be a number from {_TEMPI[0]:g} to {_TEMPI[1]:g}")
    return 60 / bpm


class Metronome:
    """Ticks at a fixed tempo, from `start` or one period after it is first asked. It observes `{"bpm": 120}`."""

    def __init__(self, bpm: float = 60, start: float | None = None) -> None:
        if start is not None and not abs(start) < _OLDEST_WORLD:
            raise RealizerError("start must be a time on the world's clock, which counts seconds from 0")
        self._first_period = _period(bpm)
        self._stretches = [] if start is None else [(1, float(start), self._first_period)]
        """For each tempo: its first tick, that tick's time, and the period."""

    def predict(self, now: float) -> Mapping[str, float | None]:
        return Ticks(self._time_of, self._next_tick(now))

    def observe(self, event: Mapping[str, Any], time: float) -> None:
        """The next tick stays where it is, and those after it follow the new tempo."""
        period, tick = _period(event.get("bpm")), self._next_tick(time)
        earlier = [stretch for stretch in self._stretches if stretch[0] < tick]
        self._stretches = [*earlier[-_REMEMBERED:], (tick, self._time_of(tick), period)]

    def _time_of(self, tick: int) -> float:
        first, time, period = next((s for s in reversed(self._stretches) if s[0] <= tick), self._stretches[0])
        return time + (tick - first) * period

    def _next_tick(self, now: float) -> int:
        self._stretches = self._stretches or [(1, now + self._first_period, self._first_period)]
        first, time, period = next((s for s in reversed(self._stretches) if s[1] <= now), self._stretches[0])
        return max(1, first + math.floor((now - time) / period + 1e-9) + 1)


_TAP_ERROR = 0.02
"""How far a person's tap lies from the beat [s]."""
_STEP = np.array([[1.0, 1, 1], [0, 1, 1], [0, 0, 0.95]])
"""From one beat to the next, for the beat's time, the period, and the period's change in a beat."""
_WANDER = np.diag([0.004, 0.009, 0.003]) ** 2
"""What each of those does of its own accord in a beat, as a share of the period."""
_OFF_BEAT = 0.3
_BOUNCE = 0.1
"""A tap this soon after another [s] is the same tap."""
_DRIFT_HORIZON = 4


class TempoTracker:
    """Predicts beats from taps with a Kalman filter. Every event is a tap; the first is `tick1`.

    Ticks have no time until the second tap, unless `bpm` gives a first guess. A missed tap is counted,
    a tap between beats is ignored, and three even taps at another tempo begin anew.
    """

    def __init__(self, bpm: float | None = None) -> None:
        self._guess = None if bpm is None else _period(bpm)
        self._taps: list[float] = []
        self._beat = 0
        self._past: dict[int, float] = {}
        self._state, self._spread = np.zeros(3), np.zeros((3, 3))

    def predict(self, now: float) -> Mapping[str, float | None]:
        time, period, _ = self._state
        return Ticks(self._time_of, self._beat + 1 + (max(0, math.floor((now - time) / period)) if period else 0))

    def observe(self, event: Mapping[str, Any], time: float) -> None:
        if self._taps and time < self._taps[-1] + _BOUNCE:
            return
        self._taps = [*self._taps[-3:], time]
        gaps, (last, period, _) = np.diff(self._taps), self._state
        if len(self._taps) == 1 or (not period and gaps[-1] > 60 / _TEMPI[0]):
            self._restart(1, time, self._guess or 0.0)
        elif not period:
            self._restart(1, time, gaps[-1])
        elif len(gaps) == 3 and np.ptp(gaps) < 0.25 * gaps.mean() and abs(math.log(gaps.mean() / period)) > 0.15:
            self._restart(max(1, round((time - last) / period)), time, gaps.mean())
        elif (beats := round((time - last) / period)) > 2 * _DRIFT_HORIZON:
            self._restart(beats, time, period)
        elif beats > 0 and abs(time - last - beats * period) < _OFF_BEAT * period:
            self._correct(beats, time)

    def _restart(self, beats: int, time: float, period: float) -> None:
        self._count(beats)
        self._state = np.array([time, period, 0.0])
        self._spread = np.diag([_TAP_ERROR, 0.06 * period, 0.01 * period]) ** 2

    def _correct(self, beats: int, time: float) -> None:
        self._count(beats)
        state, spread = self._state, self._spread
        for _ in range(beats):
            state, spread = _STEP @ state, _STEP @ spread @ _STEP.T + _WANDER * state[1] ** 2
        gain = spread[0] / (spread[0, 0] + _TAP_ERROR**2)
        self._state, self._spread = state + gain * (time - state[0]), spread - np.outer(gain, spread[0])

    def _count(self, beats: int) -> None:
        for beat in range(max(self._beat, self._beat + beats - _REMEMBERED), self._beat + beats):
            self._past[beat] = self._time_of(beat) or 0.0
        self._beat += beats
        self._past = {beat: time for beat, time in self._past.items() if beat > self._beat - _REMEMBERED}

    def _time_of(self, tick: int) -> float | None:
        time, period, drift = self._state.tolist()
        ahead = tick - self._beat
        if tick in self._past or (ahead > 0 and not period):
            return self._past.get(tick)
        drifting = max(0, min(ahead, _DRIFT_HORIZON))
        return float(time + ahead * period + drift * (drifting * (drifting + 1) / 2 + (ahead - drifting) * drifting))


class TurnEnd:
    """Predicts one point, `end`: when the person stopped speaking. It observes `{"voice": true}` and `false`.

    A silence may be only a breath, so at first the end is put `patience` [s] after the voice stopped. It
    comes forward as the silence grows, and is withdrawn when the voice goes on.
    """

    def __init__(self, patience: float = 0.15) -> None:
        if not 0 <= patience <= 10:
            raise RealizerError("patience must lie from 0 to 10 s")
        self._patience = patience
        self._silent_since: float | None = None

    def predict(self, now: float) -> Mapping[str, float | None]:
        if self._silent_since is None:
            return {"end": None}
        return {"end": self._silent_since + max(0.0, self._patience - max(0.0, now - self._silent_since))}

    def observe(self, event: Mapping[str, Any], time: float) -> None:
        if voice_of(event):
            self._silent_since = None
        elif self._silent_since is None:
            self._silent_since = time


def voice_of(event: Mapping[str, Any]) -> bool:
    """Whether an observation says that a voice has come, or that it has gone."""
    voice = event.get("voice")
    if not isinstance(voice, bool | str) or voice not in _VOICE:
        raise RealizerError('a turn-end predictor observes {"voice": true} and {"voice": false}')
    return _VOICE[voice]


def _music() -> Anticipator:
    """Most services never load its modules."""
    from realizer.listening.music import Music

    return Music()


KINDS: Mapping[str, Callable[..., Anticipator]] = {
    "metronome": Metronome,
    "music": _music,
    "tempo-tracker": TempoTracker,
    "turn-end": TurnEnd,
}
ENTRY_POINTS = "realizer.anticipators"


def make_anticipator(kind: str, options: Mapping[str, Any], folder: Path | None = None) -> Anticipator:
    """One of a shipped kind, of an entry point's name, or of a `module:Class`."""
    make = find_plugin(kind, ENTRY_POINTS, KINDS, folder)
    for name in options:
        if kind in KINDS and name not in signature(make).parameters:
            raise RealizerError(unknown(f"option of a {kind}", name, signature(make).parameters))
    try:
        made: Anticipator = make(**options)
    except RealizerError:
        raise
    except FAILURES as error:
        raise RealizerError(f"cannot make a '{kind}' of these options: {type(error).__name__}: {error}") from error
    check_source(made)
    return made
