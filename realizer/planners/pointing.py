"""`<pointing>`: a hand shape from the binding, on an arm that is aimed anew in every frame."""

import numpy as np

from realizer.bml.model import Behavior
from realizer.body.joints import INDEX, SIDES
from realizer.motion import pointing
from realizer.motion.clip import Clip
from realizer.planners.context import Context
from realizer.planners.gesture import StrokePlanner
from realizer.planners.units import Choice, attributes_of
from realizer.player.gestures import Gesture
from realizer.player.layers import Aim
from realizer.timing.clock import SECOND
from realizer.timing.phases import Phase, Role

_KEYS = {"strokeStart": 0.0, "stroke": pointing.STROKE, "strokeEnd": 1.0}
_THRUST = (Phase.lasting(Role.STROKE, 0.22), Phase.lasting(Role.STROKE, 0.15))
_PACE = SECOND / sum(phase.preferred for phase in _THRUST)
_SAMPLES = np.linspace(0, 1, 9)
_LEFT, _RIGHT = range(2)
_RIGHT_HANDED = 0.15
"""The right hand also takes what lies this far to the left [m]."""


class PointingPlanner(StrokePlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        target = context.target_of(behavior)
        binding = context.lexicon.bindings.require("pointing", attributes_of(behavior), "mode", "pointing mode")
        choice = Choice.bound(binding, behavior, context)
        hand = choice.clip(context.rest.skeleton)

        def arm(side: int) -> Gesture:
            aim, part = Aim(target, side), f"{SIDES[side]}_arm"
            return Gesture(part, _foreseen(aim, (hand.mirror.parts | hand.parts)[part], context), _KEYS, _PACE, aim)

        nearer = _LEFT if context.own(target)[0] - context.rest.root[0] > _RIGHT_HANDED else _RIGHT
        modes = {"LEFT_HAND": [[_LEFT]], "RIGHT_HAND": [[_RIGHT]], "BOTH_HANDS": [[_LEFT, _RIGHT]]}
        options = modes.get(behavior.string("mode"), [[nearer], [1 - nearer]])
        acts = [[arm(side) for side in sides] for sides in options]
        self.offer(acts, _THRUST, choice.holds(), context)


def _foreseen(aim: Aim, hand: Clip, context: Context) -> Clip:
    """The hand shape on the arm as it would point now, from which durations and sizes are worked out."""
    skeleton, root, rest = context.rest.skeleton, context.rest.root, context.rest.rotations
    offsets, roots, poses = (np.array([array] * len(_SAMPLES)) for array in (skeleton.offsets, root, rest))
    aims = np.array([[*context.own(aim.target), pointing.stretch(phase)] for phase in _SAMPLES])
    arm = pointing.aim_arms(offsets, roots, poses, np.full(len(_SAMPLES), aim.side), aims)
    names = tuple(f"{SIDES[aim.side]}_{joint}" for joint in pointing.AIMED)
    others = tuple(name for name in hand.names if name not in names)
    shape = hand.over(rest, -1)[[INDEX[name] for name in others]]
    table = np.concatenate([arm, np.broadcast_to(shape, (len(_SAMPLES), *shape.shape))], axis=1)
    return Clip(skeleton, (*names, *others), table)
