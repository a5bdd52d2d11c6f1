"""Speech on request, from a worker process that all worlds share."""

import atexit
import os
import threading
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from realizer.base.errors import RealizerError
from realizer.speech.cache import UtteranceCache
from realizer.speech.messages import ListVoices, Request, Speak
from realizer.speech.process import WorkerProcess
from realizer.speech.utterance import Utterance

DEFAULT_VOICE = "en-us"
CACHE_BYTES = 64_000_000
"""Enough for some 17 minutes of speech."""
TIME_LIMIT = 20.0
"""Seconds for a short text, the start of the worker included."""

_CHARACTERS_THAT_DOUBLE_THE_LIMIT = 5_000


class Synthesizer:
    """Has texts spoken in the order in which they were asked for. Thread-safe."""

    def __init__(self, *, cache_bytes: int = CACHE_BYTES, time_limit: float = TIME_LIMIT) -> None:
        self.time_limit = time_limit
        """Seconds that the worker gets for a short text; longer ones get more."""
        self._worker = WorkerProcess()
        self._queue: SimpleQueue[Request | None] = SimpleQueue()
        # Guards all that follows. It is never held while waiting, nor while a future's callbacks run.
        self._lock = threading.Lock()
        self._cache = UtteranceCache(cache_bytes)
        self._pending: dict[Request, Future[Any]] = {}
        self._thread: threading.Thread | None = None
        self._voices: list[str] = []
        self._closed = False

    @property
    def worker_pid(self) -> int | None:
        """The worker's process id, if there is a worker."""
        return self._worker.pid

    def request(self, text: str, voice: str = DEFAULT_VOICE) -> Future[Utterance]:
        """Have `text` spoken by a voice, given by name or language tag in any letter case. Never blocks.

        The future may be shared, and so cannot be cancelled. Any failure is a `RealizerError` on it.
        """
        request = Speak(text, voice.lower())
        with self._lock:
            utterance = self._cache.get(request)
            if utterance is None:
                return self._submit(request)
        finished: Future[Utterance] = Future()
        finished.set_result(utterance)
        return finished

    def voices(self) -> list[str]:
        """The names and language tags that have a voice. The first call waits for the worker."""
        if not self._voices:
            with self._lock:
                future = self._submit(ListVoices())
            self._voices = future.result()
        return list(self._voices)

    def close(self) -> None:
        """End the worker and wait for that. Requests that are not yet answered fail."""
        with self._lock:
            self._closed = True
        self._worker.stop()
        self._queue.put(None)
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()

    def _submit(self, request: Request) -> Future[Any]:
        if request in self._pending:
            return self._pending[request]
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        if self._closed:
            future.set_exception(RealizerError("the synthesizer is closed"))
            return future
        if self._thread is None:
            # A daemon, because Python waits for other threads before it runs `atexit`.
            self._thread = threading.Thread(target=self._serve, name="synthesizer", daemon=True)
            self._thread.start()
        self._pending[request] = future
        self._queue.put(request)
        return future

    def _serve(self) -> None:
        while request := self._queue.get():
            self._answer(request)
        self._worker.discard()

    def _answer(self, request: Request) -> None:
        characters = len(request.text) if isinstance(request, Speak) else 0
        seconds = self.time_limit * (1 + characters / _CHARACTERS_THAT_DOUBLE_THE_LIMIT)
        try:
            reply = self._worker.ask(request, seconds)
        except RealizerError as error:
            reply = error
        except Exception as error:
            # If this thread ended, every later request would wait for ever.
            self._worker.discard()
            reply = RealizerError(f"speech synthesis failed: {error!r}")
        with self._lock:
            future = self._pending.pop(request)
            if isinstance(request, Speak) and isinstance(reply, Utterance):
                self._cache.add(request, reply)
        if isinstance(reply, RealizerError):
            future.set_exception(reply)
        else:
            future.set_result(reply)


# By process id: a forked child has neither the thread nor the worker of its parent's.
_shared: dict[int, Synthesizer] = {}


def shared_synthesizer() -> Synthesizer:
    """The one synthesizer of this process. Its worker starts on first use, and ends at exit."""
    return _shared.get(os.getpid()) or _shared.setdefault(os.getpid(), Synthesizer())


@atexit.register
def _close_shared() -> None:
    if synthesizer := _shared.get(os.getpid()):
        synthesizer.close()
