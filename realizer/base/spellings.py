"""Finding a name however it is typed."""

from collections.abc import Callable, Iterable


def folded(name: str) -> str:
    """What `strokeStart`, `stroke_start` and `STROKE-START` have in common."""
    return name.lower().replace("_", "").replace("-", "")


class Spellings:
    """Some names. Those that `fold` makes the same are found only as they are."""

    def __init__(self, names: Iterable[str], fold: Callable[[str], str] = folded) -> None:
        self._names, self._fold = set(names), fold
        self._by_fold: dict[str, str | None] = {}
        for name in self._names:
            self._by_fold[fold(name)] = None if fold(name) in self._by_fold else name

    def get(self, typed: str) -> str | None:
        """The name that is meant, if there is just one."""
        return typed if typed in self._names else self._by_fold.get(self._fold(typed))
