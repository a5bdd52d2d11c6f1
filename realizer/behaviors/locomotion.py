"""`<locomotion>`: its end is a prediction, which is revised on the way. Times are the world's [µs]."""

import math
from dataclasses import dataclass, replace

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import finite
from realizer.behaviors.context import PlanningContext
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.locomotion.gait.anatomy import MANNERS, TOP_SPEED
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.locomotion import ROUND, STEP_TIME, Destination, Locomotion, Walker, travel_time
from realizer.locomotion.navigation.route import ARM_LENGTH, TALKING_DISTANCE, Route
from realizer.locomotion.navigation.steering import APART, CLEARANCE
from realizer.scene.targets import CAMERA, Target
from realizer.timing.pegs import SECOND, UNKNOWN, is_known, micros
from realizer.timing.phases import Phase, Role
from realizer.timing.unit import Claim, TimedUnit

_SYNONYMS = {"WALKING": "WALK", "STROLLING": "STROLL", "RUNNING": "RUN", "JOG": "RUN"}
_LEISURE = 3.0
"""A walk to a fixed time sets off up to this many times earlier than it must: what is in the way is not yet known."""
_NOTICED, _NOTICED_SHARE = 0.08, 0.04
"""The end is revised when it is off by the first [s], and by the second of the time that is left."""


@dataclass(eq=False, kw_only=True)
class TimedLocomotionUnit(TimedUnit):
    """While it plays, its block manager calls `follow` after every change, and `step` whenever it is `due`."""

    walker: Walker
    destination: Destination
    due: int = UNKNOWN
    """Unknown while it waits for new input."""

    def on_start(self, now: int) -> None:
        self._walk = self.walker.locomotion = Locomotion(self.destination, self.walker, now / SECOND)
        self.due, self.not_before = now, now + micros(ROUND)  # However little time it was given, it first has a look.

    def revise(self, now: int) -> bool:
        return self.times[-1] < self.not_before

    def on_stop(self, now: int) -> None:
        self._walk.halt(now / SECOND)

    def follow(self, now: int, is_paused: bool) -> None:
        """Stop if it has ended, is paused, or has arrived with no time for its end; and else go on."""
        if self.finished:
            if self.walker.locomotion is self._walk:
                self.walker.locomotion = None
                self._walk.halt(now / SECOND)
        elif is_paused or (self._walk.has_arrived and not is_known(self.times[-1])):
            if is_known(self.due):
                self._walk.halt(now / SECOND)
            self.due = UNKNOWN
        elif not is_known(self.due):
            self._walk.navigator.reset_timeouts(now / SECOND)
            self.due = now

    def step(self) -> bool:
        """Do what is due. Returns whether it has to be scheduled again; raises if the target cannot be reached."""
        now, walk, start = self.due, self._walk, self.times[0]
        self.due += micros(STEP_TIME)
        # An end other than the one that it prefers is one that constraints ask for.
        end = self.asked.get("end", self.times[-1])
        deadline = end / SECOND if is_known(end) and end != start + self.offsets[-1] else None
        if not walk.step(now / SECOND, deadline):
            return False
        if walk.navigator.failure:
            raise RealizerError(f"cannot reach '{self.behavior.string('target')[:80]}': {walk.navigator.failure}")
        arrives, earliest = max(micros(walk.arrives), now), max(micros(walk.earliest), now)
        error = abs(arrives - start - self.offsets[-1])
        noticed = 0 if walk.has_arrived else max(micros(_NOTICED), _NOTICED_SHARE * (arrives - now))
        only_waits = arrives == now and deadline is not None
        if earliest <= self.times[-1] and (error <= noticed or only_waits):
            return False
        self.set_phases(_lasting(arrives - start))
        self.not_before = earliest
        return True


def plan_locomotion(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    notes: list[str] = []
    destination, start, walker = _destination(behavior, context, notes), context.place, context.walker
    end = destination.ending(start, context.now)
    route = Route([start.spot, end.spot])
    seconds = travel_time(destination.speed, Gait(walker.gait.anatomy, start), 0.0, route, end.heading)
    context.walk_ends.append(end)
    return TimedLocomotionUnit(
        behavior,
        SPAN_POINTS,
        _lasting(micros(seconds * (_LEISURE if _ends_at_a_fixed_time(behavior, context) else 1))),
        claim=Claim((frozenset(["legs"]),), "start", "start", "end"),
        group="locomotion",
        notes=notes,
        walker=walker,
        destination=destination,
    )


def _destination(behavior: Behavior, context: PlanningContext, notes: list[str]) -> Destination:
    target, pace = context.target_of(behavior), context.walker.gait.anatomy.pace
    name = behavior.string("manner").upper()
    if (name := _SYNONYMS.get(name, name)) not in MANNERS:
        notes.append(f"{unknown('manner', behavior.string('manner'), MANNERS)}; it walks")
    manner = MANNERS.get(name, MANNERS["WALK"])
    speed = float(behavior.attributes.get("speed", manner.speed * pace))
    if speed > TOP_SPEED * pace:
        notes.append(f"this body goes {TOP_SPEED * pace:.1f} m/s at most")

    if target.person is context.walker:
        raise RealizerError("a character cannot go to itself")
    usual, least = (0.0, 0.0) if target.size is None else (ARM_LENGTH, CLEARANCE + 0.05)
    if target.person:
        usual, least = TALKING_DISTANCE, APART + 0.05
    elif behavior.string("target") == CAMERA:  # A viewer whose camera follows the character would never be reached.
        usual, target = TALKING_DISTANCE, replace(target, position=target.position.copy())
    if float(behavior.attributes.get("distance", least)) < least:
        notes.append(f"a walker keeps {least:.2g} m from this target, so a smaller distance has no effect")
    keep = max(float(behavior.attributes.get("distance", usual)), least)
    return Destination(target, keep, manner, min(speed, TOP_SPEED * pace), _facing(behavior, context))


def _facing(behavior: Behavior, context: PlanningContext) -> Target | float | None:
    text = behavior.string("facing")
    degrees = None if text in context.targets.by_id or "," in text else finite(text)
    if degrees is not None:
        return math.radians(degrees % 360)
    return context.target_of(behavior, "facing") if text else None


def _ends_at_a_fixed_time(behavior: Behavior, context: PlanningContext) -> bool:
    """Whether its own `end` names a time that no behavior of its block can move."""
    own = {each.id for each in context.block.behaviors}
    ends = (c.points for c in context.block.constraints if c.behavior == behavior.id and c.points[0].path[-1] == "end")
    return any(own.isdisjoint(points[1].path[-2:-1]) for points in ends)


def _lasting(length: int) -> tuple[Phase]:
    """As a hold it stretches to any constraint, and a pause stops it at once."""
    return (Phase(Role.HOLD, length, 0, length),)


PLANNERS = {"locomotion": plan_locomotion}
