"""`<head>`, `<bmlt:procanimation>` and `<bmlt:keyframe>`: a motion unit played from its start to its end."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from realizer.animation.layers import Layer, Level, PlaybackLayer, level_of
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.face import face_layers
from realizer.bml.model import Behavior
from realizer.body.skeleton import Skeleton
from realizer.lexicon.unit_spec import HOLDS, MotionUnitSpec, attributes_of
from realizer.motion.manner import RepeatedUnit
from realizer.timing.unit import Claim, TimedUnit


def plan_head(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    binding = context.lexicon.bindings.require("head", attributes_of(behavior), "lexeme", "head lexeme")
    spec, count = MotionUnitSpec.bound(binding, behavior, context.lexicon), int(behavior.number("repetition"))
    if count > 1 and "repetition" not in binding.mapped:
        spec = replace(spec, unit=RepeatedUnit(spec.unit, count))
    return playback_unit(behavior, spec, context.rest.skeleton)


def plan_animation(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    return playback_unit(behavior, MotionUnitSpec.named(behavior, context.assets), context.rest.skeleton)


def playback_unit(behavior: Behavior, spec: MotionUnitSpec, skeleton: Skeleton, also: Iterable[str] = ()) -> TimedUnit:
    """A unit with the sync points of its motion unit. It takes that one's parameters, and `also` these."""
    whole, keys, parameters = spec.clip(skeleton), spec.unit.keys, spec.values()
    notes = [*spec.notes(also), *spec.without_effect(*HOLDS)]
    if "joints" in spec.parameters and not whole.names and whole.shift is None:
        notes.append("its motion unit moves none of the joints that are named, so it has no effect")
    layer, claim = partial(PlaybackLayer, keys=keys, pace=spec.pace(keys)), None
    layers: list[Layer] = [*face_layers(spec, is_prepared=False)]
    parameters |= {"intensity": 1.0} if layers else {}
    if spec.switch("blending") or spec.is_of_the_head:
        layers += [layer(level=Level.ADDED, part="added", clip=whole, abrupt=not whole.rests_at_ends)]
    else:
        layers += [layer(level=level_of(part), part=part, clip=clip, abrupt=True) for part, clip in whole.parts.items()]
        # Like a gesture, it has an arm to itself if it moves the hand; a shrug leaves the arms to others.
        arms = [f"{name[0]}_arm" for name in whole.names if name.endswith(("shoulder", "elbow", "wrist"))]
        claim = Claim((frozenset([*whole.names, *arms]),), "start", "start", "end")
    points, phases = tuple(keys), tuple(spec.phases(keys))
    return TimedMotionUnit(
        behavior, points, phases, claim=claim, parameters=parameters, notes=notes, layers=layers, clips=[whole]
    )


PLANNERS = {"head": plan_head, "bmlt:procanimation": plan_animation, "bmlt:keyframe": plan_animation}
