"""The client for asyncio."""

import asyncio
import json
import os
from base64 import b64encode
from collections import deque
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal, Self
from urllib.parse import quote

import numpy as np
from numpy.typing import ArrayLike

from realizer.base.errors import RealizerError, unknown
from realizer.bml.feedback import BlockProgress, Feedback, SyncPointProgress
from realizer.body.frame import SAMPLE_RATE
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.client.address import USUAL_URL, Address, DisconnectedError
from realizer.client.answers import KINDS, feedback_from, receipt_from
from realizer.client.connection import PATIENCE, Connection
from realizer.client.progress import BlockTracker
from realizer.engine.results import Receipt, Tick
from realizer.live.input import HOLD, LiveInput

Vector = Sequence[float] | Array

_FRAME = 1 / 60
_UNREAD = 100_000
"""Messages that are kept for a program which never reads them."""


class AsyncClient:
    """A world of a running service, with the calls of `Realizer`. It is connected inside `async with`.

    `url` is the service's, or a world's. `token` is by default that of `REALIZER_TOKEN`. A connection that is cut is
    tried again for `patience` seconds, and no feedback is lost or repeated; after that, calls raise `ConnectionError`.
    """

    def __init__(self, url: str = USUAL_URL, *, token: str | None = None, patience: float = PATIENCE) -> None:
        self._connection = Connection(Address(url, token or os.environ.get("REALIZER_TOKEN")), self._hear, patience)
        self._courses = BlockTracker()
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
        planned, courses = self._planned, self._courses.by_block
        async with asyncio.timeout(seconds):
            await self._connection.until(lambda: self._connection.seq >= planned and block in courses)
            course = courses[block]
            await self._connection.until(lambda: point in course.passed or course.outcome)
        if point not in course.passed:
            raise RealizerError(f"{course.outcome}: {unknown('passed point', point, course.passed)}")
        message: BlockProgress | SyncPointProgress = feedback_from(course.passed[point])
        return message

    async def perform(self, bml: str | bytes) -> Receipt:
        """Have a block planned. Raises `BmlError` if the whole block is refused."""
        if isinstance(bml, str):
            return self._note(await self._connection.ask("perform", bml=bml))
        return self._note(json.loads(await self._request("POST", "/bml", bml)))  # JSON cannot hold a file's bytes.

    async def say(
        self,
        text: str,
        *,
        id: str | None = None,
        final: bool = True,
        audio: str | bytes | None = None,
        words: Sequence[tuple[str, float, float]] | None = None,
        auto: bool = True,
        character: str | None = None,
    ) -> Receipt:
        """Say plain text with tags such as `[nod]`: a whole utterance, or a piece of the one with this `id`."""
        sound = {"audio_data": b64encode(audio).decode()} if isinstance(audio, bytes) else {"audio": audio}
        piece = {"text": text, "id": id, "final": final, "words": words, "auto": auto}
        return self._note(await self._connection.ask("say", **piece, **sound, character_id=character))

    async def prompt(self) -> str:
        """A few lines that teach a language model the tags of `say`."""
        return (await self._request("GET", "/lexicon?format=prompt")).decode()

    async def interrupt(self, block: str | None = None, *, character: str | None = None) -> None:
        """End a block now, or all but the preplanned ones."""
        await self._connection.ask("interrupt", block=block, character_id=character)

    async def pause(self, *, character: str | None = None) -> None:
        """Hold the blocks that exist at the next gap between words."""
        await self._connection.ask("pause", character_id=character)

    async def resume(self, *, character: str | None = None) -> None:
        """Go on after a pause."""
        await self._connection.ask("resume", character_id=character)

    async def anticipate(self, id: str, points: Mapping[str, float | None]) -> None:
        """Create or move these points of an anticipator, on the clock of `time`. None: when is unknown."""
        await self._connection.ask("anticipate", id=id, points=points)

    async def add_anticipator(self, /, id: str, anticipator: str, **options: Any) -> None:
        """Set up a `metronome`, `tempo-tracker` or `turn-end`, with its options."""
        if not isinstance(anticipator, str):
            raise RealizerError("an object cannot be sent to a service; pass what it predicts to `anticipate`")
        await self._connection.ask("addAnticipator", id=id, kind=anticipator, **options)

    async def remove_anticipator(self, id: str) -> None:
        """Forget an anticipator."""
        await self._connection.ask("removeAnticipator", id=id)

    async def observe(self, id: str, event: Mapping[str, Any], time: float | None = None) -> None:
        """Tell an anticipator of something that happened at `time`, or now."""
        await self._connection.ask("observe", id=id, event=event, time=time)

    async def push(self, impulse: Vector, *, character: str | None = None) -> None:
        """Shove the chest with this impulse (x, y, z) [N s]."""
        await self._connection.ask("push", impulse=impulse, character_id=character)

    async def drive(
        self,
        *,
        joints: Mapping[str, Vector] | None = None,
        face: Mapping[str, float] | None = None,
        effectors: Mapping[str, Vector] | None = None,
        audio: bytes | ArrayLike | None = None,
        sample_rate: int = SAMPLE_RATE,
        audible: bool = True,
        anticipator: str | None = None,
        speed: float | None = None,
        turn: float | None = None,
        hold: float = HOLD,
        character: str | None = None,
    ) -> None:
        """Give live input, as to `Realizer.drive`."""
        given = LiveInput(joints, face, effectors, audio, sample_rate, audible, anticipator, speed, turn, hold)
        parts = {field.name: getattr(given, field.name) for field in fields(given)}
        if audio is not None:
            parts["audio"] = b64encode(given.samples().astype("<i2").tobytes()).decode()
        await self._connection.ask("drive", **parts, character_id=character)

    async def set_target(self, id: str, position: Vector, size: Vector | None = None) -> None:
        """Make or move a target [m]. With a `size` it is a box."""
        await self._connection.ask("setTarget", id=id, position=position, size=size)

    async def remove_target(self, id: str) -> None:
        """Forget a target."""
        await self._connection.ask("removeTarget", id=id)

    async def add_asset(self, name: str, data: bytes) -> None:
        """Give the world audio, an avatar or a motion unit, for BML and calls to name."""
        await self._request("PUT", f"/assets/{quote(name, safe='')}", data)

    async def add_character(
        self,
        id: str,
        *,
        avatar: str | None = None,
        voice: str | None = None,
        position: Vector | None = None,
        heading: float | None = None,
    ) -> None:
        """Add or replace a character, with this avatar asset and voice, at `position` [m] and `heading` [rad]."""
        await self._connection.ask(
            "addCharacter", id=id, avatar=avatar, voice=voice, position=position, heading=heading
        )

    async def remove_character(self, id: str) -> None:
        """Take a character out, and end its blocks."""
        await self._connection.ask("removeCharacter", id=id)

    async def skeleton(self, *, character: str | None = None) -> Skeleton:
        """The character's joints: `.names`, `.parents` and `.offsets`."""
        await self._connection.up()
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

    async def _request(self, method: str, path: str, body: bytes | None = None) -> bytes:
        await self._connection.up()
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

    def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] in KINDS:
            self._unread.append(message)
            self._courses.follow(message)

    def _note(self, answer: Mapping[str, Any]) -> Receipt:
        receipt = receipt_from(answer)
        if self._connection.seq >= self._planned:
            self._sent &= self._courses.by_block.keys()
        self._sent.add(receipt.id)
        self._planned = max(self._planned, receipt.prediction.seq)
        return receipt

    def _is_busy(self) -> bool:
        """Whether a block from here has feedback to come, or to be read."""
        read = self._unread[0]["seq"] - 1 if self._unread else self._connection.seq
        courses = filter(None, map(self._courses.by_block.get, self._sent))
        return read < self._planned or any(
            each.settled_at > read if each.settled_at else not each.is_preplanned for each in courses
        )
