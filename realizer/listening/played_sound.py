"""What a character has lately played."""

from math import inf

import numpy as np

from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.listening.windows import WINDOW, Floats
from realizer.speech.audio_mixer import sample_at
from realizer.speech.pitch import RATE
from realizer.speech.sliding_array import SlidingArray

_KEPT = 5 * SAMPLE_RATE
_WINDOW = WINDOW * SAMPLE_RATE // RATE


class PlayedSound:
    """The last few seconds of its frames' sound. Times are the world's [s]."""

    def __init__(self) -> None:
        self.silent_from, self.until = -inf, 0.0
        self._samples = SlidingArray(np.int16)

    def add(self, samples: Samples, end: float) -> None:
        self.until = end
        if np.count_nonzero(samples):
            last, self.silent_from = sample_at(end), end
            if last - len(samples) > self._samples.end + _KEPT:
                self._samples = SlidingArray(np.int16, start=last - len(samples))
            self._samples.write(last - len(samples), samples)
            self._samples.forget(last - _KEPT)

    def window(self, end: float) -> Floats:
        """At the sample rate of frames."""
        return self._samples[sample_at(end) - _WINDOW : sample_at(end)] * np.float32(2**-15)
