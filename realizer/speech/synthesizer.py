"""Speech on request, from worker processes that all worlds share."""

import atexit
import os
import threading
import time
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from realizer.base.errors import RealizerError
from realizer.speech.cache import UtteranceCache
from realizer.speech.messages import Finish, Fit, ListVoices, Request, Speak
from realizer.speech.process import WorkerProcess
from realizer.speech.roster import Roster
from realizer.speech.utterance import Utterance
from realizer.speech.voice import ESPEAK, OBJECT, SYSTEM, VoiceSpec

DEFAULT_VOICE = "en-us"
CACHE_BYTES = 64_000_000
"""Enough for some 17 minutes of speech."""
TIME_LIMIT = 20.0
"""Seconds for a short text, the start of the worker included."""

_CHARACTERS_THAT_DOUBLE_THE_LIMIT = 5_000
_LONG_AUDIO_BYTES = 2_000_000
_LONG_AUDIO_CHARACTERS = 500
_PATIENCE_WITH_LONG_AUDIO = 4
_NICENESS = 5
"""Of all workers but espeak-ng's: where cores are few, the tick and the fast voice come first."""


@dataclass(eq=False)
class _Lane:
    """Requests for one engine. It has a thread while any wait, and a process once it has needed one."""

    worker: WorkerProcess
    waiting: dict[Request, float] = field(default_factory=dict)
    """With when each is due."""
    thread: threading.Thread | None = None


class Synthesizer:
    """Each engine has a lane of its own, so a slow one holds up no other. Thread-safe."""

    def __init__(self, *, cache_bytes: int = CACHE_BYTES, time_limit: float = TIME_LIMIT) -> None:
        self.time_limit = time_limit
        """Seconds that a voice gets for a short text, unless it has a limit of its own; longer ones get more."""
        # Guards all that follows. It is never held while waiting, nor while a future's callbacks run.
        self._lock = threading.Lock()
        self._lanes: dict[Hashable, _Lane] = {}
        self._cache = UtteranceCache(cache_bytes)
        self._pending: dict[Request, Future[Any]] = {}
        self._voices: list[str] = []
        self._closed = False

    @property
    def worker_pid(self) -> int | None:
        """The process id of espeak-ng's worker, if there is one."""
        lane = self._lanes.get(ESPEAK)
        return lane.worker.pid if lane else None

    def request(self, text: str, voice: str | VoiceSpec = DEFAULT_VOICE) -> Future[Utterance]:
        """Have a plain `text` spoken in one piece."""
        return self.submit(Speak(text, Roster().find(voice) if isinstance(voice, str) else voice))

    def submit(self, request: Request, due: float | None = None) -> Future[Any]:
        """Never blocks. A lane begins with what is `due` first, on the monotonic clock [s]; by default, now.

        The future may be shared, and so cannot be cancelled. Any failure is a `RealizerError` on it.
        """
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if isinstance(request, Speak | Fit) and (utterance := self._cache.get(request)):
                future.set_result(utterance)
            elif self._closed:
                future.set_exception(RealizerError("the synthesizer is closed"))
            elif request in self._pending:
                return self._pending[request]
            else:
                self._pending[request] = future
                self._enqueue(request, time.monotonic() if due is None else due)
        return future

    def voices(self) -> list[str]:
        """The names and language tags that espeak-ng has a voice for. The first call waits for its worker."""
        self._voices = self._voices or self.submit(ListVoices()).result()
        return list(self._voices)

    def close(self) -> None:
        """End the workers and wait for that. Requests that are not yet answered fail."""
        with self._lock:
            self._closed = True
            lanes = [(key, lane, lane.thread) for key, lane in self._lanes.items()]
        for _, lane, _ in lanes:
            lane.worker.stop()
        for key, lane, thread in lanes:
            if thread and thread is not threading.current_thread() and not _is_an_object(key):
                thread.join()
            lane.worker.discard()

    def _enqueue(self, request: Request, due: float) -> None:
        key = _lane_of(request)
        lane = self._lanes.setdefault(key, _Lane(WorkerProcess(0 if key == ESPEAK else _NICENESS)))
        lane.waiting[request] = due
        if lane.thread is None:
            # A daemon, because Python waits for other threads before it runs `atexit`.
            lane.thread = threading.Thread(target=self._serve, args=(key, lane), name="synthesizer", daemon=True)
            lane.thread.start()

    def _serve(self, key: Hashable, lane: _Lane) -> None:
        while True:
            with self._lock:
                if not lane.waiting:
                    lane.thread = None
                    if lane.worker.pid is None:
                        del self._lanes[key]
                    return
                request, _ = min(lane.waiting.items(), key=lambda entry: entry[1])
                del lane.waiting[request]
            self._answer(request, lane.worker)

    def _answer(self, request: Request, worker: WorkerProcess) -> None:
        try:
            reply = self._ask(request, worker)
        except RealizerError as error:
            reply = error
        except Exception as error:
            # If this thread ended, every later request would wait for ever.
            worker.discard()
            reply = RealizerError(f"speech synthesis failed: {error!r}")
        with self._lock:
            future = self._pending.pop(request)
            if isinstance(request, Speak | Fit) and isinstance(reply, Utterance):
                self._cache.add(request, reply)
        if isinstance(reply, RealizerError):
            future.set_exception(reply)
        else:
            future.set_result(reply)

    def _ask(self, request: Request, worker: WorkerProcess) -> object:
        seconds = (request.voice.time_limit if isinstance(request, Speak) else None) or self.time_limit
        if isinstance(request, Speak | Fit):
            seconds *= 1 + len(request.text) / _CHARACTERS_THAT_DOUBLE_THE_LIMIT
        if isinstance(request, Speak) and request.voice.kind == OBJECT:
            reading = request.reading()
            recording = request.voice.own.speak_within(reading.passages, seconds)
            return self.submit(Finish(reading, replace(recording, language=request.voice.language))).result()
        return worker.ask(request, seconds * (_PATIENCE_WITH_LONG_AUDIO if _is_long_audio(request) else 1))


def _lane_of(request: Request) -> Hashable:
    if isinstance(request, Speak):
        return request.voice.kind if request.voice.kind in (ESPEAK, SYSTEM) else request.voice
    return ESPEAK if isinstance(request, ListVoices) else ("audio", _is_long_audio(request))


def _is_long_audio(request: Request) -> bool:
    if not isinstance(request, Fit):
        return False
    return len(request.sound.data) > _LONG_AUDIO_BYTES or len(request.text) > _LONG_AUDIO_CHARACTERS


def _is_an_object(key: Hashable) -> bool:
    """Nothing can end a call of such a voice, so there is no use in waiting for it."""
    return isinstance(key, VoiceSpec) and key.kind == OBJECT


# By process id: a forked child has neither the thread nor the worker of its parent's.
_shared: dict[int, Synthesizer] = {}


def shared_synthesizer() -> Synthesizer:
    """The one synthesizer of this process. Its workers start on first use, and end at exit."""
    return _shared.get(os.getpid()) or _shared.setdefault(os.getpid(), Synthesizer())


def voices_of(roster: Roster) -> dict[str, str]:
    """Every voice's name, with what it stands for. The first call waits for a worker."""
    own = roster.described()
    return own | {name: "espeak-ng" for name in shared_synthesizer().voices() if name not in own}


@atexit.register
def _close_shared() -> None:
    if synthesizer := _shared.get(os.getpid()):
        synthesizer.close()
