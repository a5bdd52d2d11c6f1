"""One walk under way: a character looks, searches and steers in turn, and knows when it will arrive."""

import cmath
import math
from dataclasses import dataclass
from typing import Protocol

from realizer.locomotion.gait.anatomy import TOP_SPEED, Manner
from realizer.locomotion.gait.gait import ACCELERATION, RESPONSE, TURN_LAG, TURN_RATE, Gait
from realizer.locomotion.navigation.navigator import Navigator
from realizer.locomotion.navigation.route import BRAKING, Goal, Route, corner_speed
from realizer.locomotion.navigation.steering import Steering
from realizer.locomotion.vision.perception import Perception
from realizer.scene.floor import Place, under, wrapped
from realizer.scene.targets import Person, Target

STEP_TIME, ROUND = 0.02, 0.1
"""A round is five steps [s]: looking, remembering, searching, steering, searching. At 60 Hz no frame has two."""

_EARLY = 0.25
"""It tries to be this early for an end that it was given [s]."""
_LAST_STEP = 0.3
"""With a step still to take, it cannot arrive sooner than this [s]."""
_AFTER_GIVING_WAY = 5.0
"""A guess at how long a walk still takes while it gives way to someone [s]."""
_LARGE_TURN = 1.0
"""A final turn that is greater than this [rad] waits until the body is nearly there."""

_SLOWEST = 0.3
"""Nobody walks more slowly than this [m/s]; one waits at the goal instead."""
_SETTING_OFF, _STOPPING = 0.15, 0.25
"""What the first step, and the last, add to the time of a walk [s]."""


@dataclass(frozen=True, slots=True)
class Destination:
    """What a `<locomotion>` asks."""

    target: Target
    keep: float
    """The distance at which to stop [m]."""
    manner: Manner
    speed: float
    """At which to walk, unless constraints ask for another [m/s]."""
    facing: Target | float | None
    """At the end: a target, or a heading [rad]."""

    def goal(self, now: float) -> Goal:
        target = self.target
        if person := target.person:
            body = person.cylinder(now)
            return Goal(body.spot, self.keep, id=body.id, is_moving=person.is_under_way(now))
        return Goal(under(target.position), self.keep, 0j if target.size is None else under(target.size) / 2, target.id)

    def heading_at(self, spot: complex, now: float) -> float | None:
        """Which way to face on this spot at the end; None if any way will do."""
        if isinstance(self.facing, float):
            return self.facing
        faced = self.facing or self.target
        way = (faced.person.cylinder(now).spot if faced.person else under(faced.position)) - spot
        return cmath.phase(way) if (self.facing or self.keep) and abs(way) > 0.05 else None

    def ending(self, start: Place, now: float) -> Place:
        """Where it would end, with nothing in the way."""
        goal = self.goal(now)
        spot = goal.stop_for(start.spot) if goal.remaining(start.spot) > 0 else start.spot
        heading = self.heading_at(spot, now)
        return Place(spot, cmath.phase(spot - start.spot or start.ahead) if heading is None else heading)


class Walker(Person, Protocol):
    """What a walk needs of its character."""

    locomotion: "Locomotion | None"

    @property
    def gait(self) -> Gait: ...

    @property
    def perception(self) -> Perception: ...

    def catch_up(self, now: float) -> None:
        """Bring its plan up to this time [s]."""
        ...

    def look(self, now: float) -> None: ...


class Locomotion:
    """A walk to a destination. Times are the world's [s]."""

    def __init__(self, destination: Destination, walker: Walker, now: float) -> None:
        self.destination, self._walker, self._gait = destination, walker, walker.gait
        self.navigator = Navigator(walker.perception, self._gait, now)
        self.arrives = self.earliest = now
        """When it will be there at its own speed, and at the greatest."""
        self.has_arrived = False
        """Its last step is under way or done."""
        self._steps = 0
        self._stop: Place | None = None

    def step(self, now: float, deadline: float | None) -> bool:
        """Do the next part of a round. Returns whether that has revised the times."""
        self._walker.catch_up(now)
        part, self._steps = self._steps % 5, self._steps + 1
        goal, spot = self.navigator.deadlock.goal or self.destination.goal(now), self._gait.place(now).spot
        if part == 0:
            self._walker.look(now)
        elif part == 1:
            self.navigator.after_look(now, self._walker.perception.remember(now), spot, goal)
        elif part == 3:
            self._steer(now, goal, deadline)
        else:
            self.navigator.planner.search_slice(now, spot, goal)
        return part == 3

    def halt(self, now: float) -> None:
        """Come to a stand. If `step` is called again, it goes on from there."""
        self._walker.catch_up(now)
        if not self.has_arrived:
            self._gait.halt(now)
            self._stop = None
        self._steps = 0

    def _steer(self, now: float, goal: Goal, deadline: float | None) -> None:
        gait, destination, navigator = self._gait, self.destination, self.navigator
        place, gives_way = gait.place(now), navigator.deadlock.goal is not None
        route = navigator.planner.route or Route([place.spot, destination.ending(place, now).spot])
        route.advance(place.spot)
        facing, speed = destination.heading_at(route.end, now), destination.speed
        if deadline is not None and not goal.is_moving:
            speed = _speed_for(deadline - _EARLY - now, gait, now, route, facing)
        if gait.weight.velocity(now).real > 0:  # It is still getting to its feet, and not stuck.
            navigator.reset_timeouts(now)
        steering = navigator.steer(now, goal, speed)
        if steering.spot is None:
            self._stop = None
            gait.set_velocity(now, steering.velocity, steering.heading, destination.manner)
        else:
            self._come_to_rest(now, place, steering.spot, steering)

        if gives_way:
            self.earliest = self.arrives = max(self.arrives, now + _AFTER_GIVING_WAY)
            return
        is_still = self._stop is not None and gait.stands_at < math.inf and navigator.planner.is_up_to_date
        self.has_arrived = is_still and navigator.may_end(now, gait.path(gait.path.end), goal)
        if self.has_arrived:
            self.arrives = self.earliest = gait.stands_at
            return
        least, stopping = _LAST_STEP + (1 if goal.is_moving else 0), self._stop is not None
        fastest = max(destination.speed, TOP_SPEED * gait.anatomy.pace)
        self.arrives = now + max(least, travel_time(destination.speed, gait, now, route, facing, stopping))
        self.earliest = now + max(least, travel_time(fastest, gait, now, route, facing, stopping))

    def _come_to_rest(self, now: float, place: Place, spot: complex, steering: Steering) -> None:
        last = self._stop
        # Where a distance is kept, each search puts the spot a little elsewhere.
        if last and abs(spot - last.spot) < (0.15 if self.destination.keep else 0.015):
            spot = last.spot
        left = abs(spot - place.spot)
        onward = steering.heading if left > 0.15 else place.heading
        if last and spot == last.spot:
            onward = last.heading
        heading = self.destination.heading_at(spot, now)
        if heading is None or (abs(wrapped(heading - onward)) > _LARGE_TURN and left > 0.15):
            heading = onward
        if last is None or spot != last.spot or abs(wrapped(heading - last.heading)) > 0.05:
            self._stop = Place(spot, heading)
            self._gait.stop_at(now, spot, heading)


def travel_time(
    speed: float, gait: Gait, now: float, route: Route, facing: float | None, stopping: bool = False
) -> float:
    """The time until the gait stands at the route's end, facing that way [s]. `stopping`: on its last steps."""
    place, length, pace = gait.place(now), route.length, gait.anatomy.pace
    if stopping:
        turned = gait.turning.end + _STOPPING * (gait.turning.end > gait.path.end)
        return (
            max(gait.path.end - 0.1, turned)
            - now
            + _turn_time(gait.turning(gait.turning.end).real, facing, 0.05) * pace
        )
    if length < 0.02:
        return _turn_time(place.heading, facing, 0.05) * pace + (_SETTING_OFF + 2 * _STOPPING) * (
            facing != place.heading
        )
    first = route.ahead(0.7) - route.corners[0] or place.ahead
    last = route.end - route.corners[max(len(route.corners) - 2, 0)] or place.ahead
    moving = min(abs(gait.path.velocity(now)) / speed, 1.0)
    speed = min(speed, _SLOWEST + math.sqrt(BRAKING * length * (1 + moving)))
    onward = (gait.path.velocity(now) * first.conjugate()).real / abs(first)
    lacking = 1 - min(onward / speed, 1.5)
    seconds = length / speed + 0.45 * RESPONSE * pace * lacking + lacking * abs(lacking) * speed / (3 * ACCELERATION)
    if not gait.is_active:
        seconds += _SETTING_OFF + gait.posture_time
    seconds += max(abs(wrapped(cmath.phase(first) - place.heading)) - 0.7, 0) / TURN_RATE * pace
    for _, angle in route.turns():
        seconds += max(speed - corner_speed(angle), 0) ** 2 / (BRAKING * speed)
    return seconds + _STOPPING + speed / (10 * BRAKING) + _turn_time(cmath.phase(last), facing, 1.0) * pace


def _speed_for(seconds: float, gait: Gait, now: float, route: Route, facing: float | None) -> float:
    """The speed at which it takes that long, as far as there is one [m/s]."""
    low, high = _SLOWEST * gait.anatomy.pace, TOP_SPEED * gait.anatomy.pace
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if travel_time(middle, gait, now, route, facing) > seconds else (low, middle)
    return high


def _turn_time(heading: float, facing: float | None, free: float) -> float:
    """What a turn on the spot adds [s]. One of less than `free` [rad] is made on the way."""
    angle = 0.0 if facing is None else abs(wrapped(facing - heading))
    return TURN_LAG / 2 + angle / TURN_RATE if angle > free else 0.0
