"""Someone at a microphone. Times are the world's [s]."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from realizer.base.errors import RealizerError
from realizer.listening.backchannels import BackchannelRules
from realizer.listening.echo import LONGEST_ECHO, EchoDetector
from realizer.listening.played_sound import PlayedSound
from realizer.listening.turns import Turns
from realizer.listening.voice_detector import VoiceDetector
from realizer.listening.windows import HOP, PERIOD, WINDOW, Floats, band_powers, pitch, spectrum
from realizer.speech.pitch import RATE

if TYPE_CHECKING:
    from realizer.speech.decoder import Resampler

_NOT_YET = 0.05
"""Until the silence that ends a turn has been heard, the end is put at least this far ahead."""
_NOISE_EVERY = 8
"""Windows, while nothing is played."""
_VOICE = {True: True, False: False, "on": True, "off": False}


class Person:
    """The anticipator of `hear`, with the points `start` and `end`."""

    def __init__(self) -> None:
        self.turns, self.backchannels = Turns(), BackchannelRules()
        self.played: Sequence[PlayedSound] = ()
        """What may come back as an echo."""
        self._detector, self._echo = VoiceDetector(), EchoDetector()
        self._resampler: Resampler | None = None
        self._samples: Floats = np.zeros(WINDOW - HOP, np.float32)
        """From the start of the next window."""
        self._heard_until, self._windows = -inf, 0
        self._is_told_of_voice = False

    @property
    def is_active(self) -> bool:
        """Whether a turn is under way that will end by itself."""
        return self.turns.start is not None and not self._is_told_of_voice

    def predict(self, now: float) -> Mapping[str, float | None]:
        turns = self.turns
        if turns.start is None:
            return {"start": None, "end": turns.end}
        expected = turns.expected_end
        return {"start": turns.start, "end": None if expected is None else max(expected, now + _NOT_YET)}

    def observe(self, event: Mapping[str, Any], time: float) -> None:
        """`{"voice": true}` counts as a voice until `{"voice": false}`, whatever the sound has."""
        voice = event.get("voice")
        if not isinstance(voice, bool | str) or voice not in _VOICE:
            raise RealizerError('a person who is heard observes {"voice": true} and {"voice": false}')
        self._is_told_of_voice = _VOICE[voice]

    def hear(self, samples: Floats, sample_rate: int, time: float) -> None:
        """Take the next samples, which end at `time`."""
        if sample_rate != RATE:
            if self._resampler is None or self._resampler.rate != sample_rate:
                from realizer.speech.decoder import Resampler

                self._resampler = Resampler(sample_rate, RATE, np.float32)
            samples = self._resampler.resample(samples)
        samples, first = np.concatenate([self._samples, samples]), 0
        while (left := len(samples) - first - WINDOW) >= 0:
            end = time - left / RATE
            if end > self._heard_until + 4 * PERIOD and self.turns.start is not None:
                self.hear_nothing(end - PERIOD)
            self._analyse(samples[first : first + WINDOW], end)
            first += HOP
        self._samples = samples[first:]

    def hear_nothing(self, until: float) -> None:
        """No sound has come for the time up to this."""
        while self.turns.start is not None and self._heard_until + PERIOD <= until:
            self._add(self._heard_until + PERIOD, False, 0.0)
        if self._is_told_of_voice and self.turns.start is None:
            self._add(until, False, 0.0)

    def _analyse(self, window: Floats, end: float) -> None:
        has_voice, self._windows = self._detector.has_voice(window), self._windows + 1
        sounding = [played for played in self.played if played.silent_from > end - LONGEST_ECHO]
        if not (has_voice or sounding or self._windows % _NOISE_EVERY == 1):
            self._add(end, False, 0.0)
            return
        powers = spectrum(window)
        if sounding:
            played = sum((each.window(end) for each in sounding[1:]), sounding[0].window(end))
            self._echo.add(heard := band_powers(powers), band_powers(spectrum(played)))
            has_voice = has_voice and not self._echo.explains(heard)
        elif not has_voice:
            self._echo.note_noise(band_powers(powers))
        self._add(end, has_voice, pitch(powers) if has_voice else 0.0)

    def _add(self, time: float, has_voice: bool, pitch: float) -> None:
        self._heard_until = time
        self.turns.add(time, has_voice or self._is_told_of_voice)
        self.backchannels.add(time, has_voice, pitch)
