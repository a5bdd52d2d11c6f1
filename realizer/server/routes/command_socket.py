"""What a client sends on `/ws`: blocks as they are, commands as JSON, and sound as it is."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from realizer.base.errors import RealizerError
from realizer.engine.results import Receipt
from realizer.server.command_models import SOCKET_MESSAGE, Clock, CommandModel, submit_block
from realizer.server.permissions import check_may_drive
from realizer.server.problems import problem_of, request_id_of
from realizer.server.served_world import ServedWorld

_XML = re.compile(rb"(\xef\xbb\xbf)?\s{0,99}<(\?xml|bml|!--)")


class CommandSocket:
    """Commands take effect in the order in which they come. None waits for the synthesis of a block."""

    def __init__(self, websocket: WebSocket, served: ServedWorld) -> None:
        self._websocket = websocket
        self._served = served
        self._answers: set[asyncio.Task[None]] = set()
        self._streaming: CommandModel | None = None
        """The command that a binary message stands for."""

    async def listen(self) -> None:
        """Until the client leaves."""
        while (message := await self._websocket.receive())["type"] != "websocket.disconnect":
            text = message.get("text")
            if text is not None and text.lstrip().startswith("{"):
                await self._command(text)
            elif text is None and self._streaming and not _XML.match(message["bytes"]):
                await self._execute(self._streaming.with_sound(message["bytes"]), None)
            else:
                await self._block(message["bytes"] if text is None else text)

    async def _block(self, bml: str | bytes) -> None:
        try:
            check_may_drive(self._websocket)
        except HTTPException as refusal:
            await self._send("error", None, problem_of(refusal))
            return
        with suppress(RealizerError):  # The feedback tells of it.
            planned = await submit_block(self._served, bml)
            planned.add_done_callback(asyncio.Future.exception)  # Or asyncio would log a refusal.

    async def _command(self, text: str) -> None:
        request_id = request_id_of(text)
        try:
            command = SOCKET_MESSAGE.validate_json(text)
        except ValidationError as error:
            await self._send("error", request_id, problem_of(error))
            return
        if isinstance(command, CommandModel):
            self._streaming = command.streaming_after(self._streaming)
        await self._execute(command, request_id)

    async def _execute(self, command: CommandModel | Clock, request_id: str | int | None) -> None:
        try:
            await self._served.until_free()
            result = await command.execute(self._websocket, self._served)
        except (RealizerError, ValidationError, HTTPException) as error:
            await self._send("error", request_id, problem_of(error))
            return
        if isinstance(result, asyncio.Future):
            task = asyncio.create_task(self._answer_when_planned(result, request_id))
            self._answers.add(task)
            task.add_done_callback(self._answers.discard)
        elif request_id is not None or isinstance(command, Clock):
            await self._send("result", request_id, result or {})

    async def _answer_when_planned(self, planned: "asyncio.Future[Receipt]", request_id: str | int | None) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # The client may have left meanwhile.
            try:
                receipt = await planned
            except RealizerError as error:
                await self._send("error", request_id, problem_of(error))
            else:
                if request_id is not None:
                    await self._send("result", request_id, await self._served.receipt_data(receipt))

    async def _send(self, kind: str, request_id: str | int | None, data: dict[str, Any]) -> None:
        await self._websocket.send_json({"type": kind, "requestId": request_id, **data})
