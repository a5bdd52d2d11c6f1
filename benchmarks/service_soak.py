"""Twenty minutes of a real service with physics. Clients come and go, and one conversation is watched throughout."""

import asyncio
import random
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, repeat
from operator import truediv
from statistics import mean, median
from typing import Any

import numpy as np
from websockets.asyncio.client import connect

from benchmarks.figure import Figure, milliseconds
from benchmarks.service import NEVER_FULL, megabytes, serving
from benchmarks.talking import Conversation, Crowd, crowd_at, new_sentences
from realizer.body.frame import SAMPLE_RATE

_SECONDS = 20 * 60
_PARTS = 4
"""The first fills the caches. The second is compared with the last."""
_SEATS = 8
_FIXED = struct.Struct("<dQII3f")
"""The start of a binary frame, with the root."""
_AUDIBLE = 300
_SILENCE = 0.3
"""[s] before each speech of the witness."""


def measure() -> Iterator[Figure]:
    with serving(settings=f"{NEVER_FULL}\nidle_world_seconds = 10") as (url, pid):
        yield from asyncio.run(_soak(url, pid))


@dataclass
class _Witness(Conversation):
    """It says one sentence over and over. All is noted with the world's time."""

    marks: list[float] = field(default_factory=list)
    onsets: list[float] = field(default_factory=list)
    """How long after the reported start of each speech its first loud sample comes [s]."""
    roots: list[tuple[float, list[float]]] = field(default_factory=list)
    clock: list[tuple[float, float]] = field(default_factory=list)
    """The wall clock at each frame's arrival, less the frame's time [s]."""
    missing: int = 0
    """Samples."""

    def note(self, message: dict[str, Any]) -> None:
        super().note(message)
        if message["id"] == "b:s:start":
            self.marks.append(message["globalTime"])

    async def listen(self) -> None:
        """Keeps the last second of sound, to find in it where a speech begins."""
        sound, first = np.zeros(0, np.int16), None
        async with connect(self.address("/frames"), proxy=None, ping_interval=None, close_timeout=1) as socket:
            await socket.recv()  # The header.
            async for data in socket:
                assert isinstance(data, bytes)
                now, sample, _, length, *root = _FIXED.unpack_from(data)
                self.missing += 0 if first is None else abs(sample - first - len(sound))
                sound = np.concatenate(
                    [sound[-SAMPLE_RATE:], np.frombuffer(data, "<i2", offset=len(data) - 2 * length)]
                )
                first = sample + length - len(sound)
                self.roots.append((now, root))
                self.clock.append((now, time.monotonic() - now))
                if self.marks and now > self.marks[0] + 0.5:
                    mark = self.marks.pop(0)
                    heard = abs(sound[max(0, round((mark - _SILENCE) * SAMPLE_RATE) - first) :]) > _AUDIBLE
                    self.onsets.append(int(heard.nonzero()[0][0]) / SAMPLE_RATE - _SILENCE)


async def _soak(url: str, pid: int) -> list[Figure]:
    async with crowd_at(url) as crowd:
        witness, visitors = _Witness(await crowd.world("witness")), count()
        bml = next(new_sentences()).replace('<speech id="s"', f'<speech id="s" start="{_SILENCE + 0.2}"')
        work = [witness.talk(repeat(bml)), witness.listen()]
        crowd.tasks += map(asyncio.create_task, [*work, *(_seat(crowd, seat, visitors) for seat in range(_SEATS))])
        memory, costs, before = [], [], await crowd.metrics()
        for _ in range(_PARTS):
            samples = [await asyncio.sleep(_SECONDS / _PARTS / 100, (megabytes(pid), _yardstick())) for _ in range(100)]
            after = await crowd.metrics()
            seconds, ticks = (
                after.grown(before, f"realizer_tick_seconds_{x}", stepped="together") for x in ("sum", "count")
            )
            memory.append(max(size for size, _ in samples))
            costs.append((1000 * seconds / ticks, mean(yardstick for _, yardstick in samples)))
            before = after
    roots, onsets = _compared(witness.roots), witness.onsets
    early, late = _compared(witness.clock)
    return [
        Figure(f"clients that came and went in {_SECONDS / 60:g} minutes", next(visitors), ""),
        Figure("  peak memory in the second quarter", memory[1], "MB"),
        Figure("  what it has grown by in the last", memory[-1] - memory[1], "MB", 10),
        Figure("  the mean step in the second quarter", costs[1][0], "ms"),
        Figure("  in the last", costs[-1][0], "ms"),
        Figure("  as a multiple, allowing for the machine's speed", truediv(*costs[-1]) / truediv(*costs[1]), "", 1.2),
        Figure("  worlds at the end", after.total("realizer_worlds"), "", 3 * _SEATS),
        Figure(
            "  faults, and feedback that one lasting client lost",
            after.total("realizer_faults_total") + witness.lost,
            "",
            0,
        ),
        Figure("  samples of sound that it lost", witness.missing, "", 0),
        Figure(f"  its sound against the feedback: spread in {len(onsets)} speeches", 1000 * np.ptp(onsets), "ms", 1),
        Figure("  its world's clock against the wall's: drift", 1000 * abs(median(late) - median(early)), "ms", 5),
        Figure(
            "  its pelvis's mean place: drift",
            1000 * float(np.linalg.norm(np.mean(roots[0], 0) - np.mean(roots[1], 0))),
            "mm",
            20,
        ),
    ]


def _yardstick() -> float:
    """The CPU time of a fixed piece of work [ms]."""
    return milliseconds(lambda: sorted(str(number) for number in range(10_000)), time.thread_time)


def _compared(noted: list[tuple[float, Any]]) -> tuple[list[Any], list[Any]]:
    """What was noted in the second part, and in the last."""
    early, late = ([value for when, value in noted if when * _PARTS // _SECONDS == part] for part in (1, _PARTS - 1))
    return early, late


async def _seat(crowd: Crowd, seat: int, visitors: Iterator[int]) -> None:
    """One client after another talks for a while, and leaves in mid-block. One in four leaves its world to expire."""
    chance = random.Random(seat)
    while True:
        visitor = Conversation(await crowd.world(f"visitor{next(visitors)}"))
        with suppress(TimeoutError):
            async with asyncio.timeout(chance.uniform(2, 20)):
                await asyncio.gather(visitor.talk(new_sentences()), visitor.watch(30))
        if visitor.warnings or visitor.lost:
            raise RuntimeError("a visitor had a warning, or lost feedback")
        if chance.random() < 0.75:
            (await crowd.http.delete(visitor.url)).raise_for_status()
