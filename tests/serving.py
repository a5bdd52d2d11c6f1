"""Running the real service for a test."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

REALIZER = str(Path(sys.executable).with_name("realizer"))
PATIENCE = 60
"""Seconds after which a test gives up waiting. It is no claim about speed."""

_READY = "realizer is ready at "


class Service:
    """A `realizer serve` on a free port, and what it has written to standard error."""

    def __init__(self, *arguments: object, cwd: Path | None = None) -> None:
        command = [REALIZER, "serve", "--port", "0", *map(str, arguments)]
        # In a process group of its own, as in a terminal: a signal can reach it and its children, and no one else.
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=cwd, start_new_session=True)
        # The pipe closes however this process ends, so even a killed test run leaves no service behind.
        watch = ["/bin/sh", "-c", f"read _ || (kill {self.process.pid}; kill -CONT {self.process.pid})"]
        self._watch = subprocess.Popen(watch, stdin=subprocess.PIPE, start_new_session=True)
        self.url = ""
        self.log = ""
        self._ready_or_over = threading.Event()
        self._logged = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> "Service":
        self._ready_or_over.wait(PATIENCE)
        if not self.url:
            self.__exit__()
            raise RuntimeError(f"the service did not start:\n{self.log}")
        return self

    def __exit__(self, *exception: object) -> None:
        self._watch.communicate(b"\n")
        self.process.terminate()
        self.wake()
        try:
            self.wait()
        finally:
            if self.process.poll() is None or self._reader.is_alive():
                with suppress(ProcessLookupError):
                    os.killpg(self.process.pid, signal.SIGKILL)

    def sleep(self) -> None:
        """Suspend it. Stepping its default world for nobody would take a tenth of a core."""
        self.process.send_signal(signal.SIGSTOP)

    def wake(self) -> None:
        """Let it go on."""
        self.process.send_signal(signal.SIGCONT)

    def wait(self) -> int:
        """Its exit status, once it has ended and `log` is whole."""
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def await_log(self, text: str) -> None:
        """Wait until it has written `text`."""
        with self._logged:
            assert self._logged.wait_for(lambda: text in self.log, PATIENCE), self.log

    def _read(self) -> None:
        assert self.process.stderr
        with self.process.stderr as lines:
            for line in lines:
                with self._logged:
                    self.log += line
                    self._logged.notify_all()
                if line.startswith(_READY):
                    self.url = line.removeprefix(_READY).strip()
                    self._ready_or_over.set()
        self._ready_or_over.set()


@contextmanager
def serving(*arguments: object, cwd: Path | None = None) -> Iterator[str]:
    """The URL of a `realizer serve` with these arguments. A stack trace in its log fails the test."""
    with Service(*arguments, cwd=cwd) as service:
        yield service.url
    assert "Traceback" not in service.log, service.log
