"""The process that synthesizes, so that a slow or crashing engine cannot harm the realizer."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from realizer.base.errors import RealizerError
from realizer.speech.assembly import make_utterance
from realizer.speech.espeak import open_voice, resolve_voice, voice_names
from realizer.speech.messages import Speak, receive, send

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


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    request = receive(requests)
    while True:
        try:
            if isinstance(request, Speak):
                request = _speak_in_one_voice(request, requests, replies)
                continue
            send(replies, voice_names())
        except (EOFError, BrokenPipeError):
            raise
        except RealizerError as error:
            send(replies, error)
        except Exception as error:
            send(replies, RealizerError(f"speech synthesis failed: {error!r}"))
        request = receive(requests)


def _speak_in_one_voice(first: Speak, requests: IO[bytes], replies: IO[bytes]) -> object:
    """Answer `first` and what follows it in the same voice. Returns the first request that is not."""
    name = resolve_voice(first.voice)
    waiting: object = first
    while True:
        # Each utterance needs a fresh engine. It is loaded before the request comes, which hides the cost.
        with open_voice(name) as voice:
            request = waiting or receive(requests)
            if not isinstance(request, Speak) or request.voice != first.voice:
                return request
            send(replies, make_utterance(request.text, voice, voice.pronounce))
        waiting = None


def _exit_with_parent(parent: int) -> None:
    """The pipe's end goes unnoticed while an engine is busy, or while a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
