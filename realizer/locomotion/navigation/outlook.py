"""What local navigation goes by at one moment, and what would come of each wish."""

import cmath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from realizer.body.quaternion import Array
from realizer.locomotion.navigation.goal import Goal
from realizer.locomotion.navigation.route import Route
from realizer.locomotion.vision.people import Sighting
from realizer.scene.floor import Place, Spots, unit

CLEARANCE = 0.255
"""The least distance from the body's centre to a solid [m]."""
APART = 0.64
"""Likewise to the centre of a person."""
FORESEEN = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.25, 1.5, 1.75, 2.0, 2.3, 2.6])
"""The times ahead at which a wish is tried [s]."""
_FOR_SOLIDS = 9
"""Solids need only be foreseen for as long as it takes to stop."""


class Body(NamedTuple):
    """The walker's own motion, as in `scene.floor`."""

    place: Place
    velocity: complex
    acceleration: complex
    response: float
    """The time in which it takes on a new velocity [s]."""


class Wish(NamedTuple):
    """What the legs are to do."""

    velocity: complex
    heading: float
    spot: complex | None = None
    """With this, they come to rest there."""


@dataclass(frozen=True, slots=True, eq=False)
class Outlook:
    """Times are from now [s]."""

    now: float
    body: Body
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
        return self.body.place.spot

    def toward(self, aim: complex, speed: float | None = None) -> Wish:
        way = aim - self.spot
        return Wish(unit(way) * (self.speed if speed is None else speed), cmath.phase(way or self.body.place.ahead))

    def aim(self) -> complex:
        """The furthest of some points ahead on the route to which the way is straight."""
        reach = 0.55 + 0.5 * abs(self.body.velocity)
        points = [self.route.ahead(share * reach) for share in (1.0, 0.7, 0.45, 0.25)]
        return next((point for point in points if self.is_straight(point, CLEARANCE + 0.04)), points[-2])

    def is_straight(self, aim: complex, clearance: float) -> bool:
        """Whether the line to `aim` keeps this clearance, or as much as the body has now."""
        way = aim - self.spot or 1e-9
        own = (self.solid - self.spot) / way
        passing = np.abs((own - own.real.clip(0, 1)) * way).min(initial=np.inf)
        return bool(passing >= min(clearance, self.room - 0.005))

    @property
    def room(self) -> float:
        """To the nearest solid [m]."""
        return float(np.abs(self.solid - self.spot).min(initial=np.inf))

    def paths(self, velocities: Spots) -> Spots:
        """(wishes, times): where each would take the body. None is followed further than the route is long."""
        coasting, pushing, wishing = _response(self.body.response)
        ways = self.body.velocity * coasting + self.body.acceleration * pushing + velocities[:, None] * wishing
        most = self.route.length + abs(self.route.corners[0] - self.spot) + 10 * self.goal.leads
        paths: Spots = self.spot + ways * np.minimum(1, most / (np.abs(ways) + 1e-9))
        return paths

    def from_solids(self, paths: Spots) -> Array:
        """How near each path comes to a solid [m]."""
        early = (paths[:, :_FOR_SOLIDS] - self.spot).astype(np.complex64)
        solid = (self.solid - self.spot).astype(np.complex64)
        solid = solid[np.abs(solid) < np.abs(early).max() + 2 * CLEARANCE]
        least: Array = np.abs(early[..., None] - solid).min(axis=(1, 2), initial=np.inf)
        return least

    def from_people(self, paths: Spots) -> Spots:
        """(wishes, people, times): the way from each path to each person, who is taken to go straight on."""
        theirs = [seen.spot_at(self.now) + seen.velocity * FORESEEN for seen in self.people.values()]
        ways: Spots = np.reshape(theirs, (-1, len(FORESEEN))) - paths[:, None]
        return ways


@lru_cache(maxsize=32)
def _response(seconds: float) -> tuple[Array, Array, Array]:
    """The way that each unit of velocity, acceleration and wished velocity adds, if the jerk is least."""
    u = np.minimum(FORESEEN / seconds, 1)
    wishing = seconds * (u**3 - u**4 / 2) + np.maximum(FORESEEN - seconds, 0)
    return FORESEEN - wishing, seconds**2 * (u**2 / 2 - 2 * u**3 / 3 + u**4 / 4), wishing
