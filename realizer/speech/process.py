"""Starting the worker process, asking it with a time limit, and ending it."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import count
from pathlib import Path

from realizer.base.errors import RealizerError
from realizer.speech.messages import Request, SoundPart, receive, send
from realizer.speech.voice import SoundListener


class WorkerProcess:
    """A worker that is started whenever none is running. Any number of threads may ask it at once.

    One that has let a request pass its time limit gets no more, and is killed when it has answered the others.
    """

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._lock = threading.Lock()
        self._current: _Connection | None = None
        self._retired: list[_Connection] = []
        self._stopped = False

    @property
    def pid(self) -> int | None:
        """The process id, if there is a worker."""
        current = self._current
        return current.process.pid if current else None

    def ask(self, request: Request, seconds: float, listener: SoundListener | None = None) -> object:
        """Wait at most `seconds` for the reply. Raises `RealizerError` for any failure."""
        with self._lock:
            connection = self._connection()
            number, reply = connection.expect(listener)

        def time_out() -> None:
            with self._lock:
                if connection is self._current:
                    self._current = None
                    self._retired.append(connection)
            _settle(reply, too_slow(seconds))
            self._forget(connection, number)

        # A timer, because sending blocks too if the worker has stopped reading.
        timer = threading.Timer(seconds, time_out)
        timer.daemon = True
        try:
            # Python 3.12 starts no thread once a script has ended, when `stop` is about to come anyway.
            with suppress(RuntimeError):
                timer.start()
            connection.send(number, request)
            answer = reply.result()
        finally:
            timer.cancel()
            self._forget(connection, number)
        if isinstance(answer, RealizerError):
            raise answer
        return answer

    def stop(self) -> None:
        """Kill the worker, which fails the present requests, and start no other."""
        with self._lock:
            self._stopped = True
            connections = [*self._retired, *filter(None, [self._current])]
            self._current, self._retired = None, []
        for connection in connections:
            connection.close()

    def _connection(self) -> "_Connection":
        if self._stopped:
            raise RealizerError("the synthesizer is closed")
        if self._current is None or self._current.has_ended:
            self._current = _Connection(_start(self._niceness))
        return self._current

    def _forget(self, connection: "_Connection", number: int) -> None:
        with self._lock:
            connection.replies.pop(number, None)
            if connection.replies or connection not in self._retired:
                return
            self._retired.remove(connection)
        connection.close()


class _Reply(Future[object]):
    def __init__(self, listener: SoundListener | None) -> None:
        super().__init__()
        self.listener = listener


class _Connection:
    """One process, and a thread that hands each of its replies to whoever waits for it."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.replies: dict[int, _Reply] = {}
        """By the number of their request."""
        self._numbers = count()
        self._sending = threading.Lock()
        self._reader = threading.Thread(target=self._read, name="speech replies", daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def expect(self, listener: SoundListener | None) -> tuple[int, Future[object]]:
        number = next(self._numbers)
        self.replies[number] = _Reply(listener)
        return number, self.replies[number]

    def send(self, number: int, request: Request) -> None:
        assert self.process.stdin
        try:
            with self._sending:
                send(self.process.stdin, (number, request))
        except (OSError, ValueError):  # The pipe is broken, or closed.
            self.close()
            self._fail_all()

    def close(self) -> None:
        """Kill the process, and wait for its end."""
        _kill(self.process)
        self._reader.join()

    def _read(self) -> None:
        assert self.process.stdout
        # Leaving closes the pipes, which fails if bytes are unsent, and waits for the end.
        with suppress(OSError), self.process:
            with suppress(Exception):
                while True:
                    number, answer = receive(self.process.stdout)
                    reply = self.replies.get(number)
                    if reply and not isinstance(answer, SoundPart):
                        _settle(reply, answer)
                    elif reply and reply.listener:
                        reply.listener(answer.samples)
            _kill(self.process)
        self.process.wait()
        self._fail_all()

    def _fail_all(self) -> None:
        for reply in list(self.replies.values()):
            _settle(reply, RealizerError(f"the speech worker died with status {self.process.returncode}"))


def _settle(reply: Future[object], answer: object) -> None:
    """The first of the worker, its death and the time limit counts."""
    with suppress(InvalidStateError):
        reply.set_result(answer)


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
