"""Letting the tick go before long work on other threads.

numpy lets go of the interpreter hundreds of times in a step. Beside a busy thread, each costs a wait to get it back.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, get_ident

_LONGEST = 0.01
"""[s]. So the others get on even if one step follows another, or needs a lock of theirs."""

_claims: dict[int, tuple[Event, float]] = {}
"""By thread: what is set when it is done, and until when it is waited for."""


@contextmanager
def right_of_way() -> Iterator[None]:
    """Meanwhile, other threads wait at their next `give_way`."""
    _claims[get_ident()] = (done := Event()), time.monotonic() + _LONGEST
    try:
        yield
    finally:
        del _claims[get_ident()]
        done.set()


def give_way() -> None:
    """For loops that large input makes long."""
    if _claims and get_ident() not in _claims:
        for done, until in list(_claims.values()):
            done.wait(until - time.monotonic())
