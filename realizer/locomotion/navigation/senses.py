"""All that one walker knows of the scene."""

from collections.abc import Sequence

import numpy as np

from realizer.locomotion.vision.memory import Memory, MemoryUpdate
from realizer.locomotion.vision.people import Sighting, sightings
from realizer.locomotion.vision.sight import FIELD, Image, see
from realizer.scene.floor import Place, Spots
from realizer.scene.targets import FLOOR, Figure, Solids

_NEAR, _BESIDE = 4.0, 0.9
"""How far local navigation looks into the image, and into the memory of what has just left it [m]."""


class Senses:
    """For a body of this `stature` [m]. The memory outlasts a walk."""

    def __init__(self, stature: float) -> None:
        self.memory = Memory(stature + 0.05)
        self.image: Image | None = None
        self.people: dict[int, Sighting] = {}

    def look(self, now: float, eye: Place, height: float, solids: Solids, people: Sequence[Figure]) -> None:
        """The one way in which the scene gets in."""
        self.image = see(eye, height, solids, people)
        self.people = sightings(self.image, now, self.people)

    def remember(self, now: float) -> MemoryUpdate:
        """Put the last image into the memory."""
        assert self.image is not None
        return self.memory.take_in(self.image, now)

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
