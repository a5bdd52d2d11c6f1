"""One process with many talking worlds and no physics: how late its ticks are, and what each world costs.

The service tells how late its batch is. The clients' figure adds delivery, the worlds that are being planned, and
the bench's own loop, which serves all clients.
"""

import asyncio
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.figure import Figure
from benchmarks.service import NEVER_FULL, megabytes, serving
from benchmarks.talking import Crowd, crowd_at, new_sentences
from realizer.body.frame import SAMPLE_RATE
from realizer.speech.synthesizer import CACHE_BYTES

_SECONDS = 30
_ARRIVING = 10
"""[s] over which the worlds begin, and again before they are measured."""


def measure() -> Iterator[Figure]:
    yield from _crowd("100 talking worlds, a feedback client each", 100, bound=8)
    yield from _crowd("30, each with a viewer at 30 frames a second too", 30, watched_at=30)


def _crowd(title: str, count: int, watched_at: float | None = None, bound: float | None = None) -> list[Figure]:
    async def talk(url: str, pid: int) -> list[Figure]:
        async with crowd_at(url) as crowd:
            await _fill_speech_cache(crowd)
            await crowd.add(new_sentences(), watched_at)
            await asyncio.sleep(_ARRIVING / 2)
            alone = megabytes(pid)
            for _ in range(count - 1):
                await crowd.add(new_sentences(), watched_at)
                await asyncio.sleep(_ARRIVING / count)
            await asyncio.sleep(_ARRIVING)
            before, began = await crowd.metrics(), time.time()
            await asyncio.sleep(_SECONDS)
            at_client, after = crowd.late_since(began), await crowd.metrics()
            crowd.check_performed(_SECONDS)
            busy = after.grown(before, "process_cpu_seconds_total") / _SECONDS
            each = (megabytes(pid) - alone) / (count - 1)
            return [
                Figure(f"{title}: late, p99", after.lateness(before, 0.99), "ms", bound),
                Figure("  median", after.lateness(before, 0.5), "ms"),
                Figure(
                    "  until the client has a sync point or word, p99", float(np.percentile(at_client, 99)), "ms", bound
                ),
                Figure("  median", float(np.median(at_client)), "ms"),
                Figure("  share of a core for each world, synthesis aside", 100 * busy / count, "%"),
                Figure("  memory for each further world, the shared cache aside", each, "MB", 1),
            ]

    with serving(settings=f"physics = false\n{NEVER_FULL}") as (url, pid):
        return asyncio.run(talk(url, pid))


async def _fill_speech_cache(crowd: Crowd) -> None:
    """So that it does not grow while the worlds' own memory is measured."""
    size, sentences = 0.0, new_sentences()
    while size < CACHE_BYTES:
        receipt = (await crowd.http.post("/bml", content=next(sentences))).raise_for_status().json()
        (await crowd.http.delete(f"/blocks/{receipt['id']}")).raise_for_status()
        speech = receipt["prediction"]["behaviors"]["s"]
        size += 2 * SAMPLE_RATE * (speech["end"] - speech["start"])
