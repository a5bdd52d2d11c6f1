"""Local navigation: small automata that each turn an outlook into a wish, and the controller that chooses one."""

import cmath
from typing import Protocol

import numpy as np

from realizer.body.quaternion import Array
from realizer.locomotion.navigation.avoiding import AvoidObstacle
from realizer.locomotion.navigation.outlook import APART, CLEARANCE, Outlook, Wish
from realizer.scene.floor import Spots, unit

_WALL_DISTANCE, _WIDEST_CORRIDOR = 0.55, 1.7
"""[m]"""
_HEADWAY = 0.5
"""A follower stays this much further behind than it is to stop [s]."""
_ALONG = 1.3
"""A wall is something that goes on beside the way for this far [m]."""


class Automaton(Protocol):
    name: str

    def wish(self, outlook: Outlook) -> Wish | None:
        """None if it does not apply."""
        ...


class GoToGoal:
    """Along the route, and onto its end."""

    name = "go to the goal"

    def wish(self, outlook: Outlook) -> Wish:
        return _onto(outlook, outlook.route.end) or outlook.toward(outlook.aim())


class GetClosest:
    """Where the goal is too near a solid or a person to stand on: to the nearest spot that is not."""

    name = "get closest to the goal"

    def __init__(self) -> None:
        self._end = self._spot = complex("inf")

    def wish(self, outlook: Outlook) -> Wish | None:
        end, goal = outlook.route.end, outlook.goal
        if outlook.route.length > 1.2 or (
            goal.lacking(end) < 0.01 and _room(np.array([end]), outlook.solid, outlook)[0] > CLEARANCE
        ):
            return None
        if abs(end - self._end) > 0.12 or _room(np.array([self._spot]), outlook.solid, outlook)[0] < CLEARANCE - 0.02:
            grid = np.linspace(-0.25, 0.25, 21)
            spots = (end + grid[:, None] + 1j * grid).ravel()
            near = outlook.solid[np.abs(outlook.solid - end) < 0.4 + CLEARANCE]
            room = _room(spots, near, outlook)
            misses = np.abs(np.abs(spots - goal.nearest(end)) - goal.keep) + 0.1 * np.abs(spots - end)
            self._end, self._spot = end, complex(spots[(misses + 10 * (CLEARANCE - room).clip(0)).argmin()])
        return _onto(outlook, self._spot)


class FollowWall:
    """Along a wall that the route would brush, at a distance from it."""

    name = "follow a wall"

    def wish(self, outlook: Outlook) -> Wish | None:
        for side, wall in zip((1, -1), _walls(outlook, _WALL_DISTANCE + 0.05), strict=True):
            if wall:
                aim = wall[0] - side * 1j * wall[1] * _WALL_DISTANCE
                return outlook.toward(aim) if outlook.is_straight(aim, CLEARANCE + 0.1) else None
        return None


class FollowCorridor:
    """Down the middle between two walls."""

    name = "follow a corridor"

    def wish(self, outlook: Outlook) -> Wish | None:
        left, right = _walls(outlook, _WIDEST_CORRIDOR - CLEARANCE)
        if not (left and right and abs(left[0] - right[0]) < _WIDEST_CORRIDOR):
            return None
        aim = (left[0] + right[0]) / 2
        return outlook.toward(aim) if outlook.is_straight(aim, CLEARANCE) else None


class FollowGuide:
    """After someone who is going somewhere: at that person's pace, and at the distance to keep."""

    name = "follow a guide"

    def wish(self, outlook: Outlook) -> Wish | None:
        goal, guide = outlook.goal, outlook.people.get(outlook.goal.id)
        if not goal.leads:
            return None
        way = goal.spot - outlook.spot
        if guide is None or not outlook.is_straight(goal.stop_for(outlook.spot), CLEARANCE + 0.1):
            return outlook.toward(outlook.aim(), min(outlook.speed, outlook.route.length))
        speed = (guide.velocity / unit(way or 1)).real + 0.9 * (
            goal.lacking(outlook.spot) - _HEADWAY * abs(outlook.body.velocity)
        )
        return outlook.toward(goal.spot, min(speed, 1.15 * outlook.speed) if speed > 0.15 else 0.0)


class Controller:
    """The first automaton that applies has its way, unless something is in that way."""

    def __init__(self) -> None:
        self._in_turn: tuple[Automaton, ...] = FollowGuide(), GetClosest(), FollowCorridor(), FollowWall(), GoToGoal()
        self._avoiding = AvoidObstacle()
        self.active = GoToGoal.name

    def wish(self, outlook: Outlook) -> Wish:
        self.active, wish = next((each.name, wish) for each in self._in_turn if (wish := each.wish(outlook)))
        if instead := self._avoiding.instead_of(wish, outlook):
            self.active, wish = self._avoiding.name, instead
        return wish


def _onto(outlook: Outlook, spot: complex) -> Wish | None:
    """The last step or two, if the spot is that near."""
    near = abs(spot - outlook.spot) < 0.25 + 0.42 * abs(outlook.body.velocity) and outlook.route.length < 2
    if near and outlook.is_straight(spot, CLEARANCE - 0.02):
        return outlook.toward(spot, min(outlook.speed, 2 * abs(spot - outlook.spot)))._replace(spot=spot)
    return None


def _room(spots: Spots, solid: Spots, outlook: Outlook) -> Array:
    """From each spot to the nearest solid [m]. One who stands there counts as a solid of the size to keep off."""
    standing = np.array([seen.spot for seen in outlook.people.values() if seen.stands], complex)
    distances = np.abs(spots[:, None] - solid), np.abs(spots[:, None] - standing) - (APART + 0.03 - CLEARANCE)
    room: Array = np.hstack(distances).min(axis=1, initial=np.inf)
    return room


def _walls(outlook: Outlook, within: float) -> list[tuple[complex, complex] | None]:
    """On the left and on the right of a straight stretch of route: a point of a wall ahead, and its direction."""
    route = outlook.route
    way = route.ahead(_ALONG + 0.4) - route.corners[0]
    if abs(way) < _ALONG + 0.37:
        return [None, None]
    own, walls = (outlook.seen - outlook.spot) / unit(way), list[tuple[complex, complex] | None]()
    beside = own[(own.real > 0) & (own.real < _ALONG) & (np.abs(own.imag) < within)]
    for points in (beside[beside.imag > 0], beside[beside.imag < 0]):
        points = np.sort(points)
        line = complex(points[-1] - points[0]) if len(points) > 3 else 0j
        is_wall = line.real > 0.6 * _ALONG and abs(cmath.phase(line)) < 0.3 and np.diff(points.real).max() < 0.35
        is_wall = is_wall and np.abs(((points - points[0]) / unit(line)).imag).max() < 0.06
        ahead = complex(points[0]) + line * (_ALONG - points[0].real) / line.real if is_wall else 0j
        walls.append((outlook.spot + complex(ahead) * unit(way), unit(line) * unit(way)) if is_wall else None)
    return walls
