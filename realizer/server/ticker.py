"""The one task that steps all worlds: the quick ones in one batch, and each of the others apart."""

import asyncio
import logging
import time
from collections.abc import Sequence

from realizer.base.right_of_way import right_of_way
from realizer.engine.stepping import step_worlds
from realizer.server import metrics
from realizer.server.served_world import ServedWorld
from realizer.server.worlds import FPS, Worlds

_log = logging.getLogger(__name__)

_LONGEST_CATCH_UP = 5 * FPS
"""Frames. After a longer stall, such as a laptop's sleep, the clocks go on from there instead."""
_SLOW_BATCH = 0.5 / FPS
"""[s] of CPU. After one, a world is stepped apart, each in its turn, to find any that is costly."""


class Ticker:
    """Its deadlines are absolute. A late step covers the frames that were missed."""

    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self._began = time.monotonic()
        self._frame = 0
        """The latest that has become due."""
        self._apart: dict[ServedWorld, asyncio.Task[None]] = {}
        self._slow_batches = 0
        self._was_slow = False

    async def run(self) -> None:
        """For ever."""
        while True:
            await asyncio.sleep(max(0.0, 1 / FPS - self._lateness()))
            before = self._frame
            self._frame += max(1, int(self._lateness() * FPS))
            began, spent = time.monotonic(), time.thread_time()
            if batch := self._sort_out(before):
                with right_of_way():
                    self._step_together(batch, min(self._frame - before, _LONGEST_CATCH_UP))
                metrics.TICK.labels("together").observe(time.monotonic() - began)
                metrics.LATENESS.labels("together").observe(self._lateness() + (self._frame - before - 1) / FPS)
            spent = time.thread_time() - spent
            self._was_slow = spent > _SLOW_BATCH
            self._worlds.admission.note_step(spent)
            await asyncio.sleep(0)  # The viewers' tasks send their frames now.
            self._worlds.admission.note_tick(self._lateness() + (self._frame - before - 1) / FPS)

    def _sort_out(self, before: int) -> list[ServedWorld]:
        """Returns those for the batch, and sets the others going."""
        batch, worlds = [], list(self._worlds.by_name.values())
        metrics.WORLDS.set(len(worlds))
        self._slow_batches += self._was_slow
        suspect = worlds[self._slow_batches % len(worlds)] if self._was_slow and worlds[1:] else None
        for served in worlds:
            if served.stepped_for is None:
                served.stepped_for = before
            may_join = served.stepped_for == before and served is not suspect
            if may_join and served.doze(self._frame - before):
                served.stepped_for = self._frame
            elif served in self._apart or served.closed:
                continue
            elif may_join and served.is_quick:
                served.stepped_for = self._frame
                batch.append(served)
            else:
                self._set_apart(served)
        return batch

    def _step_together(self, batch: Sequence[ServedWorld], frames: int) -> None:
        goals = [served.world.frame + frames for served in batch]
        try:
            unwatched = {served.world for served in batch if not served.watchers}
            ticks = step_worlds([served.world for served in batch], frames, unwatched)
        except Exception:
            _log.exception("a step has failed; each world is now stepped alone")
            metrics.FAULTS.inc()
        else:
            posix_time = self._posix_time()
            for served, tick in zip(batch, ticks, strict=True):
                served.publish(tick, posix_time)
            return
        for served, goal in zip(batch, goals, strict=True):
            try:
                served.publish(step_worlds([served.world], goal - served.world.frame)[0], self._posix_time())
            except Exception as error:
                served.fail(error)
                self._set_apart(served)

    def _set_apart(self, served: ServedWorld) -> None:
        def due() -> tuple[int, float]:
            frames, served.stepped_for = self._frame - (served.stepped_for or 0), self._frame
            return min(frames, _LONGEST_CATCH_UP), self._posix_time()

        async def step() -> None:
            self._worlds.admission.note_step(await served.step_apart(due))
            if served.closed:
                await self._worlds.end(served)

        self._apart[served] = asyncio.create_task(step())
        self._apart[served].add_done_callback(lambda _: self._apart.pop(served))

    def _lateness(self) -> float:
        return time.monotonic() - self._began - self._frame / FPS

    def _posix_time(self) -> float:
        return time.time() - self._lateness()
