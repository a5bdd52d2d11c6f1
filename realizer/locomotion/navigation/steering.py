"""Steering behaviors, here called automata, and collision avoidance: from what a walker sees to a velocity."""

import cmath
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body.quaternion import Array
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.navigation.route import Goal, Route
from realizer.locomotion.vision.perception import Sighting
from realizer.scene.floor import Place, Spots, unit

CLEARANCE = 0.255
"""The least distance from the body's centre to a solid [m]."""
APART = 0.64
"""Likewise to the centre of a person."""

_WALL_DISTANCE, _WIDEST_CORRIDOR = 0.55, 1.7
"""How far it keeps from a wall that it follows, and how far apart a corridor's walls are at most [m]."""
_HEADWAY = 0.5
"""A follower stays this much further behind than it is to stop [s]."""
_ALONG = 1.3
"""A wall is something that goes on beside the way for this far [m]."""

_TURNS = np.radians([0, -8, 8, -17, 17, -28, 28, -42, 42, -60, 60, -85, 85])
_FAN = np.concatenate([(np.array([[1.0], [0.65], [0.33]]) * np.exp(1j * _TURNS)).ravel(), [0]])
_COMFORT = 0.9
"""People like to pass each other at this distance [m]."""
_KEEP_RIGHT = 0.12
"""Others are taken to be this much further to the left [m], so that two who meet turn the same way."""
_LOOKAHEAD = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.25, 1.5, 1.75, 2.0, 2.3, 2.6])
"""The times ahead at which a velocity is tried [s]."""
_FOR_SOLIDS = 9
"""So many of them are tried against solids: as long as it takes to stop."""
_URGENCY = 1 / (0.4 + _LOOKAHEAD) ** 2


class Steering(NamedTuple):
    """The velocity and heading that the gait is given."""

    velocity: complex
    heading: float
    spot: complex | None = None
    """If given, it comes to rest there."""


@dataclass(frozen=True, eq=False)
class SteeringContext:
    """What a walker knows at one moment, for steering to go by. Spots and velocities are as in `scene.floor`."""

    now: float
    place: Place
    velocity: complex
    goal: Goal
    route: Route
    speed: float
    """At which it would like to go [m/s]."""
    seen: Spots
    """The nearest solid point in each column of the image."""
    solid: Spots
    """Those, and the remembered ones right beside and behind the body."""
    people: Mapping[int, Sighting]

    @property
    def spot(self) -> complex:
        return self.place.spot

    def toward(self, aim: complex, speed: float | None = None) -> Steering:
        way = aim - self.spot
        return Steering(unit(way) * (self.speed if speed is None else speed), cmath.phase(way or self.place.ahead))

    def aim(self) -> complex:
        """The furthest of some points ahead on the route to which the way is straight."""
        reach = 0.55 + 0.5 * abs(self.velocity)
        points = [self.route.ahead(share * reach) for share in (1.0, 0.7, 0.45, 0.25)]
        return next((point for point in points if self.is_clear(point, CLEARANCE + 0.04)), points[-2])

    def is_clear(self, aim: complex, clearance: float) -> bool:
        """Whether the line to `aim` keeps this clearance, or as much as the body has now."""
        way = aim - self.spot or 1e-9
        own = (self.solid - self.spot) / way
        passing = np.abs((own - own.real.clip(0, 1)) * way).min(initial=np.inf)
        return bool(passing >= min(clearance, self.room - 0.005))

    @cached_property
    def room(self) -> float:
        """To the nearest solid [m]."""
        return float(np.abs(self.solid - self.spot).min(initial=np.inf))


class SteeringController:
    """Lets the first automaton that applies steer, unless that would run into something."""

    def __init__(self, gait: Gait) -> None:
        self.automaton = "go to the goal"
        """The name of the one that steered last."""
        self._gait = gait
        self._automata: dict[str, Callable[[SteeringContext], Steering | None]] = {
            "follow a guide": _follow_guide,
            "get closest to the goal": _GetClosest(),
            "follow a corridor": _follow_corridor,
            "follow a wall": _follow_wall,
            "go to the goal": _go_to_goal,
        }
        self._last: complex | None = None
        """The velocity by which it last avoided something. Staying near it keeps the walker to one side."""

    def steer(self, context: SteeringContext) -> Steering:
        offers = ((name, automaton(context)) for name, automaton in self._automata.items())
        self.automaton, steering = next((name, steering) for name, steering in offers if steering)
        if instead := self._avoid(steering, context):
            self.automaton, steering = "avoid an obstacle", instead
        return steering

    def _avoid(self, wanted: Steering, context: SteeringContext) -> Steering | None:
        """Of a fan of velocities, the nearest to the `wanted` that touches nothing; None if nothing is in the way."""
        last, self._last = self._last, None
        ahead = unit(wanted.velocity) or context.place.ahead
        if wanted.spot is None:
            in_the_way = self._collision_costs(np.array([wanted.velocity]), ahead, context)[0] > 0
        else:
            others = (seen for name, seen in context.people.items() if name != context.goal.id)
            in_the_way = any(abs(seen.spot_at(context.now + 0.5) - wanted.spot) < APART - 0.06 for seen in others)
        if not in_the_way:
            return None
        speed = max(abs(wanted.velocity), 0.5)
        velocities = _FAN * ahead * speed
        costs = self._collision_costs(velocities, ahead, context) + np.abs((velocities - wanted.velocity) / speed) ** 2
        if last is not None:
            costs += 0.3 * np.abs((velocities - last) / speed) ** 2
        self._last = complex(velocities[costs.argmin()])
        # At a walk one faces where one goes. A slow step aside is taken facing the way.
        facing = self._last + 0.25 * ahead * (abs(self._last) < 0.5)
        return Steering(self._last, cmath.phase(facing) if self._last else wanted.heading)

    def _collision_costs(self, velocities: Spots, ahead: complex, context: SteeringContext) -> Array:
        """0 for each that keeps its distances. Where the body is too near already, it is enough to come no nearer."""
        paths, spot = self._paths(velocities, context), context.spot
        early, solid = (paths[:, :_FOR_SOLIDS] - spot).astype(np.complex64), (context.solid - spot).astype(np.complex64)
        solid = solid[np.abs(solid) < np.abs(early).max() + 2 * CLEARANCE]
        nearest = np.abs(early[..., None] - solid).min(axis=(1, 2), initial=np.inf)
        lacking = np.maximum(min(CLEARANCE, context.room - 0.002) - nearest, 0)
        costs: Array = 20 * (lacking > 0) + 2000 * lacking
        if people := context.people:  # They are taken to go straight on.
            theirs = np.array([seen.spot_at(context.now) + seen.velocity * _LOOKAHEAD for seen in people.values()])
            ways = theirs - paths[:, None]
            now = np.array([[abs(seen.spot_at(context.now) - spot) - 1e-6] for seen in people.values()])
            strangers = np.array([[name != context.goal.id] for name in people])
            touching = np.maximum(np.minimum(APART, now) - np.abs(ways), 0)
            crowding = np.maximum(np.minimum(_COMFORT, now - _KEEP_RIGHT) - np.abs(ways + _KEEP_RIGHT * 1j * ahead), 0)
            costs += (80 * touching * _URGENCY + 6 * crowding * strangers / (1 + _LOOKAHEAD)).max(axis=2).sum(axis=1)
        return costs

    def _paths(self, velocities: Spots, context: SteeringContext) -> Spots:
        """(velocities, times): where each would take the body. None is followed further than the route is long."""
        coasting, accelerating, steered = _response(round(self._gait.response(context.now, 0j), 1))
        acceleration, route = self._gait.path.acceleration(context.now), context.route
        ways = context.velocity * coasting + acceleration * accelerating + velocities[:, None] * steered
        most = route.length + abs(route.corners[0] - context.spot) + 10 * context.goal.is_moving
        paths: Spots = context.spot + ways * np.minimum(1, most / (np.abs(ways) + 1e-9))
        return paths


def _go_to_goal(context: SteeringContext) -> Steering:
    """Along the route, and onto its end. It always applies."""
    return _onto(context, context.route.end) or context.toward(context.aim())


class _GetClosest:
    """Where the goal is too near a solid or a person to stand on: to the nearest spot that is not, which it keeps."""

    def __init__(self) -> None:
        self._end = self._spot = complex("inf")

    def __call__(self, context: SteeringContext) -> Steering | None:
        end, goal, solid = context.route.end, context.goal, context.solid
        if context.route.length > 1.2:
            return None
        if goal.remaining(end) < 0.01 and _room(np.array([end]), solid, context)[0] > CLEARANCE:
            return None
        if abs(end - self._end) > 0.12 or _room(np.array([self._spot]), solid, context)[0] < CLEARANCE - 0.02:
            grid = np.linspace(-0.25, 0.25, 21)
            spots = (end + grid[:, None] + 1j * grid).ravel()
            room = _room(spots, solid[np.abs(solid - end) < 0.4 + CLEARANCE], context)
            misses = np.abs(np.abs(spots - goal.nearest(end)) - goal.keep) + 0.1 * np.abs(spots - end)
            self._end, self._spot = end, complex(spots[(misses + 10 * (CLEARANCE - room).clip(0)).argmin()])
        return _onto(context, self._spot)


def _follow_wall(context: SteeringContext) -> Steering | None:
    """Along a wall that the route would brush, at a distance from it."""
    for side in (1, -1):
        if wall := _wall(context, side, _WALL_DISTANCE + 0.05):
            point, direction = wall
            aim = point - side * 1j * direction * _WALL_DISTANCE
            return context.toward(aim) if context.is_clear(aim, CLEARANCE + 0.1) else None
    return None


def _follow_corridor(context: SteeringContext) -> Steering | None:
    """Down the middle between two walls."""
    left = _wall(context, 1, _WIDEST_CORRIDOR - CLEARANCE)
    right = left and _wall(context, -1, _WIDEST_CORRIDOR - CLEARANCE)
    if not (left and right and abs(left[0] - right[0]) < _WIDEST_CORRIDOR):
        return None
    aim = (left[0] + right[0]) / 2
    return context.toward(aim) if context.is_clear(aim, CLEARANCE) else None


def _follow_guide(context: SteeringContext) -> Steering | None:
    """After someone who is going somewhere: at that person's pace, and at the distance to keep."""
    goal, guide = context.goal, context.people.get(context.goal.id)
    if not goal.is_moving:
        return None
    if guide is None or not context.is_clear(goal.stop_for(context.spot), CLEARANCE + 0.1):
        return context.toward(context.aim(), min(context.speed, context.route.length))
    behind = goal.remaining(context.spot) - _HEADWAY * abs(context.velocity)
    speed = (guide.velocity / unit(goal.spot - context.spot or 1)).real + 0.9 * behind
    return context.toward(goal.spot, min(speed, 1.15 * context.speed) if speed > 0.15 else 0.0)


def _onto(context: SteeringContext, spot: complex) -> Steering | None:
    """The last step or two, if the spot is that near."""
    near = abs(spot - context.spot) < 0.25 + 0.42 * abs(context.velocity) and context.route.length < 2
    if near and context.is_clear(spot, CLEARANCE - 0.02):
        return context.toward(spot, min(context.speed, 2 * abs(spot - context.spot)))._replace(spot=spot)
    return None


def _room(spots: Spots, solid: Spots, context: SteeringContext) -> Array:
    """From each spot to the nearest solid [m]. One who stands there counts as a solid of the size to keep off."""
    standing = np.array([seen.spot for seen in context.people.values() if seen.stands], complex)
    distances = np.abs(spots[:, None] - solid), np.abs(spots[:, None] - standing) - (APART + 0.03 - CLEARANCE)
    room: Array = np.hstack(distances).min(axis=1, initial=np.inf)
    return room


def _wall(context: SteeringContext, side: int, within: float) -> tuple[complex, complex] | None:
    """On the left (1) or the right (-1) of a straight stretch of route: a point of a wall ahead, and its direction."""
    way = context.route.ahead(_ALONG + 0.4) - context.route.corners[0]
    if abs(way) < _ALONG + 0.37:
        return None
    own = (context.seen - context.spot) / unit(way)
    points = np.sort(own[(own.real > 0) & (own.real < _ALONG) & (side * own.imag > 0) & (side * own.imag < within)])
    line = complex(points[-1] - points[0]) if len(points) > 3 else 0j
    is_unbroken = line.real > 0.6 * _ALONG and abs(cmath.phase(line)) < 0.3 and np.diff(points.real).max() < 0.35
    if not is_unbroken or np.abs(((points - points[0]) / unit(line)).imag).max() >= 0.06:
        return None
    ahead = complex(points[0]) + line * (_ALONG - points[0].real) / line.real
    return context.spot + complex(ahead) * unit(way), unit(line) * unit(way)


@lru_cache(maxsize=32)
def _response(seconds: float) -> tuple[Array, Array, Array]:
    """The way that each unit of velocity, acceleration and wanted velocity adds, if the jerk is least."""
    u = np.minimum(_LOOKAHEAD / seconds, 1)
    steered = seconds * (u**3 - u**4 / 2) + np.maximum(_LOOKAHEAD - seconds, 0)
    return _LOOKAHEAD - steered, seconds**2 * (u**2 / 2 - 2 * u**3 / 3 + u**4 / 4), steered
