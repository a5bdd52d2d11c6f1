"""Wrappers that run users' anticipators and motion units on threads, so that a slow one cannot delay the ticks.

Only the service does this. A `Realizer` calls them directly, since no wall clock may decide what it performs.
"""

import asyncio
import ctypes
import logging
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, Generic, TypeVar

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.base.plugins import FAILURES
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import MotionUnit, Poses
from realizer.timing.anticipators import Anticipator, Points

_log = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_SLICE = 0.01
"""[s]. Waiting is counted in these, so that a stall of the whole process is not blamed on a plug-in."""
_WAIT_IN_TICK = 0.001
"""[s] for a prediction. One that takes longer is used in a later frame."""
_SHARE = 0.25
"""Of the world's time, that an anticipator may take for ever."""
_MOST_OVERRUN = 0.25
"""[s] by which an anticipator may exceed its share."""
_LONGEST_STEP = 0.05
"""[s]. A longer one is a stall of the process."""
_SECONDS_TO_MAKE = 60
_SAMPLE_IN_TICK, _MOST_OVERRUN_OF_UNIT = 0.004, 0.1
"""[s] that a unit may take in each frame, and by which it may exceed that in all."""


class _Call(Generic[_Result]):
    """One call of a plug-in's code. Its times are those of the call itself, without the wait for a thread [s]."""

    def __init__(self, work: Callable[[], _Result]) -> None:
        self.future: Future[_Result] = Future()
        self.seconds = self.cpu_seconds = 0.0
        self._work, self._context = work, copy_context()

    def run(self) -> None:
        began, cpu_began = time.perf_counter(), time.thread_time()
        self.future.set_running_or_notify_cancel()
        try:
            finish = partial(self.future.set_result, self._context.run(self._work))
        except FAILURES as error:
            finish = partial(self.future.set_exception, error)
        except BaseException as error:  # Such as a KeyboardInterrupt, which would end the event loop.
            finish = partial(self.future.set_exception, RuntimeError(repr(error)))
        self.seconds, self.cpu_seconds = time.perf_counter() - began, time.thread_time() - cpu_began
        finish()

    def wait(self, seconds: float) -> bool:
        """Whether it ends before it has run for so long."""
        while not wait([self.future], _SLICE).done:
            seconds -= _SLICE if self.future.running() else 0
            if seconds <= 0:
                return False
        return True


class _PluginThread:
    """Runs calls in order. Unlike a pool's thread, it does not keep the process from ending."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[_Call[Any] | None] = SimpleQueue()
        self._thread = Thread(target=self._run, args=[self._calls], name="plug-in", daemon=True)
        self._thread.start()
        self.close = weakref.finalize(self, self._calls.put, None)
        """Ends the thread after the calls that it has. Failures leave cycles, which the service seldom collects."""

    def submit(self, work: Callable[[], _Result]) -> _Call[_Result]:
        call = _Call(work)
        self._calls.put(call)
        return call

    def stop(self) -> None:
        """Raise `SystemExit` in the call. An endless loop would otherwise take the interpreter's time for good."""
        ident = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
        self.close()

    @staticmethod
    def _run(calls: "SimpleQueue[_Call[Any] | None]") -> None:
        while call := calls.get():
            call.run()
            del call  # Its exception leads back to the thread's owner, and to that one's world.


class _CopiedPoints(Mapping[str, float | None]):
    """The points that a mapping lists, read at once. It may have others, without end, which are read when asked for."""

    def __init__(self, points: Points) -> None:
        self._listed = dict(points)
        self._others = {} if isinstance(points, dict) else points

    def __getitem__(self, name: str) -> float | None:
        return self._listed[name] if name in self._listed else self._others[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


class ThreadedAnticipator:
    """An anticipator that is made and called on a thread of its own. It raises a `TimeoutError` if that is too slow.

    The event loop hardly waits for it, and goes on with its last prediction. A world's own thread waits for the answer.
    """

    def __init__(self, make: Callable[[], Anticipator]) -> None:
        self._thread = _PluginThread()
        making = self._thread.submit(make)
        if not making.wait(_SECONDS_TO_MAKE):
            self._thread.stop()
            raise RealizerError(f"an anticipator has taken over {_SECONDS_TO_MAKE} s to be made")
        if making.future.exception():
            self._thread.close()
        self._source = making.future.result()
        self._unanswered: deque[_Call[Any]] = deque()
        self._prediction: _Call[Points] | None = None
        self._points: Points = {}
        self._now = self._overrun = 0.0
        self._is_quick = True
        if hasattr(self._source, "observe"):
            self.observe = self._observe

    def predict(self, now: float) -> Points:
        step, self._now = min(now - self._now, _LONGEST_STEP), now
        self._take_answers()
        is_busy = bool(self._unanswered) and self._unanswered[0].future.running()
        self._add_overrun((step if is_busy else 0) - step * _SHARE)
        if not self._unanswered or not _in_event_loop():
            self._prediction = self._thread.submit(partial(_predicted, self._source, now))
            self._await(self._prediction)
        return self._points

    def _observe(self, event: Mapping[str, Any], time: float) -> None:
        call = self._thread.submit(partial(self._source.observe, event, time))  # type: ignore[attr-defined]
        self._await(call)
        if call.future.done():
            call.future.result()

    def _await(self, call: _Call[Any]) -> None:
        self._unanswered.append(call)
        if _in_event_loop():
            wait([call.future], _WAIT_IN_TICK if self._is_quick and len(self._unanswered) == 1 else 0)
        elif not all(each.wait(_MOST_OVERRUN) for each in self._unanswered):
            raise self._too_slow()
        self._take_answers()

    def _take_answers(self) -> None:
        while self._unanswered and self._unanswered[0].future.done():
            call = self._unanswered.popleft()
            self._is_quick = call.seconds < _WAIT_IN_TICK
            self._add_overrun(call.cpu_seconds)
            error = call.future.exception()
            # A refused observation is the concern of whoever gave it.
            if error and (call is self._prediction or not isinstance(error, RealizerError)):
                self._thread.close()
                raise error
            if call is self._prediction:
                self._points = call.future.result()

    def _add_overrun(self, seconds: float) -> None:
        self._overrun = max(0.0, self._overrun + seconds)
        if self._overrun > _MOST_OVERRUN:
            raise self._too_slow()

    def _too_slow(self) -> TimeoutError:
        self._thread.stop()
        return TimeoutError("it is too slow; do long work on a thread of your own, and return its latest result")


class ThreadedUnit:
    """A motion unit that is sampled on another thread, with a time limit. All worlds share it."""

    def __init__(self, name: str, unit: MotionUnit) -> None:
        self.durations, self.keys, self.parameters = unit.durations, unit.keys, unit.parameters
        self.description = getattr(unit, "description", "")
        self._name, self._unit = name, unit
        self._has_hung = False
        self._overrun = 0.0

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        in_tick = _in_event_loop()  # There it is sampled only while a parameter changes.
        if self._has_hung or (in_tick and self._overrun > _MOST_OVERRUN_OF_UNIT):
            raise self._switched_off()
        thread = _PluginThread()
        call = thread.submit(partial(self._unit.sample, times, skeleton, values))
        thread.close()
        has_ended = call.wait(_MOST_OVERRUN_OF_UNIT if in_tick else limits().seconds_to_sample)
        if not has_ended:
            thread.stop()
        if in_tick:
            self._add_overrun(min(call.seconds, _LONGEST_STEP) if has_ended else 2 * _MOST_OVERRUN_OF_UNIT)
        elif not has_ended:
            self._has_hung = True
        if not has_ended:
            raise self._switched_off()
        return call.future.result()

    def _add_overrun(self, seconds: float) -> None:
        self._overrun = max(0.0, self._overrun + seconds - _SAMPLE_IN_TICK)
        if self._overrun > _MOST_OVERRUN_OF_UNIT:
            _log.warning("the motion unit %r is too slow for its parameters to change while it plays", self._name)

    def _switched_off(self) -> RealizerError:
        cause = (
            f"it has taken over {limits().seconds_to_sample:g} s" if self._has_hung else "it is too slow for a frame"
        )
        return RealizerError(f"the motion unit '{self._name}' is switched off: {cause}")


def _predicted(source: Anticipator, now: float) -> Points:
    points = source.predict(now)
    return _CopiedPoints(points) if isinstance(points, Mapping) else points  # The world tells what is wrong with it.


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
