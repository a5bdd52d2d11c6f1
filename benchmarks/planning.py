"""The CPU time from BML text to a prediction, through `Realizer.perform`, with the speech already synthesized."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

from benchmarks.blocks import BEATS, SPEECH, block, chained, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer


def measure() -> Iterator[Figure]:
    yield Figure("plan speech with three linked beats", _usual_plan(block(SPEECH, BEATS), 300), "ms", 3)
    with ProcessPoolExecutor(1, get_context("spawn")) as new_process:
        yield Figure("  the first time, with nothing baked", new_process.submit(_first_plan).result(), "ms")
    yield Figure("plan 30 linked behaviors", _usual_plan(block(*chained(30)), 30), "ms")
    yield Figure("plan 300 linked behaviors", _usual_plan(block(*chained(300)), 5), "ms")


def _plan(bml: str) -> float:
    with Realizer() as realizer:
        return milliseconds(lambda: perform_whole(realizer, bml), time.process_time)


def _usual_plan(bml: str, repeats: int) -> float:
    _plan(bml)
    return median(_plan(bml) for _ in range(repeats))


def _first_plan() -> float:
    _plan(block(SPEECH))  # Puts the speech in the cache.
    return _plan(block(SPEECH, BEATS))
