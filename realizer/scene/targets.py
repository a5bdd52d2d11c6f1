"""The targets of a world: named points, solid boxes, and joints of its characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import NotFoundError, RealizerError, TooManyError, unknown
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, Struct
from realizer.base.limits import limits
from realizer.base.spellings import Spellings
from realizer.base.xml import finite
from realizer.body import vector as vec
from realizer.body.joints import JOINTS, index_of
from realizer.body.quaternion import Array
from realizer.body.vector import Vector

CAMERA = "camera"
NOTHING, FLOOR = 0, 1
"""Ids in a walker's image. Those of solids are greater, and those of people are negative."""
_LONGEST_GAP = 0.06
"""A target on a body goes on at its speed for this long after it was last located [s]."""


class Solids(NamedTuple):
    """Boxes, each from its least to its greatest corner (n, 3) [m]."""

    ids: NDArray[np.int64]
    lows: Array
    highs: Array


class Cylinder(NamedTuple):
    """A character as others see and avoid it: an upright cylinder on a spot of the floor [m]."""

    id: int
    spot: complex
    height: float


class Person(Protocol):
    """What targets and other walkers need of a character. Times are the world's [s]."""

    def locate(self, joint: str | None, now: float) -> Array: ...

    def cylinder(self, now: float) -> Cylinder: ...

    def is_under_way(self, now: float) -> bool:
        """Whether it is on its way somewhere."""
        ...


@dataclass(eq=False)
class TargetMotion(Struct):
    """A target as the kernel reads it. Its rows are overwritten when that moves."""

    rows: Array2
    """The position [m]; the velocity [m/s]; and, three times, when it was there [s]."""


@compiled
def position_at(motion: TargetMotion, time: float) -> Vector:
    """For a time near the present [s]."""
    rows = motion.rows
    return vec.add(vec.get(rows, 0), vec.scale(vec.get(rows, 1), min(time - rows[2, 0], _LONGEST_GAP)))


@dataclass(eq=False)
class Target:
    """A point in the world [m]. Whoever aims at it keeps this object, and so follows it."""

    position: Array
    """Change it by `put`."""
    size: Array | None = None
    """With a size it is also a solid box, centred on the position."""
    id: int = 0
    """By which it is known in a walker's image."""
    person: Person | None = None
    joint: str | None = None
    """It is this joint of that person; with None, the point between the eyes."""
    motion: TargetMotion = field(init=False)
    _located: float = -inf

    def __post_init__(self) -> None:
        self.motion = TargetMotion(np.zeros((3, 3)))
        self.put(self.position)

    def put(self, position: Array, velocity: Array | float = 0.0) -> None:
        rows = self.motion.rows
        self.position = rows[0] = position
        rows[1], rows[2] = velocity, self._located

    def update(self, time: float, position: Array) -> None:
        """Take a new position of its joint, and estimate the velocity from the last one."""
        passed, self._located = time - self._located, time
        self.put(position, (position - self.position) / passed if 0 < passed <= _LONGEST_GAP else 0.0)

    def refresh(self, time: float) -> None:
        """Locate its joint now, unless `update` has just been called."""
        if self.person and time > self._located + _LONGEST_GAP:
            self.put(self.person.locate(self.joint, time))

    def detach(self, time: float) -> None:
        """Its person has been removed. It stays where it was."""
        self.person = None
        self.put(np.array(position_at(self.motion, time)))


class Targets:
    """A world's targets by their ids, and its people, who are targets too."""

    def __init__(self, eye_height: float, people: Mapping[str, Person]) -> None:
        self.version = 0
        """Goes up with every change."""
        self.new_id = count(FLOOR + 1).__next__
        self.by_id = {
            CAMERA: Target(np.array([0.0, eye_height, 1.5]), id=self.new_id()),
            "bluebox": Target(np.array([1.0, 1.2, 1.5]), id=self.new_id()),
            "greensphere": Target(np.array([-1.0, 1.7, 1.5]), id=self.new_id()),
        }
        self.people = people
        self._on_people: dict[tuple[Person, str | None], Target] = {}
        self._solids: tuple[int, Solids] | None = None

    @property
    def solids(self) -> Solids:
        """Those that have a size."""
        if self._solids is None or self._solids[0] != self.version:
            boxes = [target for target in self.by_id.values() if target.size is not None]
            centres = np.array([box.position for box in boxes]).reshape(-1, 3)
            halves = np.array([box.size for box in boxes]).reshape(-1, 3) / 2
            ids = np.array([box.id for box in boxes], np.int64)
            self._solids = self.version, Solids(ids, centres - halves, centres + halves)
        return self._solids[1]

    def find(self, name: str, now: float) -> Target:
        """By an id in any letter case: a target, `character` or `character:joint`. Or a point, `x,y,z` or `x,z`."""
        if name in self.by_id:
            return self.by_id[name]
        who, colon, joint = name.partition(":")
        if who in self.people:
            return self._on(self.people[who], JOINTS[index_of(joint)] if colon else None, now)
        if meant := Spellings(self.by_id, str.lower).get(name):
            return self.by_id[meant]
        if meant := Spellings(self.people, str.lower).get(who):
            return self.find(meant + colon + joint, now)
        numbers = [finite(part) for part in name.split(",")]
        if len(numbers) in (2, 3) and None not in numbers:
            if len(numbers) == 2:
                numbers.insert(1, 0.0)
            return Target(metres([number or 0.0 for number in numbers], "target"))
        raise RealizerError(unknown("target", name, [*self.by_id, *(self.people if len(self.people) > 1 else ())]))

    def on(self, person: Person) -> list[Target]:
        """Those on one body that have been asked for."""
        return [target for (whose, _), target in self._on_people.items() if whose is person]

    def reattach(self, person: Person, successor: Person | None, now: float) -> None:
        """A character has been removed. The targets on it go to its successor, or else stay where they were."""
        for target in self.on(person):
            del self._on_people[person, target.joint]
            target.detach(now)
            if successor:
                target.person = successor
                target.put(successor.locate(target.joint, now))
                self._on_people[successor, target.joint] = target

    def set(self, name: str, position: Sequence[float] | Array, size: Sequence[float] | Array | None) -> None:
        """Make or move a target."""
        target = Target(metres(position, "position"), None if size is None else abs(metres(size, "size")))
        self.version += 1
        if name in self.by_id:
            self.by_id[name].put(target.position)
            self.by_id[name].size = target.size
            return
        if not name.strip() or len(name) > limits().id_characters:
            raise RealizerError(f"a target needs an id of 1 to {limits().id_characters} characters")
        if name in self.people:
            raise RealizerError(f"'{name}' is the id of a character; a target needs one of its own")
        if len(self.by_id) >= limits().targets_in_world:
            raise TooManyError(f"a world may have at most {limits().targets_in_world} targets")
        target.id, self.by_id[name] = self.new_id(), target

    def remove(self, name: str) -> None:
        """Forget a target. What is aimed at it stays aimed at its last place."""
        self.version += 1
        if self.by_id.pop(name, None) is None:
            raise NotFoundError(unknown("target", name, self.by_id))

    def _on(self, person: Person, joint: str | None, now: float) -> Target:
        target = self._on_people.setdefault((person, joint), Target(np.zeros(3), person=person, joint=joint))
        target.refresh(now)
        return target


def metres(values: Sequence[float] | Array, what: str) -> Array:
    """Three coordinates, checked."""
    return three_numbers(values, f"a {what}", limits().metres, "m")


def three_numbers(values: Sequence[float] | Array, what: str, most: float, unit: str) -> Array:
    """A vector from a caller, checked."""
    try:
        vector = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        vector = np.empty(0)
    if vector.shape != (3,) or not (np.abs(vector) <= most).all():
        raise RealizerError(f"{what} is three numbers x, y, z, each within {most:g} {unit}")
    return vector
