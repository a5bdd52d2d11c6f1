"""Points and directions on the floor, as complex numbers `z + x i` [m].

A direction's phase is then its heading: 0 along +Z, and growing to the left. Times `1j` turns it left.
"""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.jit.kernels import compiled
from realizer.body.quaternion import Array
from realizer.body.vector import Vector

Spots = NDArray[np.complex128]


class Place(NamedTuple):
    """Where a body stands, and its heading [rad]. Its own space has its origin there, and +Z ahead."""

    spot: complex = 0j
    heading: float = 0.0

    @property
    def ahead(self) -> complex:
        return cmath.rect(1.0, self.heading)

    def to_world(self, own: complex) -> complex:
        """From its own space to the world."""
        return self.spot + own * self.ahead

    def to_local(self, spot: complex) -> complex:
        """From the world to its own space."""
        return local_spot(self, spot)

    def point_to_local(self, point: Array) -> tuple[float, float, float]:
        """A point (x, y, z) of the world in its own space."""
        x, y, z = point.tolist()
        return local_point(self, (x, y, z))

    def vector_to_local(self, vector: Array) -> Array:
        """A direction (x, y, z) of the world in its own axes."""
        return above(under(vector) / self.ahead, vector[1])


@compiled
def local_spot(place: Place, spot: complex) -> complex:
    """From the world to the own space of a place."""
    return (spot - place.spot) / cmath.rect(1.0, place.heading)


@compiled
def local_point(place: Place, point: Vector) -> Vector:
    """The same for a point (x, y, z)."""
    own = local_spot(place, complex(point[2], point[0]))
    return own.imag, point[1], own.real


def under(point: Sequence[float] | Array) -> complex:
    """The spot under a point (x, y, z)."""
    return complex(point[2], point[0])


def above(spot: complex, height: float = 0.0) -> Array:
    """The point (x, y, z) at a height above a spot."""
    return np.array([spot.imag, height, spot.real])


def unit(vector: complex) -> complex:
    """At unit length; zero stays zero."""
    return vector / abs(vector) if vector else 0j


def wrapped(angle: float) -> float:
    """The same turn, the short way round."""
    return math.remainder(angle, math.tau)


def clamped(spot: complex, corner: complex) -> complex:
    """The nearest spot in the rectangle from `-corner` to `corner`."""
    return complex(min(max(spot.real, -corner.real), corner.real), min(max(spot.imag, -corner.imag), corner.imag))
