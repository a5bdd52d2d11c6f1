"""Keeping a route up to date: when to search again, and what to look at again before giving up."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from realizer.locomotion.navigation.route import Goal, Route
from realizer.locomotion.navigation.search import HORIZON, SLICE, KnownScene, Work, search
from realizer.locomotion.vision.memory import Leaves, MemoryUpdate
from realizer.locomotion.vision.perception import Perception
from realizer.locomotion.vision.sight import Ids
from realizer.scene.floor import Spots
from realizer.scene.targets import FLOOR

_TOO_NEAR = 0.4
"""A solid that turns up this near to the route [m] calls for a new search."""
_MUCH_GONE = 25
"""So many erased cells may have opened a shorter way."""
_BETWEEN_SEARCHES = 0.3
"""The least time from one search to the next [s]."""
_BEGUN = np.arange(0.1, 1.05, 0.1).tolist()
"""This much of a route [m] is as good as walked."""
_JUST_SEEN, _QUICK_CHECK = 1.0, 15.0
"""With no way, it goes to look again at what it has not seen within the first [s]; and once more, if that took less
than the second."""
_TALL = 1.3
"""Nobody reaches over a solid that is higher than this [m]."""
_MOVABLE = 2.5
"""What is no longer than this [m] may have been moved since it was seen."""


class RoutePlanner:
    """Searches and replans the route of one walk, which began at `now`. Times are the world's [s]."""

    def __init__(self, perception: Perception, now: float) -> None:
        self.route: Route | None = None
        self.lost_since = inf
        """From when there has been no way."""
        self.blocked_spots: list[complex] = []
        """Spots that looked passable, and were not."""
        self._perception, self._began = perception, now
        self._searching: Work[Route | None] | None = None
        self._searched, self._recheck_from = -inf, inf
        self._is_stale, self._gone, self._rechecks = True, 0, 0
        self._unchecked: Spots = np.empty(0, complex)
        self._goal: Goal | None = None
        self._standing: dict[int, complex] = {}

    @property
    def is_up_to_date(self) -> bool:
        """Whether the route takes in all that has been seen."""
        return not (self._is_stale or self._searching)

    def check_route(self, update: MemoryUpdate, spot: complex, goal: Goal) -> None:
        """After a look from `spot`: note whether the route has to be searched again."""
        self._gone += update.gone
        self._unchecked = np.append(self._unchecked, update.solid)
        route, old = self.route, self._goal
        if route is None or old is None or self._searching:
            self._is_stale |= route is None and not self._searching and self._gone > 0
            return
        standing = self._standing_people(goal)
        come = [where for name, where in standing.items() if abs(where - self._standing.get(name, inf)) > 0.2]
        self._is_stale |= (
            abs(goal.spot - old.spot) + abs(goal.extent - old.extent) > (0.2 if goal.is_moving else 0.01)
            or self._gone > _MUCH_GONE
            or abs(route.corners[0] - spot) > 0.7
            or (route.searched_end is not None and abs(route.searched_end - spot) < HORIZON / 2)
            or bool(self._standing.keys() - standing.keys())
            or route.passes(self._unchecked, _TOO_NEAR)
            or route.passes(np.array(come, complex), 2 * _TOO_NEAR)
        )
        self._unchecked = self._unchecked[:0]

    def mark_blocked(self, spot: complex) -> None:
        self.blocked_spots.append(spot)
        self._is_stale = True

    def search_slice(self, now: float, spot: complex, goal: Goal) -> None:
        """Do a slice of searching, if any is called for."""
        if self._searching is None and self._is_stale and now >= self._searched + _BETWEEN_SEARCHES:
            same = self.route if self._goal and abs(goal.spot - self._goal.spot) < 0.5 else None
            begun = np.array([same.ahead(distance) for distance in _BEGUN] if same else [], complex)
            self._searched, self._is_stale, self._gone, self._goal = now, False, 0, goal
            self._searching = self._search(now, spot, goal, begun)
        if self._searching:
            try:
                done = 0
                while done < SLICE:
                    done += next(self._searching)
            except StopIteration as stop:
                self._searching, self.route = None, stop.value
                self.lost_since = inf if self.route else min(self.lost_since, now)

    def _search(self, now: float, spot: complex, goal: Goal, begun: Spots) -> Work[Route | None]:
        """Round the people who stand; failing that, up to them; failing that, to see if what blocks is still there."""
        self._standing, self._unchecked = self._standing_people(goal), self._unchecked[:0]
        leaves = self._perception.memory.around(spot, 2 * HORIZON)
        while True:
            known = self._known_scene(leaves, goal)
            route = yield from search(spot, goal, known, begun)
            if route is None and self._standing:
                route = yield from search(spot, goal, known._replace(people=known.people[:0]), begun)
            if route or self._rechecks == 2 or now > self._recheck_from + _QUICK_CHECK:
                return route
            self._rechecks, self._recheck_from = self._rechecks + 1, now - _JUST_SEEN

    def _standing_people(self, goal: Goal) -> dict[int, complex]:
        return {name: seen.spot for name, seen in self._perception.people.items() if seen.stands and name != goal.id}

    def _known_scene(self, leaves: Leaves, goal: Goal) -> KnownScene:
        spots, ids, seen = leaves["spot"], leaves["id"], leaves["seen"]
        solid = ids != FLOOR
        if self._recheck_from < inf:
            solid &= (seen >= self._began) & ((seen >= self._recheck_from) | ~_is_movable(spots, ids))
        tall = spots[solid & (leaves["height"] > _TALL) & (ids != goal.id)]
        people = np.array(list(self._standing.values()), complex)
        return KnownScene(np.append(spots[solid], self.blocked_spots), tall, spots[ids == FLOOR], people)


def _is_movable(spots: Spots, ids: Ids) -> NDArray[np.bool_]:
    """For each point, whether its object is small. Evenly spread points vary by a twelfth of their length squared."""
    _, objects, counts = np.unique(ids, return_inverse=True, return_counts=True)
    spread = sum(
        np.bincount(objects, part**2) / counts - (np.bincount(objects, part) / counts) ** 2
        for part in (spots.real, spots.imag)
    )
    movable: NDArray[np.bool_] = np.asarray(spread)[objects] < _MOVABLE**2 / 12
    return movable
