"""The people in an image: where each is, and how it has moved since it was last seen."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from realizer.locomotion.vision.sight import GIRTH, Image
from realizer.scene.floor import unit

_STANDING = 0.12
"""[m/s]"""
_KEPT_WALKING, _KEPT_STANDING = 1.2, 8.0
"""How long someone who is out of sight is taken to go on as before [s]."""
_SETTLED = 0.9
"""Someone who has not moved for this long [s] stands."""
_FASTEST = 4.0


class Sighting(NamedTuple):
    """Someone, when last seen."""

    time: float
    spot: complex
    velocity: complex
    moved: float
    """When it was last seen to move, or first seen."""

    def spot_at(self, time: float) -> complex:
        return self.spot + self.velocity * (time - self.time)

    @property
    def stands(self) -> bool:
        return self.time - self.moved > _SETTLED


def sightings(image: Image, now: float, earlier: Mapping[int, Sighting]) -> dict[int, Sighting]:
    """By id: those in the image, and those of the `earlier` that have only just left it."""
    people = {}
    for name, seen in earlier.items():
        if now - seen.time < (_KEPT_STANDING if seen.stands else _KEPT_WALKING) and not _would_show(image, seen, now):
            people[name] = seen
    for name in np.unique(image.ids[image.ids < 0]).tolist():
        spot, last = _centre(image, name), earlier.get(name)
        velocity = (spot - last.spot) / (now - last.time) if last and now > last.time else 0j
        if last is None or abs(velocity) > _FASTEST:
            people[name] = Sighting(now, spot, 0j, now)
        else:
            people[name] = Sighting(now, spot, velocity, now if abs(velocity) > _STANDING else last.moved)
    return people


def _centre(image: Image, name: int) -> complex:
    """Of the circle through the two outermost points that are seen of someone."""
    nearest = np.where(image.ids == name, image.distances, np.inf).min(axis=1)
    columns = np.flatnonzero(nearest < np.inf)[[0, -1]]
    left, right = (image.rays[columns] * nearest[columns]).tolist()
    depth = math.sqrt(max(GIRTH**2 - abs(left - right) ** 2 / 4, 0.0))
    return complex(image.eye.spot + (left + right) / 2 + depth * (unit(left - right) * -1j or unit(left)))


def _would_show(image: Image, seen: Sighting, now: float) -> bool:
    """Whether there is a clear view of where someone should be."""
    (column,), (row,), (distance,) = image.project(np.array([seen.spot_at(now)]), np.array([0.8]))
    columns, rows = image.ids.shape
    return bool(0 <= column < columns - 1 and 0 <= row < rows - 1 and image.distances[int(column), int(row)] > distance)
