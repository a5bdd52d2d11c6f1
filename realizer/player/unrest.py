"""Acts that go on by themselves until they are ended: noise, and emitters."""

from dataclasses import dataclass

from realizer.motion.track import Track
from realizer.player.cue import Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import Layer, Level, TrackLayer
from realizer.player.life.signals import Signal
from realizer.player.warp import Warp

_FADE = 0.6


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class _LoopLayer(TrackLayer):
    rate: float

    def phase(self, time: float, weight: float) -> float:
        return time * self.rate % 1


@dataclass(frozen=True, slots=True)
class Loop:
    """A track that is added to the pose, `rate` times a second by the world's clock. It fades in and out."""

    track: Track
    rate: float
    part = "added"

    def layers(self, times: Times, setting: Setting) -> list[TrackLayer]:
        start, end = times["start"], times["end"]
        weight = Envelope(start, start + _FADE, end - _FADE, end)
        warp = Warp([(start, 0.0)])
        return [
            _LoopLayer(level=Level.ADDED, weight=weight, track=self.track, warp=warp, part=self.part, rate=self.rate)
        ]


@dataclass(frozen=True, slots=True)
class Emitter:
    """While it plays, its dials set the pace of a signal of idle life."""

    signal: Signal
    part = "life"

    def layers(self, times: Times, setting: Setting) -> list[Layer]:
        return [Layer(level=Level.ADDED, weight=Envelope(times["start"], times["start"], times["end"], times["end"]))]
