"""Finding a name however it is typed."""

from collections.abc import Callable, Iterable
from functools import cached_property


def folded(name: str) -> str:
    """What `strokeStart`, `stroke_start` and `STROKE-START` have in common."""
    return name.lower().replace("_", "").replace("-", "")


class Spellings:
    """A set of names, found in any case and with any separators. Two that `fold` alike must be typed exactly."""

    def __init__(self, names: Iterable[str], fold: Callable[[str], str] = folded) -> None:
        self._names, self._fold = set(names), fold

    def get(self, typed: str) -> str | None:
        """The name that is meant, if there is just one."""
        return typed if typed in self._names else self._by_fold.get(self._fold(typed))

    @cached_property
    def _by_fold(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {}
        for name in self._names:
            found[self._fold(name)] = None if self._fold(name) in found else name
        return found
