"""A real service to measure."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

REALIZER = Path(sys.executable).with_name("realizer")
NEVER_FULL = "[limits]\nworker_load = 100\nworlds_in_worker = 1000"
"""The settings for measuring what a service carries, and not what it admits."""


@contextmanager
def serving(*options: str, settings: str = "", files: Mapping[str, str] | None = None) -> Iterator[tuple[str, int]]:
    """The address and the process id of a `realizer serve` on a free port. `settings` is its `realizer.toml`.

    `files` lie beside that, by name.
    """
    with TemporaryDirectory() as folder:
        (config := Path(folder, "realizer.toml")).write_text(settings)
        for name, text in (files or {}).items():
            Path(folder, name).write_text(text)
        command = [str(REALIZER), "serve", "--port", "0", "--config", str(config), *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as service:
            try:
                address = _address(service)
                Thread(target=sys.stderr.writelines, args=[service.stderr], daemon=True).start()
                yield address, service.pid
            finally:
                service.terminate()
                service.wait()


def megabytes(pid: int, *, children: bool = False) -> float:
    """The resident memory of a process. Pages that it shares with its `children` count twice."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = (map(int, row.split()) for row in table.splitlines())
    return sum(kibibytes for own, parent, kibibytes in rows if own == pid or (children and parent == pid)) * 1024 / 1e6


def _address(service: "subprocess.Popen[str]") -> str:
    for line in service.stderr or ():
        if line.startswith("realizer is ready at"):
            return line.split()[-1].rstrip("/")
        print(line, end="", file=sys.stderr)
    raise RuntimeError("the service did not start")
