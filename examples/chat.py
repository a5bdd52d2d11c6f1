"""Talk with a language model. Type a line; type another while the character speaks, and it breaks off.

    OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_MODEL=llama3.2 python examples/chat.py

Any OpenAI-compatible endpoint will do. Set OPENAI_API_KEY if it needs a key.
"""

import json
import os
import sys
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from threading import Event, Thread
from typing import Any, TypeVar

import httpx
from playing import World, play

from realizer import Tick

History = list[dict[str, str]]
Piece = TypeVar("Piece")
Coming = deque[Piece | None]
"""Pieces that another thread adds to. None comes last."""


def post(url: str, key: str | None, **request: Any) -> Iterator[str]:
    """The lines of an endpoint's answer. No redirect is followed, and no proxy gets to read a request."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    patience = httpx.Timeout(300, connect=10)  # A server may first have to fetch its model.
    options = {"timeout": patience, "trust_env": url.startswith("https")}
    with httpx.stream("POST", url, headers=headers, **options, **request) as answer:
        if not answer.is_success:
            raise httpx.HTTPError(f"status {answer.status_code}: {error_message(answer.read())}")
        yield from answer.iter_lines()


def completion(history: History, unwanted: Event) -> Iterator[str]:
    """The model's answer, piece by piece."""
    url = f"{os.environ['OPENAI_BASE_URL'].rstrip('/')}/chat/completions"
    request = {"model": os.environ.get("OPENAI_MODEL", ""), "messages": history, "stream": True}
    try:
        for line in post(url, os.environ.get("OPENAI_API_KEY"), json=request):
            data = line.removeprefix("data:").strip()
            if unwanted.is_set() or data == "[DONE]":
                return
            event = json.loads(data) if line.startswith(("data:", '{"error"')) else {}
            if event.get("error"):
                raise httpx.HTTPError(error_message(data.encode()))
            for choice in event.get("choices", ()):
                yield choice["delta"].get("content") or ""
    except httpx.HTTPError as error:
        print(f"{url}: {error}", file=sys.stderr)


def error_message(body: bytes) -> str:
    """What the server says is wrong: its `error.message`, its `error`, or else all that it sent."""
    try:
        error = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        return body.decode(errors="replace").strip()


def in_background(pieces: Iterable[Piece]) -> Coming[Piece]:
    queue: Coming[Piece] = deque()

    def fill() -> None:
        try:
            for piece in pieces:
                queue.append(piece)
        finally:
            queue.append(None)

    Thread(target=fill, daemon=True).start()
    return queue


class Answer:
    """The model's answer to a history, spoken as it comes."""

    def __init__(self, r: World, history: History) -> None:
        self.text = ""
        """Once it is over, as much as was heard."""
        self.words_heard, self.is_over = 0, False
        self._r, self._id, self._unwanted = r, uuid.uuid4().hex, Event()
        self._pieces = in_background(completion(list(history), self._unwanted))

    def follow(self, tick: Tick) -> None:
        """Call it with each tick."""
        for message in tick.feedback:
            if message.type == "wordProgress" and message.id.startswith(self._id):
                self.words_heard += 1
            elif message.type == "speechCut" and message.id.startswith(self._id):
                self.text = message.heard
                self._unwanted.set()
            elif message.id == f"{self._id}:end":
                self.is_over = True
                self._unwanted.set()
        while self._pieces and not self._unwanted.is_set():
            piece = self._pieces.popleft()
            self.text += piece or ""
            self._r.say(piece or "", id=self._id, final=piece is None)

    def break_off(self) -> None:
        if not self._unwanted.is_set():
            self._unwanted.set()
            if not self.text:
                self._r.say("", id=self._id, final=False)  # So that there is something to end.
            self._r.interrupt(self._id)


def new_history(r: World) -> History:
    return [{"role": "system", "content": f"You are a friendly guide. Be brief.\n{r.prompt()}"}]


def chat(r: World, typed: Coming[str]) -> History:
    history = new_history(r)
    while True:
        while not typed:
            r.step()
        if (line := typed.popleft()) is None:
            return history
        history.append({"role": "user", "content": line.strip()})
        answer = Answer(r, history)
        while not answer.is_over:
            if typed and typed[0]:
                answer.break_off()
            answer.follow(r.step())
        if heard := answer.text.strip():
            history.append({"role": "assistant", "content": heard})
            print(heard, flush=True)


def main(r: World) -> None:
    chat(r, in_background(sys.stdin))


if __name__ == "__main__":
    if "OPENAI_BASE_URL" not in os.environ:
        sys.exit(__doc__)
    sys.stdout.reconfigure(errors="backslashreplace")  # A model's emoji may not be in the console's encoding.
    play(main, quietly=True)
