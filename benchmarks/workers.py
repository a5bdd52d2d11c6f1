"""How many watched, talking worlds with physics one worker and two carry, and what a worker's death costs.

The workers are processes, or the actors of a Ray on this machine.
"""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import repeat
from math import inf

import numpy as np

from benchmarks.figure import Figure
from benchmarks.service import NEVER_FULL, serving
from benchmarks.talking import FPS, Conversation, Crowd, crowd_at, new_sentences

_VIEWER_FPS = 30
_ON_TIME = 0.95
"""The share of its ticks that each worker must make, and of its frames that each viewer must get."""
_SECONDS = 4
_AT_FIRST, _LEAST_STEP = 16, 4
"""Worlds for each worker."""


@dataclass(frozen=True)
class _Look:
    """What some seconds with so many worlds were like."""

    worlds: int
    on_time: float
    cores: float
    front: float
    """The share of a core that the front took."""
    busiest: float
    """The same for the busiest worker."""

    def step(self, workers: int) -> int:
        """How many to add: a third as many as there seems to be room for."""
        used = max(self.busiest, self.cores / (os.cpu_count() or 1), 1 / 4)
        return max(_LEAST_STEP * workers, round(self.worlds * (1 / used - 1) / 3))


def measure() -> Iterator[Figure]:
    yield from _figures("worker")


def measure_actors() -> Iterator[Figure]:
    if find_spec("ray"):
        yield from _figures("actor", "--ray", "local")
    else:
        print("actors: not measured, since it needs Ray, of the extra `cluster`", file=sys.stderr)


def _figures(kind: str, *options: str) -> Iterator[Figure]:
    one = _capacity(1, options)
    yield Figure(f"watched, talking worlds with physics that one {kind} carries", one.worlds, "", inf, least=100)
    yield Figure("  share of a core that it takes for each world", 100 * one.busiest / one.worlds, "%")
    yield Figure("  and that the front takes", 100 * one.front / one.worlds, "%")
    two = _capacity(2, options)
    yield Figure(f"  two {kind}s", two.worlds, "")
    yield Figure("  as a multiple", two.worlds / one.worlds, "", inf, least=1.6)
    yield Figure(f"  cores that the service and its clients then use, of {os.cpu_count()}", two.cores, "")
    with serving("--workers", "2", *options) as (url, _):
        yield from asyncio.run(_kill_one(url, kind))


def _capacity(workers: int, options: Sequence[str]) -> _Look:
    """Worlds are added until too little is on time in three looks running. Speech is in the cache."""

    async def fill(url: str) -> _Look:
        carried, step, blocks = None, _AT_FIRST * workers, repeat(next(new_sentences()))
        async with crowd_at(url) as crowd:
            while True:
                for _ in range(step):
                    await crowd.add(blocks, _VIEWER_FPS)
                    await asyncio.sleep(_SECONDS / step)
                if not (look := await _look_on_time(crowd, workers)):
                    break
                carried, step = look, look.step(workers)
            crowd.check_performed(0)
        if not carried:
            raise RuntimeError(f"a worker does not carry even {_AT_FIRST} worlds; is the machine busy?")
        return carried

    with serving("--workers", str(workers), *options, settings=NEVER_FULL) as (url, _):
        return asyncio.run(fill(url))


async def _look_on_time(crowd: Crowd, workers: int) -> _Look | None:
    for _ in range(3):
        if (look := await _look(crowd, workers)).on_time >= _ON_TIME:
            return look
    return None


async def _look(crowd: Crowd, workers: int) -> _Look:
    before, began, own = await crowd.metrics(), time.monotonic(), time.process_time()
    seen = [len(each.frames) for each in crowd.conversations]
    await asyncio.sleep(_SECONDS)
    after, seconds = await crowd.metrics(), time.monotonic() - began
    frames = min(len(each.frames) - n for each, n in zip(crowd.conversations, seen, strict=True))
    steps, cpu = "realizer_tick_seconds_count", "process_cpu_seconds_total"
    ticks = min(after.grown(before, steps, stepped="together", worker=str(number)) for number in range(workers))
    spent, front = after.grown(before, cpu) + time.process_time() - own, after.grown(before, cpu, worker="front")
    busiest = max(after.grown(before, cpu, worker=str(number)) for number in range(workers))
    on_time = min(ticks / FPS, frames / _VIEWER_FPS) / seconds
    return _Look(len(crowd.conversations), on_time, spent / seconds, front / seconds, busiest / seconds)


async def _kill_one(url: str, kind: str) -> list[Figure]:
    """Each of two workers has three worlds, watched at the full rate."""
    async with crowd_at(url) as crowd:
        for _ in range(6):
            await crowd.add(new_sentences(), FPS)
            await asyncio.sleep(0.5)
        await asyncio.sleep(_SECONDS)
        spared, doomed = (await crowd.http.get("/workers")).json()
        others, victims = _in(crowd, spared["worlds"]), _in(crowd, doomed["worlds"])
        seen, killed = [len(each.frames) - 1 for each in others], time.time()
        os.kill(doomed["pid"], signal.SIGKILL)
        await asyncio.sleep(3 * _SECONDS)
        skipped = sum((np.rint(FPS * np.diff(each.frames[n:])) - 1).sum() for each, n in zip(others, seen, strict=True))
        if any(len(each.frames) - n < 2 * _SECONDS * FPS for each, n in zip(others, seen, strict=True)):
            raise RuntimeError("the frames of the other worlds have stopped")
        resumed = max(min(due for due, _ in each.lateness if due > killed + 0.1) for each in victims)
        return [
            Figure(f"frames that the other worlds lose when one {kind} is killed", skipped, "", 0),
            Figure("  feedback", sum(each.lost + len(each.warnings) for each in others), "", 0),
            Figure("  until its own worlds speak again", resumed - killed, "s"),
        ]


def _in(crowd: Crowd, worlds: list[str]) -> list[Conversation]:
    return [each for each in crowd.conversations if each.url.rpartition("/")[2] in worlds]
