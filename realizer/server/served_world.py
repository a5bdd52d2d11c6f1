"""A world together with what the service adds to it: a lock, its recent feedback, and its viewers."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from realizer.base.errors import NotFoundError, RealizerError
from realizer.bml.feedback import Feedback
from realizer.engine.request import PlanningRequest
from realizer.engine.results import Receipt, Tick
from realizer.engine.stepping import quiet_frames
from realizer.engine.world import World
from realizer.server import faults, metrics
from realizer.server.face_pictures import FacePictures
from realizer.server.history import FeedbackHistory, StampedFeedback, serialize
from realizer.server.plugins import ThreadedAnticipator
from realizer.server.rate_limit import RateLimit
from realizer.server.recorder import Recorder
from realizer.server.subscription import FrameSubscription
from realizer.server.world_lock import WorldLock

_Result = TypeVar("_Result")

_MANY_BEHAVIORS = 100
_MANY_CHARACTERS = 10
_MANY_BLOCKS = 10
_COSTLY_STEP = 0.006
"""[s] of CPU for a frame; over a third of the time between two ticks."""
_MOST_SKIPPED_FRAMES = 60
"""Idle motion has to catch up afterwards."""


class ServedWorld:
    """To change the world, use `run`. To read it, `await until_free()` and then use `world`."""

    def __init__(self, name: str, world: World, history: FeedbackHistory) -> None:
        world.blocks.starts_early = True
        self.name = name
        self.lock = WorldLock()
        self.history = history
        self.viewers: set[FrameSubscription] = set()
        self.recorder = Recorder()
        self.pictures = FacePictures()
        self.rate_limit = RateLimit()
        self.on_change: Callable[[Tick | None], None] = lambda tick: None
        """Is called with each tick, and with None after each command. It may read the world."""
        self.ticker_frame: int | None = None
        """The ticker's frame up to which it has been stepped."""
        self.step_cost = 0.0
        """The CPU time of a frame when it was last stepped alone [s]."""
        self._world = world
        self._skippable_frames = 0
        self._skipped_frames = 0
        """By which its clock has yet to be moved."""
        self._planning: asyncio.Task[None] | None = None
        self._epoch = time.time() - world.time
        """The wall-clock time of the world's time 0 [s since 1970]."""
        self._last_feedback_at = time.monotonic()
        self._publish_outbox()

    @property
    def world(self) -> World:
        """Safe until the next `await`. If a thread has the world, the whole service waits for that."""
        self._skippable_frames = 0  # The caller may change it.
        self.lock.block_until_thread_ends()
        if self._skipped_frames:
            self._world.move_clock(self._skipped_frames)
            self._skipped_frames = 0
        return self._world

    @property
    def closed(self) -> bool:
        """Whether the world has ended."""
        return self.history.closed

    @property
    def is_heavy(self) -> bool:
        """Whether a step or a command may take long: it has speech to plan, or much to play."""
        world = self.world
        blocks = world.blocks
        if self.step_cost > _COSTLY_STEP or len(world.characters) > _MANY_CHARACTERS:
            return True
        if blocks.incomplete or blocks.behavior_count > _MANY_BEHAVIORS or len(blocks.waiting) > _MANY_BLOCKS:
            return True
        return bool(blocks.waiting) and any(each.is_made or each.may_try_early for each in blocks.waiting)

    @property
    def seconds_idle(self) -> float:
        """Since it last had a client, or gave feedback."""
        return min(self.rate_limit.seconds_unused, time.monotonic() - self._last_feedback_at)

    @property
    def asset_sizes(self) -> dict[str, int]:
        """The bytes of each asset. Reading them waits for no thread."""
        return dict(self._world.assets.sizes)

    @property
    def demand(self) -> float:
        """Roughly the most that it takes of a tick, where one character with one viewer is 1.

        Physics costs nearly as much with no viewer, and so does a further viewer's compact stream.
        """
        world = self._world
        is_active = bool(world.blocks.running or world.driven or world.anticipators.by_id)
        return len(world.characters) * max(len(self.viewers), is_active)

    def demand_of_new_viewer(self) -> float:
        return len(self._world.characters)

    # Commands

    async def until_free(self) -> None:
        """Wait until no thread has the world. None takes it before the caller's next `await`."""
        if not self.lock.is_free:
            async with self.lock.held():
                pass

    async def run(self, work: Callable[[World], _Result], *, slow: bool = False) -> _Result:
        """Call `work` with the world locked; on a thread if it is `slow`, the world is heavy, or a plug-in may run."""
        async with self.lock.held():
            if self.closed:
                raise NotFoundError(f"the world '{self.name}' has ended")
            world = self.world
            has_plugin = any(isinstance(each.source, ThreadedAnticipator) for each in world.anticipators.by_id.values())
            try:
                if slow or has_plugin or self.is_heavy:
                    result = await self.lock.run_on_thread(work, world)
                else:
                    result = work(world)
            except RealizerError:
                raise
            except Exception as error:
                faults.report(self.name, world, error)
                raise faults.InternalError from None
            self.pictures.keep_only(world.characters)
            self.on_change(None)
            return result

    def plan_when_made(self, request: PlanningRequest) -> None:
        """Plan as soon as its speech is made. The next tick would do that too, but would be late for it."""
        loop, context = asyncio.get_running_loop(), copy_context()

        def on_speech(_: object) -> None:
            with suppress(RuntimeError):  # The service has stopped.
                loop.call_soon_threadsafe(self._start_planning, context=context)

        for speech in request.speeches.values():
            speech.add_done_callback(on_speech)

    def _start_planning(self) -> None:
        async def plan() -> None:
            with suppress(RealizerError):  # The world has ended, or has been warned of the fault.
                await self.run(plan_waiting_blocks, slow=True)

        if self._planning is None or self._planning.done():
            self._planning = asyncio.create_task(plan())

    async def close(self) -> None:
        """End the world's blocks, with their feedback, and then every stream."""
        async with self.lock.held():
            if not self.closed:
                try:
                    await self.lock.run_on_thread(self.world.end_all)
                    self._close_streams()
                except Exception as error:
                    self.fail(error)

    def fail(self, error: Exception) -> None:
        """End a world that has raised, with a warning."""
        faults.abandon(self.name, self.world, error)
        self._close_streams()

    # Ticks

    def skip_frames(self, frames: int) -> bool:
        """Let them pass with no step, if nobody would notice. Most frames of a world with no viewer are like that."""
        if frames > self._skippable_frames:
            return False
        self._skippable_frames -= frames
        self._skipped_frames += frames
        return True

    def stamp_tick(self, tick: Tick, posix_time: float) -> list[StampedFeedback]:
        """The feedback of a tick that was due at `posix_time` [s]. A large block gives thousands of messages."""
        self._epoch = posix_time - tick.time
        return self._count_and_stamp(tick.feedback) if tick.feedback else []

    def publish(self, tick: Tick, feedback: list[StampedFeedback]) -> None:
        """Pass a tick on to the viewers, and its stamped feedback to the streams."""
        self._publish_feedback(feedback)
        self.on_change(tick)
        if self.viewers:
            for viewer in self.viewers:
                viewer.offer(tick)
            self.recorder.offer(tick)
        else:
            self._skippable_frames = quiet_frames(self._world, _MOST_SKIPPED_FRAMES)

    # Output

    def add_viewer(self, viewer: FrameSubscription) -> None:
        """After `until_free`. Its sound begins now."""
        if not self.viewers:
            for character in self.world.characters.values():
                character.skip_frame(self.world.time)
        self.viewers.add(viewer)

    def follow(self, since: int) -> AsyncIterator[StampedFeedback]:
        """Every message after the `seq` given, as far as it is remembered, and then each new one."""
        return self.history.follow(min(since, self._world.outbox.seq))

    def clock(self) -> dict[str, float]:
        """The world's time [s], and the wall clock's at that moment [ms since 1970]."""
        now = self.world.time
        return {"time": now, "posixTime": self._posix_time(now)}

    async def receipt_data(self, receipt: Receipt) -> dict[str, Any]:
        """A receipt as JSON data."""
        prediction = self._stamp(receipt.prediction)

        def write() -> dict[str, Any]:
            warnings = [self._stamp(warning).to_dict() for warning in receipt.warnings]
            return {"id": receipt.id, "prediction": prediction.to_dict(), "warnings": warnings}

        return await serialize(write, prediction.weight + len(receipt.warnings))

    def _close_streams(self) -> None:
        self._publish_outbox()
        self.history.close()
        for viewer in self.viewers:
            viewer.close()

    def _publish_outbox(self) -> None:
        self._publish_feedback(self._count_and_stamp(self.world.outbox.take()))

    def _publish_feedback(self, feedback: list[StampedFeedback]) -> None:
        if feedback:
            self._last_feedback_at = time.monotonic()
            self.history.add(feedback)

    def _count_and_stamp(self, messages: list[Feedback]) -> list[StampedFeedback]:
        for message in messages:
            metrics.count(self.name, message)
        return [self._stamp(message) for message in messages]

    def _stamp(self, message: Feedback) -> StampedFeedback:
        return StampedFeedback(message, self._posix_time(getattr(message, "global_time", self._world.time)))

    def _posix_time(self, world_time: float) -> int:
        return round(1000 * (self._epoch + world_time))


def plan_waiting_blocks(world: World) -> None:
    """Plan those whose speech is ready, and time that."""
    began, waiting = time.perf_counter(), len(world.blocks.waiting)
    world.admit()
    planned = waiting - len(world.blocks.waiting)
    for _ in range(planned):
        metrics.PLANNING.observe((time.perf_counter() - began) / planned)
