"""Steering behaviors (the manual's automata): each turns what a walker sees into a velocity, if it applies."""

import cmath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from realizer.body.quaternion import Array
from realizer.locomotion.navigation.route import Goal, Route
from realizer.locomotion.vision.perception import Sighting
from realizer.scene.floor import Place, Spots, unit

CLEARANCE = 0.255
"""The least distance from the body's centre to a solid [m]."""
APART = 0.64
"""Likewise to the centre of a person."""

_WALL_DISTANCE, _WIDEST_CORRIDOR = 0.55, 1.7
"""[m]"""
_HEADWAY = 0.5
"""A follower stays this much further behind than it is to stop [s]."""
_ALONG = 1.3
"""A wall is something that goes on beside the way for this far [m]."""


class Steering(NamedTuple):
    """The velocity and heading that the gait is given."""

    velocity: complex
    heading: float
    spot: complex | None = None
    """With this, they come to rest there."""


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


def go_to_goal(context: SteeringContext) -> Steering:
    """Along the route, and onto its end. It always applies."""
    return _onto(context, context.route.end) or context.toward(context.aim())


class GetClosest:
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


def follow_wall(context: SteeringContext) -> Steering | None:
    """Along a wall that the route would brush, at a distance from it."""
    for side in (1, -1):
        if wall := _wall(context, side, _WALL_DISTANCE + 0.05):
            point, direction = wall
            aim = point - side * 1j * direction * _WALL_DISTANCE
            return context.toward(aim) if context.is_clear(aim, CLEARANCE + 0.1) else None
    return None


def follow_corridor(context: SteeringContext) -> Steering | None:
    """Down the middle between two walls."""
    left = _wall(context, 1, _WIDEST_CORRIDOR - CLEARANCE)
    right = left and _wall(context, -1, _WIDEST_CORRIDOR - CLEARANCE)
    if not (left and right and abs(left[0] - right[0]) < _WIDEST_CORRIDOR):
        return None
    aim = (left[0] + right[0]) / 2
    return context.toward(aim) if context.is_clear(aim, CLEARANCE) else None


def follow_guide(context: SteeringContext) -> Steering | None:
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
