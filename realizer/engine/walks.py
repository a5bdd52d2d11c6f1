"""The walks that are under way in a world. Each has its own beat, from its own start. Times are the world's [µs]."""

from dataclasses import dataclass
from operator import attrgetter

from realizer.bml.problems import Dropped, Problem, WarningType
from realizer.engine.run import Run
from realizer.engine.runs import Runs
from realizer.planners.locomotion import LocomotionPlanner
from realizer.player.trip import BEAT, ROUND, Trip
from realizer.timing.clock import SECOND, UNKNOWN, is_known, micros


@dataclass(slots=True)
class _Walk:
    run: Run
    planner: LocomotionPlanner
    trip: Trip
    due: int
    """Unknown while it waits for new input."""


class Walks:
    """The caller settles the board after a beat that says so, and then calls `follow`."""

    def __init__(self, runs: Runs) -> None:
        self.next_beat = UNKNOWN
        self._runs = runs
        self._walks: list[_Walk] = []

    def add(self, run: Run, planner: LocomotionPlanner, now: int) -> None:
        """A walk has begun."""
        assert planner.trip is not None
        self._walks.append(_Walk(run, planner, planner.trip, now))
        run.character.trip = planner.trip
        planner.slot.not_before = now + micros(ROUND)  # However little time it was given, it first has a look.
        if planner.slot.times[-1] < planner.slot.not_before:
            run.timeline.touch([planner.slot.name])

    def follow(self, now: int) -> None:
        """Forget those that have ended, and stop or start those that were paused or resumed."""
        for walk in list(self._walks):
            slot, character, held = walk.planner.slot, walk.run.character, walk.run.timeline.hold is not None
            if slot.finished:
                self._walks.remove(walk)
                if character.trip is walk.trip:
                    character.trip = None
                    walk.trip.halt(now / SECOND)
            elif held or (walk.trip.has_arrived and not is_known(slot.times[-1])):
                if is_known(walk.due):
                    walk.trip.halt(now / SECOND)
                walk.due = UNKNOWN
            elif not is_known(walk.due):
                walk.trip.journey.rest(now / SECOND)
                walk.due = now
        self.next_beat = min((walk.due for walk in self._walks), default=UNKNOWN)

    def beat(self) -> bool:
        """Do the next one. Returns whether a block has changed."""
        walk = min(self._walks, key=attrgetter("due"))
        now, run, planner = walk.due, walk.run, walk.planner
        walk.due += micros(BEAT)
        self.next_beat = min(walk.due for walk in self._walks)
        if not walk.trip.beat(now / SECOND, planner.deadline):
            return False
        if cause := walk.trip.journey.failure:
            self._give_up(run, planner, cause, now)
            return True
        if revised := planner.revise(now):
            run.timeline.touch([planner.slot.name])
        return revised

    def _give_up(self, run: Run, planner: LocomotionPlanner, cause: str, now: int) -> None:
        behavior = planner.behavior
        message = f"cannot reach '{behavior.string('target')[:80]}': {cause}"
        dropped: Dropped = "block" if behavior.required else "behavior"
        run.reporter.warn(Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, behavior.line, behavior.id, dropped))
        if behavior.required:
            self._runs.interrupt([run], now)
        else:
            run.stop([planner.slot], now)
