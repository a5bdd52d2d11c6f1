"""A cap on a process's memory, under which a limit is tried."""

import resource
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

HEADROOM = 300_000_000


@contextmanager
def capped(pid):
    """It may take `HEADROOM` bytes more than it has. Only Linux can do that to a running process."""
    if sys.platform != "linux":
        yield
        return
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    (used,) = (1024 * int(line.split()[1]) for line in status if line.startswith("VmData"))
    usual = resource.prlimit(pid, resource.RLIMIT_DATA)
    resource.prlimit(pid, resource.RLIMIT_DATA, (used + HEADROOM, usual[1]))
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_DATA, usual)
