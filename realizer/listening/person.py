"""Someone at a microphone. Times are the world's [s]."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from math import inf
from typing import Any

import numpy as np

from realizer.listening.anticipators import voice_of
from realizer.listening.backchannels import BackchannelRules
from realizer.listening.echo import DELAYS, LONGEST_ECHO, EchoDetector
from realizer.listening.played_sound import PlayedSound
from realizer.listening.turns import Turns
from realizer.listening.voice_detector import VoiceDetector
from realizer.listening.window_buffer import WindowBuffer
from realizer.listening.windows import PERIOD, Floats, band_powers

_NOT_YET = 0.05
"""Until the silence that ends a turn has been heard, the end is put at least this far ahead."""
_GAP = 0.25
"""When so much is missing, the sound begins anew."""
_LEARNING = 120
"""After so many windows, the echo is only looked for where there is a voice."""
_STEADY = 0.9
"""A steady sound between turns is listened to only this often, since a voice would make it rise."""
_NOISE_EVERY = 0.3
"""How often the noise is measured besides."""


class Person:
    """The anticipator of `hear`, with the points `start` and `end`."""

    def __init__(self) -> None:
        self.turns, self.backchannels = Turns(), BackchannelRules()
        self.played: Sequence[PlayedSound] = ()
        """What may come back as an echo."""
        self._detector, self._echo = VoiceDetector(), EchoDetector()
        self._buffer: WindowBuffer | None = None
        self._heard_until = self._compared_until = self._noise_due = -inf
        """The ends of the latest window, and of the latest that was compared with what is played."""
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

    def add(self, samples: Floats, sample_rate: int, end: float) -> bool:
        """Take the next samples. Returns whether it is time to `listen`: at once if the turn may change."""
        buffer, start = self._buffer, end - len(samples) / sample_rate
        # A gap that is found in the middle of a voice is the clock catching up, and no silence.
        has_gap = buffer is not None and start > buffer.end + _GAP and not self.turns.has_voice
        if buffer is None or sample_rate != buffer.sample_rate or has_gap:
            self.hear_nothing(start)
            self._buffer = buffer = WindowBuffer(sample_rate, start)
            self._detector, self.turns.sound_start = VoiceDetector(), start  # It must not remember a voice.
        buffer.add(samples, end, has_echo=self.turns.since_masked < LONGEST_ECHO)
        if buffer.is_full and self._may_skip(end):
            buffer.skip_if_steady()
        is_urgent = not self.turns.has_voice and (self.turns.start is not None or buffer.has_risen)
        return bool(self.turns.events) or (buffer.has_window if is_urgent else buffer.is_full)

    def listen(self) -> None:
        """To the sound that has been added."""
        for windows, ends in self._buffer.take() if self._buffer else ():
            voices = list(map(self._detector.has_voice, windows))
            echoes = self._echoes(windows, ends, voices)
            for window, end, has_voice, is_echo in zip(windows, ends, voices, echoes, strict=True):
                self._add(end, window if has_voice and not is_echo else None, is_masked=is_echo)

    def hear_nothing(self, until: float) -> None:
        """No more sound has come for the time up to this."""
        self.listen()
        while self.turns.start is not None and self._heard_until + PERIOD <= until:
            self._add(self._heard_until + PERIOD, None)

    def _may_skip(self, end: float) -> bool:
        if self.turns.start is not None or self.turns.since_masked < LONGEST_ECHO or end > self._heard_until + _STEADY:
            return False
        return self._echo.windows >= _LEARNING or all(each.silent_from < end - LONGEST_ECHO for each in self.played)

    def _echoes(self, windows: Sequence[Floats], ends: Sequence[float], voices: Sequence[bool]) -> Iterator[bool]:
        """Whether each window has a voice that may be a character's."""
        sounding = [each for each in self.played if each.silent_from > ends[0] - LONGEST_ECHO]
        if sounding and (any(voices) or self._echo.windows < _LEARNING):
            skipped = round(min((ends[0] - self._compared_until) / PERIOD - 1, DELAYS))
            times = [*(ends[0] - back * PERIOD for back in range(skipped, 0, -1)), *ends]
            played = band_powers([reduce(np.add, (each.window(time) for each in sounding)) for time in times])
            for powers in played[: -len(ends)]:
                self._echo.note_played(powers)
            for heard, powers, has_voice in zip(band_powers(windows), played[-len(ends) :], voices, strict=True):
                self._echo.note_played(powers)
                self._echo.learn(heard)
                yield has_voice and self._echo.explains(heard)
            self._compared_until = ends[-1]
            return
        if ends[-1] >= self._noise_due and not voices[-1]:
            self._echo.note_noise(band_powers(windows[-1:])[0])
            self._noise_due = ends[-1] + _NOISE_EVERY
        yield from [False] * len(windows)

    def _add(self, time: float, voice: Floats | None, *, is_masked: bool = False) -> None:
        self._heard_until = time
        self.turns.add(time, voice is not None or self._is_told_of_voice, is_masked=is_masked)
        self.backchannels.add(time, voice)
