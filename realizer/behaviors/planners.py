"""Finding the planner for a behavior, among those that the modules of this package offer."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from pkgutil import iter_modules

from realizer.animation.timed_motion import TimedMotionUnit
from realizer.behaviors.context import PlanningContext, PlanningError, expected_posture
from realizer.behaviors.controller import controller_entry, plan_bound_controller
from realizer.bml.model import Behavior
from realizer.bml.problems import WarningType
from realizer.timing.unit import TimedUnit

Planner = Callable[[Behavior, PlanningContext], TimedUnit]
"""It keeps no state, and raises a `RealizerError` if the behavior cannot be performed."""

_ALIKE = ("gesture", "head", "faceLexeme")
"""Only the lexicon and the posture have a say in how these are planned, so two that are alike share the work."""
_MOVES_LEGS = attrgetter("moves_legs")

_PLANNERS: dict[str, Planner] = {}
for _module in iter_modules([str(Path(__file__).parent)]):
    _PLANNERS |= getattr(import_module(f"{__package__}.{_module.name}"), "PLANNERS", {})


def plan_behavior(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    """A new timed unit for the behavior, with no times yet."""
    if given := context.given.get(behavior.id):
        return given
    if behavior.kind not in _PLANNERS:
        message = f"<{behavior.kind}> is not supported; these are: {', '.join(_PLANNERS)}"
        raise PlanningError(WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, message)
    if behavior.kind not in _ALIKE:
        unit = _PLANNERS[behavior.kind](behavior, context)
    elif model := _model(behavior, context):
        unit = model.copy_for(behavior)
    else:
        unit = plan_bound_controller(behavior, context)
    moves_legs = isinstance(unit, TimedMotionUnit) and any(map(_MOVES_LEGS, unit.clips))
    if moves_legs and expected_posture(context).pose.is_on_floor(context.rest.skeleton):
        unit.add_note("it moves the legs, so it has no effect but on the arms of one who lies")
    return unit


def _model(behavior: Behavior, context: PlanningContext) -> TimedUnit | None:
    """A unit that is only ever copied. None if a binding gives the behavior to a controller, which has state."""
    pose = expected_posture(context).pose.rotations
    posture = None if pose is context.rest.rotations else pose.tobytes()
    asked = behavior.kind, tuple(behavior.attributes.items()), tuple(behavior.parameters.items())
    if not (kept := _kept_for(asked, context.lexicon, context.rest, posture)):
        has_controller = behavior.kind != "faceLexeme" and controller_entry(behavior, context)
        kept.append(None if has_controller else _PLANNERS[behavior.kind](behavior, context))
    return kept[0]


@lru_cache(maxsize=256)
def _kept_for(*likeness: Hashable) -> list[TimedUnit | None]:
    """Where the model of such behaviors is kept, for all worlds. It is empty at first."""
    return []
