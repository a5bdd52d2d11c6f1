"""A world's latest performance, kept for downloading while a viewer wants that."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from realizer.base.limits import limits
from realizer.bml.feedback import BlockProgress, Status
from realizer.body.frame import Frame
from realizer.engine.results import Tick
from realizer.listening.behaviors import BLOCK_PREFIX

_TAIL = 1.0
"""A performance lasts this long after its last block [s]: the body settles, and another block may follow."""


class Recorder:
    """A performance begins with a block that starts when none is running, be it by interrupting them.

    A listener's blocks neither begin one nor prolong it.
    """

    def __init__(self) -> None:
        self.viewers = 0
        self.ticks: list[Tick] = []
        self._running: set[str] = set()
        self._frames, self._ends, self._broken_off = 0, -1.0, False

    @contextmanager
    def wanted(self) -> Iterator[None]:
        """When the last viewer leaves, all is forgotten."""
        self.viewers += 1
        try:
            yield
        finally:
            self.viewers -= 1
            if not self.viewers:
                self.ticks, self._running, self._ends = [], set(), -1.0

    def offer(self, tick: Tick) -> None:
        """Take a tick in."""
        if not (self.viewers and tick.frames):
            return
        for message in tick.feedback:
            if isinstance(message, BlockProgress) and not message.id.startswith(BLOCK_PREFIX):
                self._follow(message, tick.time)
        if (self._running or tick.time <= self._ends) and self._frames < limits().recorded_frames:
            self._frames += len(tick.frames)
            self.ticks.append(Tick(tick.time, tick.feedback, {name: _own(each) for name, each in tick.frames.items()}))

    def _follow(self, message: BlockProgress, now: float) -> None:
        block, _, point = message.id.rpartition(":")
        if point == "start":
            over = not self._running and (self._broken_off or now > self._ends)
            if over or self._frames >= limits().recorded_frames:
                self.ticks, self._frames = [], 0
            self._running.add(block)
        elif block in self._running:
            self._running.remove(block)
            self._ends, self._broken_off = now + _TAIL, message.status is Status.INTERRUPTED


def _own(frame: Frame) -> Frame:
    """A frame's arrays are views, which would keep those of every world alive."""
    own = copy(frame)
    own.root, own.rotations = frame.root.copy(), frame.rotations.copy()
    own.weights, own.audio = frame.weights.copy(), frame.audio.copy()
    return own
