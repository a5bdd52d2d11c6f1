"""What gaze, face and posture share: they go to a state, hold it and return; or, as a shift, they stay."""

from collections.abc import Sequence
from typing import Any

from realizer.animation.layers import Layer, Level
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import BEHAVIORS, GESTURE_POINTS
from realizer.timing.phases import Role, fixed_phase, phase
from realizer.timing.unit import Claim


def state_level(behavior: Behavior) -> Level:
    """The level of its layers."""
    return Level.HELD if "relax" in BEHAVIORS[behavior.kind].points else Level.GROUND


def state_unit(
    behavior: Behavior,
    layers: Sequence[Layer],
    *,
    there: float,
    hold: float,
    back: float,
    least: float = 0,
    part: str | None = None,
    kind: type[TimedMotionUnit] = TimedMotionUnit,
    **fields: Any,
) -> TimedMotionUnit:
    """A unit that prefers these durations [s], and claims `part`. Neither way can take less than `least`.

    A persistent one is the draft's: it has seven points, and holds until the next of its part starts.
    """
    points, persistent = BEHAVIORS[behavior.kind].points, behavior.string("realizer:persistent") == "true"
    phases = phase(Role.STROKE, there, least=least), phase(Role.HOLD, hold), phase(Role.TRANSIT, back, least=least)
    claim = None
    if part and "relax" in points and not persistent:
        claim = Claim((frozenset([part]),), "start", "start", points[1], steady=True)
    elif part:  # A later shift takes over, so only two that begin together conflict.
        finishes = behavior.kind == "postureShift"  # The next one sets out from its end.
        claim = Claim((frozenset([f"resting {part}"]),), "start", "start", "start", finishes=finishes)
    own = (phases[0], *[fixed_phase(0)] * 3, *phases[1:]) if persistent else phases[: len(points) - 1]
    points = GESTURE_POINTS if persistent else points
    fields |= {"claim": claim, "endless": persistent, "replaceable": persistent, "group": part}
    return kind(behavior, points, own, layers=layers, holds=True, **fields)
