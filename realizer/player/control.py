"""Acts that take joints out of the plan's hands: controllers and transitions."""

from collections.abc import Mapping
from dataclasses import dataclass

from realizer.motion.clip import Clip
from realizer.physics.controllers import Controller
from realizer.player.cue import Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import ClipLayer, ControlLayer, Layer, Level, TransitionLayer
from realizer.player.warp import Warp


def _throughout(times: Times) -> Envelope:
    return Envelope(times["start"], times["start"], times["end"], times["end"])


@dataclass(frozen=True, slots=True)
class Control:
    """Under an arm that it lets go lies that arm at rest, so that the fingers relax and nothing earlier shows."""

    controller: Controller
    arms: Mapping[str, Clip]
    part = "control"
    abrupt = True

    def layers(self, times: Times, setting: Setting) -> list[Layer]:
        weight, warp = _throughout(times), Warp([(times["start"], 0.0)])
        resting = [
            ClipLayer(level=Level.ARM, weight=weight, clip=clip, warp=warp, part=part, abrupt=True)
            for part, clip in self.arms.items()
        ]
        return [*resting, ControlLayer(level=Level.ARM, weight=weight, controller=self.controller)]


@dataclass(frozen=True, slots=True)
class Transition:
    """See `TransitionLayer`."""

    joints: frozenset[str]
    flying: bool
    part = "transition"
    abrupt = True

    def layers(self, times: Times, setting: Setting) -> list[Layer]:
        return [TransitionLayer(level=Level.ARM, weight=_throughout(times), joints=self.joints, flying=self.flying)]
