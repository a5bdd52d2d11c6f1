"""The CPU time of moving an anticipator's point through `Realizer.anticipate`, while a block of 30 behaviors plays."""

import time
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.blocks import block, chained, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer
from realizer.bml.feedback import SyncPointProgress

_MOVES = 200
"""One in each frame."""
_DUE = 15.0
"""After the last move, and after the behaviors that do not hang on the point."""


def measure() -> Iterator[Figure]:
    few = block(*chained(27), *_on("x", "user:cue"))
    yield Figure("move a peg among 30 behaviors, 3 of which hang on it", _usual_move(few, "b:gx:stroke"), "ms", 2)
    text = " ".join(f'And here is <sync id="m{n}"/>another point that I wanted to make.' for n in range(10))
    on_marks = [behavior for n in range(10) for behavior in _on(str(n), f"s:m{n}")]
    every = block(f'<speech id="s" start="user:cue"><text>{text}</text></speech>', *on_marks[:29])
    yield Figure("  all 30: speech on the peg, the others on its marks", _usual_move(every, "b:s:start"), "ms", 2)


def _on(suffix: str, point: str) -> list[str]:
    return [
        f'<gesture id="g{suffix}" lexeme="BEAT" stroke="{point}"/>',
        f'<head id="h{suffix}" lexeme="NOD" stroke="{point}"/>',
        f'<faceLexeme id="f{suffix}" lexeme="RAISE_BROWS" attackPeak="{point}" end="{point} + 0.6"/>',
    ]


def _usual_move(bml: str, follower: str) -> float:
    with Realizer() as realizer:
        realizer.anticipate("user", {"cue": _DUE})
        perform_whole(realizer, bml)
        times = []
        for move in range(_MOVES):
            realizer.step()
            due = _DUE + 0.03 * (-1) ** move
            times.append(milliseconds(partial(realizer.anticipate, "user", {"cue": due}), time.process_time))
        _check_followed(realizer, follower, due)
    return median(times)


def _check_followed(realizer: Realizer, follower: str, due: float) -> None:
    """A figure for moves that moved nothing would flatter."""
    feedback = (message for tick in realizer.run() for message in tick.feedback)
    passed = next(m for m in feedback if isinstance(m, SyncPointProgress) and m.id == follower)
    if abs(passed.global_time - due) > 0.001:
        raise RuntimeError(f"{follower} came at {passed.global_time} s, though its peg was at {due} s")
