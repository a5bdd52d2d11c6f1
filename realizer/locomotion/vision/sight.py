"""What a walker sees: a small panorama in which a pixel holds an object's id and its distance.

It turns with the head and stays level, so each column is an upright plane. Rays meet objects on the floor plan first,
and only those that meet are followed row by row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array
from realizer.scene.floor import Place, Spots
from realizer.scene.targets import FLOOR, NOTHING, Cylinder, Solids

COLUMNS, ROWS = 96, 32
FIELD = np.radians(160)
"""From the left edge to the right."""
TOP, BOTTOM = np.radians(35), np.radians(-85)
RANGE = 10.0
"""How far it sees [m]."""
PERSON_RADIUS = 0.25
"""People are seen as upright cylinders of this radius [m]."""

_BEARINGS = FIELD * (0.5 - (np.arange(COLUMNS) + 0.5) / COLUMNS)
_SLOPES = np.tan(TOP + (BOTTOM - TOP) * (np.arange(ROWS) + 0.5) / ROWS)

Ids = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Image:
    """What an eye at a place and `height` [m] sees. The arrays are (columns, rows), from the top left."""

    eye: Place
    height: float
    ids: Ids
    distances: Array
    """Along the floor [m]; infinity where there is nothing."""

    @cached_property
    def rays(self) -> Spots:
        """The direction of each column."""
        return _rays(self.eye)

    @cached_property
    def heights(self) -> Array:
        """Of what each pixel shows [m]."""
        heights: Array = self.height + _SLOPES * self.distances
        return heights

    def project(self, spots: Spots, heights: Array) -> tuple[Array, Array, Array]:
        """The column and row, as fractions, in which points would be seen; and their distances."""
        own = (spots - self.eye.spot) / self.eye.ahead
        distances = np.abs(own)
        rows = (np.arctan2(heights - self.height, distances) - TOP) * (ROWS / (BOTTOM - TOP))
        return (0.5 - np.angle(own) / FIELD) * COLUMNS - 0.5, rows - 0.5, distances


def see(eye: Place, height: float, solids: Solids, people: Sequence[Cylinder]) -> Image:
    """The image of an eye at this place and `height` [m]. A box in which it stands is not seen."""
    rays = _rays(eye)
    floor = np.where(_SLOPES < 0, -height / _SLOPES, np.inf)
    distances = np.tile(np.where(floor < RANGE, floor, np.inf), (COLUMNS, 1))
    ids = np.where(distances < RANGE, FLOOR, NOTHING)

    near, far = _through_boxes(eye.spot, rays, solids)
    names, bottoms, tops = solids.ids, solids.lows[:, 1], solids.highs[:, 1]
    if people:
        enters, leaves = _through_discs(eye.spot, rays, np.array([person.spot for person in people]))
        near, far = np.hstack([near, enters]), np.hstack([far, leaves])
        names = np.append(names, [person.id for person in people])
        bottoms, tops = np.append(bottoms, np.zeros(len(people))), np.append(tops, [p.height for p in people])
    columns, things = np.nonzero((near > 0) & (near < far) & (near < RANGE))
    if len(columns):
        low, high = ((levels[things, None] - height) / _SLOPES for levels in (bottoms, tops))
        hits = np.maximum(near[columns, things, None], np.minimum(low, high))
        hits[hits > np.minimum(np.minimum(far[columns, things, None], RANGE), np.maximum(low, high))] = np.inf
        met, firsts = np.unique(columns, return_index=True)
        distances[met] = np.minimum(distances[met], np.minimum.reduceat(hits, firsts))
        pairs, rows = np.nonzero((hits == distances[columns]) & (hits < np.inf))
        ids[columns[pairs], rows] = names[things[pairs]]
    return Image(eye, height, ids, distances)


def _rays(eye: Place) -> Spots:
    rays: Spots = np.exp(1j * (eye.heading + _BEARINGS))
    return rays


def _through_boxes(start: complex, rays: Spots, solids: Solids) -> tuple[Array, Array]:
    """(columns, boxes): where each ray enters each box's footprint, and where it leaves it."""
    per_x, per_z = (1 / np.where(part == 0, 1e-12, part)[:, None] for part in (rays.imag, rays.real))
    x0, x1 = ((corners[:, 0] - start.imag) * per_x for corners in (solids.lows, solids.highs))
    z0, z1 = ((corners[:, 2] - start.real) * per_z for corners in (solids.lows, solids.highs))
    return np.maximum(np.minimum(x0, x1), np.minimum(z0, z1)), np.minimum(np.maximum(x0, x1), np.maximum(z0, z1))


def _through_discs(start: complex, rays: Spots, centres: Spots) -> tuple[Array, Array]:
    own = (centres - start) / rays[:, None]
    half = np.sqrt(np.maximum(PERSON_RADIUS**2 - own.imag**2, 0))
    return own.real - half, own.real + half
