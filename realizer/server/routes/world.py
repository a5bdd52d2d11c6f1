"""The HTTP routes of one world. Their docstrings are the text of `/docs`."""

import asyncio
from dataclasses import asdict
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from realizer.base.errors import NotFoundError, unknown
from realizer.base.limits import limits
from realizer.bml.completion import CompletionTracker
from realizer.bml.feedback import Status
from realizer.bml.namespaces import CORE
from realizer.engine.character import Character
from realizer.lexicon.catalogue import catalogue
from realizer.say.prompt import prompt
from realizer.scene.floor import above, wrapped
from realizer.server.commands import (
    AnyObject,
    Casting,
    Interruption,
    Kind,
    Observation,
    Piece,
    Placement,
    Prediction,
    Scope,
    Shove,
    receipt_data,
)
from realizer.server.permissions import check_may_drive
from realizer.server.routes.requests import ThisWorld, read_body, read_json, takes, takes_raw
from realizer.server.wire import target_data
from realizer.speech.synthesizer import voices_of

router = APIRouter()

_EXAMPLE = f'<bml xmlns="{CORE}" id="b1"><speech id="s1"><text>Hello!</text></speech></bml>'
_BLOCK = takes_raw("application/xml", {"type": "string", "example": _EXAMPLE})
_FILE = takes_raw("application/octet-stream", {"type": "string", "format": "binary"})


@router.post("/bml", status_code=202, openapi_extra=_BLOCK)
async def perform(
    request: Request, response: Response, served: ThisWorld, wait: Literal["end"] | None = None
) -> dict[str, Any]:
    """Perform a block. Answers 202 once it is planned; with `wait=end`, 200 once it has ended.

    400: unreadable. 409: its id is in use. 413: too large. 422: refused. 429: too many blocks.
    """
    planned = await served.perform(await read_body(request, limits().block_bytes))
    receipt = await planned
    data = await receipt_data(receipt, served)
    if wait:
        ending = CompletionTracker(receipt.id)
        async for stamped in served.follow(since=receipt.prediction.seq - 1):
            if ending.follow(stamped.message.to_dict()):
                response.status_code = 200
                return data | {"status": ending.status}
    return data


@router.post("/say", status_code=202, openapi_extra=takes(Piece))
async def say(
    request: Request, response: Response, served: ThisWorld, wait: Literal["end"] | None = None
) -> dict[str, Any]:
    """Say plain text with tags such as `[nod]`, whole or in pieces. Answers at once, or with `wait=end` at its end."""
    piece = await read_json(request, Piece)
    since, receipt = await served.do(lambda world: (world.outbox.seq, piece.apply_to(world)), slow=True)
    data = await receipt_data(receipt, served)
    if not wait:
        return data
    response.status_code = 200
    if receipt.id in served.world.sayings.by_id:
        ending = CompletionTracker(receipt.id)
        async for stamped in served.follow(since):
            if ending.follow(stamped.message.to_dict()):
                return data | {"status": ending.status}
    return data | {"status": receipt.prediction.status}


@router.get("/blocks/{id:path}")
async def block(id: str, served: ThisWorld) -> dict[str, Any]:
    """The status and latest prediction of a block that is running or has recently ended."""
    programme = served.world.programme
    if id in served.world.intake.waiting:
        return {"id": id, "status": Status.IN_PREP, "prediction": None}
    run = programme.running.get(id) or programme.ended.get(id)
    if run is None and id in served.world.intake.revoked:
        return {"id": id, "status": Status.REVOKED, "prediction": None}
    if run is None:
        raise NotFoundError(unknown("block", id, programme.running))
    return {"id": id, "status": run.status, "prediction": run.prediction.to_dict()}


@router.delete("/blocks/{id:path}", status_code=204)
async def interrupt_block(id: str, served: ThisWorld) -> None:
    """Interrupt a block."""
    await served.do(lambda world: world.interrupt(id))


@router.post("/interrupt", status_code=204, openapi_extra=takes(Interruption))
async def interrupt(request: Request, served: ThisWorld) -> None:
    """Interrupt a block, or all but the preplanned ones."""
    body = await read_json(request, Interruption)
    await served.do(lambda world: world.interrupt(body.block, body.character_id))


@router.post("/pause", status_code=204, openapi_extra=takes(Scope))
async def pause(request: Request, served: ThisWorld) -> None:
    """Hold the blocks that exist at the next gap between words."""
    body = await read_json(request, Scope)
    await served.do(lambda world: world.pause(body.character_id))


@router.post("/resume", status_code=204, openapi_extra=takes(Scope))
async def resume(request: Request, served: ThisWorld) -> None:
    """Go on after a pause."""
    body = await read_json(request, Scope)
    await served.do(lambda world: world.resume(body.character_id))


@router.post("/push", status_code=204, openapi_extra=takes(Shove))
async def push(request: Request, served: ThisWorld) -> None:
    """Shove the character's chest."""
    body = await read_json(request, Shove)
    await served.do(lambda world: world.push(body.impulse, body.character_id))


@router.put("/anticipators/{id}", status_code=204, openapi_extra=takes(Prediction, Kind))
async def anticipate(id: str, request: Request, served: ThisWorld) -> None:
    """Create or move points: `{"points": {"tick1": 12.5}}`. Or set up a kind: `{"kind": "metronome", "bpm": 90}`."""
    fields = (await read_json(request, AnyObject)).model_extra or {}
    body = (Kind if "kind" in fields else Prediction).model_validate(fields)
    await served.do(partial(body.apply_to, id))


@router.post("/anticipators/{id}/observations", status_code=204, openapi_extra=takes(Observation))
async def observe(id: str, request: Request, served: ThisWorld) -> None:
    """Feed an anticipator: `{}` is a tap, `{"bpm": 120}` a tempo, `{"voice": true}` a voice."""
    body = await read_json(request, Observation)
    await served.do(partial(body.apply_to, id))


@router.delete("/anticipators/{id}", status_code=204)
async def remove_anticipator(id: str, served: ThisWorld) -> None:
    """Forget an anticipator. Its known times hold, and what waits for an unknown one goes ahead."""
    await served.do(lambda world: world.remove_anticipator(id))


@router.put("/targets/{id}", status_code=204, openapi_extra=takes(Placement))
async def set_target(id: str, request: Request, served: ThisWorld) -> None:
    """Make or move a target. Gaze and pointing follow it."""
    body = await read_json(request, Placement)
    if not body.only_moves_viewer(id):
        check_may_drive(request)
    await served.do(lambda world: world.set_target(id, body.position, body.size))


@router.delete("/targets/{id}", status_code=204)
async def remove_target(id: str, served: ThisWorld) -> None:
    """Forget a target."""
    await served.do(lambda world: world.targets.remove(id))


@router.put("/assets/{name:path}", status_code=204, openapi_extra=_FILE)
async def add_asset(name: str, request: Request, served: ThisWorld) -> None:
    """Give the world audio, an avatar or a motion unit, for others to name.

    Audio is WAV, FLAC, OGG, MP3, M4A, AAC or WebM; an avatar is GLB or VRM.
    """
    await served.add_asset(name, await read_body(request, limits().asset_bytes))


@router.delete("/assets/{name:path}", status_code=204)
async def remove_asset(name: str, served: ThisWorld) -> None:
    """Forget an asset."""
    await served.do(lambda world: world.assets.remove(name))


@router.put("/characters/{id}", openapi_extra=takes(Casting))
async def add_character(id: str, request: Request, served: ThisWorld) -> dict[str, Any]:
    """Add a character, or replace the one with this id. The warnings say what of its avatar will not move."""
    return await (await read_json(request, Casting)).cast(id, served)


@router.delete("/characters/{id}", status_code=204)
async def remove_character(id: str, served: ThisWorld) -> None:
    """Take a character out, and end its blocks. The last one cannot be."""
    await served.do(lambda world: world.remove_character(id))


@router.get("/characters/{id}/avatar", response_class=Response)
async def avatar(id: str, served: ThisWorld) -> Response:
    """The character's avatar, as the GLB or VRM file that it came from."""
    return Response(served.world.character(id).avatar.data, media_type="model/gltf-binary")


@router.get("/characters/{id}/rig")
async def rig(id: str, served: ThisWorld) -> dict[str, Any]:
    """How to show the character's frames on the nodes and morph targets of its avatar."""
    return asdict(served.world.character(id).avatar.rig.description)


@router.get("/state")
async def state(served: ThisWorld) -> dict[str, Any]:
    """What the world holds."""
    world = served.world
    blocks = {
        name: {"status": Status.IN_PREP, "characterId": r.character.id} for name, r in world.intake.waiting.items()
    }
    blocks |= {name: {"status": r.status, "characterId": r.character.id} for name, r in world.programme.running.items()}
    return served.clock() | {
        "instance": served.instance,
        "seq": served.seq,
        "characters": {name: _character_data(c, world.time) for name, c in world.characters.items()},
        "targets": {name: asdict(target) for name, target in target_data(world).items()},
        "blocks": blocks,
        "anticipators": {name: each.listed() for name, each in world.anticipators.by_id.items()},
        "assets": list(world.assets.sizes),
    }


def _character_data(character: Character, now: float) -> dict[str, Any]:
    spot, heading = character.place(now)
    return {
        "avatar": character.avatar.title,
        "voice": character.voice,
        "position": above(spot).tolist(),
        "heading": wrapped(heading),
        "driven": character.player.driver is not None,
    }


@router.get("/clock")
async def clock(served: ThisWorld) -> dict[str, Any]:
    """The world's time in seconds, and the wall clock's at that moment in milliseconds since 1970."""
    return served.clock()


@router.get("/lexicon", response_model=None)
async def lexicon(served: ThisWorld, format: Literal["json", "prompt"] = "json") -> dict[str, Any] | Response:
    """Every lexeme, posture, motion unit, voice and element, with its parameters and sync points.

    With `format=prompt`: a few lines of text that teach a language model the tags of `/say`.
    """
    if format == "prompt":
        return PlainTextResponse(prompt(served.world.lexicon, served.world.targets.by_id))
    entries, voices = served.world.lexicon, served.world.voices
    return await asyncio.to_thread(lambda: catalogue(entries, voices_of(voices)))
