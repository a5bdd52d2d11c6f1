"""Admission control: a process takes another world or viewer only while its ticks are on time."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from statistics import median

from realizer.base.limits import limits
from realizer.server.faults import UnavailableError

FPS = 60
"""The service's ticks a second."""
_TICKS = 60
"""How many of the latest are looked at."""
_PERCENTILE = 0.9
_TICKS_OF_ONE_STALL = 3
"""The most that one late tick counts for, with those that it has missed. So a single stall refuses nobody."""
_LOAD_OF_VIEWER = 1 / 24
"""The most that a viewer of one character adds, on half a core. Lateness beyond that is the doing of other programs."""
_TICKS_TO_SHOW = 20
"""Until the real load of a new viewer shows."""
_CPU_SPAN = 0.5
"""[s]"""


class Admission:
    """`demand` tells how much the process has to do, as so many viewers of one character each."""

    def __init__(self, demand: Callable[[], float]) -> None:
        self._demand = demand
        self._lateness = deque([0.0] * _TICKS, maxlen=_TICKS)
        self._new_demand = deque([0.0] * _TICKS_TO_SHOW, maxlen=_TICKS_TO_SHOW)
        """What was admitted in each of the latest ticks."""
        self._queue = asyncio.Lock()
        self._ticked = asyncio.Event()
        self._cpu_shares = deque([0.0] * 3, maxlen=3)
        self._since, self._spent = time.monotonic(), 0.0

    @property
    def load(self) -> float:
        """How far into their frame the ticks end; or, if that is more, the share of a core that the steps take."""
        late = FPS * sorted(self._lateness)[round(_PERCENTILE * _TICKS) - 1]
        return max(min(late, _LOAD_OF_VIEWER * self._demand()), median(self._cpu_shares))

    def note_tick(self, lateness: float) -> None:
        """Its frames were sent this long after it was due [s]."""
        self._lateness.extend([lateness] * min(1 + int(lateness * FPS), _TICKS_OF_ONE_STALL))
        self._new_demand.append(0)
        self._ticked.set()

    def note_step(self, cpu_seconds: float) -> None:
        """A heavy world is stepped on a thread, and so fills the core without making a tick late."""
        self._spent += cpu_seconds
        if (span := time.monotonic() - self._since) >= _CPU_SPAN:
            self._cpu_shares.append(self._spent / span)
            self._since, self._spent = self._since + span, 0.0

    async def admit_viewer(self, demand: Callable[[], float]) -> None:
        """Raise if there is no room. Of many that come at once, some wait until the load of those before them shows.

        `demand` tells what this one adds, when its turn has come.
        """
        async with self._queue:
            while True:
                load = self.load
                check_load(load)
                if load + _LOAD_OF_VIEWER * sum(self._new_demand) <= limits().worker_load:
                    break
                self._ticked.clear()
                await self._ticked.wait()
            self._new_demand[-1] += demand()


def check_load(load: float) -> None:
    """Raise if a process with this `Admission.load` takes nothing more."""
    if load > limits().worker_load:
        raise _full(f"its ticks are late, and take more than {100 * limits().worker_load:g}% of each worker's time")


def check_room(worlds: int, load: float) -> None:
    """Raise if a worker with so many worlds, and this load, takes no other."""
    if worlds >= limits().worlds_in_worker:
        raise _full(f"each worker may have at most {limits().worlds_in_worker} worlds")
    check_load(load)


def _full(cause: str) -> UnavailableError:
    return UnavailableError(f"the service is full: {cause}; end a world, try later, or raise --workers")
