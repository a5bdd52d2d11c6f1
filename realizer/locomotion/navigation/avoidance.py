"""Local collision avoidance: of a fan of velocities, the nearest to the wanted one that touches nothing."""

import cmath
from functools import lru_cache

import numpy as np

from realizer.body.quaternion import Array
from realizer.locomotion.gait.gait import Gait
from realizer.locomotion.navigation.steering import APART, CLEARANCE, Steering, SteeringContext
from realizer.scene.floor import Spots, unit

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


class ObstacleAvoidance:
    """Overrides steering that would touch something. It remembers its last choice, and so keeps to one side."""

    def __init__(self, gait: Gait) -> None:
        self._gait = gait
        self._last: complex | None = None

    def instead_of(self, wanted: Steering, context: SteeringContext) -> Steering | None:
        """None if nothing is in the way of what is `wanted`."""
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


@lru_cache(maxsize=32)
def _response(seconds: float) -> tuple[Array, Array, Array]:
    """The way that each unit of velocity, acceleration and wanted velocity adds, if the jerk is least."""
    u = np.minimum(_LOOKAHEAD / seconds, 1)
    steered = seconds * (u**3 - u**4 / 2) + np.maximum(_LOOKAHEAD - seconds, 0)
    return _LOOKAHEAD - steered, seconds**2 * (u**2 / 2 - 2 * u**3 / 3 + u**4 / 4), steered
