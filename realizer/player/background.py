"""Acts that go on beneath all else for as long as they are wanted: a loop, and the pace of an idle habit."""

from dataclasses import dataclass, replace
from typing import Self

from realizer.motion.clip import Clip
from realizer.player.cue import Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import ClipLayer, Layer, Level
from realizer.player.sizing import possible_size
from realizer.player.warp import Warp

_FADE = 0.8
"""A loop comes and goes in this time [s]."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class _LoopLayer(ClipLayer):
    period: float

    def phase(self, time: float, weight: float) -> float:
        return (time - self.weight.rise) / self.period % 1

    def resumed(self, previous: Self, now: float) -> Self:
        return replace(self, weight=self.weight.resumed(previous.weight, now))


@dataclass(frozen=True, slots=True)
class Loop:
    """A clip that ends as it begins, added to the pose over and over, once in a `period` [s]."""

    clip: Clip
    period: float
    part = "added"

    def layers(self, times: Times, setting: Setting) -> list[ClipLayer]:
        start, end = times["start"], times["end"]
        warp = Warp([(start, 0.0), (start + self.period, 1.0)], eased=False)
        weight = Envelope(start, start + _FADE, max(start, end - _FADE), max(start + _FADE, end))
        weight = replace(weight, size=possible_size(self.clip, warp))
        return [_LoopLayer(level=Level.ADDED, weight=weight, clip=self.clip, warp=warp, period=self.period)]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class PaceLayer(Layer):
    """It moves nothing itself. Idle life reads its dials `avgwaitingtime` and `range` [s]."""

    habit: str


@dataclass(frozen=True, slots=True)
class Pace:
    """Sets how often the character blinks or breathes."""

    part: str
    """`blink` or `breathing`."""

    def layers(self, times: Times, setting: Setting) -> list[PaceLayer]:
        weight = Envelope(times["start"], times["start"], times["end"], times["end"])
        return [PaceLayer(level=Level.ADDED, weight=weight, habit=self.part)]
