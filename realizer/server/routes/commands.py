"""The routes that change a world. Those that are not written out here are made from the table of commands."""

import asyncio
import inspect
import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.completion import CompletionTracker
from realizer.bml.namespaces import CORE
from realizer.engine.command import Command
from realizer.engine.commands import COMMANDS, Commands
from realizer.formats.avatar import Avatar
from realizer.lexicon.assets import Asset
from realizer.motion.clip import bake
from realizer.server.command_models import Body, body_model, submit_block
from realizer.server.faults import UnavailableError
from realizer.server.routes.requests import AllWorlds, ThisWorld, read_body, read_json, read_json_text, takes, takes_raw
from realizer.server.served_world import ServedWorld
from realizer.speech.raw_audio import RawFormat
from realizer.speech.sound import Sound

router = APIRouter()

_EXAMPLE = f'<bml xmlns="{CORE}" id="b1"><speech id="s1"><text>Hello!</text></speech></bml>'
_BLOCK = takes_raw("application/xml", {"type": "string", "example": _EXAMPLE})
_FILE = takes_raw("application/octet-stream", {"type": "string", "format": "binary"})
_SAY = body_model(Commands.say)
_POINTS = body_model(Commands.anticipate)
_KIND = body_model(Commands.add_anticipator)


class _AnyObject(Body):
    model_config = ConfigDict(extra="allow")


@router.post("/bml", status_code=202, openapi_extra=_BLOCK)
async def perform(
    request: Request, response: Response, served: ThisWorld, wait: Literal["end"] | None = None
) -> dict[str, Any]:
    """Perform a block. Answers 202 once it is planned; with `wait=end`, 200 once it has ended.

    400: unreadable. 409: its id is in use. 413: too large. 422: refused. 429: too many blocks.
    """
    planned = await submit_block(served, await read_body(request, limits().block_bytes))
    receipt = await planned
    data = await served.receipt_data(receipt)
    if wait and (status := await _final_status(served, receipt.id, since=receipt.prediction.seq - 1)):
        response.status_code = 200
        data["status"] = status
    return data


@router.post("/say", status_code=202, openapi_extra=takes(_SAY))
async def say(
    request: Request, response: Response, served: ThisWorld, wait: Literal["end"] | None = None
) -> dict[str, Any]:
    """Say plain text with tags such as `[nod]`, or sound, whole or in pieces. With `wait=end`, answers at its end."""
    body = await read_json(request, _SAY)
    since, receipt = await served.run(lambda world: (world.outbox.seq, body.call(body.arguments(), world)), slow=True)
    data = await served.receipt_data(receipt)
    if wait:
        response.status_code = 200
        data["status"] = receipt.prediction.status
        if served.world.blocks.find(receipt.id):
            data["status"] = await _final_status(served, receipt.id, since) or data["status"]
    return data


async def _final_status(served: ServedWorld, block: str, since: int) -> str | None:
    """Wait for a block's end in the feedback after the `seq` given. None if the world ends first."""
    tracker = CompletionTracker(block)
    async for stamped in served.follow(since):
        if tracker.follow(stamped.message.to_dict()):
            return tracker.status
    return None


@router.delete("/blocks/{id:path}", status_code=204)
async def interrupt_block(id: str, served: ThisWorld) -> None:
    """Interrupt a block."""
    await served.run(lambda world: world.interrupt(id))


@router.put("/anticipators/{id}", status_code=204, openapi_extra=takes(_POINTS, _KIND))
async def anticipate(id: str, request: Request, served: ThisWorld) -> None:
    """Create or move points: `{"points": {"tick1": 12.5}}`. Or set up a kind: `{"kind": "metronome", "bpm": 90}`."""
    text = await read_json_text(request)
    model = _KIND if "kind" in _AnyObject.model_validate_json(text).model_fields_set else _POINTS
    await model.model_validate_json(text).execute(request, served, id=id)


@router.put("/assets/{name:path}", status_code=204, openapi_extra=_FILE)
async def add_asset(
    name: str,
    request: Request,
    served: ThisWorld,
    worlds: AllWorlds,
    sample_rate: Annotated[int | None, Query(alias="sampleRate")] = None,
    audio_format: Annotated[str, Query(alias="audioFormat")] = "pcm16",
) -> None:
    """Give the world audio, an avatar or a motion unit, for others to name.

    Audio is WAV, FLAC, OGG, MP3, M4A, AAC or WebM, or raw with a `sampleRate`; an avatar is GLB or VRM.
    """
    data = await read_body(request, limits().asset_bytes)
    if raw := RawFormat.given(audio_format, sample_rate):
        data = await asyncio.to_thread(raw.as_wav, data)
    assets, skeleton = served.world.assets, served.world.first_character.avatar.skeleton

    def check_memory() -> None:
        taken = sum(sum(each.asset_sizes.values()) for each in worlds.by_name.values())
        if taken - served.asset_sizes.get(name, 0) + len(data) > limits().asset_bytes_in_worker:
            most = f"the worlds of a worker may have assets of at most {limits().asset_bytes_in_worker} bytes in all"
            raise UnavailableError(f"the service is full: {most}")

    def read() -> Asset:
        asset = assets.read(name, data)
        if isinstance(asset, Avatar):
            _ = asset.digest  # Cached, for the header of `/frames`.
        elif not isinstance(asset, Sound | Element):
            with suppress(RealizerError):  # It may do with other parameters.
                bake(asset, skeleton, ())
        return asset

    assets.check_room(name, len(data))
    check_memory()
    asset = await asyncio.to_thread(read)  # The world is not locked, and goes on meanwhile.
    check_memory()
    await served.run(lambda world: world.assets.keep(name, asset, len(data)))


@router.delete("/assets/{name:path}", status_code=204)
async def remove_asset(name: str, served: ThisWorld) -> None:
    """Forget an asset."""
    await served.run(lambda world: world.assets.remove(name))


def _add_route(command: Command[..., Any], method: str, path: str) -> None:
    model, path_names = body_model(command), re.findall(r"{(\w+)}", path)
    has_body = bool(model.model_fields)

    async def endpoint(request: Request, served: ThisWorld) -> Any:
        body = await read_json(request, model) if has_body else model()
        return await body.execute(request, served, **{name: request.path_params[name] for name in path_names})

    description = takes(model) if has_body else {}
    for name in path_names:
        parameter = {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        description.setdefault("parameters", []).append(parameter)
    router.add_api_route(
        path,
        endpoint,
        methods=[method],
        name=command.name,
        description=inspect.getdoc(command.method),
        status_code=200 if model.has_result or command.signature.return_annotation else 204,
        response_model=None,
        openapi_extra=description,
    )


for _command in COMMANDS:
    if _command.route and _command.route not in ("POST /bml", "POST /say", "PUT /anticipators/{id}"):
        _add_route(_command, *_command.route.split())
