"""Where a walk is to end, and the polyline on the floor that is_moving there."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from realizer.scene.floor import Spots, clamped, unit

ARM_LENGTH = 0.6
"""How far from a solid a walk ends, unless it says otherwise [m]."""
TALKING_DISTANCE = 1.1
"""Likewise from a person, between the two centres."""

BRAKING = 1.5
"""The deceleration that a walker plans with [m/s^2]."""
_SHARPEST = 0.75
"""The speed round a right angle [m/s]."""


class Goal(NamedTuple):
    """The point, solid or person that a walker goes to. Spots are as in `scene.floor`."""

    spot: complex
    keep: float = 0.0
    """The distance at which to stop [m]."""
    extent: complex = 0j
    """From the centre of a solid to its far corner."""
    id: int = 0
    """That of a solid or a person, as it is seen."""
    is_moving: bool = False
    """It is a person who is going somewhere."""

    def nearest(self, spot: complex) -> complex:
        """The goal's spot that is nearest to another."""
        return self.spot + clamped(spot - self.spot, self.extent)

    def remaining(self, spot: complex) -> float:
        """How much nearer one has to come from this spot [m]."""
        return abs(spot - self.nearest(spot)) - self.keep

    def stop_for(self, spot: complex) -> complex:
        """Where to stand, for one who comes straight from this spot."""
        nearest = self.nearest(spot)
        return nearest + unit(spot - nearest) * self.keep


class Route:
    """The corners that a walker has yet to pass. Beyond the first `searched` of them it is a guess."""

    def __init__(self, corners: Sequence[complex], searched: int | None = None) -> None:
        self.corners = [corners[0], *(b for a, b in pairwise(corners) if abs(b - a) > 1e-6)]
        """The first is the point of the route that the walker has come to."""
        self.searched_end = None if searched is None else corners[searched - 1]

    @property
    def end(self) -> complex:
        return self.corners[-1]

    @property
    def length(self) -> float:
        return sum(abs(b - a) for a, b in pairwise(self.corners))

    def advance(self, spot: complex) -> None:
        """Drop what lies behind the point that is nearest to `spot`, of the next metre and a half."""
        best, passed = (abs(spot - self.corners[0]), 0, self.corners[0]), 0.0
        for index, (a, b) in enumerate(pairwise(self.corners)):
            along = min(max(((spot - a) / unit(b - a)).real, 0.0), abs(b - a), 1.5 - passed)
            if abs(spot - (point := a + unit(b - a) * along)) <= best[0] + 1e-9:
                best = abs(spot - point), index, point
            if (passed := passed + abs(b - a)) >= 1.5:
                break
        _, index, point = best
        rest = self.corners[index + 1 :]
        self.corners = rest if rest and abs(rest[0] - point) < 1e-6 else [point, *rest]

    def ahead(self, distance: float) -> complex:
        """The point so far along it; or its end."""
        for a, b in pairwise(self.corners):
            if distance <= abs(b - a):
                return a + unit(b - a) * distance
            distance -= abs(b - a)
        return self.end

    def turns(self) -> Iterator[tuple[float, float]]:
        """How far off each corner is [m], and how sharp [rad]."""
        distance = 0.0
        for a, b, c in zip(self.corners, self.corners[1:], self.corners[2:], strict=False):
            distance += abs(b - a)
            yield distance, abs(cmath.phase((c - b) / (b - a)))

    def safe_speed(self) -> float:
        """From which one can brake for every corner [m/s]."""
        speeds = (math.sqrt(corner_speed(angle) ** 2 + 2 * BRAKING * max(far - 0.5, 0)) for far, angle in self.turns())
        return min(speeds, default=math.inf)

    def passes(self, spots: Spots, distance: float) -> bool:
        """Whether it comes within `distance` [m] of any of these."""
        corners = np.array(self.corners)
        ways = np.append(np.diff(corners), 1e-9)
        own = (spots[:, None] - corners) / ways
        return bool((np.abs((own - own.real.clip(0, 1)) * ways) < distance).any())


def corner_speed(angle: float) -> float:
    """The speed at which a corner of this angle [rad] can be taken [m/s]."""
    return _SHARPEST * math.pow(math.pi / 2 / max(angle, 0.01), 0.8)
