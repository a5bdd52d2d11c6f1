"""The CPU time of a frame of a character that speaks, gestures, looks, nods and smiles at once."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.blocks import block, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer, step_all
from realizer.body.quaternion import Array
from realizer.engine.api import world_of

BUSY = block(
    '<speech id="s"><text>The first <sync id="a"/>point leads straight to the <sync id="b"/>second, and that one '
    'settles the <sync id="c"/>third. So what do you <sync id="d"/>think of the box over <sync id="e"/>there, on the '
    "left?</text></speech>",
    '<gesture id="ga" lexeme="BEAT" stroke="s:a"/>',
    '<gesture id="gb" lexeme="OFFER" mode="LEFT_HAND" stroke="s:b"/>',
    '<gesture id="gc" lexeme="CHOP" stroke="s:c"/>',
    '<gesture id="gd" lexeme="ASK" stroke="s:d"/>',
    '<pointing id="ge" target="bluebox" stroke="s:e"/>',
    '<gaze id="look" target="camera" start="s:start" end="s:end"/>',
    '<gaze id="aside" target="bluebox" influence="SHOULDER" start="s:d + 0.3" end="s:end - 0.2"/>',
    '<head id="nod" lexeme="NOD" repetition="6" start="s:start" end="s:end"/>',
    '<faceLexeme id="smile" lexeme="RAISE_MOUTH_CORNERS" start="s:start" end="s:end"/>',
    '<faceLexeme id="brows" lexeme="RAISE_BROWS" attackPeak="s:d"/>',
)
WORLDS = 100
_RUNS = 3


def measure() -> Iterator[Figure]:
    alone, together = steps(BUSY, 1), steps(BUSY, WORLDS)
    yield Figure("a busy character's frame, no physics, 100 worlds (CPU)", 1000 * together.mean() / WORLDS, "µs", 40)
    yield Figure("  the step of them all, 99th percentile", float(np.percentile(together, 99)), "ms", 8)
    yield Figure("  one world", alone.mean(), "ms", 0.5)


def steps(bml: str, count: int, *, physics: bool = False) -> Array:
    """The CPU time of each step of `count` worlds that perform the block over and over, for as long as it lasts [ms].

    Every run does the same work, so the least of a step's times is its cost without the machine's noise.
    """
    least: Array = np.min([_run(bml, count, physics) for _ in range(_RUNS)], axis=0)
    return least


def _run(bml: str, count: int, physics: bool) -> list[float]:
    """Real worlds are not in step, so these begin one after the other, and are timed once all have."""
    realizers = [Realizer(seed=seed, physics=physics) for seed in range(count)]
    frames, spent = round(60 * (Realizer().perform(bml).prediction.global_end or 0)), []
    for frame in range(2 * frames):
        begun = realizers[: 1 + frame * count // frames]
        for realizer in begun:
            if not world_of(realizer).programme.running:
                perform_whole(realizer, bml)
        spent.append(milliseconds(lambda: step_all(begun), time.process_time))  # noqa: B023
    return spent[frames:]
