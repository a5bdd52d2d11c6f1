"""Someone at a microphone. Times are the world's [s]."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from realizer.listening.anticipators import voice_of
from realizer.listening.backchannels import BackchannelRules
from realizer.listening.echo import LONGEST_ECHO, EchoDetector
from realizer.listening.played_sound import PlayedSound
from realizer.listening.turns import Turns
from realizer.listening.voice_detector import VoiceDetector
from realizer.listening.windows import HOP, PERIOD, WINDOW, Floats, band_powers
from realizer.speech.pitch import RATE

if TYPE_CHECKING:
    from realizer.speech.decoder import Resampler

_NOT_YET = 0.05
"""Until the silence that ends a turn has been heard, the end is put at least this far ahead."""
_GAP = 0.25
"""When so much is missing, the sound begins anew."""
_NOISE_EVERY = 8
"""Windows, while nothing is played."""


class Person:
    """The anticipator of `hear`, with the points `start` and `end`."""

    def __init__(self) -> None:
        self.turns, self.backchannels = Turns(), BackchannelRules()
        self.played: Sequence[PlayedSound] = ()
        """What may come back as an echo."""
        self._detector, self._echo = VoiceDetector(), EchoDetector()
        self._resampler: Resampler | None = None
        self._rate, self._waiting = RATE, np.zeros(0, np.float32)
        """The microphone's, and its samples that are too few for a window."""
        self._samples: Floats = np.zeros(WINDOW - HOP, np.float32)
        """Resampled, from the start of the next window."""
        self._sound_end, self._heard_until, self._windows = -inf, -inf, 0
        """Of the latest piece and the latest window; and how many of those there have been."""
        self._is_told_of_voice = False

    @property
    def is_active(self) -> bool:
        """Whether a turn is under way that will end by itself."""
        return self.turns.start is not None and not self._is_told_of_voice

    @property
    def has_news(self) -> bool:
        return bool(self.turns.events or self.backchannels.moments) or self.turns.overlap is not None

    @property
    def waits_for_sound(self) -> bool:
        """Whether its points stay as they are until there is more."""
        return not self._is_told_of_voice and (self.turns.start is None or self.turns.expected_end is None)

    def predict(self, now: float) -> Mapping[str, float | None]:
        turns = self.turns
        if turns.start is None:
            return {"start": None, "end": turns.end}
        expected = turns.expected_end
        return {"start": turns.start, "end": None if expected is None else max(expected, now + _NOT_YET)}

    def observe(self, event: Mapping[str, Any], time: float) -> None:
        """`{"voice": true}` counts as a voice until `{"voice": false}`, whatever the sound has."""
        has_voice = voice_of(event)
        self.hear_nothing(time)
        self._is_told_of_voice |= has_voice
        self._add(max(time, self._heard_until), None)
        self._is_told_of_voice = has_voice

    def hear(self, samples: Floats, sample_rate: int, time: float) -> None:
        """Take the next samples, which end at `time`."""
        start = time - len(samples) / sample_rate
        if start > self._sound_end + _GAP or sample_rate != self._rate:
            self._begin_sound(sample_rate, start)
        self._sound_end = time
        self._waiting = samples = np.concatenate([self._waiting, samples]) if len(self._waiting) else samples
        if len(samples) * RATE < (WINDOW - len(self._samples)) * sample_rate:  # A call of the resampler costs much.
            return
        self._waiting, first = samples[:0], 0
        samples = np.concatenate([self._samples, self._resampler.resample(samples) if self._resampler else samples])
        while (left := len(samples) - first - WINDOW) >= 0:
            self._analyse(samples[first : first + WINDOW], time - left / RATE)
            first += HOP
        self._samples = samples[first:]

    def hear_nothing(self, until: float) -> None:
        """No sound has come for the time up to this."""
        while self.turns.start is not None and self._heard_until + PERIOD <= until:
            self._add(self._heard_until + PERIOD, None)

    def _begin_sound(self, sample_rate: int, start: float) -> None:
        """The detector must not remember a voice from before a gap."""
        from realizer.speech.decoder import Resampler

        self.hear_nothing(start)
        self.turns.sound_start, self._rate, self._detector = start, sample_rate, VoiceDetector()
        self._resampler = None if sample_rate == RATE else Resampler(sample_rate, RATE, np.float32)
        self._waiting, self._samples = self._waiting[:0], np.zeros(WINDOW - HOP, np.float32)

    def _analyse(self, window: Floats, end: float) -> None:
        has_voice, is_echo, self._windows = self._detector.has_voice(window), False, self._windows + 1
        if sounding := [played.window(end) for played in self.played if played.silent_from > end - LONGEST_ECHO]:
            self._echo.add(heard := band_powers(window), band_powers(sum(sounding[1:], sounding[0])))
            is_echo = has_voice and self._echo.explains(heard)
        elif self._windows % _NOISE_EVERY == 1 and not has_voice:
            self._echo.note_noise(band_powers(window))
        self._add(end, window if has_voice and not is_echo else None, is_masked=is_echo)

    def _add(self, time: float, voice: Floats | None, *, is_masked: bool = False) -> None:
        self._heard_until = time
        self.turns.add(time, voice is not None or self._is_told_of_voice, is_masked=is_masked)
        self.backchannels.add(time, voice)
