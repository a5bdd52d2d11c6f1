"""`Command`: one definition, from which a Python call, both clients' methods, a route and a socket op follow."""

from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from functools import cache, wraps
from inspect import signature
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from pydantic import ConfigDict, GetPydanticSchema, TypeAdapter, ValidationError
from pydantic_core import core_schema

from realizer.base.errors import RealizerError
from realizer.bml.feedback import camel_case

_P = ParamSpec("_P")
_R = TypeVar("_R")

_STRICT = ConfigDict(strict=True, arbitrary_types_allowed=True)


class Command(Generic[_P, _R]):
    """A method of `Commands`. To a type checker it has that signature, and on an asynchronous client it is awaited."""

    def __init__(self, method: Callable[Concatenate[Any, _P], _R], route: str | None, idempotent: bool) -> None:
        self.method = method
        self.name = method.__name__
        self.op = camel_case(self.name)
        self.signature = signature(method)
        self.route = route
        self.idempotent = idempotent

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(
        self, instance: AbstractAsyncContextManager[Any], owner: type
    ) -> Callable[_P, Coroutine[Any, Any, _R]]: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Callable[_P, _R]: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.method.__get__(instance, owner)


def command(
    route: str | None = None, *, idempotent: bool = False
) -> Callable[[Callable[Concatenate[Any, _P], _R]], Command[_P, _R]]:
    """Make a method a command. Its socket op is its name in camel case.

    `route` is such as `PUT /targets/{id}`: the parameters that the path does not name are the JSON body.
    A client sends an `idempotent` command again if its connection was cut before the answer came.
    """
    return lambda method: Command(method, route, idempotent)


def json_key(parameter: str) -> str:
    """The key that stands for a parameter in a route's body or a socket's message."""
    return "characterId" if parameter == "character" else camel_case(parameter)


def in_json(json_type: Any) -> GetPydanticSchema:
    """For `Annotated`: JSON must hold this type. From Python any value passes, and is checked where it is used."""
    return GetPydanticSchema(
        lambda _, handler: core_schema.json_or_python_schema(
            handler.generate_schema(json_type), core_schema.any_schema()
        )
    )


def check_arguments(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Have a function raise a `RealizerError` for an argument of the wrong type. No argument is converted."""
    parameters = signature(function).parameters
    # Strict validation would refuse numpy's integers and booleans.
    checked = {name for name, parameter in parameters.items() if parameter.annotation not in (int, bool)} - {"self"}

    @cache
    def validator(name: str) -> Callable[[object], object]:
        return TypeAdapter(parameters[name].annotation, config=_STRICT).validator.validate_python

    @wraps(function)
    def call(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        for name, value in (*zip(parameters, args, strict=False), *kwargs.items()):
            if name in checked:
                try:
                    validator(name)(value)
                except ValidationError as error:
                    raise _wrong_type(name, value, error) from None
        return function(*args, **kwargs)

    return call


def _wrong_type(name: str, value: object, error: ValidationError) -> RealizerError:
    faults = error.errors()
    culprit = faults[0]["input"]
    subject = f"'{name}'" if culprit is value else f"an item of '{name}'"
    wanted = " or ".join(fault["msg"].removeprefix("Input should be ") for fault in faults if fault["input"] is culprit)
    return RealizerError(f"{subject} must be {wanted}, not {type(culprit).__name__}")
