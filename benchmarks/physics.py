"""What physics adds to a character's frame and memory, and how it bears ten minutes of random motion."""

import gc
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from benchmarks import endurance
from benchmarks.blocks import block, perform_whole
from benchmarks.continuity import BOUNDS
from benchmarks.figure import Figure
from benchmarks.frames import BUSY, WORLDS, steps
from realizer import Realizer
from realizer.base.limits import USUAL_LIMITS
from realizer.bml.namespaces import BMLT
from realizer.engine.api import world_of
from realizer.engine.stepping import step_worlds

_NODDING = '<head id="nod" lexeme="NOD" repetition="4" start="0" end="3"/>'
_HANGING = block(
    _NODDING, *(f'<controller xmlns="{BMLT}" id="{side}" name="{side}armhang" end="3"/>' for side in ("left", "right"))
)
_MINUTES, _AGED = 10, 10
T = TypeVar("T")


def measure() -> Iterator[Figure]:
    yield Figure("physics adds to a busy character's frame, alone (CPU)", _added(BUSY, 1), "ms", 0.1)
    yield Figure("  for each of 100 in one batch", _added(BUSY, WORLDS), "ms", 0.1)
    limp, held = (steps(bml, 1, physics=True).mean() for bml in (_HANGING, block(_NODDING)))
    yield Figure("  each arm that hangs, on top of that", (limp - held) / 2, "ms")
    yield Figure("memory of a further world with physics, after 100 such blocks", _apart(_memory), "MB", 1)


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
        *(Figure(f"  {what}", record.peaks[kind].value, unit, most) for kind, (what, most, unit) in BOUNDS.items()),
        Figure("  the longest run of steps that chatter", record.chatter, "", endurance.MOST_CHATTER),
        Figure("  growth of memory in the second half", sizes[-1] - sizes[len(sizes) // 2], "MB", 5),
    ]


def _added(bml: str, count: int) -> float:
    """For each character and frame [ms]."""
    return float(steps(bml, count, physics=True).mean() - steps(bml, count).mean()) / count


def _memory() -> float:
    """All that a further world takes once it remembers as many blocks as it will. The voice's cache is shared."""
    realizers, sizes = [], []
    for seed in range(_AGED + 1):  # The first fills the caches.
        realizers.append(realizer := Realizer(seed=seed))
        for number in range(USUAL_LIMITS.remembered_blocks + 1):
            step_worlds([world_of(realizer)], 600)
            perform_whole(realizer, BUSY.replace('id="b"', f'id="b{number}"', 1))
        for _ in realizer.run(2):
            pass
        sizes.append(_resident())
    return (sizes[-1] - sizes[0]) / _AGED


def _apart(work: Callable[[], T]) -> T:
    """In a new process, where no memory that other measures have freed can hide growth."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work).result()


def _resident() -> float:
    """[MB]"""
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
