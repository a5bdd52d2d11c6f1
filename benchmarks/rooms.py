"""Seeded rooms with corridors, dead ends and boxes that move, and a walk through each.

Whether a goal can be reached is decided on a fine grid, by code that shares nothing with the walker's.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, product

import numpy as np
from scipy import ndimage
from scipy.spatial import distance

from benchmarks.blocks import block
from benchmarks.figure import Figure
from realizer import Realizer

_WIDE_ENOUGH, _TOO_NARROW = 0.34, 0.19
"""Radii [m]. A room is only used if a disc of the first size gets through, or if one of the second does not."""
_GRID = 0.04
_SETTLED = 9.0
"""By then the boxes have moved [s]."""
_KEPT_OFF = 0.75
"""No box is pushed nearer to the walker than this [m]: nobody can dodge what is dropped on them."""
_FPS, _LONGEST = 20, 400.0


@dataclass
class Box:
    """On the floor: its centre and size are (x, z) [m]."""

    centre: np.ndarray
    size: np.ndarray
    height: float = 2.0

    def distance(self, points: np.ndarray, centre: np.ndarray | None = None) -> np.ndarray:
        outside = np.abs(points - (self.centre if centre is None else centre)) - self.size / 2
        return np.linalg.norm(outside.clip(0), axis=-1)

    def put(self, realizer: Realizer, name: str) -> None:
        (x, z), (width, depth) = self.centre, self.size
        realizer.set_target(name, (x, self.height / 2, z), (width, self.height, depth))


@dataclass
class Room:
    """The walker starts at the origin."""

    boxes: list[Box]
    goal: np.ndarray
    moves: dict[int, tuple[float, float, np.ndarray]] = field(default_factory=dict)
    """By box: when it sets off [s], how fast [m/s], and where to."""

    def lets_through(self, radius: float, *, with_moving: bool) -> bool:
        """With the boxes that move where they end, or without them."""
        corners = np.array([[box.centre - box.size, box.centre + box.size] for box in self.boxes]).reshape(-1, 2)
        low, high = np.minimum(corners.min(axis=0), self.goal) - 1, np.maximum(corners.max(axis=0), self.goal) + 1
        axes = [np.arange(a, b, _GRID) for a, b in zip(low, high, strict=True)]
        free = np.ones([len(axis) for axis in axes], bool)
        for number, box in enumerate(self.boxes):
            if number in self.moves and not with_moving:
                continue
            centre = self.moves[number][2] if number in self.moves else box.centre
            x, z = ((np.abs(axis - c) - s / 2).clip(0) for axis, c, s in zip(axes, centre, box.size, strict=True))
            free &= x[:, None] ** 2 + z**2 > radius**2
        areas, _ = ndimage.label(free)
        start, goal = (areas[tuple(((point - low) / _GRID).round().astype(int))] for point in (np.zeros(2), self.goal))
        return bool(start and start == goal)


@dataclass
class Walked:
    path: np.ndarray
    """(frames, 2): of the pelvis."""
    nearest: float
    """That it came to a solid [m]."""
    warnings: list[str]
    seconds: float

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.path, axis=0), axis=1).sum())


def maze(chance: random.Random, cells: int, pitch: float, loops: float = 0.0, door: float | None = None) -> list[Box]:
    """Square cells, the first at the origin. `loops` is the share of walls to take out; a `door` is narrower."""
    middle = cells // 2, cells // 2
    thickness, opened, trail, visited = chance.choice([0.06, 0.1, 0.2]), set(), [middle], {middle}
    while trail:
        if chance.random() < 0.25:  # Branching off from anywhere makes dead ends.
            chance.shuffle(trail)
        x, z = trail[-1]
        ways = [(x + dx, z + dz) for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        if ways := [way for way in ways if way not in visited and 0 <= min(way) <= max(way) < cells]:
            trail.append(chance.choice(ways))
            visited.add(trail[-1])
            opened.add((x + trail[-1][0], z + trail[-1][1]))
        else:
            trail.pop()
    walls = []
    for edge in product(range(-1, 2 * cells), repeat=2):
        if sum(edge) % 2:
            centre, along = pitch * np.array(edge) / 2, 1 - np.array(edge) % 2
            inner = min(edge) >= 0 and max(edge) < 2 * cells - 1
            if not (edge in opened or (inner and chance.random() < loops)):
                walls.append(Box(centre, thickness + pitch * along))
            elif door:
                jamb = (pitch - door) / 2 - thickness / 2
                walls += [Box(centre + side * along * (pitch - jamb) / 2, thickness + jamb * along) for side in (1, -1)]
    return walls


def seeded_room(seed: int) -> tuple[Room, bool]:
    """A maze, an office or a hall, and whether its goal can be reached: in four of five it can."""
    reachable = seed % 5 != 4
    for attempt in count():
        chance = random.Random(f"{seed} {attempt}")
        cells, pitch, loops, door, clutter = (
            (4, chance.uniform(1.05, 1.8), 0.15, None, 3),
            (3, chance.uniform(2.6, 3.4), 0.3, chance.uniform(0.75, 1.1), 10),
            (4, chance.uniform(2.0, 2.6), 0.7, None, 22),
        )[seed % 3]
        far = np.array([cells - 1, chance.randrange(cells)][:: chance.choice([1, -1])])
        goal = pitch * (far + [chance.uniform(-0.1, 0.1) for _ in "xz"])
        room = Room(maze(chance, cells, pitch, loops, door), goal)
        _clutter(room, chance, clutter, -pitch / 2, pitch * (cells - 0.5))
        if not reachable and attempt >= 10:  # Chance has not shut the way.
            room.boxes += [Box(goal + 0.7 * s * way, 0.1 + 1.4 * (1 - way)) for way in np.eye(2) for s in (1, -1)]
        if room.lets_through(_WIDE_ENOUGH if reachable else _TOO_NARROW, with_moving=reachable) == reachable:
            return room, reachable
    raise AssertionError


def _clutter(room: Room, chance: random.Random, boxes: int, low: float, high: float) -> None:
    def somewhere(box: Box) -> np.ndarray:
        while (
            box.distance(
                np.array([[0, 0], room.goal]), centre := np.array([chance.uniform(low, high) for _ in "xz"])
            ).min()
            < 0.5
        ):
            pass
        return centre

    for number in range(boxes):
        box = Box(np.zeros(2), np.array([chance.uniform(0.2, 0.9) for _ in "xz"]), chance.choice([0.25, 0.5, 0.9, 1.9]))
        box.centre = somewhere(box)
        if number % 3 == 0:
            speed, to = chance.choice([0.6, 1e3]), somewhere(box)
            way = to - box.centre
            to = box.centre + way * min(1, speed * 3 / np.linalg.norm(way))
            room.moves[len(room.boxes)] = chance.uniform(0.5, _SETTLED - 3), speed, to
        room.boxes.append(box)


def furnished(room: Room, **options: object) -> Realizer:
    realizer = Realizer(**{"fps": _FPS, "idle": False, "physics": False, **options})
    for number, box in enumerate(room.boxes):
        box.put(realizer, f"box{number}")
    return realizer


def walk(realizer: Realizer, room: Room, goal: np.ndarray, attributes: str = "") -> Walked:
    """To the end of the walk, while the room's boxes move."""
    realizer.perform(block(f'<locomotion id="walk" target="{goal[0]},{goal[1]}" {attributes}/>'))
    began, path, nearest, warnings = realizer.time, [], np.inf, []
    for tick in realizer.run():
        path.append(tick.frames["default"].root[::2])
        warnings += [message.message for message in tick.feedback if message.type == "warningFeedback"]
        for number, (start, speed, to) in room.moves.items():
            box = room.boxes[number]
            if tick.time > start and (left := np.linalg.norm(to - box.centre)):
                moved = box.centre + (to - box.centre) * min(1, speed / _FPS / left)
                if box.distance(path[-1], moved) >= min(_KEPT_OFF, box.distance(path[-1])):
                    box.centre = moved
                    box.put(realizer, f"box{number}")
        centres, sizes = (np.array([getattr(box, part) for box in room.boxes]) for part in ("centre", "size"))
        nearest = min(nearest, Box(centres, sizes).distance(path[-1]).min())
        if tick.time > began + _LONGEST:
            break
    return Walked(np.array(path), float(nearest), warnings, realizer.time - began)


def two_trips(seed: int, cells: int = 5) -> tuple[float, float]:
    """The lengths of a first and a second trip from corner to corner of a maze, with a walk back between them [m]."""
    room = Room(maze(random.Random(seed), cells, 1.4), np.full(2, 1.4 * (cells - 1)))
    realizer = furnished(room, fps=10)
    first, _, second = (walk(realizer, room, goal, 'facing="0"') for goal in (room.goal, np.zeros(2), room.goal))
    return first.length, np.inf if second.warnings else second.length


def crossing(seed: int) -> float:
    """Four walkers cross a room from its four sides. How near two pelvises come [m]; 0 if one does not arrive."""
    chance, realizer = random.Random(seed), furnished(Room(maze(random.Random(seed), 1, 9.0), np.zeros(2)))
    for side, name in enumerate(("default", "b", "c", "d")):
        start, goal = (1j**side * complex(way * chance.uniform(3, 4), chance.uniform(-1, 1)) for way in (1, -1))
        realizer.add_character(name, position=(start.imag, 0, start.real), heading=np.angle(-start))
        walking = block(f'<locomotion id="walk" target="{goal.imag},{goal.real}"/>')
        realizer.perform(walking.replace('id="b"', f'id="{name}" characterId="{name}"'))
    nearest = np.inf
    for tick in realizer.run():
        failed = any(message.type == "warningFeedback" for message in tick.feedback)
        nearest = min(
            nearest, 0 if failed else distance.pdist([frame.root[::2] for frame in tick.frames.values()]).min()
        )
    return nearest


def measure() -> Iterator[Figure]:
    misses, nearest, not_given_up, searches = [], [], 0, []
    for seed in range(50):
        room, reachable = seeded_room(seed)
        walked = walk(furnished(room), room, room.goal)
        nearest.append(walked.nearest)
        if reachable:
            misses.append(np.inf if walked.warnings else np.linalg.norm(walked.path[-1] - room.goal))
        else:
            not_given_up += not walked.warnings
            searches.append(walked.seconds)
    yield Figure(f"50 rooms: the furthest from one of {len(misses)} reachable goals", 100 * max(misses), "cm", 15)
    yield Figure("  the nearest to a solid", 100 * min(nearest), "cm", 1000, least=20)
    yield Figure(f"  of {len(searches)} unreachable goals, not given up", not_given_up, "", 0)
    yield Figure("  the longest search for one", max(searches), "s")
    ratios = [second / first for first, second in map(two_trips, range(10))]
    yield Figure("10 mazes: the second trip against the first, in the mean", np.mean(ratios), "", 1)
    yield Figure("  at worst", max(ratios), "")
    yield Figure(
        "20 crossings of four: the nearest of two pelvises", 100 * min(map(crossing, range(20))), "cm", 1000, 50
    )
