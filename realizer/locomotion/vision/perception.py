"""What a walker knows of the scene: its last image, its memory of solids, and the people that it tracks."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from realizer.locomotion.vision.memory import Memory, MemoryUpdate
from realizer.locomotion.vision.sight import FIELD, PERSON_RADIUS, Image, see
from realizer.scene.floor import Place, Spots, unit
from realizer.scene.targets import FLOOR, Cylinder, Solids

_STANDING = 0.12
"""Someone who is slower than this [m/s] does not move."""
_TRACKED_WALKING, _TRACKED_STANDING = 1.2, 8.0
"""How long someone who is out of sight is taken to go on as before [s]."""
_SETTLED = 0.9
"""Someone who has not moved for this long [s] stands."""
_FASTEST = 4.0

_NEAR, _BESIDE = 4.0, 0.9
"""How far local navigation looks into the image, and into the memory of what has just left it [m]."""


class Sighting(NamedTuple):
    """Where a person was last seen, and at what velocity. Times are the world's [s]."""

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


def _sightings(image: Image, now: float, earlier: Mapping[int, Sighting]) -> dict[int, Sighting]:
    """By id: those in the image, and those of the `earlier` that have only just left it."""
    people = {}
    for name, seen in earlier.items():
        if now - seen.time < (_TRACKED_STANDING if seen.stands else _TRACKED_WALKING) and not _would_show(
            image, seen, now
        ):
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
    depth = math.sqrt(max(PERSON_RADIUS**2 - abs(left - right) ** 2 / 4, 0.0))
    return complex(image.eye.spot + (left + right) / 2 + depth * (unit(left - right) * -1j or unit(left)))


def _would_show(image: Image, seen: Sighting, now: float) -> bool:
    """Whether there is a clear view of where someone should be."""
    (column,), (row,), (distance,) = image.project(np.array([seen.spot_at(now)]), np.array([0.8]))
    columns, rows = image.ids.shape
    return bool(0 <= column < columns - 1 and 0 <= row < rows - 1 and image.distances[int(column), int(row)] > distance)


class Perception:
    """The eyes and the memory of a body of this `stature` [m]. The memory outlasts a walk."""

    def __init__(self, stature: float) -> None:
        self.memory = Memory(stature + 0.05)
        self.image: Image | None = None
        self.people: dict[int, Sighting] = {}

    def look(self, now: float, eye: Place, height: float, solids: Solids, people: Sequence[Cylinder]) -> None:
        """Take an image. Navigation gets to know the scene in no other way."""
        self.image = see(eye, height, solids, people)
        self.people = _sightings(self.image, now, self.people)

    def remember(self, now: float) -> MemoryUpdate:
        """Put the last image into the memory."""
        assert self.image is not None
        return self.memory.update(self.image, now)

    def nearby(self, spot: complex) -> tuple[Spots, Spots]:
        """The nearest solid point in each column of the image; and those with the remembered ones outside it."""
        image = self.image
        assert image is not None
        nearest = np.where(self.memory.in_the_way(image), image.distances, np.inf).min(axis=1)
        seen = image.eye.spot + image.rays[nearest < _NEAR] * nearest[nearest < _NEAR]
        leaves = self.memory.around(spot, _BESIDE)
        spots = leaves["spot"][leaves["id"] != FLOOR]
        outside = np.abs(np.angle((spots - image.eye.spot) / image.eye.ahead)) > 0.49 * FIELD
        spots = spots[outside & (np.abs(spots - spot) < _BESIDE)]
        _, distinct = np.unique((spots * 25).round(), return_index=True)
        return seen, np.append(seen, spots[distinct])
