"""Navigation from moment to moment: which steering applies, when to give way, and when to give up."""

import cmath
import math
from collections import deque

from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.navigation.route import BRAKING, Goal, Route
from realizer.locomotion.navigation.route_planner import RoutePlanner
from realizer.locomotion.navigation.steering import CLEARANCE, Steering, SteeringContext, SteeringController
from realizer.locomotion.vision.memory import MemoryUpdate
from realizer.locomotion.vision.perception import Perception
from realizer.locomotion.vision.sight import FIELD
from realizer.scene.floor import wrapped

_STUCK, _WAIT_FOR_PERSON, _NO_PROGRESS = 3.0, 10.0, 90.0
"""How long it stands before it takes a way to be blocked, waits for a person, and walks with nothing gained [s]."""
_WAIT_FOR_ROUTE = 1.5
"""With no way, it waits this long for one to open [s]."""
_MOST_BLOCKED_SPOTS = 12
_LONGEST_DETOUR = 30.0
"""It does not go this much further from its goal than it has been [m]."""
_ON_THE_SPOT, _NEAR_ENOUGH = 0.15, 0.6
"""How far short it may stop of a spot, and of the distance to keep from something [m]."""

_FIRST_YIELDS, _SECOND_YIELDS = 1.5, 7.0
"""How long each of the two stands before it gives way [s]."""
_WAIT_ASIDE, _LONGEST_YIELD = 3.0, 15.0
"""At the side, and in all [s]."""
_ASIDE = cmath.rect(1.0, -1.05)
"""Ahead and to the right [m], and still in sight."""


class Navigator:
    """Steers one walk along its route, and notices when it makes no progress. Times are the world's [s]."""

    def __init__(self, perception: Perception, gait: Gait, now: float) -> None:
        self.planner, self.controller = RoutePlanner(perception, now), SteeringController(gait)
        self.failure: str | None = None
        """Why it has given up."""
        self.deadlock = DeadlockResolver()
        self._perception, self._gait = perception, gait
        spot = gait.place(now).spot
        self._mark, self._moved = spot, now  # Where and when it last moved.
        self._gained, self._shortest = now, math.inf  # When its route last got shorter, and to what length.
        self._nearest, self._toward = math.inf, spot  # How near it has been to the goal, and where that is.

    def after_look(self, now: float, update: MemoryUpdate, spot: complex, goal: Goal) -> None:
        """Check the route, and how far the walker has strayed, against what a look from `spot` has shown."""
        self.planner.check_route(update, spot, goal)
        self._nearest = min(self._nearest + abs(goal.spot - self._toward), goal.remaining(spot))
        self._toward = goal.spot
        if goal.remaining(spot) > self._nearest + _LONGEST_DETOUR:
            self.failure = "it finds no way through"
        if update.floor or goal.is_moving:
            self._gained, self._shortest = now, math.inf

    def reset_timeouts(self, now: float) -> None:
        """It has stood still for a reason of its own, and is not stuck."""
        self._moved = self._gained = now

    def steer(self, now: float, goal: Goal, speed: float) -> Steering:
        """What the gait is to do next, at this speed at most [m/s]. It never goes where it cannot see."""
        route, perception, place = self.planner.route, self._perception, self._gait.place(now)
        if now > self.planner.lost_since + _WAIT_FOR_ROUTE:
            self.failure = "there is no way through"
        if route is None:
            return Steering(0j, place.heading)
        route.advance(place.spot)
        if not goal.is_moving:
            speed = min(speed, 0.3 + math.sqrt(2 * BRAKING * route.length))
        speed, velocity = min(speed, route.safe_speed()), self._gait.path.velocity(now)
        seen, solid = perception.nearby(place.spot)
        context = SteeringContext(now, place, velocity, goal, route, speed, seen, solid, perception.people)
        steering = self.controller.steer(context)
        self.deadlock.update(context)
        waits = bool(steering.spot is not None or goal.is_moving or self.deadlock.goal)
        self._watch_progress(now, place.spot, route, goal, waits)
        assert perception.image is not None
        unseen = abs(wrapped(cmath.phase(steering.velocity) - perception.image.eye.heading)) > 0.4 * FIELD
        if steering.velocity and unseen and (steering.spot is None or abs(steering.spot - place.spot) > 0.06):
            return Steering(0j, cmath.phase(steering.velocity))
        return steering

    def may_end(self, now: float, spot: complex, goal: Goal) -> bool:
        """The legs are coming to rest on this spot. If that is not near enough, it waits for someone, or gives up."""
        lacking = goal.remaining(spot)
        if lacking <= (_NEAR_ENOUGH if goal.keep else _ON_THE_SPOT):
            return True
        there = [seen for seen in self._perception.people.values() if goal.remaining(seen.spot) < 1]
        if all(now > seen.moved + _WAIT_FOR_PERSON / 2 for seen in there):
            self.failure = f"{'someone' if there else 'something'} is in the way, and it stops {lacking:.2f} m short"
        return False

    def _watch_progress(self, now: float, spot: complex, route: Route, goal: Goal, waits: bool) -> None:
        if waits or abs(spot - self._mark) > 0.3:
            self._mark, self._moved = spot, now
        if route.length < self._shortest - 0.3:
            self._gained, self._shortest = now, route.length
        others = (seen.spot for name, seen in self._perception.people.items() if name != goal.id)
        other = min(others, key=lambda where: abs(where - spot), default=complex(math.inf))
        if crowded := abs(other - spot) < 1.5:
            self.deadlock.consider(now, now - self._moved, spot, other)
        if crowded and now > self._moved + _WAIT_FOR_PERSON:
            self.failure = "someone stays in the way"
        elif now > self._gained + _NO_PROGRESS or len(self.planner.blocked_spots) > _MOST_BLOCKED_SPOTS:
            self.failure = "it finds no way through"
        elif not crowded and now > self._moved + _STUCK:
            self.planner.mark_blocked(route.ahead(0.4))
            self._moved = now


class DeadlockResolver:
    """For two who meet where only one can pass: one of them goes back to where there was room, and waits."""

    def __init__(self) -> None:
        self.goal: Goal | None = None
        """Where it stands aside, for as long as it does."""
        self._passing_places: deque[complex] = deque(maxlen=6)
        self._noted = self._tried = complex(math.inf)
        self._until = math.inf

    def update(self, context: SteeringContext) -> None:
        """Note where there is room beside the way, or whether it has waited long enough."""
        spot, ahead = context.spot, context.place.ahead
        if self.goal:
            if abs(spot - self.goal.spot) < 0.3:
                self._until = min(self._until, context.now + _WAIT_ASIDE)
            self.goal = self.goal if context.now < self._until else None
        elif abs(spot - self._noted) > 0.5:
            self._noted = spot
            sides = (spot + ahead * aside for aside in (_ASIDE, _ASIDE.conjugate()))
            self._passing_places.extend([side for side in sides if context.is_clear(side, CLEARANCE + 0.1)][:1])

    def consider(self, now: float, stood: float, spot: complex, other: complex) -> None:
        """It has `stood` before someone [s]. Both know both spots, so these decide who is first. It tries once."""
        is_first = (spot - other).real + 0.37 * (spot - other).imag < 0
        has_waited = stood > (_FIRST_YIELDS if is_first else _SECOND_YIELDS)
        if self.goal is None and has_waited and abs(other - self._tried) > 0.5:
            self._tried, self._until = other, now + _LONGEST_YIELD
            self.goal = next((Goal(side) for side in reversed(self._passing_places) if abs(side - other) > 1.3), None)
