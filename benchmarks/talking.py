"""Conversations with a real service, many in one event loop, and what their clients see."""

import asyncio
import gc
import json
import math
import struct
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import httpx
import numpy as np
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample
from websockets.frames import BINARY, Frame

from benchmarks.blocks import BEATS, SPEECH, block
from benchmarks.websocket import Socket

FPS = 60
_LOOK = '<gaze id="look" target="bluebox" start="s:b" end="s:end"/>'
_PATIENCE = 60
_NUMBERS = count()


def new_sentences() -> Iterator[str]:
    """Speech with beats and a glance. No text comes twice, so each is synthesized."""
    return (block(SPEECH.replace("third.", f"third, {number}."), BEATS, _LOOK) for number in _NUMBERS)


@dataclass
class Conversation:
    """A world, whose client sends the next block as soon as one has ended."""

    url: str
    lateness: list[tuple[float, float]] = field(default_factory=list)
    """For each sync point and word: the POSIX time at which its tick was due, and how much later it came [s]."""
    frames: list[float] = field(default_factory=list)
    """The world's time in each frame that came."""
    warnings: list[str] = field(default_factory=list)
    lost: int = 0
    """Messages of feedback, by the gaps in `seq`."""
    blocks: int = 0

    async def talk(self, blocks: Iterator[str]) -> None:
        """Until it is cancelled."""
        seq = 0

        def on_feedback(text: Frame) -> None:
            nonlocal seq
            message = json.loads(bytes(text.data))
            self.lost, seq = self.lost + message["seq"] - seq - 1, message["seq"]
            self.note(message)
            if message["id"] == "b:end":
                self.blocks += 1
                socket.send(next(blocks))

        socket = Socket(self.address("/ws?since=0"), on_feedback)
        await socket.open()
        socket.send(next(blocks))
        await socket.stay_open()

    async def watch(self, fps: float) -> None:
        await (await self.viewer(fps)).stay_open()

    async def viewer(self, fps: float) -> Socket:
        def on_message(message: Frame) -> None:
            if message.opcode is BINARY:
                self.frames.append(struct.unpack_from("<d", message.data)[0])

        await (socket := Socket(self.address(f"/frames?fps={fps}"), on_message)).open()
        return socket

    def address(self, path: str) -> str:
        return self.url.replace("http", "ws", 1) + path

    def note(self, message: dict[str, Any]) -> None:
        if "warning" in message:
            self.warnings.append(message["message"])
        elif message["type"] in ("syncPointProgress", "wordProgress"):
            moment = message["globalTime"]
            # A block starts where the clock stands, so the first tick that can tell of it is the next.
            tick = math.ceil(moment * FPS - 1e-3) + (message["time"] == 0)
            due = message["posixTime"] / 1000 + tick / FPS - moment
            self.lateness.append((due, time.time() - due))


@dataclass(frozen=True)
class Metrics:
    """What `/metrics` said at one moment."""

    samples: list[Sample]

    def total(self, name: str, **labels: str) -> float:
        return sum(s.value for s in self.samples if s.name == name and labels.items() <= s.labels.items())

    def grown(self, before: "Metrics", name: str, **labels: str) -> float:
        return self.total(name, **labels) - before.total(name, **labels)

    def lateness(self, before: "Metrics", share: float) -> float:
        """A quantile of the batch's ticks since `before`, between buckets as Prometheus finds it [ms]."""
        name = "realizer_tick_lateness_seconds_bucket"
        edges = sorted({sample.labels["le"] for sample in self.samples if sample.name == name}, key=float)
        within = [self.grown(before, name, le=edge, stepped="together") for edge in edges]
        return 1000 * float(np.interp(share * within[-1], [0, *within], [0, *map(float, edges)]))


class Crowd:
    """The conversations with one service."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http = http
        self.conversations: list[Conversation] = []
        self.tasks: list[asyncio.Task[None]] = []

    async def world(self, name: str) -> str:
        """Make a world, and give its address."""
        return str((await self.http.put(f"/worlds/{name}")).raise_for_status().url)

    async def add(self, blocks: Iterator[str], watched_at: float | None = None) -> Conversation:
        """Begin another, perhaps with a viewer that asks for so many frames a second."""
        self.conversations.append(new := Conversation(await self.world(f"w{len(self.conversations)}")))
        self.tasks.append(asyncio.create_task(new.talk(blocks)))
        if watched_at:
            self.tasks.append(asyncio.create_task(new.watch(watched_at)))
        return new

    def late_since(self, began: float) -> list[float]:
        """The lateness of all feedback that was due after this POSIX time [ms]."""
        return [1000 * late for each in self.conversations for due, late in each.lateness if due >= began]

    def check_performed(self, seconds: float) -> None:
        """Each must have talked for this long, with no warning and no feedback lost, or the figures would flatter."""
        if any(each.warnings or each.lost or each.blocks < seconds / 10 for each in self.conversations):
            raise RuntimeError("a measured world did not perform its blocks")

    async def metrics(self) -> Metrics:
        families = text_string_to_metric_families((await self.http.get("/metrics")).text)
        return Metrics([sample for family in families for sample in family.samples])


@asynccontextmanager
async def crowd_at(url: str) -> AsyncIterator[Crowd]:
    """In the end it raises if a client has failed, since the figures would flatter."""
    async with httpx.AsyncClient(base_url=url, timeout=_PATIENCE, trust_env=False) as http:
        crowd = Crowd(http)
        gc.freeze()  # Or a full collection in this process would count as the service's lateness.
        try:
            yield crowd
        finally:
            gc.unfreeze()
            for task in crowd.tasks:
                task.cancel()
            outcomes = await asyncio.gather(*crowd.tasks, return_exceptions=True)
    if failures := [each for each in outcomes if isinstance(each, Exception)]:
        raise failures[0]
