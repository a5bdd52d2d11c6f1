"""On half a core, talking worlds with a viewer each are added until one is refused. What do the others then get?

It needs Linux and two cores: the service has one of them, and its clients the rest.
"""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count, repeat
from multiprocessing import get_context
from pathlib import Path

import httpx
from websockets.exceptions import InvalidStatus

from benchmarks.figure import Figure
from benchmarks.service import serving
from benchmarks.talking import FPS, Conversation, Crowd, crowd_at, new_sentences

_SECONDS = 8
_SETTLING = 2
_WORLDS_FIRST = 100
_QUOTA, _PERIOD = 0.05, 0.1
"""[s], as `docker run --cpus 0.5` has them."""

_Fill = Callable[[Crowd, Iterator[str]], Awaitable[None]]


def measure() -> Iterator[Figure]:
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        print("admission: not measured, since it needs Linux and two cores", file=sys.stderr)
        return
    slowly, quickly = partial(_one_by_one, 1), partial(_one_by_one, 0.1)
    yield from _figures("beside a busy process, 1 s apart", _beside_a_busy_process, slowly)
    yield from _figures("0.1 s apart", _beside_a_busy_process, quickly)
    yield from _figures("worlds first, then all viewers", _beside_a_busy_process, _viewers_afterwards)
    yield from _figures("0.1 s apart, with a worker", _beside_a_busy_process, quickly, "--workers", "1")
    yield from _figures("0.1 s apart, under a CPU quota", _under_a_quota, quickly)


def _figures(
    title: str, halved: Callable[[int], AbstractContextManager[None]], fill: _Fill, *options: str
) -> list[Figure]:
    async def look(url: str) -> list[Figure]:
        async with crowd_at(url) as crowd:
            blocks = repeat(next(new_sentences()))
            (await crowd.http.post("/bml?wait=end", content=next(blocks))).raise_for_status()  # Now it is cached.
            await fill(crowd, blocks)
            await asyncio.sleep(_SETTLING)
            seen, began = [len(each.frames) for each in crowd.conversations], time.monotonic()
            await asyncio.sleep(_SECONDS)
            least = min(len(each.frames) - n for each, n in zip(crowd.conversations, seen, strict=True))
            share = min(1, least / FPS / (time.monotonic() - began))
            crowd.check_performed(_SECONDS)
            return [
                Figure(f"half a core, {title}: admitted", len(seen), ""),
                Figure("  share of its 60 frames a second that the worst off gets", 100 * share, "%", 100, least=95),
            ]

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # Children inherit it.
    try:
        with serving(*options) as (url, pid), halved(pid):
            os.sched_setaffinity(0, cores - {max(cores)})
            return asyncio.run(look(url))
    finally:
        os.sched_setaffinity(0, cores)


async def _one_by_one(seconds: float, crowd: Crowd, blocks: Iterator[str]) -> None:
    try:
        for number in count():
            if not await _watch(crowd, await crowd.world(f"w{number}"), blocks):
                return
            await asyncio.sleep(seconds)
    except httpx.HTTPStatusError as error:
        if error.response.status_code != 503:
            raise


async def _viewers_afterwards(crowd: Crowd, blocks: Iterator[str]) -> None:
    worlds = [await crowd.world(f"w{number}") for number in range(_WORLDS_FIRST)]
    await asyncio.gather(*(_watch(crowd, url, blocks) for url in worlds))


async def _watch(crowd: Crowd, url: str, blocks: Iterator[str]) -> bool:
    """Whether the viewer is admitted. Its world then begins to talk."""
    conversation = Conversation(url)
    try:
        viewer = await conversation.viewer(FPS)
    except InvalidStatus as error:
        if error.response.status_code != 503:
            raise
        return False
    crowd.conversations.append(conversation)
    crowd.tasks += [asyncio.create_task(viewer.stay_open()), asyncio.create_task(conversation.talk(blocks))]
    return True


@contextmanager
def _beside_a_busy_process(pid: int) -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            yield
        finally:
            busy.kill()


@contextmanager
def _under_a_quota(pid: int) -> Iterator[None]:
    (throttle := get_context("spawn").Process(target=_throttle, args=[pid], daemon=True)).start()
    try:
        yield
    finally:
        throttle.kill()
        throttle.join()
        os.kill(pid, signal.SIGCONT)


def _throttle(pid: int) -> None:
    """Once its quota is spent, the process stops until the next period. A real cgroup would need root."""

    def cpu_seconds() -> float:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9

    while True:
        end, allowed = time.monotonic() + _PERIOD, cpu_seconds() + _QUOTA
        while (rest := end - time.monotonic()) > 0:
            if (left := allowed - cpu_seconds()) <= 0:
                os.kill(pid, signal.SIGSTOP)
            time.sleep(min(rest, max(left, 0.001)) if left > 0 else rest)
        os.kill(pid, signal.SIGCONT)
