"""`<realizer:mood>`, and the tag `[mood happy]`: the character's mood changes, as by `set_style`."""

from dataclasses import replace

from realizer.behaviors.context import PlanningContext
from realizer.behaviors.control import TimedActionUnit
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.timing.pegs import SECOND
from realizer.timing.phases import fixed_phase
from realizer.timing.unit import TimedUnit


def plan_mood(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    mood, motor = context.lexicon.mood(behavior.string("name")), context.motor

    def set_mood(now: int) -> None:
        motor.set_style(now / SECOND, replace(motor.style, mood=mood))

    return TimedActionUnit(behavior, SPAN_POINTS, (fixed_phase(0),), action=set_mood)


PLANNERS = {"realizer:mood": plan_mood}
