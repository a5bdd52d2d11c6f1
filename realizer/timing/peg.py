"""A time that can move."""

from dataclasses import dataclass, field
from typing import Protocol

from realizer.timing.clock import HORIZON, UNKNOWN


class Follower(Protocol):
    """Whatever has to be worked out again when a peg moves."""

    def go_stale(self) -> None:
        """A peg that it follows has moved."""
        ...

    def let_go(self, peg: "Peg") -> None:
        """`peg` has passed, and is about to stand for another occasion."""
        ...


@dataclass(eq=False, slots=True)
class Peg:
    """A moment on the world's clock [µs]."""

    time: int = UNKNOWN
    followers: set[Follower] = field(default_factory=set)

    def move(self, time: int) -> bool:
        """Set the time and tell the followers. Returns whether it changed."""
        time = time if time < HORIZON else UNKNOWN
        if time == self.time:
            return False
        self.time = time
        for follower in self.followers:
            follower.go_stale()
        return True
