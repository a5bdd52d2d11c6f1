"""The CPU time of a frame of a busy character.

It says 27 words with five gestures, one of them a pointing. Meanwhile it looks at two targets, nods, smiles and raises
its brows, over idle life. Each world performs that over and over, out of step with the others. A step includes all
feedback, and what a behavior costs as it begins. Planning is left out.

Every run does the same work, so the least of a step's times is its cost without the machine's noise.
"""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.blocks import block, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer
from realizer.body.quaternion import Array
from realizer.engine.api import world_of
from realizer.engine.stepping import step_worlds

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
_RUNS, _RUNS_ALONE = 3, 10


def measure() -> Iterator[Figure]:
    alone, together, unwatched = steps(BUSY, 1), steps(BUSY, WORLDS), steps(BUSY, WORLDS, watched=False)
    yield Figure("a busy character's frame, no physics, 100 worlds (CPU)", 1000 * together.mean() / WORLDS, "µs", 40)
    yield Figure("  the step of them all, 99th percentile", float(np.percentile(together, 99)), "ms", 8)
    yield Figure("  the same with feedback only, and no frames", float(np.percentile(unwatched, 99)), "ms", 8)
    yield Figure("  one world", 1000 * alone.mean(), "µs", 60)


def steps(bml: str, count: int, *, physics: bool = False, watched: bool = True) -> Array:
    """The CPU time of each step of `count` worlds, for as long as the block lasts [ms]."""
    runs = [_run(bml, count, physics, watched) for _ in range(_RUNS_ALONE if count == 1 else _RUNS)]
    least: Array = np.min(runs, axis=0)
    return least


def _run(bml: str, count: int, physics: bool, watched: bool) -> list[float]:
    realizers = [Realizer(seed=seed, physics=physics) for seed in range(count)]
    worlds = [world_of(realizer) for realizer in realizers]
    frames, spent = round(60 * (Realizer().perform(bml).prediction.global_end or 0)), []
    for number, realizer in enumerate(realizers):
        perform_whole(realizer, bml)
        step_worlds([worlds[number]], 1 + number * frames // count)
    step = partial(step_worlds, worlds, 1, () if watched else set(worlds))
    for _ in range(frames):
        for realizer, world in zip(realizers, worlds, strict=True):
            if not world.blocks.running:
                perform_whole(realizer, bml)
        spent.append(milliseconds(step, time.process_time))
    return spent
