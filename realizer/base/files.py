"""Reading and writing files. An output is written whole or not at all, and never over a file that was read."""

import errno
import json
import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import BytesIO, TextIOWrapper
from pathlib import Path

from realizer.base.errors import RealizerError

_PACKAGE = Path(__file__).resolve().parent.parent

_tracked: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def data_folder(name: str) -> Path:
    """The folder `name`, such as `motion_units`: inside an installed wheel, or at the top of a checkout."""
    packed = _PACKAGE / "data" / name
    return packed if packed.is_dir() else _PACKAGE.parent / name


@contextmanager
def tracking_inputs() -> Iterator[set[Path]]:
    """Gathers the paths that `read_file` reads inside this block. An outer block does not learn of them."""
    inputs: set[Path] = set()
    token = _tracked.set(inputs)
    try:
        yield inputs
    finally:
        _tracked.reset(token)


def read_file(path: Path) -> bytes:
    """The bytes of a file that a user named. It counts as an input."""
    note_inputs([path])
    try:
        return path.read_bytes()
    except OSError as error:
        raise RealizerError(f"cannot read the file: {error.strerror}", file=str(path)) from None


def open_text(data: bytes) -> TextIOWrapper:
    """A file's bytes as text, in UTF-8 or UTF-16. A byte that is neither becomes U+FFFD, which is part of no number."""
    return TextIOWrapper(BytesIO(data), json.detect_encoding(data), errors="replace")


def note_inputs(paths: Iterable[Path]) -> None:
    """Count these among the inputs that are being tracked, if any are."""
    if (inputs := _tracked.get()) is not None:
        inputs.update(path.absolute() for path in paths)


def check_outputs(paths: Iterable[Path]) -> None:
    """Raise if one of these paths is a tracked input, is the same file as another, or cannot be written."""
    tracked = sorted(_tracked.get() or ())
    inputs = {_identity(path): path for path in tracked if os.path.isfile(path)}  # noqa: PTH113
    outputs: dict[object, Path] = {}
    for path in paths:
        identity = _identity(path)
        if identity in inputs:
            alias = "" if inputs[identity] == path.absolute() else f" ({inputs[identity]})"
            raise RealizerError(f"this is also an input{alias}; name another output", file=str(path))
        if identity in outputs:
            raise RealizerError(f"this is the same file as the output {outputs[identity]}", file=str(path))
        outputs[identity] = path
        with _writing(path):
            if _real(path).exists():
                path.stat()  # `missing/../name` is no name of that file, though `realpath` takes it for one.
            _check_writable(_real(path))


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all or none: no file is replaced until all are written. Each keeps its mode, owner and symbolic links."""
    check_outputs(files)
    streams = [path for path in files if path.exists() and not path.is_file()]
    with _temporaries() as temporaries:
        for path, data in files.items():
            if path not in streams:
                temporaries[path] = _beside(path)
                with _writing(path):
                    _write_new(temporaries[path], data, like=_real(path))
        for path in streams:  # A pipe or a device must stay what it is.
            with _writing(path):
                path.write_bytes(files[path])
        for path, temporary in temporaries.items():
            with _writing(path):
                temporary.replace(_real(path))


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """Make a folder of these files, by their paths in it. One that holds anything is left alone."""
    with _writing(path), _temporaries() as temporaries:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise RealizerError("it is there already, and may hold your changes; name a new folder", file=str(path))
        folder = temporaries[path] = _beside(path)
        folder.mkdir()
        _copy_access(_real(path), folder)
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        folder.replace(_real(path))


def _real(path: Path) -> Path:
    """`Path.resolve` raises for a loop of links."""
    return Path(os.path.realpath(path))


def _beside(path: Path) -> Path:
    return _real(path).parent / f".{os.urandom(4).hex()}.partial"


def _identity(path: Path) -> object:
    """Equal for all the names of one file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return os.path.normcase(_real(path))
    return status.st_dev, status.st_ino


def _check_writable(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        path.parent.stat()
    else:
        if stat.S_ISDIR(mode):
            raise OSError(errno.EISDIR, "it is a folder")
        # Renaming would ask only for the folder's permission, and root passes `access` with any mode.
        if not (mode & _WRITE_BITS and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only")
        if not stat.S_ISREG(mode):
            return
    if not os.access(path.parent, os.W_OK):
        raise OSError(errno.EACCES, "its folder is read-only")


def _write_new(path: Path, data: bytes, like: Path) -> None:
    with path.open("xb") as file:
        _copy_access(like, path)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_access(old: Path, new: Path) -> None:
    if not old.exists():
        return
    status = old.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(new, owner, group)
    shutil.copymode(old, new)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Raises a failure of the system as an error of the output `path`."""
    try:
        yield
    except OSError as error:
        raise RealizerError(f"cannot write the file: {error.strerror}", file=str(path)) from None


@contextmanager
def _temporaries() -> Iterator[dict[Path, Path]]:
    """For each output, where it is being written. Those are removed at the end, also if a signal ends the process."""
    temporaries: dict[Path, Path] = {}

    def remove() -> None:
        for path in temporaries.values():
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()

    def remove_and_stop(number: int, frame: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # Only the main thread may set a handler. One of the program's own, or `nohup`, is left as it is.
    is_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in _STOP_SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, remove_and_stop)
        yield temporaries
    finally:
        remove()
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
