"""A real service to measure."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

REALIZER = Path(sys.executable).with_name("realizer")


@contextmanager
def serving(*options: str) -> Iterator[tuple[str, int]]:
    """The address and the process id of a `realizer serve` on a free port."""
    with subprocess.Popen([REALIZER, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as service:
        try:
            yield _address(service), service.pid
        finally:
            service.terminate()


def _address(service: "subprocess.Popen[str]") -> str:
    for line in service.stderr or ():
        if line.startswith("realizer is ready at"):
            return line.split()[-1].rstrip("/")
        print(line, end="", file=sys.stderr)
    raise RuntimeError("the service did not start")
