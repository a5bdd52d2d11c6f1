"""`<gaze>`, `<gazeShift>` and `<headDirectionShift>`."""

import math
from collections.abc import Iterator

from realizer.animation.layers import GazeLayer, Layer, Level
from realizer.base.errors import RealizerError
from realizer.behaviors.context import PlanningContext
from realizer.behaviors.state import state_level, state_unit
from realizer.bml.model import Behavior
from realizer.body.joints import EYES, NECK
from realizer.motion import gaze
from realizer.timing.unit import TimedUnit

_HEAD_DELAY = 0.04
"""The head follows the eyes by this much [s]."""
_QUICKEST_NECK, _QUICKEST_SPINE = 0.2, 0.45
"""The least time for a turn [s]."""
_HOLD = 2.0
_LEAST_ANGLE = 0.35
"""A look straight ahead is timed as if it had this far to go [rad]: the head may be turned by then."""


def plan_gaze(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    target, turns_head = context.target_of(behavior), behavior.kind == "headDirectionShift"
    if target.person is context.walker and target.joint in (None, *EYES, *NECK):
        raise RealizerError("a character cannot look at its own face")
    if behavior.automatic and any(map(_is_resting_gaze, (*context.motor.playing, *context.motor.waiting))):
        raise RealizerError("a rule does not take the eyes from a resting gaze")
    shares = gaze.HEAD_ONLY if turns_head else gaze.INFLUENCES[behavior.string("influence")]
    offset = (0.0, 0.0) if turns_head else _offset(behavior)
    yaw, pitch, _ = gaze.bearing(tuple((context.own(target) - context.rest.skeleton.centre(EYES[0])).tolist()))
    angle = max(math.hypot(yaw + offset[0], pitch + offset[1]), _LEAST_ANGLE)
    there, (lumbar, thoracic, neck) = gaze.turn_time(angle, shares), shares
    quickest, covers = _QUICKEST_NECK if thoracic is None else _QUICKEST_SPINE, ["head"]
    if behavior.kind == "gazeShift":  # A new resting gaze lets go of a spine that the one before had turned.
        covers, shares = ["gaze"] if neck is None else ["gaze", "head"], (lumbar or 0, thoracic or 0, neck)
    layer = GazeLayer(
        level=state_level(behavior),
        covers=frozenset(covers),
        target=target,
        offset=offset,
        angle=angle,
        shares=gaze.share_table(shares),
        delay=_HEAD_DELAY,
        least=quickest,
        leads_eyes=not turns_head,
        with_idle=behavior.automatic and behavior.string("realizer:persistent") == "true",
    )
    least = 0.0 if neck is None and thoracic is None else _HEAD_DELAY + quickest
    part, notes = ("head", []) if turns_head else ("gaze", list(_without_effect(behavior)))
    return state_unit(
        behavior, [layer], there=there, hold=_HOLD, back=1.15 * there, least=least, part=part, notes=notes
    )


def _is_resting_gaze(layer: Layer) -> bool:
    return isinstance(layer, GazeLayer) and layer.level is Level.GROUND


def released_gaze() -> GazeLayer:
    """For a behavior whose clip says where to look: it takes head and eyes from any earlier gaze for a while."""
    shares = gaze.share_table(gaze.HEAD_ONLY)
    return GazeLayer(
        level=Level.HELD,
        target=None,
        offset=(0.0, 0.0),
        angle=_LEAST_ANGLE,
        shares=shares,
        delay=0.0,
        least=_QUICKEST_NECK,
        leads_eyes=True,
    )


def _without_effect(behavior: Behavior) -> Iterator[str]:
    if (influence := behavior.string("influence")) in ("LEGS", "WHOLE"):
        yield f'influence="{influence}" has no effect below the waist; to turn the body, use <locomotion facing>'
    direction, angle = behavior.string("offsetDirection"), behavior.number("offsetAngle")
    if angle and direction in ("POLAR", "NONE"):
        cause = "BML 1.0 has no attribute for the polar angle" if direction == "POLAR" else "that is no direction"
        yield f'offsetAngle has no effect with offsetDirection="{direction}": {cause}; give one such as UPLEFT'
    elif not angle and direction not in ("RIGHT", "NONE"):  # RIGHT is the default.
        yield "offsetDirection has no effect while offsetAngle is 0"
    if behavior.string("bmlt:dynamic") == "false":
        yield 'bmlt:dynamic="false" has no effect: a gaze always follows its target; give a point to have it stay'


def _offset(behavior: Behavior) -> tuple[float, float]:
    """Yaw and pitch [rad]. Left and right are the character's own."""
    direction = behavior.string("offsetDirection")
    left, down = ("LEFT" in direction) - ("RIGHT" in direction), ("DOWN" in direction) - ("UP" in direction)
    angle = math.radians(behavior.number("offsetAngle")) / (math.hypot(left, down) or 1.0)
    return left * angle, down * angle


PLANNERS = dict.fromkeys(("gaze", "gazeShift", "headDirectionShift"), plan_gaze)
