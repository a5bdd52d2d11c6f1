"""Refusing an argument of the wrong type at the door, where the message can still name it."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from inspect import Parameter, signature
from numbers import Real
from types import NoneType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from realizer.base.errors import RealizerError
from realizer.engine.config import Config

_P = ParamSpec("_P")
_R = TypeVar("_R")
_KINDS: Mapping[object, tuple[type, str]] = {
    str: (str, "a str"),
    bytes: (bytes, "bytes"),
    float: (Real, "a number"),
    Mapping: (Mapping, "a mapping"),
    Sequence: (Sequence, "a sequence"),
    Config: (Config, "a Config"),
    os.PathLike: (os.PathLike, "a path"),
    NoneType: (NoneType, "None"),
}
"""An annotation that allows anything else, such as an array or a plug-in, is checked where the value is used."""


def typed(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """Have it raise a `RealizerError` for an argument that its annotation does not allow."""
    parameters = signature(method).parameters
    allowed = {name: kinds for name, parameter in parameters.items() if (kinds := _kinds(parameter))}

    @wraps(method)
    def checking(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        for name, value in (*zip(parameters, args, strict=False), *kwargs.items()):
            if name in allowed and not isinstance(value, tuple(allowed[name])):
                wanted = " or ".join(allowed[name].values())
                raise RealizerError(f"'{name}' must be {wanted}, not {type(value).__name__}")
        return method(*args, **kwargs)

    return checking


def _kinds(parameter: Parameter) -> dict[type, str]:
    whole: Any = parameter.annotation
    members = [whole] if (get_origin(whole) or whole) in _KINDS else get_args(whole)
    kinds = [_KINDS.get(get_origin(member) or member) for member in members]
    return dict(filter(None, kinds)) if all(kinds) else {}
