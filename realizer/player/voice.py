"""Speech as it is played: the lips as a layer, and the sound beside it."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array
from realizer.player.cue import Setting, Times
from realizer.player.layers import Level, LipLayer
from realizer.player.warp import Envelope
from realizer.speech.lips import LIP_MARGIN
from realizer.speech.utterance import Utterance

_FADE = np.linspace(1, 0, SAMPLE_RATE // 200)
"""Five milliseconds: too short to be heard as a fade, long enough not to click."""
_SILENCE = np.zeros(SAMPLE_RATE, dtype=np.int16)
_SILENCE.flags.writeable = False


@dataclass(frozen=True, slots=True)
class Speech:
    """An utterance, and what the visemes look like: (15, 52)."""

    utterance: Utterance
    shapes: Array
    part = "voice"

    def layers(self, times: Times, setting: Setting) -> list[LipLayer]:
        first, last = times["start"] - LIP_MARGIN, times["end"] + LIP_MARGIN
        weight, visemes = Envelope(first, first, last, last), self.utterance.visemes
        return [LipLayer(level=Level.ADDED, weight=weight, visemes=visemes, first_row=first, shapes=self.shapes)]


def sample_at(time: float) -> int:
    """The index, since the world began, of the sample at `time` [s]."""
    return round(time * SAMPLE_RATE)


class Loudspeaker:
    """Hands out a character's sound, every sample once."""

    def __init__(self, time: float) -> None:
        self._position = sample_at(time)
        self._sources: dict[Hashable, tuple[int, Samples]] = {}

    def play(self, key: Hashable, samples: Samples, start: float) -> None:
        """Have `samples` sound from `start` [s], in place of what `key` had."""
        self._sources[key] = sample_at(start), samples

    def cut(self, key: Hashable, time: float) -> None:
        """Fade `key` out at `time` [s]; if it has not begun by then, it never will."""
        start, samples = self._sources.pop(key, (0, _SILENCE[:0]))
        sent, heard = max(self._position - start, 0), sample_at(time) - start
        if heard > 0 and sent < len(samples):
            tail = samples[heard : heard + len(_FADE)]
            faded = (tail * _FADE[: len(tail)]).astype(np.int16)
            self._sources[object()] = start + sent, np.concatenate([samples[sent:heard], faded])

    def until(self, time: float) -> Samples:
        """The samples since the last call, up to `time` [s]."""
        first, last = self._position, sample_at(time)
        self._position = last
        if not self._sources and last - first <= len(_SILENCE):
            return _SILENCE[: last - first]
        mix = np.zeros(last - first, dtype=np.int32)
        for key, (start, samples) in list(self._sources.items()):
            part = samples[max(first - start, 0) : max(last - start, 0)]
            mix[max(start - first, 0) :][: len(part)] += part
            if start + len(samples) <= last:
                del self._sources[key]
        return np.minimum(np.maximum(mix, -32768), 32767).astype(np.int16)
