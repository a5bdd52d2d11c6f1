"""Behaviors that move nothing: `<wait>`, `<realizer:event>`, `<bmla:interrupt>` and `<bmla:activate>`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from realizer.base.errors import RealizerError, unknown
from realizer.behaviors.context import PlanningContext
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.timing.phases import Role, fixed_phase, phase
from realizer.timing.unit import TimedUnit

_INSTANT = (fixed_phase(0),)


class TimedWaitUnit(TimedUnit):
    def timing_error(self) -> str | None:
        if not self.rigid and "end" not in self.anchored:
            return "a <wait> needs a duration or an end"
        return super().timing_error()


@dataclass(eq=False, kw_only=True)
class TimedActionUnit(TimedUnit):
    """It does one thing, at its start."""

    action: Callable[[int], None]

    def on_start(self, now: int) -> None:
        self.action(now)


def plan_wait(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    timed = "duration" in behavior.attributes
    span = phase(Role.FIXED, behavior.number("duration")) if timed else phase(Role.HOLD, 0)
    return TimedWaitUnit(behavior, SPAN_POINTS, (span,))


def plan_event(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    """Its block reports the message; nothing acts on that."""
    return TimedUnit(behavior, SPAN_POINTS, _INSTANT)


def plan_interrupt(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    target = behavior.string("target")
    is_own = target == context.block.id
    units = [] if is_own else context.blocks.units_of(target)
    own = [other.id for other in context.block.behaviors if other is not behavior]
    names = own if is_own else list(dict.fromkeys(unit.name for unit in units))
    include, exclude = behavior.names("include"), behavior.names("exclude")
    for name in (*include, *exclude):
        if name not in names and (names or is_own):
            raise RealizerError(f"in '{target}': {unknown('behavior', name, names)}")
    chosen = [name for name in include or names if name not in exclude]
    action = partial(context.blocks.stop_behaviors, target, None if len(chosen) == len(names) else chosen)
    stops = [unit for unit in units if unit.name in chosen]
    return TimedActionUnit(behavior, SPAN_POINTS, _INSTANT, stops=stops, action=action)


def plan_activate(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    """The block is looked up only at the start, so it may be sent after this one."""
    action = partial(context.blocks.activate, behavior.string("target"))
    return TimedActionUnit(behavior, SPAN_POINTS, _INSTANT, action=action)


PLANNERS = {
    "wait": plan_wait,
    "realizer:event": plan_event,
    "bmla:interrupt": plan_interrupt,
    "bmla:activate": plan_activate,
}
