"""One process with many talking worlds and no physics: how late their feedback comes, and what each costs."""

import asyncio
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.figure import Figure
from benchmarks.service import megabytes, serving
from benchmarks.talking import crowd_at, new_sentences

_SECONDS = 30
_ARRIVING = 12
"""[s] over which the worlds begin, and again before they are measured."""


def measure() -> Iterator[Figure]:
    for title, count, watched_at, bound in (
        ("100 talking worlds, a feedback client each", 100, None, 8),
        ("50, each with a viewer at 30 frames a second too", 50, 30, None),
    ):
        with serving(settings="physics = false") as (url, pid):
            late, busy, memory = asyncio.run(_talk(url, pid, count, watched_at))
        yield Figure(f"{title}: late, p99", float(np.percentile(late, 99)), "ms", bound)
        yield Figure("  median", float(np.median(late)), "ms")
        yield Figure("  the service's CPU time for each world, synthesis aside", 100 * busy / count, "%")
        yield Figure("  resident memory for each further world", memory, "MB", 2)


async def _talk(url: str, pid: int, count: int, watched_at: float | None) -> tuple[list[float], float, float]:
    async with crowd_at(url) as crowd:
        await crowd.add(new_sentences(), watched_at)
        await asyncio.sleep(_ARRIVING / 2)
        alone = megabytes(pid)
        for _ in range(count - 1):
            await crowd.add(new_sentences(), watched_at)
            await asyncio.sleep(_ARRIVING / count)
        await asyncio.sleep(_ARRIVING)
        spent, began = await crowd.metric("process_cpu_seconds_total"), time.time()
        await asyncio.sleep(_SECONDS)
        late = crowd.late_since(began)
        busy = (await crowd.metric("process_cpu_seconds_total") - spent) / _SECONDS
        if any(each.warnings or each.lost or each.blocks < _SECONDS / 10 for each in crowd.conversations):
            raise RuntimeError("a measured world did not perform its blocks")
        return late, busy, (megabytes(pid) - alone) / (count - 1)
