"""Caches for tables, which differ in size a thousand times over, and for what is worked out from one."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Concatenate, Generic, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

_Value = TypeVar("_Value")
_Owner = TypeVar("_Owner")
_Rest = ParamSpec("_Rest")
_ANSWERS = 16


class Shelf(Generic[_Value]):
    """Keeps the values that were used last, up to `room` by their `size`. The very last is kept in any case."""

    def __init__(self, room: int, size: Callable[[_Value], int]) -> None:
        self._room, self._size = room, size
        self._values: OrderedDict[Hashable, _Value] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """Other threads do not wait while a value is made."""
        with self._lock:
            if (value := self._values.get(key)) is not None:
                self._values.move_to_end(key)
                return value
        value = make()
        with self._lock:
            if key not in self._values:
                self._values[key] = value
                self._room -= self._size(value)
            while self._room < 0 and len(self._values) > 1:
                self._room += self._size(self._values.popitem(last=False)[1])
        return value


def kept_with_first(
    function: Callable[Concatenate[_Owner, _Rest], _Value],
) -> Callable[Concatenate[_Owner, _Rest], _Value]:
    """Keeps a few answers for each first argument, as long as that lives. `lru_cache` would keep it alive."""
    kept: WeakKeyDictionary[_Owner, dict[Hashable, _Value]] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: _Owner, /, *args: _Rest.args, **kwargs: _Rest.kwargs) -> _Value:
        answers, question = kept.setdefault(owner, {}), (args, *kwargs.items())
        if (answer := answers.get(question)) is None:
            if len(answers) >= _ANSWERS:
                answers.clear()
            answer = answers[question] = function(owner, *args, **kwargs)
        return answer

    return cached
