"""The limits on the connections and messages of one world's clients, or of one socket."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException

from realizer.base.limits import limits

_BURST = 2
"""The seconds of messages that may come at once."""


class RateLimit:
    """A token bucket, and a count of connections. Past a limit, it raises an `HTTPException`."""

    def __init__(self, messages_a_second: int | None = None) -> None:
        """By default, the rate is the limit of that name."""
        self._rate = messages_a_second
        self._connections = 0
        self._spent_until = 0.0
        self._last_used = time.monotonic()

    @property
    def seconds_unused(self) -> float:
        """Since the last connection closed; 0 while one is open."""
        return 0.0 if self._connections else time.monotonic() - self._last_used

    def mark_used(self) -> None:
        self._last_used = time.monotonic()

    def check_connection(self) -> None:
        if self._connections >= limits().connections_to_world:
            raise _too_many(f"a world may have at most {limits().connections_to_world} open requests and sockets")
        self.take_message()

    @contextmanager
    def connected(self) -> Iterator[None]:
        self._connections += 1
        try:
            yield
        finally:
            self._connections -= 1
            self.mark_used()

    def take_message(self) -> None:
        now, rate = time.monotonic(), self._rate or limits().messages_a_second
        spent_until = max(now, self._spent_until) + 1 / rate
        if spent_until > now + _BURST:
            raise _too_many(f"at most {rate} messages a second are taken; this one is not")
        self._spent_until = spent_until


def _too_many(cause: str) -> HTTPException:
    return HTTPException(429, cause, {"Retry-After": "1"})
