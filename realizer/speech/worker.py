"""The process that synthesizes, so that a slow or crashing engine cannot harm the realizer."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from realizer.base.errors import RealizerError
from realizer.speech.messages import receive, send
from realizer.speech.studio import Studio
from realizer.speech.utterance import Utterance

_PARENT_CHECK_SECONDS = 0.25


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
    with suppress(EOFError, BrokenPipeError), os.fdopen(requests, "rb") as asked, os.fdopen(replies, "wb") as answered:
        _serve(asked, answered)


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    studio = Studio()
    while True:
        send(replies, _answer(receive(requests), studio))
        studio.get_ready()


def _answer(request: object, studio: Studio) -> Utterance | list[str] | RealizerError:
    try:
        return studio.answer(request)
    except RealizerError as error:
        return RealizerError(error.message)  # A user's own class of error could not be unpickled.
    except Exception as error:
        return RealizerError(f"speech synthesis failed: {error!r}")


def _exit_with_parent(parent: int) -> None:
    """The pipe's end goes unnoticed while an engine is busy, or while a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
