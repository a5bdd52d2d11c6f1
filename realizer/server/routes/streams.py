"""The routes that stay open: the event stream, and the sockets for BML and feedback, for frames, and for pictures."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import nullcontext, suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Request, WebSocket, WebSocketDisconnect
from sse_starlette import EventSourceResponse
from starlette.requests import HTTPConnection

from realizer.base.limits import limits
from realizer.bml.namespaces import CORE
from realizer.formats.compact.parameters import QUALITIES, USUAL_QUALITY
from realizer.server.admission import FPS
from realizer.server.frame_encoder import Format, FrameEncoder, FrameOptions
from realizer.server.history import StampedFeedback
from realizer.server.local_worlds import LocalWorlds
from realizer.server.routes.command_socket import CommandSocket
from realizer.server.routes.picture_socket import PictureSocket
from realizer.server.routes.requests import AllWorlds, ThisWorld
from realizer.server.served_world import ServedWorld
from realizer.server.subscription import FrameSubscription

router = APIRouter()

_Since = Annotated[int | None, Query(ge=0, description="Replay the messages after this `seq`")]
GOING_AWAY = 1001


@router.get("/feedback", response_class=EventSourceResponse)
async def feedback(
    request: Request, served: ThisWorld, since: _Since = None, last_event_id: Annotated[int | None, Header(ge=0)] = None
) -> EventSourceResponse:
    """Feedback as server-sent events, in JSON. It resumes after `Last-Event-ID`."""
    messages = _follow(request, served, last_event_id, since)

    async def events() -> AsyncIterator[dict[str, Any]]:
        async for stamped in messages:
            yield {"id": str(stamped.message.seq), "data": await stamped.to_json()}

    return EventSourceResponse(events(), shutdown_grace_period=1)


@router.websocket("/ws")
async def socket(
    websocket: WebSocket,
    served: ThisWorld,
    format: Literal["json", "xml"] = "json",
    since: _Since = None,
    extras: bool = False,
) -> None:
    """Feedback out; BML and commands in."""
    messages = _follow(websocket, served, since)

    async def send_feedback() -> None:
        async for stamped in messages:
            if format == "json":
                await websocket.send_text(await stamped.to_json())
            elif extras or stamped.message.namespace == CORE:
                await websocket.send_text(await stamped.to_xml())

    await websocket.accept()
    await _until_either_ends(websocket, send_feedback(), CommandSocket(websocket, served).listen())


@router.websocket("/frames")
async def frames(
    websocket: WebSocket,
    worlds: AllWorlds,
    served: ThisWorld,
    format: Format = "binary",
    fps: Annotated[float, Query(ge=1, allow_inf_nan=False)] = FPS,
    character: Annotated[str | None, Query(alias="characterId")] = None,
    targets: bool = False,
    physical: bool = False,
    quality: Annotated[int, Query(ge=QUALITIES[0], le=QUALITIES[-1])] = USUAL_QUALITY,
    sound: bool = False,
    pictures: bool = False,
    record: bool = False,
) -> None:
    """A header, and then every frame with its sound."""
    if getattr(websocket.state, "cursor", None) is None:  # One whose worker has died was admitted by that.
        await worlds.admission.admit_viewer(served.demand_of_new_viewer)
        await served.until_free()
    only = None if character is None else served.world.character(character).id
    fps = min(fps, FPS)
    subscription = FrameSubscription(fps)
    encoder = FrameEncoder(
        FrameOptions(format, fps, only, targets, physical, quality, sound, pictures), served.pictures
    )

    async def ignore_input() -> None:
        while (await websocket.receive())["type"] != "websocket.disconnect":
            pass

    async def send_frames() -> None:
        while tick := await subscription.next():
            await served.until_free()
            for data in encoder.messages(served.world, *tick):
                await websocket.send({"type": "websocket.send", "text" if isinstance(data, str) else "bytes": data})

    websocket.state.cursor = 0
    if served.closed:  # While the viewer waited.
        subscription.close()
    served.add_viewer(subscription)
    try:
        with served.recorder.wanted() if record and _may_record(worlds, served) else nullcontext():
            await websocket.accept()
            await _until_either_ends(websocket, send_frames(), ignore_input())
    finally:
        served.viewers.discard(subscription)


@router.websocket("/characters/{id}/picture")
async def picture(websocket: WebSocket, served: ThisWorld, id: str) -> None:
    """The live picture of a face in, for the viewers of `/frames?pictures=1`."""
    pictures = PictureSocket(websocket, served, served.world.character(id).id)

    async def until_world_ends() -> None:
        async for _ in served.follow(served.history.seq):
            pass

    await websocket.accept()
    await _until_either_ends(websocket, pictures.listen(), until_world_ends())


def _follow(connection: HTTPConnection, served: ServedWorld, *asked: int | None) -> AsyncIterator[StampedFeedback]:
    """The feedback after the first `seq` that is given; by default, from now on.

    A stream's `cursor` is how far it has come. If a worker dies, the proxy opens the stream again with that.
    """
    state = connection.state
    state.cursor = next(seq for seq in (getattr(state, "cursor", None), *asked, served.history.seq) if seq is not None)

    async def messages() -> AsyncIterator[StampedFeedback]:
        async for stamped in served.follow(state.cursor):
            state.cursor = stamped.message.seq
            yield stamped

    return messages()


def _may_record(worlds: LocalWorlds, served: ServedWorld) -> bool:
    others = (each for each in worlds.by_name.values() if each is not served)
    return sum(each.recorder.viewers > 0 for each in others) < limits().recorded_worlds


async def _until_either_ends(websocket: WebSocket, *work: Coroutine[Any, Any, None]) -> None:
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    # Starlette raises a RuntimeError for a socket that the other side has just closed.
    with suppress(WebSocketDisconnect, RuntimeError):
        for task in done:
            task.result()
        await websocket.close(GOING_AWAY)
