"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from realizer.base.errors import RealizerError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path at which to write a file or folder. It becomes `path` if all goes well, and is removed otherwise."""
    partial = path.parent / f".{os.getpid()}.partial{path.suffix}"
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise RealizerError(f"cannot write the file: {error.strerror}", file=str(path)) from None
    finally:
        if os.path.isdir(partial):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
            shutil.rmtree(partial)
        elif os.path.exists(partial):  # noqa: PTH110
            partial.unlink()


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """Make a folder of these files, by their paths in it. One that holds anything is left alone."""
    if path.is_file() or (path.is_dir() and any(path.iterdir())):
        raise RealizerError("it is there already, and may hold your changes; name a new folder", file=str(path))
    with replacing(path) as partial:
        partial.mkdir()
        for name, data in files.items():
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            (partial / name).write_bytes(data)
