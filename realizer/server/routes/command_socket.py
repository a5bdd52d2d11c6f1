"""What a client says on `/ws`: blocks as they are, and commands as JSON."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from realizer.base.errors import RealizerError
from realizer.engine.results import Receipt
from realizer.server.commands import COMMANDS, Clock, receipt_data
from realizer.server.permissions import check_may_drive
from realizer.server.problems import problem_of
from realizer.server.served_world import ServedWorld


class _Addressed(BaseModel):
    """As much of a command as is needed to answer it, however wrong the rest is."""

    requestId: str | int | None = None


def request_id_of(text: str) -> str | int | None:
    """That of a message on the socket, if it has one."""
    try:
        return _Addressed.model_validate_json(text).requestId
    except ValidationError:
        return None


class CommandSocket:
    """Commands take effect in the order in which they come. None waits for the synthesis of a block."""

    def __init__(self, websocket: WebSocket, served: ServedWorld) -> None:
        self._websocket = websocket
        self._hosted = served
        self._answers: set[asyncio.Task[None]] = set()

    async def listen(self) -> None:
        """Until the client leaves."""
        while (message := await self._websocket.receive())["type"] != "websocket.disconnect":
            text = message.get("text")
            if text is not None and text.lstrip().startswith("{"):
                await self._command(text)
            else:
                await self._block(message["bytes"] if text is None else text)

    async def _block(self, bml: str | bytes) -> None:
        try:
            check_may_drive(self._websocket)
        except HTTPException as refusal:
            await self._send("error", None, problem_of(refusal))
            return
        with suppress(RealizerError):  # The feedback tells of it.
            self._answer_later(await self._hosted.perform(bml), None, False)

    async def _command(self, text: str) -> None:
        request_id = request_id_of(text)
        try:
            command = COMMANDS.validate_json(text)
            if not command.is_for_watchers():
                check_may_drive(self._websocket)
            await self._hosted.idle()
            result = await command.apply(self._hosted)
        except (RealizerError, ValidationError, HTTPException) as error:
            await self._send("error", request_id, problem_of(error))
            return
        if isinstance(result, asyncio.Future):
            self._answer_later(result, request_id, True)
        elif request_id is not None or isinstance(command, Clock):
            await self._send("result", request_id, result if isinstance(result, dict) else {})

    def _answer_later(self, planned: "asyncio.Future[Receipt]", request_id: str | int | None, tell: bool) -> None:
        async def answer() -> None:
            try:
                kind, data = "result", await receipt_data(await planned, self._hosted)
            except RealizerError as error:
                kind, data = "error", problem_of(error)
            if tell and (request_id is not None or kind == "error"):
                with suppress(WebSocketDisconnect, RuntimeError):
                    await self._send(kind, request_id, data)

        task = asyncio.create_task(answer())
        self._answers.add(task)
        task.add_done_callback(self._answers.discard)

    async def _send(self, kind: str, request_id: str | int | None, data: dict[str, Any]) -> None:
        await self._websocket.send_json({"type": kind, "requestId": request_id, **data})
