"""An expression that is given frame by frame."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from realizer.body.quaternion import Array
from realizer.player.cue import Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import FaceLayer, Level
from realizer.player.warp import Warp

_EASE = 0.12
"""A first or last frame that is not the face at rest is reached or left in this time [s]."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class FaceFramesLayer(FaceLayer):
    """Its `shapes` have a row for each of the canonical times `phases`."""

    phases: Array
    warp: Warp

    def shapes_at(self, time: float) -> Array:
        phase = self.warp.at(time)
        after = min(int(self.phases.searchsorted(phase, side="right")), len(self.phases) - 1)
        before = max(after - 1, 0)
        span = self.phases[after] - self.phases[before]
        share = min((phase - self.phases[before]) / span, 1.0) if span else 1.0
        return np.asarray(self.shapes[before] + share * (self.shapes[after] - self.shapes[before]))

    def resumed(self, previous: Self, now: float) -> Self:
        warp = self.warp.resumed(previous.warp, now) if previous.warp.times[0] < now else self.warp
        return replace(self, weight=self.weight.resumed(previous.weight, now), warp=warp)


@dataclass(frozen=True, slots=True)
class FaceFrames:
    """Faces (frames, 52) at canonical times. Like any expression, it adds to the others."""

    phases: Array
    faces: Array
    pace: float
    keys: Mapping[str, float]
    """The canonical time of each sync point."""
    part = "face"

    def layers(self, times: Times, setting: Setting) -> list[FaceFramesLayer]:
        start, end = times["start"], times["end"]
        warp = Warp(((times[point], phase) for point, phase in self.keys.items()), eased=False, pace=self.pace)
        weight = Envelope(start, start + _EASE, end, end + _EASE)
        return [FaceFramesLayer(level=Level.HELD, weight=weight, shapes=self.faces, phases=self.phases, warp=warp)]
