"""The one task that steps all worlds: the light ones in one batch, and each of the others alone."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence

from realizer.engine.results import Tick
from realizer.engine.stepping import CAUGHT_UP, step_worlds
from realizer.server import metrics
from realizer.server.admission import FPS, Admission
from realizer.server.history import StampedFeedback
from realizer.server.interpreter import tick_priority
from realizer.server.served_world import ServedWorld, plan_waiting_blocks

_log = logging.getLogger(__name__)

_LONGEST_CATCH_UP = 5 * FPS
"""Frames. After a longer stall, such as a laptop's sleep, the clocks go on from there instead."""
_TIMER_STEP = 0.001
"""[s] by which the event loop rounds a sleep up. The last of the wait for a tick is therefore not left to it."""
_SLOW_BATCH, _SLOW_FOR_EACH = 0.5 / FPS, 0.000_15
"""[s] of CPU. After each batch that takes over both, another world is stepped alone, to find any that is costly."""


class Ticker:
    """Its deadlines are absolute. A late step covers the missed frames. `end` gets each world that has failed."""

    def __init__(
        self, worlds: Mapping[str, ServedWorld], admission: Admission, end: Callable[[ServedWorld], Awaitable[None]]
    ) -> None:
        self._worlds, self._admission, self._end = worlds, admission, end
        self._began = time.monotonic()
        self._frame = 0
        """The latest that has become due."""
        self._stepping_alone: dict[ServedWorld, asyncio.Task[None]] = {}
        self._slow_batches = 0
        self._was_slow = False

    async def run(self) -> None:
        """For ever. The time since it was made, as for compiling, is not made up for."""
        self._began = time.monotonic()
        while True:
            await asyncio.sleep(1 / FPS - self._lateness() - _TIMER_STEP)
            if (rest := 1 / FPS - self._lateness()) > 0:
                time.sleep(rest)  # noqa: ASYNC251
            with tick_priority():
                await self._tick(frames=max(1, int(self._lateness() * FPS)))

    async def _tick(self, frames: int) -> None:
        self._frame += frames
        began, cpu_began = time.monotonic(), time.thread_time()
        if batch := self._dispatch(frames):
            self._step_batch(batch, min(frames, _LONGEST_CATCH_UP))
            metrics.TICK.labels("together").observe(time.monotonic() - began)
            metrics.LATENESS.labels("together").observe(self._lateness() + (frames - 1) / FPS)
        cpu_seconds = time.thread_time() - cpu_began
        self._was_slow = cpu_seconds > max(_SLOW_BATCH, _SLOW_FOR_EACH * len(batch))
        self._admission.note_step(cpu_seconds)
        await asyncio.sleep(0)  # The viewers' tasks send their frames now.
        self._admission.note_tick(self._lateness() + (frames - 1) / FPS)

    def _dispatch(self, frames: int) -> list[ServedWorld]:
        """Let each world skip these frames, or start its own step. Returns the rest, which are for the batch."""
        worlds = list(self._worlds.values())
        metrics.WORLDS.set(len(worlds))
        suspect = None
        if self._was_slow and len(worlds) > 1:
            self._slow_batches += 1
            suspect = worlds[self._slow_batches % len(worlds)]
        batch, previous_frame = [], self._frame - frames
        for served in worlds:
            if served.ticker_frame is None:
                served.ticker_frame = previous_frame
            may_join = served.ticker_frame == previous_frame and served is not suspect
            if may_join and served.skip_frames(frames):
                served.ticker_frame = self._frame
            elif served in self._stepping_alone or served.closed:
                continue
            elif may_join and served.lock.is_free and not served.is_heavy:
                served.ticker_frame = self._frame
                batch.append(served)
            else:
                self._start_alone(served)
        return batch

    def _step_batch(self, batch: Sequence[ServedWorld], frames: int) -> None:
        worlds = [served.world for served in batch]
        goals = [world.frame + frames for world in worlds]
        unwatched = {world for world, served in zip(worlds, batch, strict=True) if not served.viewers}
        try:
            ticks = step_worlds(worlds, frames, unwatched)
        except Exception:
            _log.exception("a step has failed; each world is now stepped alone")
            metrics.FAULTS.inc()
        else:
            posix_time = self._posix_time()
            for served, tick in zip(batch, ticks, strict=True):
                served.publish(tick, served.stamp_tick(tick, posix_time))
            return
        for served, goal in zip(batch, goals, strict=True):
            try:
                (tick,) = step_worlds([served.world], goal - served.world.frame)
                served.publish(tick, served.stamp_tick(tick, self._posix_time()))
            except Exception as error:
                served.fail(error)
                self._start_alone(served)

    def _start_alone(self, served: ServedWorld) -> None:
        async def step_or_end() -> None:
            async with served.lock.held():
                if not served.closed:
                    try:
                        await self._step_alone(served)
                    except Exception as error:
                        served.fail(error)
            if served.closed:
                await self._end(served)

        self._stepping_alone[served] = task = asyncio.create_task(step_or_end())
        task.add_done_callback(lambda _: self._stepping_alone.pop(served))

    async def _step_alone(self, served: ServedWorld) -> None:
        """Bring a locked world up to the present frame. A heavy one is planned and stepped on a thread."""
        frames = min(self._frame - (served.ticker_frame or 0), _LONGEST_CATCH_UP)
        served.ticker_frame = self._frame
        world, posix_time = served.world, self._posix_time()

        def step() -> tuple[Tick, list[StampedFeedback], float]:
            cpu_began = time.thread_time()
            (tick,) = step_worlds([world], frames, () if served.viewers else [world])
            cpu_seconds = time.thread_time() - cpu_began
            return tick, served.stamp_tick(tick, posix_time), cpu_seconds

        def plan_and_step() -> tuple[Tick, list[StampedFeedback], float]:
            plan_waiting_blocks(world)
            return step()

        with metrics.TICK.labels("apart").time():
            if served.is_heavy:
                tick, feedback, cpu_seconds = await served.lock.run_on_thread(plan_and_step)
            else:
                with tick_priority():
                    tick, feedback, cpu_seconds = step()
            served.publish(tick, feedback)
        served.step_cost = cpu_seconds / min(max(frames, 1), CAUGHT_UP)
        self._admission.note_step(cpu_seconds)
        metrics.LATENESS.labels("apart").observe(time.time() - posix_time + (frames - 1) / FPS)

    def _lateness(self) -> float:
        """Since the latest frame became due [s]."""
        return time.monotonic() - self._began - self._frame / FPS

    def _posix_time(self) -> float:
        """When it became due [s since 1970]."""
        return time.time() - self._lateness()
