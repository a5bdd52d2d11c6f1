"""What all timed units with a sound have in common: the sound and its lips, as layers."""

from abc import ABC, abstractmethod
from itertools import zip_longest
from math import inf

from realizer.animation.curves import WeightCurve
from realizer.animation.layers import Layer, Level, LipLayer, Times
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.bml.model import Behavior
from realizer.body.quaternion import Array
from realizer.speech.audio_mixer import USUAL_VOLUME
from realizer.speech.lips import LIP_MARGIN
from realizer.speech.timed_speech import TimedSpeech
from realizer.timing.pegs import SECOND, is_known, micros, seconds_or_never


class TimedSoundUnit(TimedMotionUnit, ABC):
    """A row of sounds that cannot stretch. Offsets count from its start, without pauses [µs]."""

    def __init__(self, behavior: Behavior, visemes: Array) -> None:
        points = ("start", *(mark.id for mark in behavior.marks), "end")
        super().__init__(behavior, points, (), parameters={"volume": USUAL_VOLUME}, parameter_limit=100)
        self.segments: list[tuple[int, TimedSpeech]] = []
        """The sounds that it has so far, each with its offset."""
        self._visemes = visemes

    @property
    def voice_end(self) -> int:
        """When the last voice in the sounds that it has ends. Some silence may follow."""
        for offset, speech in reversed(self.segments):
            if speech.has_voice:
                seconds = speech.words[-1].end if speech.words else speech.duration
                return min(self.time_into(offset + micros(seconds) - 1), self.reported[-1])
        return self.reported[0]

    @abstractmethod
    def next_gap(self, now: int) -> int:
        """When it can next be paused: at the end of the word that is being spoken at `now`, if any is."""

    @abstractmethod
    def split_at(self, now: int) -> tuple[str, str]:
        """The text that has been heard by `now`, and the rest. Half a word counts as heard."""

    def sound_played(self, now: int) -> float:
        """How much of its sound has been played by `now` [s]. A pause of its block does not count."""
        end = max((offset / SECOND + speech.duration for offset, speech in self.segments), default=0.0)
        return min(max(self.played_by(now) / SECOND, 0.0), end)

    def timed_layers(self, times: Times | None = None) -> list[Layer]:
        """One for each stretch of a sound between pauses."""
        layers: list[Layer] = []
        for at, speech in self.segments:
            length = micros(speech.duration)
            firsts = sorted({0, *(pause - at for pause, _ in self.pauses if 0 < pause - at < length)})
            for first, last in zip_longest(firsts, firsts[1:]):
                if not is_known(begins := self.time_into(at + first)):
                    continue
                start, end = begins / SECOND, seconds_or_never(begins + (last or length) - first)
                # The lips open and close by themselves at the ends of a piece; at a pause they have to be faded.
                opened, closing = start if first else start - LIP_MARGIN, end if last else end + LIP_MARGIN
                lips = LipLayer(
                    level=Level.ADDED,
                    lead=LIP_MARGIN,
                    unit=self,
                    times={"start": start, "end": end},
                    weight=WeightCurve(start - LIP_MARGIN, opened, closing, end + LIP_MARGIN),
                    speech=speech,
                    shapes=self._visemes,
                    first=first / SECOND,
                    last=last / SECOND if last else inf,
                    at=at / SECOND,
                )
                layers.append(lips)
        return layers
