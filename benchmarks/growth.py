"""What input at a limit costs, against a tenth of it: CPU time, and the most memory that Python and numpy hold."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Iterator

from benchmarks.blocks import block, chained, perform_whole
from benchmarks.figure import Figure, milliseconds
from realizer import Realizer
from realizer.base import limits
from realizer.bml.namespaces import BMLT

_BOUND = 15


def measure() -> Iterator[Figure]:
    for name, work, limit in (
        ("planning linked behaviors", _linked, limits.BEHAVIORS_IN_BLOCK),
        ("  and performing them", _performed, limits.BEHAVIORS_IN_BLOCK),
        ("planning speech, synthesis aside", _speech, limits.SPEECH_CHARACTERS_IN_BLOCK),
        ("queueing blocks", _queue, limits.BLOCKS_IN_WORLD),
        ("a formula", _formula, limits.FORMULA_CHARACTERS),
        ("targets", _targets, limits.TARGETS_IN_WORLD - 3),
        ("an anticipator's points", _points, limits.ANTICIPATOR_POINTS),
    ):
        (small, few), (large, many) = _cost(work, limit // 10), _cost(work, limit)
        yield Figure(f"{name}: ten times as much, time ({large:.0f} ms)", large / small, "x", _BOUND)
        yield Figure(f"    memory ({many / 1e6:.1f} MB)", many / few, "x", _BOUND)


def _cost(work: Callable[[Realizer, int], None], size: int) -> tuple[float, int]:
    """[ms] and [bytes]. The first run fills the caches."""
    times = []
    for run in range(3):
        with Realizer(fps=2, idle=False, physics=False) as realizer:
            gc.collect()
            if run == 2:
                tracemalloc.start()
            times.append(milliseconds(lambda: work(realizer, size), time.process_time))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
    return min(times), peak


def _linked(realizer: Realizer, size: int) -> None:
    perform_whole(realizer, block(*chained(size)))


def _performed(realizer: Realizer, size: int) -> None:
    _linked(realizer, size)
    for _ in realizer.run():
        pass


def _speech(realizer: Realizer, size: int) -> None:
    perform_whole(realizer, block(f'<speech id="s"><text>{("So it goes on and on. " * size)[:size]}</text></speech>'))


def _queue(realizer: Realizer, size: int) -> None:
    nod = block('<head id="h" lexeme="NOD"/>')
    for n in range(size):
        perform_whole(realizer, nod.replace('id="b"', f'id="b{n}" composition="APPEND"'))


def _formula(realizer: Realizer, size: int) -> None:
    turn = f'<Rotation target="vl3" rotation="0; 0; {"+".join(["0.00001*t"] * (size // 10 - 1))}"/>'
    realizer.add_asset("unit.xml", f"<ProcAnimation>{turn}</ProcAnimation>".encode())
    perform_whole(realizer, block(f'<procanimation xmlns="{BMLT}" id="p" name="unit.xml"/>'))


def _targets(realizer: Realizer, size: int) -> None:
    for n in range(size):
        realizer.set_target(f"t{n}", (n, 1, 1))


def _points(realizer: Realizer, size: int) -> None:
    realizer.anticipate("you", {f"p{n}": n + 1 for n in range(size)})
