"""`<bmlt:noise>`, `<bmlt:blinkemitter>` and `<bmlt:breathingemitter>`. With no end they go on until stopped."""

from collections.abc import Sequence

from realizer.base.errors import RealizerError
from realizer.base.xml import finite
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import BEHAVIORS, SPAN_POINTS
from realizer.body.joints import JOINTS, STAND_INS, index_of
from realizer.motion.noise import AXES, HIGHEST_FREQUENCY, LOOP, Noise
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.planners.units import HOLDS, Choice
from realizer.player.background import Loop, Pace
from realizer.player.cue import Act
from realizer.player.dials import Dials
from realizer.timing.phases import Phase, Phrase, Role

_USUAL = Phrase(SPAN_POINTS, (Phase.lasting(Role.HOLD, 3.0),))
"""For one of which all that is known is when it ends."""


class _BackgroundPlanner(Planner):
    endless = True
    phrase = _USUAL
    act: Act

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [self.act]


class NoisePlanner(_BackgroundPlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        joint = JOINTS[index_of(STAND_INS.get(behavior.string("joint"), behavior.string("joint")))]
        frequencies = tuple(_frequency(behavior, f"basefreq{axis}") for axis in AXES)
        choice = Choice(Noise(joint, frequencies), behavior.parameters)
        self.notes += choice.unknown_parameters(
            f"{name}{axis}" for name in ("basefreq", "persistence") for axis in AXES
        )
        self.notes += choice.without_effect("blending", *HOLDS, *(f"persistence{axis}" for axis in AXES))
        self.dials, self.clips = choice.dials(), [choice.clip(context.rest.skeleton)]
        self.act = Loop(self.clips[0], LOOP)


class EmitterPlanner(_BackgroundPlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.dials = Dials({name: behavior.number(name) for name in BEHAVIORS[behavior.kind].attributes})
        if context.walker.player.life.signals is None:
            self.notes.append(f"<{behavior.kind}> has no effect while idle life is off")
        self.act, self.group = Pace(behavior.kind.removeprefix("bmlt:").removesuffix("emitter")), behavior.kind


def _frequency(behavior: Behavior, name: str) -> float:
    frequency = finite(behavior.parameters.get(name, "1"))
    if frequency is None or not 0 <= frequency <= HIGHEST_FREQUENCY:
        raise RealizerError(f"the parameter {name} must be a number from 0 to {HIGHEST_FREQUENCY:g}")
    return frequency
