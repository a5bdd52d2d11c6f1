"""A cache for what is worked out from a large table, which must not keep that table alive."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

_Value = TypeVar("_Value")
_Owner = TypeVar("_Owner")
_Rest = ParamSpec("_Rest")
_ANSWERS = 16


def cached_on_first_argument(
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
