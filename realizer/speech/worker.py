"""The process that synthesizes, so that a slow or crashing engine cannot harm the realizer."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from realizer.base.errors import RealizerError
from realizer.base.limits import limit_scope
from realizer.speech.messages import Request, limits_of, receive, send
from realizer.speech.request_handler import RequestHandler

_PARENT_CHECK_SECONDS = 0.25
_Inbox = SimpleQueue[tuple[int, Request]]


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
                answer = _answer(request, handler)
                # Before the reply, so that the next request finds it: only one thread may ever use espeak-ng.
                self._free.append(inbox)
                with self._sending:
                    send(self._replies, (number, answer))
                handler.preload()
        os._exit(0)


def _answer(request: Request, handler: RequestHandler) -> object:
    try:
        with limit_scope(limits_of(request)):
            return handler.answer(request)
    except RealizerError as error:
        return RealizerError(error.message)  # A user's own class of error could not be unpickled.
    except BaseException as error:
        return RealizerError(f"speech synthesis failed: {error!r}")


def _exit_with_parent(parent: int) -> None:
    """The pipe's end goes unnoticed while an engine is busy, or while a fork of the parent holds it."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
