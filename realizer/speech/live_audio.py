"""Live sound: it is played a little late, so that it can come unevenly and the lips can lead it."""

from collections import deque

import numpy as np
import soxr

from realizer.base.errors import TooManyError
from realizer.base.limits import limits
from realizer.body.face import VISEMES
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.body.quaternion import Array
from realizer.speech.audio_mixer import FADE
from realizer.speech.lips import mouths
from realizer.speech.spectrum import Table, band_powers

DELAY = 0.08
"""[s]"""
_LEAD, _WINDOW = 0.02, 720
"""The lips go by this many samples, which begin this far ahead [s]."""
_REMEMBERED = 180
"""Windows by which the room's noise and the speaker's loudness are judged."""
_OVER_NOISE, _THRESHOLDS = 12.0, (-52.0, -32.0)
"""A voice is this much louder than the quietest moment, but the threshold stays in this range [dB of full scale]."""
_ONSET = 3
"""Windows in a row. A click fills fewer."""
_GAP = 0.2
"""A shorter silence is part of the speech [s]."""


class LiveAudio:
    """A character's live sound: buffers it, and finds lips and voice activity in it. Times are the world's [s]."""

    def __init__(self) -> None:
        self.audible = True
        self.changes: list[tuple[float, bool]] = []
        """When the voice came on or went off, for the owner to take."""
        self._samples, self._first = np.zeros(0, np.int16), 0
        self._resampler: tuple[int, soxr.ResampleStream] | None = None
        self._windows: deque[tuple[float, bool, Table]] = deque(maxlen=_REMEMBERED)
        self._loud_for = 0
        self._last_voice: float | None = None

    @property
    def is_done(self) -> bool:
        """Whether all has been played and told."""
        return not len(self._samples) and self._last_voice is None and not self.changes

    def check_room(self, seconds: float) -> None:
        """Raise unless this much more can wait."""
        if len(self._samples) / SAMPLE_RATE + seconds > limits().live_audio_seconds:
            raise TooManyError(
                f"at most {limits().live_audio_seconds} s of live audio may wait; send it as it is spoken"
            )

    def add(self, samples: Samples, rate: int, now: float) -> None:
        """Queue samples of `rate` a second after those that are waiting."""
        if rate != SAMPLE_RATE:
            if self._resampler is None or self._resampler[0] != rate:
                self._resampler = rate, soxr.ResampleStream(rate, SAMPLE_RATE, 1, dtype="int16", quality="LQ")
            samples = self._resampler[1].resample_chunk(samples)
        if not len(self._samples):
            self._first = round((now + DELAY) * SAMPLE_RATE)
        self._samples = np.concatenate([self._samples, samples])

    def listen(self, time: float) -> Array:
        """The weight of each viseme. To be called some 60 times a second."""
        visemes, window = np.zeros(len(VISEMES)), self._stretch(round((time + _LEAD) * SAMPLE_RATE), _WINDOW)
        heard = False
        if window.any():
            level = 20 * np.log10(window.std() / 2**15 + 1e-6)
            noise = min((each[0] for each in self._windows), default=level)
            heard = bool(level > np.clip(noise + _OVER_NOISE, *_THRESHOLDS))
            self._windows.append((level, heard, band_powers(window)[1]))
        if heard:
            voiced = np.array([powers for _, was_heard, powers in self._windows if was_heard])
            visemes = mouths(voiced, np.ones(len(voiced), bool))[-1]
        self._note_voice(time, heard)
        return visemes

    def played_over(self, sound: Samples, end: int) -> Samples:
        """`sound`, which ends at this sample of the world, with what is due added. That is then forgotten."""
        own, done = self._stretch(end - len(sound), len(sound)), max(end - self._first, 0)
        self._samples, self._first = self._samples[done:], self._first + done
        return (sound.astype(np.int32) + own).clip(-(2**15), 2**15 - 1).astype(np.int16) if self.audible else sound

    def cut(self) -> None:
        """Drop what waits. What is being played fades out."""
        self._samples = (self._samples[:FADE] * np.linspace(1, 0, FADE)[: len(self._samples)]).astype(np.int16)

    def end_speech(self, time: float) -> None:
        """A voice that is on goes off."""
        if self._last_voice is not None:
            self.changes.append((time, False))
        self._last_voice = None

    def _stretch(self, first: int, count: int) -> Samples:
        stretch, lacking = np.zeros(count, np.int16), min(max(self._first - first, 0), count)
        there = self._samples[max(first - self._first, 0) :][: count - lacking]
        stretch[lacking : lacking + len(there)] = there
        return stretch

    def _note_voice(self, time: float, heard: bool) -> None:
        self._loud_for = self._loud_for + 1 if heard else 0
        if self._loud_for >= _ONSET:
            if self._last_voice is None:
                self.changes.append((time, True))
            self._last_voice = time
        elif self._last_voice is not None and not heard and time > self._last_voice + _GAP:
            self.end_speech(self._last_voice + _LEAD)
