"""What physics adds to a character's frame and memory, and how it bears ten minutes of random motion."""

import gc
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from benchmarks import endurance
from benchmarks.blocks import block, perform_whole
from benchmarks.figure import Figure
from benchmarks.frames import BUSY, cost_of_frame
from realizer import Realizer, step_all
from realizer.bml.namespaces import BMLT

_HANGING = block(
    *(f'<controller xmlns="{BMLT}" id="{side}" name="{side}armhang"/>' for side in ("left", "right")),
    '<head id="nod" lexeme="NOD" repetition="4" start="0" end="3"/>',
)
_WORLDS, _MINUTES = 100, 10
T = TypeVar("T")


def measure() -> Iterator[Figure]:
    cost_of_frame(BUSY, 1, physics=True)  # Makes the shared client.
    for name, bml, count in (
        ("physics adds to a busy character's frame, alone (CPU)", BUSY, 1),
        ("  for each of 100 in one batch", BUSY, _WORLDS),
    ):
        added = [cost_of_frame(bml, count, physics=True) - cost_of_frame(bml, count) for _ in range(3)]
        yield Figure(name, statistics.median(added), "ms", 0.9)
    yield Figure("  each arm that hangs, alone", _hanging_arm(), "ms")
    yield Figure("memory of a further world, both arms hanging", _apart(_memory), "MB", 5)


def endure() -> Iterator[Figure]:
    yield from _apart(_endure)


def _endure() -> list[Figure]:
    realizer, sizes = Realizer(fps=endurance.FPS), []
    for gesture in realizer.lexicon()["gestures"]:  # The cache of baked units is bounded, and would count as growth.
        for mode in ("LEFT_HAND", "RIGHT_HAND"):
            realizer.perform(block(f'<gesture id="g" lexeme="{gesture["name"]}" mode="{mode}"/>'))
            realizer.step()
            realizer.interrupt()
    for record in endurance.endure(realizer, 60 * _MINUTES, seed=1):  # noqa: B007
        sizes.append(_resident())
    falls = record.falls + (not record.finite)
    return [
        Figure(f"falls or NaN in {_MINUTES} minutes, with {record.switches} switches", falls, "", 0),
        Figure("  the largest change of a wrist's velocity in a frame", record.jump, "m/s", 1.5),
        Figure("  the longest run of steps that chatter", record.chatter, "", endurance.MOST_CHATTER),
        Figure("  growth of memory in the second half", sizes[-1] - sizes[len(sizes) // 2], "MB", 5),
    ]


def _hanging_arm() -> float:
    nodding = block('<head id="nod" lexeme="NOD" repetition="4" start="0" end="3"/>')
    return statistics.median(
        (cost_of_frame(_HANGING, 1, physics=True) - cost_of_frame(nodding, 1, physics=True)) / 2 for _ in range(3)
    )


def _memory() -> float:
    """All that a further world takes, of which physics is a part."""
    cost_of_frame(_HANGING, 1, physics=True)
    before, realizers = _resident(), [Realizer(seed=seed) for seed in range(_WORLDS)]
    for realizer in realizers:
        perform_whole(realizer, _HANGING)
    for _ in range(30):
        step_all(realizers)
    return (_resident() - before) / _WORLDS


def _apart(work: Callable[[], T]) -> T:
    """In a new process, where no memory that other measures have freed can hide growth."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work).result()


def _resident() -> float:
    """[MB]"""
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
