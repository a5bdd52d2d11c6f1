"""What walking, sight and routes cost among 50 boxes, and how large the memory grows."""

import random
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.blocks import block
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer
from realizer.base.limits import USUAL_LIMITS
from realizer.engine.api import world_of
from realizer.locomotion.vision.memory import LEAVES

_CORNERS = ("7,7", "-7,-7")
_REPEATS = 3
"""The frames are the same each time, so the least of each frame's times is its cost without the machine's noise."""


def measure() -> Iterator[Figure]:
    runs = [_frames() for _ in range(_REPEATS)]
    walking, standing = (np.min([run[part] for run in runs], axis=0) for part in (0, 1))
    yield Figure("a walker's mean frame among 50 boxes (CPU)", walking.mean(), "ms")
    yield Figure("  more than when it stands", walking.mean() - standing.mean(), "ms", 1)
    yield Figure("  its longest frame", walking.max(), "ms", 8)
    most = USUAL_LIMITS.remembered_cells * LEAVES.itemsize / 1e6
    yield Figure("  its memory afterwards", runs[0][2] * LEAVES.itemsize / 1e6, "MB", most)


def _frames() -> tuple[list[float], list[float], int]:
    """Each frame of a tour, and of a character that only stands; and the cells that are then remembered."""
    walker, stander, chance = Realizer(), Realizer(), random.Random(1)
    for number in range(50):
        spot = 1j ** chance.uniform(0, 4) * chance.uniform(1.5, 8.5)
        size = chance.uniform(0.3, 1.2), chance.choice([0.5, 1.0, 2.0]), chance.uniform(0.3, 1.2)
        walker.set_target(f"box{number}", (spot.real, size[1] / 2, spot.imag), size)
    walking, standing, world = [], [], world_of(walker)
    for corner in _CORNERS:
        walker.perform(block(f'<locomotion id="walk" target="{corner}"/>'))
        while world.blocks.running:
            walking.append(milliseconds(walker.step, time.process_time))
            if len(walking) % 60 < 15:  # In turn with the other, so that both meet the same machine.
                standing.append(milliseconds(stander.step, time.process_time))
    return walking, standing, len(world.character().perception.memory)
