"""Marking functions as compiled, and calling them from Python. Uncompiled, the same source runs as it is."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_COMPILED: set[Callable[..., Any]] = set()
_KEEPING_GIL: set[Callable[..., Any]] = set()
_KERNELS: list["Kernel[..., Any]"] = []
_LOADING = Lock()
_INTERPRETED = ContextVar("interpreted", default=os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"))


def compiled(function: _Function) -> _Function:
    """Let kernels call this function. It stays a plain function for Python.

    It may use numbers, tuples, structs, loops and the items of arrays. It can make no list, and no array but `scratch`.
    """
    _COMPILED.add(function)
    return function


def keeps_gil(function: _Function) -> _Function:
    """For a kernel that is called many times in a step: it keeps the GIL, which would be slow to get back."""
    _KEEPING_GIL.add(function)
    return function


class Kernel(Generic[_Arguments, _Result]):
    """A decorator for a compiled function that Python calls. It checks no index, and as a rule releases the GIL.

    Its parameters are annotated as the fields of a `Struct` are, and given by position.
    """

    def __init__(self, function: Callable[_Arguments, _Result]) -> None:
        self.function, self.__doc__ = function, function.__doc__
        self.machine_code: Callable[_Arguments, _Result] | None = None
        _KERNELS.append(self)

    def __call__(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        if _INTERPRETED.get():
            return self.function(*args, **kwargs)
        if self.machine_code is None:
            load_kernels()
        assert self.machine_code is not None
        return self.machine_code(*args, **kwargs)


def load_kernels() -> None:
    """Load the machine code of all kernels that have been defined. What is not in the cache is compiled first."""
    with _LOADING:
        missing = [kernel for kernel in _KERNELS if kernel.machine_code is None]
        if missing and not _INTERPRETED.get():
            from realizer.base.jit.cache import load_or_compile

            codes = load_or_compile([kernel.function for kernel in missing], _COMPILED, _KEEPING_GIL)
            for kernel, code in zip(missing, codes, strict=True):
                kernel.machine_code = code


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels uncompiled. For a few poses, that is quicker than importing numba."""
    token = _INTERPRETED.set(True)
    try:
        yield
    finally:
        _INTERPRETED.reset(token)
