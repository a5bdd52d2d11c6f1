"""The CPU time from BML text to a prediction, through `Realizer.perform`, with the speech already synthesized.

No two blocks share an id or a reference, as in an application, so only what the lexicon gives can be reused.
"""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from statistics import median

from benchmarks.blocks import BEATS, SPEECH, block, chained, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer

_NUMBERS = count()


def measure() -> Iterator[Figure]:
    yield Figure("plan speech with three linked beats", _usual_plan(block(SPEECH, BEATS), 300), "ms", 0.6)
    with ProcessPoolExecutor(1, get_context("spawn")) as new_process:
        yield Figure("  the first time, with nothing baked", new_process.submit(_first_plan).result(), "ms")
    yield Figure("plan 30 linked behaviors", _usual_plan(block(*chained(30)), 60), "ms", 1.5)
    yield Figure("plan 300 linked behaviors", _usual_plan(block(*chained(300)), 7), "ms", 200)


def _varied(bml: str) -> str:
    """With ids of its own, and each tie to a point a few microseconds off."""
    number, ids = next(_NUMBERS), "|".join(re.findall(r' id="(\w+)"', bml))
    bml = re.sub(r"(:\w+)(?: \+ ([\d.]+))?", lambda m: f"{m[1]}+{float(m[2] or 0) + number % 997 / 1e6:.6f}", bml)
    return re.sub(rf'(?<=[":])({ids})(?=[":+])', rf"\1_{number}", bml)


def _plan(bml: str) -> float:
    bml = _varied(bml)
    with Realizer() as realizer:
        return milliseconds(lambda: perform_whole(realizer, bml), time.process_time)


def _usual_plan(bml: str, repeats: int) -> float:
    _plan(bml)
    return median(_plan(bml) for _ in range(repeats))


def _first_plan() -> float:
    _plan(block(SPEECH))  # Puts the speech in the cache.
    return _plan(block(SPEECH, BEATS))
