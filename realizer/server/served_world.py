"""A world as the service keeps it: with its recent feedback, and those who watch its frames."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from realizer.base.errors import NotFoundError, RealizerError
from realizer.base.limits import limits
from realizer.base.right_of_way import give_way, right_of_way
from realizer.base.xml import Element
from realizer.bml.feedback import Feedback
from realizer.engine.assets import Asset
from realizer.engine.results import Receipt, Tick
from realizer.engine.stepping import CAUGHT_UP, quiet_frames, step_worlds
from realizer.engine.world import World
from realizer.formats.avatar import Avatar
from realizer.motion.clip import bake
from realizer.player.playing import pass_over
from realizer.server import faults, metrics
from realizer.server.history import History, StampedFeedback
from realizer.server.plugins import ThreadedAnticipator
from realizer.server.ration import RateLimit
from realizer.server.recorder import Recorder
from realizer.server.subscription import FrameSubscription
from realizer.server.world_lock import Result, WorldLock
from realizer.speech.sound import Sound
from realizer.speech.synthesizer import shared_synthesizer

_LONGEST_DOZE = 60
"""Frames. Idle life has to catch up afterwards."""
_FURTHER_VIEWER = 0.25
"""What a second viewer of a character costs, as a share of the first."""
_UNWATCHED = 0.25
"""What a character that performs with no viewer costs, as a share of one that has one."""


class ServedWorld(WorldLock):
    """Change the world through `do`. To read it, `await idle()` and then use `world`."""

    def __init__(self, name: str, world: World, history: History, of_process: Collection["ServedWorld"]) -> None:
        super().__init__(world)
        world.starts_early = True
        self.name = name
        self.watchers: set[FrameSubscription] = set()
        self.instance = history.instance
        self.recorder = Recorder()
        self.ration = RateLimit()
        self.scribe: Callable[[ServedWorld, bool], None] = lambda served, ticked: None
        """Is called after each command and each tick, while it may read the world."""
        self._history = history
        self._of_process = of_process
        """All worlds of the process, as they come and go."""
        self._began = time.time() - world.time
        self._told_at = time.monotonic()
        self._post(self._noted(world.outbox.take()))

    @property
    def seq(self) -> int:
        """That of the latest message that was published."""
        return self._history.seq

    @property
    def closed(self) -> bool:
        """Whether the world has ended."""
        return self._history.closed

    @property
    def seconds_idle(self) -> float:
        """Since it last had a client, or gave feedback."""
        return min(self.ration.seconds_unvisited, time.monotonic() - self._told_at)

    @property
    def demand(self) -> float:
        """Roughly what it takes of a tick, where one viewer of one character is 1."""
        world = self._world
        if self.watchers:
            return len(world.characters) * (1 + _FURTHER_VIEWER * (len(self.watchers) - 1))
        is_active = world.programme.running or world.drivers.by_character or world.anticipators.by_id
        return _UNWATCHED * len(world.characters) if is_active else 0

    def demand_of_viewer(self) -> float:
        """What one more would add. Only the first has the frames made."""
        return len(self._world.characters) * (_FURTHER_VIEWER if self.watchers else 1)

    def clock(self) -> dict[str, float]:
        """The world's time, and what the wall clock said at that moment."""
        now = self._world.time
        return {"time": now, "posixTime": self._posix(now)}

    async def idle(self) -> None:
        """Wait until no thread has the world. None takes it before the caller's next `await`."""
        async with self.turn():
            pass

    async def do(self, work: Callable[[World], Result], *, slow: bool = False) -> Result:
        """Carry out a command in its turn; on a thread if it is `slow`, the world is heavy, or a plug-in may run."""
        async with self.turn() as world:
            if self.closed:
                raise NotFoundError(f"the world '{self.name}' has ended")
            slow = slow or any(isinstance(a.source, ThreadedAnticipator) for a in world.anticipators.by_id.values())
            try:
                result = await self.on_thread(work) if slow or self.is_heavy else work(world)
            except RealizerError:
                raise
            except Exception as error:
                faults.report(self.name, world, error)
                raise faults.FaultError from None
            self.scribe(self, False)
            return result

    async def perform(self, bml: str | bytes, performer: str | None = None) -> "asyncio.Future[Receipt]":
        """Hand a block to the world. It is planned now, or by the first step at which enough of its speech is ready."""
        answer: Future[Receipt] = Future()
        answer.set_running_or_notify_cancel()

        def submit(world: World) -> None:
            began = time.perf_counter()
            request = world.submit(bml, performer=performer)
            if request.receipt.done():
                metrics.PLANNING.observe(time.perf_counter() - began)
            request.receipt.add_done_callback(partial(pass_on, request.block.id, world))

        def pass_on(block: str, world: World, receipt: Future[Receipt]) -> None:
            if not (error := receipt.exception()):
                return answer.set_result(receipt.result())
            if not isinstance(error, RealizerError):
                faults.report(self.name, world, error, block)
                error = faults.FaultError()
            return answer.set_exception(error)

        await self.do(submit, slow=True)
        return asyncio.wrap_future(answer)

    async def add_character(
        self, name: str, avatar: str | None, voice: str | None, position: Sequence[float] | None, heading: float | None
    ) -> Sequence[str]:
        """Add a character, and say what of it will not move. A voice that cannot speak is refused now."""
        if voice:
            await asyncio.wrap_future(shared_synthesizer().prepare(self.world.voices.find(voice)))
        added = await self.do(lambda world: world.add_character(name, avatar, voice, position, heading), slow=True)
        return added.avatar.warnings

    async def add_asset(self, name: str, data: bytes) -> None:
        """Read an asset on another thread, so that the worlds go on meanwhile."""
        assets, skeleton = self.world.assets, self.world.first_character.avatar.skeleton

        def read() -> Asset:
            asset = assets.read(name, data)
            if isinstance(asset, Avatar):
                _ = asset.digest  # Cached, for the header of `/frames`.
            elif not isinstance(asset, Sound | Element):
                with suppress(RealizerError):  # It may do with other parameters.
                    bake(asset, skeleton, ())
            return asset

        assets.check_room(name, len(data))
        self._check_memory(name, len(data))
        asset = await asyncio.to_thread(read)
        self._check_memory(name, len(data))  # Others may have come meanwhile.
        await self.do(lambda world: world.assets.keep(name, asset, len(data)))

    def stamped(self, message: Feedback) -> StampedFeedback:
        """`message` with its wall-clock time."""
        return StampedFeedback(message, self._posix(getattr(message, "global_time", self._world.time)))

    def doze(self, frames: int) -> bool:
        """Let frames pass with no step, if nobody would notice. Most of an unwatched world's are like that."""
        if frames > self._quiet_frames:
            return False
        self._quiet_frames -= frames
        self._world.move_clock(frames)
        return True

    def add_watcher(self, watcher: FrameSubscription) -> None:
        """After `idle`. Its sound begins now."""
        for character in () if self.watchers else self.world.characters.values():
            pass_over(character.player, self.world.time)
        self.watchers.add(watcher)

    def publish(self, tick: Tick, posix_time: float) -> None:
        """Pass on a tick that was due at `posix_time` [s]."""
        self._began = posix_time - tick.time
        self._pass_on(tick, self._noted(tick.feedback))

    async def step_apart(self, due: Callable[[], tuple[int, float]]) -> float:
        """Step it alone, in its turn; if heavy, on a thread. `due` then gives the frames, and `publish`'s time.

        Returns the CPU time of the step [s].
        """
        spent = 0.0

        def step(world: World) -> tuple[Tick, list[StampedFeedback]]:
            nonlocal spent
            began = time.thread_time()
            (tick,) = step_worlds([world], frames, () if self.watchers else [world])
            spent = time.thread_time() - began
            self.step_cost = spent / min(max(frames, 1), CAUGHT_UP)
            self._began = posix_time - tick.time
            return tick, self._noted(tick.feedback)  # Here, since a large block gives thousands of messages at once.

        def plan_and_step(world: World) -> tuple[Tick, list[StampedFeedback]]:
            began, waiting = time.perf_counter(), len(world.intake.waiting)
            world.admit()
            for _ in range(planned := waiting - len(world.intake.waiting)):
                metrics.PLANNING.observe((time.perf_counter() - began) / planned)
            return step(world)

        def step_first(world: World) -> tuple[Tick, list[StampedFeedback]]:
            with right_of_way():
                return step(world)

        async with self.turn() as world:
            if not self.closed:
                frames, posix_time = due()
                try:
                    with metrics.TICK.labels("apart").time():
                        self._pass_on(*(await self.on_thread(plan_and_step) if self.is_heavy else step_first(world)))
                    metrics.LATENESS.labels("apart").observe(time.time() - posix_time + (frames - 1) / self._world.fps)
                except Exception as error:
                    self.fail(error)
        return spent

    def fail(self, error: Exception) -> None:
        """End a world that has raised, with a warning."""
        faults.abandon(self.name, self.world, error)
        self._end_streams()

    async def close(self) -> None:
        """End the world's blocks, with their feedback, and then every stream."""
        async with self.turn():
            if not self.closed:
                try:
                    await self.on_thread(World.end_all)
                    self._end_streams()
                except Exception as error:
                    self.fail(error)

    def follow(self, since: int) -> AsyncIterator[StampedFeedback]:
        """Every message after the `seq` given, as far as it is remembered, and then each new one."""
        return self._history.follow(min(since, self._world.outbox.seq))

    def _check_memory(self, name: str, size: int) -> None:
        taken = sum(sum(served._world.assets.sizes.values()) for served in self._of_process)
        if taken - self._world.assets.sizes.get(name, 0) + size > limits().asset_bytes_in_worker:
            most = f"the worlds of a worker may have assets of at most {limits().asset_bytes_in_worker} bytes in all"
            raise faults.UnavailableError(f"the service is full: {most}")

    def _end_streams(self) -> None:
        self._post(self._noted(self.world.outbox.take()))
        self._history.close()
        for watcher in self.watchers:
            watcher.close()

    def _pass_on(self, tick: Tick, feedback: list[StampedFeedback]) -> None:
        for watcher in self.watchers:
            watcher.offer(tick)
        self.recorder.offer(tick)
        self._post(feedback)
        self.scribe(self, True)
        self._quiet_frames = 0 if self.watchers else quiet_frames(self._world, _LONGEST_DOZE)

    def _noted(self, messages: list[Feedback]) -> list[StampedFeedback]:
        noted = []
        for message in messages:
            give_way()
            metrics.note(self.name, message)
            noted.append(self.stamped(message))
        return noted

    def _post(self, feedback: list[StampedFeedback]) -> None:
        if feedback:
            self._told_at = time.monotonic()
            self._history.add(feedback)

    def _posix(self, world_time: float) -> int:
        return round(1000 * (self._began + world_time))
