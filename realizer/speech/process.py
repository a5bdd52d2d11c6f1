"""Starting the worker process, asking it with a time limit, and ending it."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from realizer.base.errors import RealizerError
from realizer.speech.messages import Request, receive, send


class WorkerProcess:
    """A worker that is started whenever none is running. One thread asks; any thread may `stop`."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    @property
    def pid(self) -> int | None:
        """The process id, if there is a worker."""
        process = self._process
        return process.pid if process else None

    def ask(self, request: Request, seconds: float) -> object:
        """Wait at most `seconds` for the reply. Raises `RealizerError` for any failure."""
        process = self._running()
        assert process.stdin and process.stdout
        overdue = threading.Event()

        def give_up() -> None:
            overdue.set()
            _kill(process)

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        try:
            # Python 3.12 starts no thread once a script has ended, when `stop` is about to come anyway.
            with suppress(RuntimeError):
                timer.start()
            send(process.stdin, request)
            reply = receive(process.stdout)
        except (EOFError, OSError):
            self.discard()
            if overdue.is_set():
                raise too_slow(seconds) from None
            raise RealizerError(f"the speech worker died with status {process.returncode}") from None
        finally:
            timer.cancel()
        if isinstance(reply, RealizerError):
            raise reply
        return reply

    def stop(self) -> None:
        """Kill the worker, which fails the present request, and start no other."""
        with self._lock:
            self._stopped = True
            if self._process:
                _kill(self._process)

    def discard(self) -> None:
        """End the worker and release its pipes. For the thread that asks."""
        with self._lock:
            process, self._process = self._process, None
        if process:
            _kill(process)
            # Leaving closes the pipes, which fails if bytes are unsent, and waits for the end.
            with suppress(OSError), process:
                pass

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is not None:
            self.discard()
        with self._lock:
            if self._stopped:
                raise RealizerError("the synthesizer is closed")
            self._process = self._process or _start(self._niceness)
            return self._process


def too_slow(seconds: float) -> RealizerError:
    """The error for a voice that has passed its time limit."""
    return RealizerError(f"speech synthesis took more than {seconds:.3g} s")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With any program that its voice has started."""
    if sys.platform != "win32" and process.returncode is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _start(niceness: int) -> subprocess.Popen[bytes]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(_import_path()), "OPENBLAS_NUM_THREADS": "1"}
    try:
        return subprocess.Popen(
            # -P keeps the current directory off the import path.
            [sys.executable, "-P", "-m", "realizer.speech.worker", str(os.getpid()), str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # Out of reach of the terminal's Ctrl-C, even before it can ignore the signal.
            start_new_session=True,
        )
    except OSError as error:
        raise RealizerError(f"cannot start the speech worker: {error}") from None


def _import_path() -> list[str]:
    """This process's import path, without the folders where a user's `random.py` may lie."""
    home = Path(__file__).resolve().parents[2]
    users = {Path(os.path.realpath(sys.argv[0] if sys.argv else "")).parent}
    with suppress(OSError):
        users.add(Path.cwd())
    folders = [Path(os.path.realpath(entry)) for entry in sys.path if entry]
    folders = [folder for folder in folders if folder not in users]
    # Our own folder may be one of the user's, so it comes as late as it can: just before any other copy.
    copies = (index for index, folder in enumerate(folders) if (folder / "realizer/__init__.py").exists())
    folders.insert(next(copies, len(folders)), home)
    return [str(folder) for folder in dict.fromkeys(folders)]
