"""Mixing the sounds that one character plays."""

from collections.abc import Hashable, Sized
from dataclasses import dataclass
from math import inf
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.sound import rounded_peaks

USUAL_VOLUME = 50.0
"""Of 100. It leaves the samples as they are."""
FADE = SAMPLE_RATE // 200
"""Samples in five milliseconds: too short to be heard as a fade, long enough not to click."""

_AHEAD = 10 * SAMPLE_RATE
_FULL_SCALE = 32_767
_SILENCE = np.zeros(SAMPLE_RATE, dtype=np.int16)
_SILENCE.flags.writeable = False


def sample_at(time: float) -> int:
    """The index, since the world began, of the sample at `time` [s]."""
    return round(time * SAMPLE_RATE)


class Volume(Protocol):
    """The behavior of a sound, whose parameter `volume` may change while it plays."""

    @property
    def ramps(self) -> Sized:
        """Empty while it has not been changed."""
        ...

    def parameter(self, name: str, time: float) -> float: ...


@dataclass(slots=True)
class _Source:
    """A sound that is playing or waiting. Places are in samples since the world began."""

    samples: Samples
    zero: int
    """Where its first sample would fall; it sounds from `start` up to `stop`."""
    start: int
    stop: int
    volume: Volume
    gain: float | None = None
    """The gain at which it was last heard, once its volume has been changed."""


class AudioMixer:
    """Mixes one character's sounds on the world's clock, and hands out every sample once."""

    def __init__(self, time: float) -> None:
        self._position = sample_at(time)
        self._sources: dict[Hashable, _Source] = {}
        self._later: dict[Hashable, _Source] = {}
        """Those that start after the sample `_horizon`. No frame looks through them, as a queue may be long."""
        self._horizon = self._position + _AHEAD
        self._plain: tuple[Samples, int] = _SILENCE, 0
        self._plain_until = 0
        """Up to this sample there is nothing to mix: `_plain` has the samples as they are, and where they begin."""

    def play(self, key: Hashable, samples: Samples, start: float, span: tuple[float, float], volume: Volume) -> None:
        """Have this `span` [s] of `samples` sound from `start` [s], in place of what `key` had."""
        first, last = sample_at(span[0]), len(samples) if span[1] == inf else min(sample_at(span[1]), len(samples))
        zero = sample_at(start) - first
        gain = self._sources[key].gain if key in self._sources else None
        source, self._plain_until = _Source(samples, zero, zero + first, zero + last, volume, gain), 0
        self._later.pop(key, None)
        (self._sources if key in self._sources or source.start <= self._horizon else self._later)[key] = source

    def cut(self, key: Hashable, time: float) -> None:
        """Fade `key` out at `time` [s]; if it has not begun by then, it never will."""
        source, self._plain_until = self._sources.pop(key, None) or self._later.pop(key, None), 0
        if source and source.start < sample_at(time):
            source.stop = min(source.stop, sample_at(time) + FADE)
            self._sources[object()] = source

    def note_change_of_volume(self) -> None:
        """The behavior of a sound has a new ramp."""
        self._plain_until = 0

    def until(self, time: float) -> Samples:
        """The samples since the last call, up to `time` [s]."""
        first = self._position
        last = self._position = round(time * SAMPLE_RATE)
        if last > self._plain_until:
            self._look_ahead(first, last)
        if last <= self._plain_until:
            samples, zero = self._plain
            return samples[first - zero : last - zero]
        sounding = [source for source in self._sources.values() if source.start < last]
        self._sources = {key: source for key, source in self._sources.items() if source.stop > last}
        mix = np.zeros(last - first)
        for source in sounding:
            a, b = max(first, source.start), min(last, source.stop)
            if a < b:
                mix[a - first : b - first] += _shaped(source, a, b)
        return np.clip(mix, -_FULL_SCALE - 1, _FULL_SCALE).astype(np.int16)

    def _look_ahead(self, first: int, last: int) -> None:
        """Find out how long, from the sample `first` on, there is nothing to mix."""
        if last > self._horizon:
            self._horizon = last + _AHEAD
            for key in [key for key, source in self._later.items() if source.start <= self._horizon]:
                self._sources[key] = self._later.pop(key)
        sounding, self._plain_until = [], self._horizon
        for source in self._sources.values():
            if source.start < last:
                sounding.append(source)
            else:
                self._plain_until = min(self._plain_until, source.start)
        if not sounding:
            self._plain, self._plain_until = (_SILENCE, first), min(self._plain_until, first + len(_SILENCE))
        elif len(sounding) == 1 and (alone := sounding[0]).start + FADE <= first and not alone.volume.ramps:
            self._plain, self._plain_until = (alone.samples, alone.zero), min(self._plain_until, alone.stop - FADE)
        else:
            self._plain_until = 0


def _gain(source: _Source, sample: int) -> float:
    return min(max(source.volume.parameter("volume", sample / SAMPLE_RATE), 0), 100) / USUAL_VOLUME


def _shaped(source: _Source, a: int, b: int) -> NDArray[np.float64]:
    """Its samples from `a` to `b`, at their volume, and faded where they were cut from the rest."""
    places, sound = np.arange(a, b), source.samples[a - source.zero : b - source.zero].astype(np.float64)
    if source.start > source.zero:
        sound *= np.minimum((places - source.start) / FADE, 1)
    if source.stop < source.zero + len(source.samples):
        sound *= np.minimum((source.stop - 1 - places) / FADE, 1)
    if source.volume.ramps:
        if source.gain is None:
            source.gain = _gain(source, a) if a == source.start else 1.0
        start, source.gain = source.gain, _gain(source, b)
        sound *= np.linspace(start, source.gain, b - a)
        sound = rounded_peaks(sound)
    return sound
