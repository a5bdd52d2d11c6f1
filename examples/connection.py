"""A world of a running service, behind the calls of `Realizer`, so that one script drives either."""

import json
import os
import socket
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from time import sleep
from types import SimpleNamespace
from typing import Any, Self

import httpx
from pydantic.alias_generators import to_snake
from websockets import WebSocketException
from websockets.sync.client import connect
from websockets.uri import parse_uri

from realizer import Realizer, RealizerError


class Connection:
    """`url` is the service's, or a world's. Its clock runs by itself, and its ticks have feedback but no frames."""

    def __init__(self, url: str, on_feedback: Callable[[Any], None] = lambda message: None) -> None:
        address = f"{url.rstrip('/')}/ws".replace("http", "ws", 1) if "://" in url else f"ws://{url.rstrip('/')}/ws"
        self._url = address.replace("ws", "http", 1).removesuffix("/ws")
        place = parse_uri(address)
        # With a socket of our own, a proxy in the environment is not asked for the way to this machine.
        line = socket.create_connection((place.host, place.port))
        self._closing = ExitStack()
        headers = {"Authorization": f"Bearer {token}"} if (token := os.environ.get("REALIZER_TOKEN")) else {}
        self._socket = self._closing.enter_context(connect(address, sock=line, additional_headers=headers))
        self._on_feedback = on_feedback
        self._feedback: list[SimpleNamespace] = []
        self._unfinished: dict[str, int] = {}
        """The blocks that were sent from here, each with the `seq` of its first prediction."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    @property
    def time(self) -> float:
        return float(self._ask("clock")["time"])

    def step(self) -> SimpleNamespace:
        """Wait for about a frame. The tick has the `time`, and the `feedback` that has come since the last one."""
        sleep(1 / 60)
        tick = SimpleNamespace(time=self.time, feedback=self._feedback)
        self._feedback = []
        for message in tick.feedback:
            self._on_feedback(message)
            block = message.id.removesuffix(":end")
            if block != message.id and message.seq > self._unfinished.get(block, message.seq):
                del self._unfinished[block]
        return tick

    def run(self, seconds: float | None = None) -> Iterator[SimpleNamespace]:
        """Ticks for that long, or until every block that was sent from here has ended."""
        until = self.time + (seconds or 0)
        while self._unfinished if seconds is None else self.time < until:
            yield self.step()

    def perform(self, bml: str | bytes) -> SimpleNamespace:
        receipt = self._ask("perform", bml=bml.decode() if isinstance(bml, bytes) else bml)
        prediction, warnings = _message(receipt["prediction"]), list(map(_message, receipt["warnings"]))
        self._unfinished[receipt["id"]] = prediction.seq
        return SimpleNamespace(id=receipt["id"], prediction=prediction, warnings=warnings)

    def say(self, text: str, *, id: str, final: bool = True) -> None:
        prediction = self._ask("say", text=text, id=id, final=final)["prediction"]
        if prediction["status"] not in ("INTERRUPTED", "REVOKED"):
            self._unfinished.setdefault(id, prediction["seq"])

    def prompt(self) -> str:
        return httpx.get(f"{self._url}/lexicon?format=prompt", trust_env=False).raise_for_status().text

    def interrupt(self, block: str | None = None) -> None:
        self._ask("interrupt", block=block)

    def pause(self) -> None:
        self._ask("pause")

    def resume(self) -> None:
        self._ask("resume")

    def anticipate(self, id: str, points: Mapping[str, float | None]) -> None:
        self._ask("anticipate", id=id, points=points)

    def add_anticipator(self, id: str, anticipator: str, **options: Any) -> None:
        self._ask("addAnticipator", id=id, kind=anticipator, **options)

    def remove_anticipator(self, id: str) -> None:
        self._ask("removeAnticipator", id=id)

    def observe(self, id: str, event: Mapping[str, Any], time: float | None = None) -> None:
        self._ask("observe", id=id, event=event, time=time)

    def set_target(self, id: str, position: Sequence[float], size: Sequence[float] | None = None) -> None:
        self._ask("setTarget", id=id, position=position, size=size)

    def remove_target(self, id: str) -> None:
        self._ask("removeTarget", id=id)

    def add_character(self, id: str, **casting: Any) -> None:
        self._ask("addCharacter", id=id, **casting)

    def push(self, impulse: Sequence[float]) -> None:
        self._ask("push", impulse=impulse)

    def _ask(self, op: str, **arguments: Any) -> dict[str, Any]:
        """Send a command and wait for its answer. Feedback that comes meanwhile is kept for the next tick."""
        self._socket.send(json.dumps({"op": op, "requestId": op, **arguments}))
        while "requestId" not in (answer := dict(json.loads(self._socket.recv()))):
            self._feedback.append(_message(answer))
        if answer["type"] == "error":
            raise RealizerError(answer["detail"])
        return answer


World = Realizer | Connection


def play(example: Callable[[World], None], *, quietly: bool = False) -> None:
    """Run an example against the service that the command line names, and print what is performed."""
    url = sys.argv[1] if sys.argv[1:] else "127.0.0.1:8000"
    try:
        with Connection(url, _warn if quietly else _show) as world:
            example(world)
    except ConnectionRefusedError:
        sys.exit(f"no service answers at {url}; start one with `realizer serve`")
    except (OSError, WebSocketException, RealizerError) as error:
        sys.exit(f"{url}: {error}")


def _message(data: dict[str, Any]) -> SimpleNamespace:
    return SimpleNamespace(**{to_snake(key): value for key, value in data.items()}, to_dict=lambda: data)


def _show(message: Any) -> None:
    if message.type in ("blockProgress", "syncPointProgress"):
        print(f"{message.global_time:9.3f}  {message.id}")
    _warn(message)


def _warn(message: Any) -> None:
    if message.type == "warningFeedback":
        print(f"{message.id}: {message.message}", file=sys.stderr)
