"""`<locomotion>`: its end is a prediction, which is revised on the way."""

import math
from dataclasses import replace

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import finite
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.locomotion.gait.build import MANNERS, TOP_SPEED
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.gait.timing import time_for
from realizer.locomotion.navigation.goal import ARM_LENGTH, TALKING_DISTANCE
from realizer.locomotion.navigation.outlook import APART, CLEARANCE
from realizer.locomotion.navigation.route import Route
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.player.trip import Errand, Trip
from realizer.scene.targets import CAMERA, Target
from realizer.timing.clock import SECOND, is_known, micros
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.slot import Claim

_SYNONYMS = {"WALKING": "WALK", "STROLLING": "STROLL", "RUNNING": "RUN", "JOG": "RUN"}
_LEISURE = 3.0
"""A walk to a fixed time sets off up to this many times earlier than it must: what is in the way is not yet known."""
_NOTICED, _NOTICED_SHARE = 0.08, 0.04
"""The end is revised when it is off by the first [s], and by the second of the time that is left."""


class LocomotionPlanner(Planner):
    group = "locomotion"

    def prepare(self, behavior: Behavior, context: Context) -> None:
        self._walker = context.walker
        self.trip: Trip | None = None
        self._errand = self._read(behavior, context)
        start = context.place
        end = self._errand.ending(start, context.now)
        route = Route([start.spot, end.spot])
        seconds = time_for(self._errand.speed, Gait(self._walker.gait.build, start), 0.0, route, end.heading)
        self.phrase = _lasting(micros(seconds * (_LEISURE if _ends_at_a_fixed_time(behavior, context) else 1)))
        self.claim = Claim((frozenset(["legs"]),), "start", "start", "end")
        context.walk_ends.append(end)

    @property
    def deadline(self) -> float | None:
        """The end that constraints ask for [s], if that is not simply when it arrives."""
        slot = self.slot
        end = slot.asked.get("end", slot.times[-1])
        return end / SECOND if is_known(end) and end != slot.times[0] + slot.phrase.offsets[-1] else None

    def begin(self, now: int) -> None:
        self.trip = Trip(self._errand, self._walker, now / SECOND)

    def stopped(self, now: int) -> None:
        if self.trip:
            self.trip.halt(now / SECOND)

    def revise(self, now: int) -> bool:
        """Take over the trip's times, if they matter. Returns whether the block has to be solved again."""
        assert self.trip is not None
        slot, start = self.slot, self.slot.times[0]
        arrives, earliest = (max(micros(time), now) for time in (self.trip.arrives, self.trip.earliest))
        error = abs(arrives - start - slot.phrase.offsets[-1])
        noticed = 0 if self.trip.has_arrived else max(micros(_NOTICED), _NOTICED_SHARE * (arrives - now))
        only_waits = arrives == now and self.deadline is not None
        if earliest <= slot.times[-1] and (error <= noticed or only_waits):
            return False
        slot.phrase, slot.not_before = _lasting(arrives - start), earliest
        return True

    def _read(self, behavior: Behavior, context: Context) -> Errand:
        target, build = context.target_of(behavior), self._walker.gait.build
        name = behavior.string("manner").upper()
        if (name := _SYNONYMS.get(name, name)) not in MANNERS:
            self.notes.append(f"{unknown('manner', behavior.string('manner'), MANNERS)}; it walks")
        manner = MANNERS.get(name, MANNERS["WALK"])
        speed = float(behavior.attributes.get("speed", manner.speed * build.pace))
        if speed > TOP_SPEED * build.pace:
            self.notes.append(f"this body goes {TOP_SPEED * build.pace:.1f} m/s at most")

        if target.person is context.walker:
            raise RealizerError("a character cannot go to itself")
        is_viewer = behavior.string("target") == CAMERA
        if is_viewer:  # A viewer whose camera follows the character would never be reached.
            target = replace(target, position=target.position.copy())
        usual = TALKING_DISTANCE if target.person or is_viewer else 0.0 if target.size is None else ARM_LENGTH
        least = APART + 0.05 if target.person else 0.0 if target.size is None else CLEARANCE + 0.05
        keep = max(float(behavior.attributes.get("distance", usual)), least)
        if float(behavior.attributes.get("distance", least)) < least:
            self.notes.append(f"a walker keeps {least:.2g} m from this target, so a smaller distance has no effect")
        return Errand(target, keep, manner, min(speed, TOP_SPEED * build.pace), _facing(behavior, context))


def _facing(behavior: Behavior, context: Context) -> Target | float | None:
    text = behavior.string("facing")
    degrees = None if text in context.targets.by_id or "," in text else finite(text)
    if degrees is not None:
        return math.radians(degrees % 360)
    return context.target_of(behavior, "facing") if text else None


def _ends_at_a_fixed_time(behavior: Behavior, context: Context) -> bool:
    """Whether its own `end` names a time that no behavior of its block can move."""
    own = {each.id for each in context.block.behaviors}
    ends = (c.points for c in context.block.constraints if c.behavior == behavior.id and c.points[0].path[-1] == "end")
    return any(own.isdisjoint(points[1].path[-2:-1]) for points in ends)


def _lasting(length: int) -> Phrase:
    """As a hold it gives way to any constraint, and a pause stops it at once."""
    return Phrase(SPAN_POINTS, (Phase(Role.HOLD, length, 0, length),))
