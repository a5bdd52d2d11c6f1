"""`<bmlt:noise>`, `<bmlt:blinkemitter>` and `<bmlt:breathingemitter>`. With no end they go on until stopped."""

from realizer.animation.layers import Layer, Level, LoopLayer
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError
from realizer.base.xml import finite
from realizer.behaviors.context import PlanningContext
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import BEHAVIORS, SPAN_POINTS
from realizer.body.joints import JOINTS, STAND_INS, index_of
from realizer.lexicon.unit_spec import HOLDS, MotionUnitSpec
from realizer.motion.noise import AXES, HIGHEST_FREQUENCY, LOOP, Noise
from realizer.timing.phases import Role, phase
from realizer.timing.unit import TimedUnit

_USUAL = (phase(Role.HOLD, 3.0),)
"""For one of which all that is known is when it ends."""


def plan_noise(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    joint = JOINTS[index_of(STAND_INS.get(behavior.string("joint"), behavior.string("joint")))]
    frequencies = tuple(_frequency(behavior, f"basefreq{axis}") for axis in AXES)
    spec = MotionUnitSpec(Noise(joint, frequencies), behavior.parameters)
    notes = spec.unknown_parameters(f"{name}{axis}" for name in ("basefreq", "persistence") for axis in AXES)
    notes += spec.without_effect("blending", *HOLDS, *(f"persistence{axis}" for axis in AXES))
    values, clip = spec.values(), spec.clip(context.rest.skeleton)
    layers = [LoopLayer(level=Level.ADDED, part="added", clip=clip, period=LOOP)]
    return TimedMotionUnit(
        behavior, SPAN_POINTS, _USUAL, endless=True, parameters=values, notes=notes, layers=layers, clips=[clip]
    )


def plan_emitter(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    """Its layer moves nothing. Idle motion reads the unit's parameters for as long as that plays."""
    return TimedMotionUnit(
        behavior,
        SPAN_POINTS,
        _USUAL,
        endless=True,
        group=behavior.kind,
        parameters={name: behavior.number(name) for name in BEHAVIORS[behavior.kind].attributes},
        notes=[]
        if context.motor.style.liveliness
        else [f"<{behavior.kind}> has no effect while idle life is off, at a liveliness of 0"],
        layers=[Layer(level=Level.ADDED)],
    )


def _frequency(behavior: Behavior, name: str) -> float:
    frequency = finite(behavior.parameters.get(name, "1"))
    if frequency is None or not 0 <= frequency <= HIGHEST_FREQUENCY:
        raise RealizerError(f"the parameter {name} must be a number from 0 to {HIGHEST_FREQUENCY:g}")
    return frequency


PLANNERS = {"bmlt:noise": plan_noise, "bmlt:blinkemitter": plan_emitter, "bmlt:breathingemitter": plan_emitter}
