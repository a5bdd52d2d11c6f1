"""`<posture>` and `<postureShift>`: a stance for the whole body, and poses for parts of it."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import inf

from realizer.animation.layers import Layer
from realizer.animation.motor_planner import MotorPlanner
from realizer.animation.postures import PostureLayer, postures_among
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError
from realizer.behaviors.context import PlanningContext, expected_posture
from realizer.behaviors.controller import control_layers
from realizer.behaviors.state import state_level, state_unit
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import BEHAVIORS
from realizer.lexicon.postures import Wanted, check_pose, find_posture, own_stance
from realizer.lexicon.unit_spec import attributes_of
from realizer.motion.posture import STANDING
from realizer.motion.posture_change import TO_STANCE
from realizer.timing.pegs import SECOND, micros
from realizer.timing.unit import TimedUnit

_TO_POSE, _HOLD = 0.9, 2.0
"""[s]"""
_ROUNDING = 10
"""[µs]"""


@dataclass(eq=False, kw_only=True)
class TimedPostureUnit(TimedMotionUnit):
    """Only the motor planner knows which postures it finds, so it takes that one's times where they are later."""

    motor: MotorPlanner

    def revise(self, now: int) -> bool:
        self.motor.advance(now / SECOND)
        weight = next((each.weight for each in self.motor.playing if each.unit is self and each.index == 0), None)
        if weight is None:
            return False
        before, fall = self.performed_times(), weight.fall
        # It keeps its whole hold, unless it lies inside another posture that is held until then.
        is_nested = sum(fall <= layer.weight.fall < inf for layer in postures_among(self.motor.plan.body)) > 1
        if self.times[0] == now and self.anchored.isdisjoint(("relax", "end")) and not is_nested:
            fall = max(fall, weight.risen + (self.times[-2] - self.times[1]) / SECOND)
        points = BEHAVIORS[self.behavior.kind].points[1:]
        for point, time in zip(points, (weight.risen, fall, weight.fallen), strict=False):
            place, times, phases = self.places[point], self.performed_times(), list(self.phases)
            if place >= self.passed and time < inf and micros(time) > times[place] + _ROUNDING:
                phases[place - 1] = phases[place - 1]._replace(least=micros(time) - times[place - 1])
                self.set_phases(phases)
        return self.performed_times() != before


def plan_posture(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    stances = [part for part in behavior.parts if part.kind == "stance"]
    if not behavior.parts or len(stances) > 1:
        raise RealizerError(f"<{behavior.kind}> needs one <stance>, some <pose> elements, or both")
    parts = {("stance", part.string("type")): part for part in stances}
    parts |= {(p.string("part").upper(), p.string("lexeme")): p for p in behavior.parts if p.kind == "pose"}
    controlled = _controlled(tuple(parts), behavior, context) if behavior.kind == "posture" else {}
    layers = list(chain(*controlled.values()))
    unit = partial(state_unit, behavior, hold=_HOLD, part="posture", kind=TimedPostureUnit, motor=context.motor)
    if not (wanted := tuple(named for named in parts if named not in controlled)):
        return unit(layers, there=_TO_POSE, back=_TO_POSE)

    found, lexicon, notes = expected_posture(context), context.lexicon, []
    for named in wanted:
        try:
            notes += check_pose(named, own_stance(wanted, lexicon), found.stance, lexicon, context.rest.skeleton)
        except RealizerError as error:
            raise RealizerError(error.message, file=error.file, line=error.line or parts[named].line) from None
    posture = find_posture(wanted, lexicon, context.rest)
    (reached, clip, change), least = posture.clips(found), posture.least_time(found)
    there = max(change.seconds if change else least, TO_STANCE if stances else _TO_POSE)
    if behavior.kind == "postureShift":
        context.postures.append(reached)
    layer = PostureLayer(level=state_level(behavior), posture=posture, clip=clip, change=clip)
    return unit([layer, *layers], there=there, back=there, least=least, notes=notes)


def _controlled(wanted: Wanted, behavior: Behavior, context: PlanningContext) -> dict[tuple[str, str], list[Layer]]:
    """The layers for those of the wanted parts that a binding gives to a physical controller."""
    lexicon, stance, layers = context.lexicon, dict(wanted).get("stance", STANDING), {}
    for part, lexeme in wanted:
        if entry := lexicon.bindings.controller("posture", {"stance": stance, part: lexeme}, part):
            parameters = entry.parameters(attributes_of(behavior), behavior.parameters)
            layers[part, lexeme] = control_layers(lexicon.controller(entry, parameters), context.rest)
    return layers


PLANNERS = dict.fromkeys(("posture", "postureShift"), plan_posture)
