"""The points of a rhythm: `tick1`, `tick2` and so on, without end."""

import re
from collections.abc import Callable, Iterator, Mapping

_LISTED = 8
"""How many coming ticks are listed; any other can still be asked for."""


class Ticks(Mapping[str, float | None]):
    """The times of all ticks by their names. It lists only the next few, from `upcoming` on."""

    def __init__(self, time_of: Callable[[int], float | None], upcoming: int) -> None:
        self._time_of, self._upcoming = time_of, upcoming

    def __getitem__(self, name: str) -> float | None:
        if not re.fullmatch("tick[1-9][0-9]{0,6}", name):
            raise KeyError(name)
        return self._time_of(int(name[4:]))

    def __iter__(self) -> Iterator[str]:
        return (f"tick{self._upcoming + n}" for n in range(_LISTED))

    def __len__(self) -> int:
        return _LISTED
