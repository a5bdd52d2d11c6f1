"""Speech on request, from worker processes that all worlds share."""

import atexit
import os
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from cachetools import LRUCache

from realizer.base.errors import RealizerError
from realizer.base.limits import limit_scope
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech import messages
from realizer.speech.messages import (
    AlignFile,
    AlignmentTask,
    AlignRecording,
    CheckLanguage,
    ListVoices,
    Load,
    Request,
    Speak,
)
from realizer.speech.pieces import Piece
from realizer.speech.process import WorkerProcess
from realizer.speech.timed_speech import TimedSpeech
from realizer.speech.voice import ESPEAK, OBJECT, SHIPPED, SYSTEM, VoiceSpec
from realizer.speech.voice_registry import BUILT_IN_VOICE, VoiceRegistry

CACHE_BYTES = 64_000_000
"""Enough for some 17 minutes of speech."""
TIME_LIMIT = 20.0
"""Seconds for a short text, the start of the worker included."""
CHARACTERS_A_SECOND = 15
START_BUFFER = SAMPLE_RATE // 4
"""The samples that a voice which streams must have made before they are played."""

_CHARACTERS_THAT_DOUBLE_THE_LIMIT = 5_000
_LONG_AUDIO_BYTES = 2_000_000
_LONG_AUDIO_CHARACTERS = 500
_LONG_AUDIO_TIME_FACTOR = 4
_NICENESS = 5
"""Of all workers but espeak-ng's: where cores are few, the tick and the fast voice come first."""
_MOST_INSTANCES = 32
"""Of a user's class, by default."""
_TIME_FOR_INSTANCES = 2.0
"""Seconds of processor time for making them all. A class that loads a large model so has just one."""
_BYTES_PER_OBJECT = 200


class Answer(Future[Any]):
    """The future of a request."""

    def __init__(self) -> None:
        super().__init__()
        self.sound: list[Samples] = []
        """The parts that a voice which streams has made so far, at `SAMPLE_RATE`. Another thread adds to them."""


@dataclass(eq=False)
class _EngineQueue:
    """Requests for one engine. It has a thread for each that is under way, and a process once it has needed one."""

    worker: WorkerProcess
    concurrency: int | None
    """How many may be under way. None for a user's class that has yet to be loaded."""
    waiting: dict[Request, float] = field(default_factory=dict)
    """With when each is due."""
    threads: set[threading.Thread] = field(default_factory=set)

    def take_next(self, under_way: int) -> tuple[Request, float] | None:
        """The most urgent, if there is room. Half of the room is kept for what is due now."""
        request, due = min(self.waiting.items(), key=lambda entry: entry[1], default=(None, 0.0))
        room = (self.concurrency or 1) / (1 if due <= time.monotonic() else 2)
        if request is None or under_way >= room:
            return None
        return request, self.waiting.pop(request)


class Synthesizer:
    """Makes and caches speech. Each engine has its own queue, so a slow one holds up no other. Thread-safe."""

    def __init__(self, *, cache_bytes: int = CACHE_BYTES, time_limit: float = TIME_LIMIT) -> None:
        self.time_limit = time_limit
        """Seconds that a voice gets for a short text, unless it has a limit of its own; longer ones get more."""
        # Guards all that follows. It is never held while waiting, nor while a future's callbacks run.
        self._lock = threading.Lock()
        self._queues: dict[Hashable, _EngineQueue] = {}
        self._cache: LRUCache[Request, _Cached] = LRUCache(cache_bytes, lambda cached: cached.size)
        self._pending: dict[Request, Answer] = {}
        self._voices: list[str] = []
        self._closed = False

    @property
    def worker_pid(self) -> int | None:
        """The process id of espeak-ng's worker, if there is one."""
        queue = self._queues.get(ESPEAK)
        return queue.worker.pid if queue else None

    def request(self, text: str, voice: str | VoiceSpec = BUILT_IN_VOICE) -> Future[TimedSpeech]:
        """Have a plain `text` spoken in one piece."""
        return self.submit(Speak(text, VoiceRegistry().find(voice) if isinstance(voice, str) else voice))

    def prepare(self, voice: VoiceSpec) -> Future[Any]:
        """Start a voice, so that its first speech is quick. The future fails if the voice cannot be used.

        A user's own voice is not asked to speak, since that may cost money.
        """
        return self.request("Ready.", voice) if voice.kind in SHIPPED else self.submit(Load(voice))

    def cached(self, request: Request) -> TimedSpeech | None:
        """The answer, if it has been made and is still kept."""
        with self._lock:
            try:
                return self._cache[request].speech
            except KeyError:
                return None

    def submit(self, request: Request, due: float | None = None) -> Answer:
        """Never blocks. A queue begins with what is `due` first, on the monotonic clock [s]; by default, now.

        The future may be shared, and so cannot be cancelled. Any failure is a `RealizerError` on it.
        """
        future = Answer()
        future.set_running_or_notify_cancel()
        with self._lock:
            if cached := self._cache.get(request):
                future.set_result(cached.speech)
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
            queues = [(key, queue, list(queue.threads)) for key, queue in self._queues.items()]
        for _, queue, _ in queues:
            queue.worker.stop()
        for key, _, threads in queues:
            for thread in threads:
                # Nothing can end a call of an object, so there is no use in waiting for it.
                if thread is not threading.current_thread() and not isinstance(key, _ObjectKey):
                    thread.join()

    def _enqueue(self, request: Request, due: float) -> None:
        key = _queue_key(request)
        if key not in self._queues:
            worker = WorkerProcess(0 if key == ESPEAK else _NICENESS)
            self._queues[key] = _EngineQueue(worker, _concurrency_for(request))
        self._queues[key].waiting[request] = due
        self._start_threads(key, self._queues[key])

    def _start_threads(self, key: Hashable, queue: _EngineQueue) -> None:
        while job := queue.take_next(len(queue.threads)):
            # A daemon, because Python waits for other threads before it runs `atexit`.
            thread = threading.Thread(target=self._serve, args=(key, queue, job), name="synthesizer", daemon=True)
            thread.start()
            queue.threads.add(thread)

    def _serve(self, key: Hashable, queue: _EngineQueue, job: tuple[Request, float] | None) -> None:
        while job:
            self._answer(*job, queue)
            with self._lock:
                job = queue.take_next(len(queue.threads) - 1)
                if job is None:
                    queue.threads.remove(threading.current_thread())
                if not queue.threads and queue.worker.pid is None:
                    del self._queues[key]

    def _answer(self, request: Request, due: float, queue: _EngineQueue) -> None:
        try:
            with limit_scope(messages.limits_of(request)):
                reply = self._ask(request, due, queue)
        except RealizerError as error:
            reply = error
        except Exception as error:
            # If this thread ended, every later request would wait for ever.
            reply = RealizerError(f"speech synthesis failed: {error!r}")
        with self._lock:
            future = self._pending.pop(request)
            if isinstance(request, Speak | AlignFile) and isinstance(reply, TimedSpeech):
                with suppress(ValueError):  # It alone is larger than the cache.
                    self._cache[request] = _Cached(reply, _bytes_held(request, reply))
        if isinstance(reply, RealizerError):
            future.set_exception(reply)
        else:
            future.set_result(reply)

    def _ask(self, request: Request, due: float, queue: _EngineQueue) -> object:
        seconds = (request.voice.time_limit if isinstance(request, Speak | Load) else None) or self.time_limit
        if isinstance(request, Load):
            return self._load(request.voice, queue, seconds).result()
        if isinstance(request, Speak) and queue.concurrency is None:
            self._load(request.voice, queue, seconds)
        if isinstance(request, Speak | AlignFile):
            seconds *= 1 + len(request.text) / _CHARACTERS_THAT_DOUBLE_THE_LIMIT
        with self._lock:
            listener = self._pending[request].sound.append
        if isinstance(request, Speak) and request.voice.kind == OBJECT:
            voice_input = request.voice_input(request.voice.instance.abilities)
            recording = request.voice.instance.speak_within(voice_input.passages, listener, seconds)
            reply: object = AlignRecording(voice_input, replace(recording, language=request.voice.language))
        else:
            seconds *= _LONG_AUDIO_TIME_FACTOR if _is_long_audio(request) else 1
            reply = queue.worker.ask(request, seconds, listener)
        # Not in the voice's own process: espeak-ng, which finds the words, changes the directory of all its threads.
        return self.submit(reply, due).result() if isinstance(reply, AlignRecording) else reply

    def _load(self, voice: VoiceSpec, queue: _EngineQueue, seconds: float) -> Future[None]:
        """Make a user's voice, and meanwhile start the worker that finds its words. Returns the answer of that."""
        checked = self.submit(CheckLanguage(voice.language))
        if voice.kind != OBJECT:
            making_time = cast(float, queue.worker.ask(Load(voice), seconds))
            affordable = int(_TIME_FOR_INSTANCES / max(making_time, _TIME_FOR_INSTANCES / _MOST_INSTANCES))
            with self._lock:
                queue.concurrency = queue.concurrency or max(affordable, 1)
                self._start_threads(voice, queue)
        return checked


class _Cached(NamedTuple):
    speech: TimedSpeech
    size: int


def _bytes_held(request: Speak | AlignFile, speech: TimedSpeech) -> int:
    objects = 1 + len(speech.phonemes) + len(speech.words)
    asked = 8 * len(request.text) + (len(request.sound.data) if isinstance(request, AlignFile) else 0)
    return speech.samples.nbytes + speech.visemes.nbytes + _BYTES_PER_OBJECT * objects + asked


class _ObjectKey(NamedTuple):
    """The queue of a voice in our own process."""

    identity: Hashable


def _queue_key(request: Request) -> Hashable:
    if isinstance(request, Speak | Load):
        voice = request.voice
        if voice.kind == OBJECT:  # A concurrency that the user has set holds for all worlds together.
            return _ObjectKey((id(voice.instance.speaker), voice.concurrency) if voice.concurrency else voice)
        return voice.kind if voice.kind in (ESPEAK, SYSTEM) else voice
    if isinstance(request, ListVoices):
        return ESPEAK
    return "recordings" if isinstance(request, AlignFile | AlignmentTask) else "voices", _is_long_audio(request)


def _concurrency_for(request: Request) -> int | None:
    """espeak-ng is not thread-safe, and a user's object may not be; Piper uses every core for one sentence."""
    if not isinstance(request, Speak | Load):
        return 1
    if request.voice.kind == SYSTEM:  # It starts a process for each sentence.
        return min(os.cpu_count() or 1, _MOST_INSTANCES)
    return request.voice.concurrency or (1 if request.voice.kind in (*SHIPPED, OBJECT) else None)


def _is_long_audio(request: Request) -> bool:
    if isinstance(request, AlignRecording):
        return request.recording.samples.nbytes > _LONG_AUDIO_BYTES
    if not isinstance(request, AlignFile):
        return False
    return len(request.sound.data) > _LONG_AUDIO_BYTES or len(request.text) > _LONG_AUDIO_CHARACTERS


# By process id: a forked child has neither the thread nor the worker of its parent's.
_shared: dict[int, Synthesizer] = {}


def shared_synthesizer() -> Synthesizer:
    """The one synthesizer of this process. Its workers start on first use, and end at exit."""
    return _shared.get(os.getpid()) or _shared.setdefault(os.getpid(), Synthesizer())


def voices_of(registry: VoiceRegistry) -> dict[str, str]:
    """Every voice's name, with what it stands for. The first call waits for a worker."""
    own = registry.described()
    return own | {name: "espeak-ng" for name in shared_synthesizer().voices() if name not in own}


@atexit.register
def _close_shared() -> None:
    if synthesizer := _shared.get(os.getpid()):
        synthesizer.close()


class SpeechJob:
    """The making of one speech, piece by piece. A piece is asked for only when the one before is made, so a job that
    is cancelled or has failed wastes no more of the voice's time. Other threads add to `made`, and set `error`.

    `due` is about when it will be heard, on the monotonic clock [s]; what is due first is made first.
    """

    def __init__(self, cut: Callable[[], Sequence[Piece]], due: float = 0.0) -> None:
        self.pieces: Sequence[Piece] = ()
        self.made: list[TimedSpeech | None] = []
        """One for each of the first pieces; None for one that has no words."""
        self.error: RealizerError | None = None
        self._cancelled = False
        self._streamed: tuple[int, Sequence[Samples]] = 0, ()
        try:
            self.pieces = cut()
        except RealizerError as error:
            self.error = error
        self._due = max(due, time.monotonic())
        characters = sum(len(piece.request.text) for piece in self.pieces if piece.request)
        self.due_until = self._due + characters / CHARACTERS_A_SECOND

    @property
    def progress(self) -> int:
        """How much sound it has to play: 2 for each piece that is made, and 1 for one that has begun to stream."""
        return 2 * sum(made is not None for made in self.made) + bool(self.sound_so_far(len(self.made)))

    def sound_so_far(self, piece: int) -> Sequence[Samples]:
        """The parts that its voice has streamed of the piece with this index, once there are enough to start with."""
        index, growing = self._streamed
        parts = growing[:] if index == piece else ()
        return parts if sum(map(len, parts)) >= START_BUFFER else ()

    def take_cached(self) -> bool:
        """Take its first pieces from the cache, as far as that has them. Returns whether it had all."""
        for _, request, _ in self.pieces:
            speech = shared_synthesizer().cached(request) if request else None
            if request and not speech:
                return False
            self.made.append(speech)
        return not self.error

    def start(self, finished: Callable[[], None]) -> None:
        """Go on as far as the cache allows, and from there whenever a piece comes. Any thread may call `finished`."""

        def go_on(future: Future[TimedSpeech]) -> None:
            self._keep(future)
            self.start(finished)

        while len(self.made) < len(self.pieces) and not (self.error or self._cancelled):
            offset, request, _ = self.pieces[len(self.made)]
            if request is None:
                self.made.append(None)
            elif (future := shared_synthesizer().submit(request, self._due + offset / CHARACTERS_A_SECOND)).done():
                self._keep(future)
            else:
                self._streamed = len(self.made), future.sound
                future.add_done_callback(go_on)
                return
        finished()

    def cancel(self) -> None:
        """Ask for no more pieces."""
        self._cancelled = True

    def _keep(self, future: Future[TimedSpeech]) -> None:
        try:
            self.made.append(future.result())
        except RealizerError as error:
            self.error = RealizerError(error.message)
