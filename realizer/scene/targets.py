"""The named places of a world."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from realizer.base import limits
from realizer.base.errors import NotFoundError, RealizerError, TooManyError, unknown
from realizer.base.spellings import Spellings
from realizer.base.xml import finite
from realizer.body.quaternion import Array


@dataclass(eq=False)
class Target:
    """A point in the world [m]. Whoever aims at it keeps this object, and so follows it."""

    position: Array
    size: Array | None = None
    """With a size it is also a solid box, centred on the position."""


class Targets:
    """A world's targets by their ids."""

    def __init__(self, eye_height: float) -> None:
        self.version = 0
        """Goes up with every change."""
        self.by_id = {
            "camera": Target(np.array([0.0, eye_height, 1.5])),
            "bluebox": Target(np.array([1.0, 1.2, 1.5])),
            "greensphere": Target(np.array([-1.0, 1.7, 1.5])),
        }

    def find(self, name: str) -> Target:
        """The target with this id, in any letter case, or a fixed point written as `x,y,z`."""
        if name in self.by_id:
            return self.by_id[name]
        if meant := Spellings(self.by_id, str.lower).get(name):
            return self.by_id[meant]
        numbers = [finite(part) for part in name.split(",")]
        if len(numbers) == 3 and None not in numbers:
            return Target(metres([number or 0.0 for number in numbers], "target"))
        raise RealizerError(unknown("target", name, self.by_id))

    def set(self, name: str, position: Sequence[float] | Array, size: Sequence[float] | Array | None) -> None:
        """Make or move a target."""
        target = Target(metres(position, "position"), None if size is None else abs(metres(size, "size")))
        self.version += 1
        if name in self.by_id:
            self.by_id[name].position, self.by_id[name].size = target.position, target.size
            return
        if not name.strip() or len(name) > limits.ID_CHARACTERS:
            raise RealizerError(f"a target needs an id of 1 to {limits.ID_CHARACTERS} characters")
        if len(self.by_id) >= limits.TARGETS_IN_WORLD:
            raise TooManyError(f"a world may have at most {limits.TARGETS_IN_WORLD} targets")
        self.by_id[name] = target

    def remove(self, name: str) -> None:
        """Forget a target. What is aimed at it stays aimed at its last place."""
        self.version += 1
        if self.by_id.pop(name, None) is None:
            raise NotFoundError(unknown("target", name, self.by_id))


def metres(values: Sequence[float] | Array, what: str) -> Array:
    """Three coordinates, checked."""
    return three_numbers(values, f"a {what}", limits.METRES, "m")


def three_numbers(values: Sequence[float] | Array, what: str, most: float, unit: str) -> Array:
    """A vector from a caller, checked."""
    try:
        vector = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        vector = np.empty(0)
    if vector.shape != (3,) or not (np.abs(vector) <= most).all():
        raise RealizerError(f"{what} is three numbers x, y, z, each within {most:g} {unit}")
    return vector
