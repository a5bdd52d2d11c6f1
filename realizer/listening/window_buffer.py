"""Cutting a microphone's pieces into windows. Times are the world's [s]."""

from collections.abc import Iterator

import numpy as np

from realizer.listening.windows import HOP, WINDOW, Floats
from realizer.speech.pitch import RATE

_BATCH = 0.19
"""Sound waits for up to this long, since windows cost half as much when several are analysed in a row."""
_MOST_WINDOWS = 32
_RISE, _MEMORY, _ALERT = 1.3, 0.15, 0.2
"""But none waits for the third [s] after the power has risen by the first factor over its mean of the second [s]."""
_PEAK_MEMORY = 2.0


class WindowBuffer:
    """For one unbroken sound."""

    def __init__(self, sample_rate: int, start: float) -> None:
        from realizer.speech.decoder import Resampler

        self.sample_rate, self.end = sample_rate, start
        self._resampler = None if sample_rate == RATE else Resampler(sample_rate, RATE, np.float32)
        self._pieces: list[Floats] = []
        self._waiting = 0
        """How many samples those have."""
        self._samples: Floats = np.zeros(WINDOW - HOP, np.float32)
        """Resampled, from the start of the next window."""
        self._power, self._alert_until = 0.0, start

    @property
    def has_risen(self) -> bool:
        """Whether a voice may just have begun."""
        return self.end < self._alert_until

    @property
    def has_window(self) -> bool:
        return self._waiting * RATE >= (WINDOW - len(self._samples)) * self.sample_rate

    @property
    def is_full(self) -> bool:
        return self._waiting >= _BATCH * self.sample_rate

    def add(self, samples: Floats, end: float, *, has_echo: bool) -> None:
        """With an echo, only a rise above its recent peaks counts."""
        self.end = end
        if count := len(samples):
            self._pieces.append(samples)
            self._waiting += count
            power = float(samples.dot(samples)) / count
            if power > _RISE * self._power:
                self._alert_until = end + _ALERT
            memory = _MEMORY if not has_echo else 0.0 if power > self._power else _PEAK_MEMORY
            self._power += (power - self._power) * count / max(memory * self.sample_rate, count)

    def skip_if_steady(self) -> None:
        """Forget the sound that waits, if its power has not risen in it."""
        if self._alert_until < self.end - self._waiting / self.sample_rate:
            self._pieces, self._waiting = [], 0

    def take(self) -> Iterator[tuple[list[Floats], list[float]]]:
        """The windows that are complete and the times of their ends, in batches."""
        if not self._pieces:
            return
        new, self._pieces, self._waiting = np.concatenate(self._pieces), [], 0
        samples = np.concatenate([self._samples, self._resampler.resample(new) if self._resampler else new])
        lasts = range(WINDOW, len(samples) + 1, HOP)
        self._samples = samples[len(lasts) * HOP :]
        for batch in (lasts[first : first + _MOST_WINDOWS] for first in range(0, len(lasts), _MOST_WINDOWS)):
            ends = [self.end - (len(samples) - last) / RATE for last in batch]
            yield [samples[last - WINDOW : last] for last in batch], ends
