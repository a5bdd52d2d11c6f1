"""The routes that read a world. Their docstrings are the text of `/docs`."""

import asyncio
from dataclasses import asdict
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from realizer.base.errors import NotFoundError, unknown
from realizer.bml.feedback import Status
from realizer.engine.character import Character
from realizer.lexicon.catalogue import catalogue
from realizer.say.tags import prompt
from realizer.scene.floor import above, wrapped
from realizer.server.routes.requests import ThisWorld
from realizer.server.wire import target_data
from realizer.speech.synthesizer import voices_of

router = APIRouter()


@router.get("/blocks/{id:path}")
async def block(id: str, served: ThisWorld) -> dict[str, Any]:
    """The status and latest prediction of a block that is running or has recently ended."""
    blocks = served.world.blocks
    found = blocks.find(id) or blocks.ended.get(id)
    if found is None and id not in blocks.revoked:
        raise NotFoundError(unknown("block", id, blocks.running))
    prediction = found.prediction.to_dict() if found and found.status is not Status.IN_PREP else None
    return {"id": id, "status": found.status if found else Status.REVOKED, "prediction": prediction}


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
    blocks = {each.id: {"status": each.status, "characterId": each.character.id} for each in world.blocks.open_blocks()}
    return served.clock() | {
        "instance": served.history.instance,
        "seq": served.history.seq,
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
        "driven": character.live is not None,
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
