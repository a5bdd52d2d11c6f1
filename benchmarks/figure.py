"""What a measure yields."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One row of the table. With no `bound` it is only reported."""

    name: str
    value: float
    unit: str
    bound: float | None = None
    least: float | None = None
    """With this, `bound` is the top of a band."""

    @property
    def missed(self) -> bool:
        too_low = self.least is not None and self.value < self.least
        return too_low or (self.bound is not None and not self.value <= self.bound)


def milliseconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    """How long one call takes."""
    began = clock()
    work()
    return 1000 * (clock() - began)
