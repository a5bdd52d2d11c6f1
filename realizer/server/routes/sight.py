"""What a character sees, remembers and means to walk, for the playground to draw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from fastapi import APIRouter
from fastapi.responses import JSONResponse

from realizer.bml.feedback import camel_case
from realizer.engine.world import World
from realizer.locomotion.vision.memory import CELL, TILE
from realizer.locomotion.vision.sight import FIELD, RANGE
from realizer.scene.floor import Spots
from realizer.scene.targets import FLOOR, NOTHING
from realizer.server.routes.requests import ThisWorld

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True, slots=True)
class Sight:
    """Metres and radians. A list of spots is flat: x, z, x, z and so on."""

    eye: list[float]
    heading: float
    field: float
    columns: int
    things: list[str]
    """What is in the image, by id. The first two stand for nothing and for the floor."""
    pixels: list[int]
    """Row by row from the top left, each a place in `things`."""
    distances: list[float]
    solid: list[float]
    floor: list[float]
    """The middles of the squares that are remembered near the character."""
    cell: float
    tile: float
    """The sizes of those two kinds of square."""
    route: list[float]
    automaton: str | None


@router.get("/characters/{id}/sight")
@router.get("/worlds/{world}/characters/{id}/sight")
async def sight(id: str, served: ThisWorld) -> Any:
    """The character's `Sight`; null until it has walked."""
    seen = await served.run(lambda world: _sight_of(world, id))
    return JSONResponse(seen and {camel_case(name): getattr(seen, name) for name in seen.__slots__})


def _sight_of(world: World, name: str) -> Sight | None:
    character = world.character(name)
    image, trip = character.perception.image, character.locomotion
    if image is None:
        return None
    names = {target.id: name for name, target in world.targets.by_id.items()}
    names |= {one.cylinder(world.time).id: name for name, one in world.characters.items()}
    ids = [NOTHING, FLOOR, *np.setdiff1d(image.ids, [NOTHING, FLOOR]).tolist()]
    leaves = character.perception.memory.around(image.eye.spot, RANGE)
    solid = np.unique(np.floor(leaves["spot"][leaves["id"] != FLOOR].view(float) / CELL).view(complex))
    floor = np.floor(leaves["spot"][leaves["id"] == FLOOR].view(float) / TILE).view(complex)
    route = trip and trip.navigator.planner.route
    return Sight(
        eye=_flat(np.array([image.eye.spot])),
        heading=image.eye.heading,
        field=float(FIELD),
        columns=len(image.ids),
        things=[names.get(each, "") for each in ids],
        pixels=(image.ids.T.reshape(-1, 1) == ids).argmax(axis=1).tolist(),
        distances=image.distances.T.clip(max=RANGE).round(1).ravel().tolist(),
        solid=_flat(CELL * (solid + 0.5 + 0.5j)),
        floor=_flat(TILE * (floor + 0.5 + 0.5j)),
        cell=CELL,
        tile=TILE,
        route=_flat(np.array(route.corners if route else [], complex)),
        automaton=trip.navigator.controller.automaton if trip else None,
    )


def _flat(spots: Spots) -> list[float]:
    flat: list[float] = np.column_stack([spots.imag, spots.real]).round(2).ravel().tolist()
    return flat
