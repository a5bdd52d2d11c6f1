"""Times that can move. They are whole microseconds on the world's clock, so that equal times stay equal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

SECOND = 1_000_000
UNKNOWN = 10**16
"""The time of a point that has none yet. Whatever is tied to it ends up near it, and is unknown too."""
HORIZON = UNKNOWN // 1000
"""Every real time lies before this."""

_ROUNDS = 8
"""Blocks mostly follow earlier ones, so one round spreads a move; a retraction that is cut short takes another."""


def micros(time: float) -> int:
    """Seconds as microseconds."""
    return round(time * SECOND)


def is_known(time: int) -> bool:
    """Whether `time` is a real time, and not one that follows from `UNKNOWN`."""
    return time < HORIZON


def seconds(time: int) -> float | None:
    """Microseconds as seconds; None for a time that is not known."""
    return time / SECOND if time < HORIZON else None


def seconds_or_never(time: int) -> float:
    """Microseconds as seconds; infinity for a time that is not known."""
    return time / SECOND if time < HORIZON else inf


class Follower(Protocol):
    """A block, as the pegs that it depends on know it."""

    number: int
    """Its place in the order of planning."""

    def invalidate(self) -> None:
        """A peg that it follows has moved."""
        ...

    def detach(self, peg: "TimePeg") -> None:
        """`peg` has passed, and is about to stand for another occasion."""
        ...


@dataclass(eq=False, slots=True)
class TimePeg:
    """A moment that can move, and those who depend on it."""

    time: int = UNKNOWN
    followers: set[Follower] = field(default_factory=set)

    def move(self, time: int) -> bool:
        """Set the time and tell the followers. Returns whether it changed."""
        time = time if time < HORIZON else UNKNOWN
        if time == self.time:
            return False
        self.time = time
        for follower in self.followers:
            follower.invalidate()
        return True


_Block = TypeVar("_Block", bound=Follower)


class PegBoard(Generic[_Block]):
    """Which of a world's blocks follow which pegs. A block that no move reaches costs nothing."""

    def __init__(self) -> None:
        self.invalid: set[_Block] = set()
        """These have to be scheduled again."""
        self.changed: set[_Block] = set()
        """These have new times, which have yet to be played and predicted."""
        self._followed: dict[_Block, list[TimePeg]] = {}

    def follow(self, block: _Block, pegs: Iterable[TimePeg]) -> None:
        """Have a move of any of these pegs invalidate the block."""
        followed = self._followed.setdefault(block, [])
        for peg in pegs:
            followed.append(peg)
            peg.followers.add(block)

    def remove(self, block: _Block) -> None:
        """Forget a block. Its own pegs keep their times, for those who refer to them."""
        self.invalid.discard(block)
        self.changed.discard(block)
        for peg in self._followed.pop(block):
            peg.followers.discard(block)

    def spread(self) -> Iterator[_Block]:
        """Hand out the invalid blocks, oldest first. Scheduling one invalidates others, which then follow."""
        for _ in range(_ROUNDS):
            if not self.invalid:
                return
            last = -1
            while later := [block for block in self.invalid if block.number > last]:
                block = min(later, key=attrgetter("number"))
                self.invalid.remove(block)
                last = block.number
                yield block

    def take_changed(self) -> list[_Block]:
        """The blocks that have changed since the last call, oldest first."""
        changed, self.changed = self.changed, set()
        return sorted(changed, key=attrgetter("number"))
