"""The automaton that avoids obstacles: of a fan of velocities, the nearest to the wish that touches nothing."""

import cmath

import numpy as np

from realizer.body.quaternion import Array
from realizer.locomotion.navigation.outlook import APART, CLEARANCE, FORESEEN, Outlook, Wish
from realizer.scene.floor import Spots, unit

_TURNS = np.radians([0, -8, 8, -17, 17, -28, 28, -42, 42, -60, 60, -85, 85])
_FAN = np.concatenate([(np.array([[1.0], [0.65], [0.33]]) * np.exp(1j * _TURNS)).ravel(), [0]])
_COMFORT = 0.9
"""People like to pass each other at this distance [m]."""
_KEEP_RIGHT = 0.12
"""Others are taken to be this much further to the left [m], so that two who meet turn the same way."""
_URGENCY = 1 / (0.4 + FORESEEN) ** 2


class AvoidObstacle:
    """It remembers its last choice, and so keeps to the side that it has taken."""

    name = "avoid an obstacle"

    def __init__(self) -> None:
        self._last: complex | None = None

    def instead_of(self, wish: Wish, outlook: Outlook) -> Wish | None:
        """None if nothing is in the way of the wish."""
        last, self._last = self._last, None
        ahead = unit(wish.velocity) or outlook.body.place.ahead
        if wish.spot is None:
            in_the_way = _dangers(np.array([wish.velocity]), ahead, outlook)[0] > 0
        else:
            others = (seen for name, seen in outlook.people.items() if name != outlook.goal.id)
            in_the_way = any(abs(seen.spot_at(outlook.now + 0.5) - wish.spot) < APART - 0.06 for seen in others)
        if not in_the_way:
            return None
        speed = max(abs(wish.velocity), 0.5)
        velocities = _FAN * ahead * speed
        costs = _dangers(velocities, ahead, outlook) + np.abs((velocities - wish.velocity) / speed) ** 2
        if last is not None:
            costs += 0.3 * np.abs((velocities - last) / speed) ** 2
        self._last = complex(velocities[costs.argmin()])
        # At a walk one faces where one goes. A slow step aside is taken facing the way.
        facing = self._last + 0.25 * ahead * (abs(self._last) < 0.5)
        return Wish(self._last, cmath.phase(facing) if self._last else wish.heading)


def _dangers(velocities: Spots, ahead: complex, outlook: Outlook) -> Array:
    """0 for each that keeps its distances. Where the body is too near already, it is enough to come no nearer."""
    paths = outlook.paths(velocities)
    lacking = np.maximum(min(CLEARANCE, outlook.room - 0.002) - outlook.from_solids(paths), 0)
    dangers: Array = 20 * (lacking > 0) + 2000 * lacking
    if outlook.people:
        ways = outlook.from_people(paths)
        now = np.array([[abs(seen.spot_at(outlook.now) - outlook.spot) - 1e-6] for seen in outlook.people.values()])
        strangers = np.array([[name != outlook.goal.id] for name in outlook.people])
        touching = np.maximum(np.minimum(APART, now) - np.abs(ways), 0)
        crowding = np.maximum(np.minimum(_COMFORT, now - _KEEP_RIGHT) - np.abs(ways + _KEEP_RIGHT * 1j * ahead), 0)
        dangers += ((80 * touching * _URGENCY + 6 * crowding * strangers / (1 + FORESEEN)).max(axis=2)).sum(axis=1)
    return dangers
