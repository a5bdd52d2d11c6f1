"""`<pointing>`: a hand shape from the binding, on an arm that is aimed anew in every frame."""

import numpy as np

from realizer.animation.kernel import pointing
from realizer.animation.layers import Aim, GestureLayer, Level
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.gesture import stroke_unit
from realizer.bml.model import Behavior
from realizer.body.joints import INDEX, SIDES
from realizer.body.skeleton import Rest
from realizer.body.vector import Vector
from realizer.lexicon.unit_spec import MotionUnitSpec, attributes_of
from realizer.motion.clip import Clip, cached_on_clip
from realizer.timing.pegs import SECOND
from realizer.timing.phases import Role, phase
from realizer.timing.unit import TimedUnit

_KEYS = {"strokeStart": 0.0, "stroke": pointing.STROKE, "strokeEnd": 1.0}
_THRUST = (phase(Role.STROKE, 0.22), phase(Role.STROKE, 0.15))
_PACE = SECOND / sum(each.preferred for each in _THRUST)
_SAMPLES = 9
_LEFT, _RIGHT = range(2)
_RIGHT_HANDED = 0.15
"""The right hand also takes what lies this far to the left [m]."""


def plan_pointing(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    target = context.target_of(behavior)
    binding = context.lexicon.bindings.require("pointing", attributes_of(behavior), "mode", "pointing mode")
    spec = MotionUnitSpec.bound(binding, behavior, context.lexicon)
    hand, point = spec.clip(context.rest.skeleton), context.place.point_to_local(target.position)

    def arm(side: int) -> GestureLayer:
        aim, part = Aim(target, side), f"{SIDES[side]}_arm"
        clip = _foreseen((hand.mirror.parts | hand.parts)[part], context.rest, side, point)
        return GestureLayer(level=Level.ARM, part=part, clip=clip, keys=_KEYS, pace=_PACE, aim=aim)

    nearer = _LEFT if point[0] - context.rest.root[0] > _RIGHT_HANDED else _RIGHT
    modes = {"LEFT_HAND": [[_LEFT]], "RIGHT_HAND": [[_RIGHT]], "BOTH_HANDS": [[_LEFT, _RIGHT]]}
    options = [[arm(side) for side in sides] for sides in modes.get(behavior.string("mode"), [[nearer], [1 - nearer]])]
    return stroke_unit(behavior, context, options, _THRUST, spec)


@cached_on_clip
def _foreseen(hand: Clip, rest: Rest, side: int, point: Vector) -> Clip:
    """The hand shape on the arm as it would point now, from which durations and sizes are worked out."""
    skeleton, names = rest.skeleton, tuple(f"{SIDES[side]}_{joint}" for joint in pointing.AIMED)
    others = tuple(name for name in hand.names if name not in names)
    table = np.tile(hand.over(rest.rotations, -1)[[INDEX[name] for name in (*names, *others)]], (_SAMPLES, 1, 1))
    pointing.tabulate_pointing(skeleton.offsets, tuple(rest.root.tolist()), rest.rotations, side, point, table)
    return Clip(skeleton, (*names, *others), table)


PLANNERS = {"pointing": plan_pointing}
