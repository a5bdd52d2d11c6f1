"""Keeping machine code in the user's cache folder, so that a kernel is compiled once for all processes."""

import inspect
import logging
import shutil
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryDirectory, TemporaryFile
from types import ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba.core import caching, event

from realizer.base.jit import backend, structs

_log = logging.getLogger(__name__)

_Function = Callable[..., Any]
_NOT_KEPT = "as it will at each start, since it cannot write to {}; set NUMBA_CACHE_DIR to another folder"


def load_or_compile(
    kernels: Sequence[_Function], compiled: Container[_Function], keeps_gil: Container[_Function]
) -> list[_Function]:
    """The machine code of each kernel. They may call the functions that are `compiled`."""
    if numba.config.DISABLE_JIT:
        return list(kernels)
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("realizer", appauthor=False)) / "kernels"
    codes, announcer = [], _Announcer()
    with event.install_listener("numba:compile", announcer):
        for kernel in kernels:
            callees = _callees(kernel, compiled)
            load = partial(backend.machine_code_of, kernel, callees, kernel in keeps_gil)
            with _cache_in(root / f"{kernel.__name__}-{_fingerprint([kernel, *callees])}") as folder:
                announcer.fate = f"once, into {root}" if folder.parent == root else _NOT_KEPT.format(root)
                try:
                    codes.append(load())
                except (EOFError, UnpicklingError):  # A file was cut short, as by a loss of power.
                    for file in folder.glob("*.nb?"):
                        file.unlink()
                    codes.append(load())
    return codes


class _Announcer(event.Listener):
    """Says, once, that there is something to compile, and what is the `fate` of the result."""

    def __init__(self) -> None:
        self.fate, self._has_announced = "", False

    def on_start(self, _: object) -> None:
        if not self._has_announced:
            self._has_announced = True
            _log.warning("realizer is compiling its animation code, %s; allow a minute", self.fate)

    def on_end(self, _: object) -> None:
        pass


class _Locator(caching.UserProvidedCacheLocator):
    """The same sources share their machine code, wherever they are installed."""

    @classmethod
    def get_suitable_cache_subpath(cls, _: str) -> str:
        return ""

    def get_source_stamp(self) -> None:
        """The folder's name stands for the sources."""


@contextmanager
def _cache_in(folder: Path) -> Iterator[Path]:
    """Other processes wait meanwhile. numba only reads a folder that it can write to, so any other is copied."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            (folder / "lock").open("a").close()
        except OSError:
            folder = _writable_copy(folder, Path(stack.enter_context(TemporaryDirectory())))
        stack.enter_context(FileLock(folder / "lock"))
        for name, value in (("CACHE_DIR", str(folder)), ("CACHE_LOCATOR_CLASSES", f"{__name__}._Locator")):
            stack.callback(setattr, numba.config, name, getattr(numba.config, name))
            setattr(numba.config, name, value)
        yield folder


def _writable_copy(folder: Path, copy: Path) -> Path:
    with suppress(OSError):
        shutil.copytree(folder, copy, dirs_exist_ok=True)
    for path in (copy, *copy.rglob("*")):
        path.chmod(0o700)
    return copy


def _callees(kernel: _Function, compiled: Container[_Function]) -> list[_Function]:
    found = [kernel]
    for function in found:
        for value in _globals_of(function):
            if inspect.isfunction(value) and value in compiled and value not in found:
                found.append(value)
    return found[1:]


@cache
def _globals_of(function: _Function) -> list[object]:
    """What it names in its module, and in the modules of its package that it names."""
    names, scope = function.__code__.co_names, function.__globals__
    package = function.__module__.partition(".")[0] + "."
    values = [scope[name] for name in names if name in scope]
    modules = [each for each in values if isinstance(each, ModuleType) and each.__name__.startswith(package)]
    return values + [vars(module)[name] for module in modules for name in names if name in vars(module)]


def _fingerprint(functions: Sequence[_Function]) -> str:
    """Of all that ends up in machine code. numba's own check sees no change outside the kernel's file."""
    digest = sha256(numba.__version__.encode())
    for file in dict.fromkeys([backend.__file__, structs.__file__, *map(inspect.getfile, functions)]):
        digest.update(Path(file).read_bytes())
    classes: list[type] = []
    for function in functions:
        code = function.__code__  # The file may have changed since it was imported.
        digest.update(code.co_code + repr((code.co_consts, code.co_names, function.__annotations__)).encode())
        for value in [*_globals_of(function), *function.__annotations__.values()]:
            digest.update(_describe(value, classes))
    for cls in classes:  # It grows by the structs that these point to.
        for field in structs.layout_of(cls).fields:
            digest.update(f"{field.name} {field.annotation}".encode() + _describe(field.annotation, classes))
    return digest.hexdigest()[:16]


def _describe(value: Any, classes: list[type]) -> bytes:
    """A constant's value. Any struct that it names is added to `classes`."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape}".encode() + value.tobytes()
    if isinstance(value, int | float | complex | tuple):
        return repr(value).encode()
    for annotation in (value, *getattr(value, "__args__", ())):
        if (cls := structs.struct_class(annotation)) and cls not in classes:
            classes.append(cls)
    return repr([getattr(value, "_fields", None), getattr(value, "__members__", None)]).encode()
