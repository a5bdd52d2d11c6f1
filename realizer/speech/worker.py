"""The process that synthesizes, so that a slow or crashing engine cannot harm the realizer."""

import os
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress
from typing import IO

from realizer.base.errors import RealizerError
from realizer.speech.assembly import make_utterance
from realizer.speech.espeak import EspeakVoice, open_voice, resolve_voice, voice_names
from realizer.speech.messages import Speak, receive, send
from realizer.speech.utterance import Utterance

_PARENT_CHECK_SECONDS = 0.25


def main() -> None:
    """Answer requests until the parent, whose process id is the one argument, is gone."""
    # Ctrl-C is for the parent, which may want to finish speaking first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a launcher may stand between the two; the closing of the pipe has to do there.
    if sys.platform != "win32":
        threading.Thread(target=_exit_with_parent, args=(int(sys.argv[1]),), daemon=True).start()
    # Whatever an engine prints must not get among the replies.
    replies = os.dup(sys.stdout.fileno())
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(EOFError, BrokenPipeError), os.fdopen(replies, "wb") as stream:
        _serve(sys.stdin.buffer, stream)


class _Speaker:
    """Gives each utterance a fresh engine, loaded ahead of time on the guess that the voice stays."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._name: str | None = None
        self._voice: EspeakVoice | None = None

    def speak(self, request: Speak) -> Utterance:
        name = resolve_voice(request.voice)
        voice, self._voice = self._voice, None
        if voice is None or name != self._name:
            voice = self._load(name)
        return make_utterance(request.text, voice, voice.pronounce)

    def get_ready(self) -> None:
        if self._name and self._voice is None:
            # A failure shows again when there is a request to answer with it.
            with suppress(RealizerError):
                self._voice = self._load(self._name)

    def _load(self, name: str) -> EspeakVoice:
        self._stack.close()
        self._name = name
        return self._stack.enter_context(open_voice(name))


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    speaker = _Speaker()
    while True:
        send(replies, _answer(receive(requests), speaker))
        speaker.get_ready()


def _answer(request: object, speaker: _Speaker) -> Utterance | list[str] | RealizerError:
    try:
        return speaker.speak(request) if isinstance(request, Speak) else voice_names()
    except RealizerError as error:
        return error
    except Exception as error:
        return RealizerError(f"speech synthesis failed: {error!r}")


def _exit_with_parent(parent: int) -> None:
    """The pipe's end goes unnoticed while an engine is busy, or while a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
