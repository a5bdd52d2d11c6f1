"""The client for asyncio."""

import asyncio
import json
import os
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from functools import wraps
from typing import Any, Literal, Self
from urllib.parse import quote

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.feedback import BlockProgress, Feedback, SyncPointProgress
from realizer.body.frame import SAMPLE_RATE
from realizer.body.skeleton import Skeleton
from realizer.client.address import USUAL_URL, Address, DisconnectedError
from realizer.client.answers import KINDS, feedback_from, receipt_from
from realizer.client.connection import PATIENCE, Connection
from realizer.client.progress import BlockTracker
from realizer.engine.command import Command
from realizer.engine.commands import Commands, implement_commands
from realizer.engine.results import Receipt, Tick
from realizer.live.input import LiveInput
from realizer.speech.raw_audio import RawFormat

_FRAME = 1 / 60
_UNREAD = 100_000
"""Messages that are kept for a program which never reads them."""


def _remote(command: Command[..., Any]) -> Callable[..., Any]:
    @wraps(command.method)
    async def method(self: "AsyncClient", /, *args: object, **kwargs: object) -> object:
        arguments = command.signature.bind(self, *args, **kwargs).arguments
        del arguments["self"]
        return await self._send(command, arguments)

    return method


@implement_commands(_remote)
class AsyncClient(Commands):
    """A world of a running service, with the calls of `Realizer`. It is connected inside `async with`.

    `url` is the service's, or a world's. `token` is by default that of `REALIZER_TOKEN`. A connection that is cut is
    tried again for `patience` seconds, and no feedback is lost or repeated; after that, calls raise `ConnectionError`.
    """

    def __init__(self, url: str = USUAL_URL, *, token: str | None = None, patience: float = PATIENCE) -> None:
        self._connection = Connection(
            Address(url, token or os.environ.get("REALIZER_TOKEN")), self._on_feedback, patience
        )
        self._blocks = BlockTracker()
        self._unread: deque[dict[str, Any]] = deque(maxlen=_UNREAD)
        self._sent: set[str] = set()
        """The blocks from here that `run` waits for."""
        self._planned = 0
        """The `seq` of the latest receipt, which comes before its feedback."""

    async def __aenter__(self) -> Self:
        try:
            await self._connection.open()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Leave. The world and its blocks go on."""
        await self._connection.close()

    @property
    def time(self) -> float:
        """An estimate of the world's clock at this moment [s]. It asks nothing of the service, and never goes back."""
        return self._connection.clock.now()

    async def feedback(self) -> AsyncIterator[Feedback]:
        """Each message that has not been read yet, as it comes, until the world ends."""
        while message := await self._next():
            yield feedback_from(message)

    async def step(self) -> Tick:
        """Wait for about a frame. The tick has the feedback that has not been read yet, and no frames."""
        await asyncio.sleep(_FRAME)
        if not self._unread:
            self._connection.check()
        return Tick(self.time, [feedback_from(self._unread.popleft()) for _ in range(len(self._unread))], {})

    async def run(self, seconds: float | None = None) -> AsyncIterator[Tick]:
        """Ticks for that long; or until the blocks from here have ended, but for what is endless or preplanned."""
        until = self.time + (seconds or 0)
        while self._is_busy() if seconds is None else self.time < until:
            yield await self.step()

    async def wait_for(self, point: str, *, seconds: float | None = None) -> BlockProgress | SyncPointProgress:
        """The message of a point such as `b1:g1:stroke` or `b1:end`, once the latest block of that id has passed it.

        It reads no feedback away. Raises `RealizerError` if the block ends first, and `TimeoutError` after `seconds`.
        """
        block, _, rest = point.partition(":")
        if ":" not in rest and rest not in ("start", "end"):
            raise RealizerError(f"'{point}' is no point; write block:behavior:point, block:start or block:end")
        planned, blocks = self._planned, self._blocks.by_block
        async with asyncio.timeout(seconds):
            await self._connection.until(lambda: self._connection.seq >= planned and block in blocks)
            tracked = blocks[block]
            await self._connection.until(lambda: point in tracked.passed or tracked.outcome)
        if point not in tracked.passed:
            raise RealizerError(f"{tracked.outcome}: {unknown('passed point', point, tracked.passed)}")
        message: BlockProgress | SyncPointProgress = feedback_from(tracked.passed[point])
        return message

    async def prompt(self) -> str:
        """A few lines that teach a language model the tags of `say`."""
        return (await self._request("GET", "/lexicon?format=prompt")).decode()

    async def add_asset(
        self, name: str, data: bytes, *, sample_rate: int | None = None, audio_format: str = "pcm16"
    ) -> None:
        """Give the world audio, an avatar or a motion unit, for BML and calls to name. See `say` for raw audio."""
        if raw := RawFormat.given(audio_format, sample_rate):
            data = raw.as_wav(data)
        await self._request("PUT", f"/assets/{quote(name, safe='')}", data)

    async def skeleton(self, *, character: str | None = None) -> Skeleton:
        """The character's joints: `.names`, `.parents` and `.offsets`."""
        await self._connection.socket()
        async with await self._connection.address.socket(
            "/frames", format="pcm", fps=1, characterId=character
        ) as frames:
            header = json.loads(await frames.recv())
        return Skeleton(np.array(header["characters"][0]["skeleton"]["offsets"]))

    async def lexicon(self) -> dict[str, list[dict[str, Any]]]:
        """Every lexeme, posture, motion unit, voice and element, with its parameters and sync points."""
        return dict(json.loads(await self._request("GET", "/lexicon")))

    async def create_token(
        self, world: str | None = None, *, can: Literal["watch", "drive"] = "watch", seconds: float = 3600
    ) -> dict[str, Any]:
        """A `token` for this world or another, and when it `expires` [s since 1970]. It needs the service's token.

        A world that does not exist is made.
        """
        body = json.dumps({"can": can, "seconds": seconds}).encode()
        return dict(json.loads(await self._request("POST", f"{self._connection.address.of_world(world)}/tokens", body)))

    async def _send(self, command: Command[..., Any], arguments: dict[str, Any]) -> object:
        match command.name, arguments:  # What JSON cannot hold as it is.
            case "perform", {"bml": bytes(bml)}:
                return self._track(json.loads(await self._request("POST", "/bml", bml)))
            case "say", {"audio": bytes()}:
                arguments["audio_data"] = arguments.pop("audio")
            case "drive" | "hear", {"audio": audio} if audio is not None:
                live = LiveInput(audio=audio, sample_rate=arguments.get("sample_rate", SAMPLE_RATE))
                arguments["audio"] = live.samples().astype("<i2").tobytes()
            case "add_anticipator", {"id": id, "anticipator": kind}:
                if not isinstance(kind, str):
                    raise RealizerError("an object cannot be sent to a service; pass what it predicts to `anticipate`")
                arguments = {**arguments.get("options", {}), "id": id, "kind": kind}
        result = await self._connection.ask(command.op, arguments, idempotent=command.idempotent)
        returns = command.signature.return_annotation
        if returns is Receipt:
            return self._track(result)
        return None if returns is None else result

    async def _request(self, method: str, path: str, body: bytes | None = None) -> bytes:
        await self._connection.socket()
        return (await self._connection.address.request(method, path, body)).content

    async def _next(self) -> dict[str, Any] | None:
        """The next message as it was sent; None after the last."""
        try:
            await self._connection.until(lambda: self._unread)
        except DisconnectedError:
            if self._connection.has_ended:
                return None
            raise
        return self._unread.popleft()

    def _on_feedback(self, message: dict[str, Any]) -> None:
        if message["type"] in KINDS:
            self._unread.append(message)
            self._blocks.follow(message)

    def _track(self, answer: Mapping[str, Any]) -> Receipt:
        receipt = receipt_from(answer)
        if self._connection.seq >= self._planned:
            self._sent &= self._blocks.by_block.keys()
        self._sent.add(receipt.id)
        self._planned = max(self._planned, receipt.prediction.seq)
        return receipt

    def _is_busy(self) -> bool:
        """Whether a block from here has feedback to come, or to be read."""
        read = self._unread[0]["seq"] - 1 if self._unread else self._connection.seq
        if read < self._planned:
            return True
        for block in self._sent & self._blocks.by_block.keys():
            tracked = self._blocks.by_block[block]
            if tracked.settled_at is None and not tracked.is_preplanned:
                return True
            if tracked.settled_at is not None and tracked.settled_at > read:
                return True
        return False
