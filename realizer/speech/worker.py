"""The process that synthesizes and aligns, so that a slow or crashing engine cannot harm the realizer."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from typing import IO

from realizer.base.errors import RealizerError
from realizer.base.limits import limit_scope
from realizer.body.frame import Samples
from realizer.speech.assembly import align_file, assemble_speech, silence
from realizer.speech.espeak import EspeakVoice, open_voice, resolve_language, resolve_voice, voice_names
from realizer.speech.messages import (
    AlignFile,
    AlignmentTask,
    AlignRecording,
    CheckLanguage,
    Load,
    Request,
    SoundPart,
    Speak,
    limits_of,
    receive,
    send,
)
from realizer.speech.piper import PiperVoice
from realizer.speech.system import SystemVoice
from realizer.speech.text import spoken_tokens
from realizer.speech.timed_speech import TimedSpeech
from realizer.speech.user_voice import UserVoiceAdapter, user_voice_factory
from realizer.speech.voice import ESPEAK, PIPER, SYSTEM, Recording, SoundListener, Voice, VoiceSpec
from realizer.speech.voice_answer import as_streamed

_PARENT_CHECK_SECONDS = 0.25
_Inbox = SimpleQueue[tuple[int, Request]]

_MAKERS: dict[str, Callable[[VoiceSpec], Voice]] = {PIPER: PiperVoice, SYSTEM: SystemVoice}


def main() -> None:
    """Answer requests until the parent is gone. The arguments are its process id, and how nice to be."""
    # Ctrl-C is for the parent, which may want to finish speaking first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a launcher may stand between the two; the closing of the pipe has to do there.
    if sys.platform != "win32":
        threading.Thread(target=_exit_with_parent, args=(int(sys.argv[1]),), daemon=True).start()
        os.nice(int(sys.argv[2]))
    # Whatever an engine prints must not get among the replies.
    replies = os.dup(sys.stdout.fileno())
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # Nor may a program that it starts read the requests.
    requests = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    _Server(os.fdopen(requests, "rb"), os.fdopen(replies, "wb")).run()


class _Server:
    """Answers each request on a thread that is free, or a new one. Each thread has its own `RequestHandler`, and so
    its own instance of a voice. Requests that come one at a time are all answered on the main thread.
    """

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._sending = threading.Lock()
        self._free: list[_Inbox] = []

    def run(self) -> None:
        self._free.append(inbox := _Inbox())
        threading.Thread(target=self._distribute, daemon=True).start()
        self._answer_all(inbox)

    def _distribute(self) -> None:
        try:
            while True:
                numbered = receive(self._requests)
                if self._free:
                    inbox = self._free.pop()
                else:
                    inbox = _Inbox()
                    threading.Thread(target=self._answer_all, args=(inbox,), daemon=True).start()
                inbox.put(numbered)
        finally:
            os._exit(0)

    def _answer_all(self, inbox: _Inbox) -> None:
        handler = RequestHandler()
        with suppress(BrokenPipeError):
            while True:
                number, request = inbox.get()
                answer = handler.answer(request, partial(self._send_sound, number))
                # Before the reply, so that the next request finds it: only one thread may ever use espeak-ng.
                self._free.append(inbox)
                self._send(number, answer)
                handler.preload()
        os._exit(0)

    def _send_sound(self, number: int, samples: Samples) -> None:
        self._send(number, SoundPart(samples))

    def _send(self, number: int, message: object) -> None:
        with self._sending:
            send(self._replies, (number, message))


def _exit_with_parent(parent: int) -> None:
    """The pipe's end goes unnoticed while an engine is busy, or while a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


class RequestHandler:
    """Answers requests on one thread, and keeps its voices. espeak-ng is loaded anew for each speech."""

    def __init__(self) -> None:
        self._voices: dict[VoiceSpec, Voice] = {}
        self._making_times: dict[VoiceSpec, float] = {}
        self._stack = ExitStack()
        self._expected: str | None = None
        self._ready: EspeakVoice | None = None

    def answer(self, request: Request, listener: SoundListener | None = None) -> object:
        """The reply, or a `RealizerError` that says why there is none."""
        try:
            with limit_scope(limits_of(request)):
                return self._reply(request, listener)
        except RealizerError as error:
            return RealizerError(error.message)  # A user's own class of error could not be unpickled.
        except BaseException as error:
            return RealizerError(f"speech synthesis failed: {error!r}")

    def _reply(self, request: Request, listener: SoundListener | None) -> object:
        if isinstance(request, Speak):
            return self._speak(request, listener)
        if isinstance(request, AlignRecording):
            speech = assemble_speech(request.voice_input, request.recording, self._aligner(request.recording.language))
            return as_streamed(speech, request.recording)
        if isinstance(request, Load):
            self._voice(request.voice)
            return self._making_times[request.voice]
        if isinstance(request, CheckLanguage):
            self._aligner(request.language)
            return None
        if isinstance(request, AlignFile):
            recording = Recording(*request.sound.decode(), words=request.words)
            return align_file(request.text, recording, self._aligner(request.language))
        if isinstance(request, AlignmentTask):
            return request.answer(self._aligner(request.language))
        return voice_names()

    def preload(self) -> None:
        """Load espeak-ng for the next request, which is likely to want the same voice. Call it after each reply."""
        if self._ready is None:
            self._stack.close()  # While espeak-ng is open, the current directory is its own.
            # A failure shows again when there is a request to answer with it.
            with suppress(RealizerError):
                self._ready = self._stack.enter_context(open_voice(self._expected)) if self._expected else None

    def _speak(self, request: Speak, listener: SoundListener | None) -> TimedSpeech | AlignRecording:
        spec = request.voice
        name = resolve_voice(spec) if spec.kind == ESPEAK else None
        if not spoken_tokens(request.text):
            return silence(request.text)
        if name:
            espeak, self._expected = self._espeak(name), name
            voice_input = request.voice_input(espeak.abilities)
            return assemble_speech(voice_input, espeak.speak(voice_input.passages), espeak)
        voice = self._voice(spec)
        voice_input = request.voice_input(voice.abilities)
        passages = voice_input.passages
        recording = voice.speak(passages, listener) if isinstance(voice, UserVoiceAdapter) else voice.speak(passages)
        return AlignRecording(voice_input, replace(recording, language=recording.language or spec.language))

    def _voice(self, spec: VoiceSpec) -> Voice:
        if spec not in self._voices:
            make = _MAKERS.get(spec.kind) or user_voice_factory(spec)
            began = time.thread_time()
            self._voices[spec] = make(spec)
            self._making_times[spec] = time.thread_time() - began
        return self._voices[spec]

    def _aligner(self, language: str) -> EspeakVoice:
        try:
            name = resolve_language(language)
        except RealizerError as error:
            raise RealizerError(f"cannot find words in the language '{language[:80]}': {error.message}") from None
        return self._espeak(name)

    def _espeak(self, name: str) -> EspeakVoice:
        ready, self._ready = self._ready, None
        if ready and name == self._expected:
            return ready
        self._stack.close()
        return self._stack.enter_context(open_voice(name))


if __name__ == "__main__":
    main()
