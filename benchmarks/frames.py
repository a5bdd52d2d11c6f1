"""The CPU time of a frame of a character that speaks, gestures, looks, nods and smiles at once."""

import time
from collections.abc import Iterator

from benchmarks.blocks import BEATS, SPEECH, block, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer, step_all

BUSY = block(
    SPEECH,
    BEATS,
    '<gaze id="look" target="bluebox" start="s:start" end="s:end"/>',
    '<head id="nod" lexeme="NOD" repetition="4" start="s:start" end="s:end"/>',
    '<faceLexeme id="smile" lexeme="RAISE_MOUTH_CORNERS" start="s:start" end="s:end"/>',
)
_FRAMES = 150
"""With the head start of the last world, still within the speech."""


def measure() -> Iterator[Figure]:
    cost_of_frame(BUSY, 1)  # Fills the caches.
    yield Figure("a busy character's frame, no physics, alone (CPU)", cost_of_frame(BUSY, 1), "ms")
    yield Figure("  for each of 100 in one batch", cost_of_frame(BUSY, 100), "ms")


def cost_of_frame(bml: str, count: int, *, physics: bool = False) -> float:
    """For each of `count` worlds that perform the block [ms]."""
    realizers = [Realizer(seed=seed, physics=physics) for seed in range(count)]
    for number, realizer in enumerate(realizers):
        perform_whole(realizer, bml)
        for _ in range(number % 30):  # Real worlds are not in step.
            realizer.step()
    spent = sum(milliseconds(lambda: step_all(realizers), time.process_time) for _ in range(_FRAMES))
    return spent / _FRAMES / count
