"""What the playground's gallery and unit editor ask for. None of it changes a world."""

import asyncio
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Request, Response
from pydantic import Field

from realizer.base.errors import NotFoundError, RealizerError
from realizer.base.files import read_file
from realizer.base.limits import limits
from realizer.body.frame import Frame
from realizer.body.joints import EYES
from realizer.lexicon.gallery import gallery_entries
from realizer.server.command_models import Body
from realizer.server.preview import Slider, preview_unit, preview_world, still
from realizer.server.routes.requests import ThisWorld, read_body, read_json
from realizer.server.wire import pose_bytes, to_json

router = APIRouter(include_in_schema=False)

_FRAMED = {
    "face": (EYES, 0.16),
    "hand": (("r_wrist", "r_middle1"), 0.11),
    "upper": ((*EYES, "l_middle3", "r_middle3"), 0.17),
    "whole": ((*EYES, "l_middle3", "r_middle3", "l_ankle", "r_ankle"), 0.17),
}
"""The joints that a picture must hold, and the room around them [m]."""
_FRAMING_OF = {"Head": "face", "Faces": "face", "Hands": "hand", "Gestures": "upper"}


@dataclass(frozen=True, slots=True)
class PoseData:
    """The numbers of a binary frame, in base64."""

    values: str
    joints: int


@dataclass(frozen=True, slots=True)
class Still:
    """A pose, and the square [m] to show of it."""

    pose: PoseData
    centre: list[float]
    width: float


@dataclass(frozen=True, slots=True)
class DraftRemark:
    """A fault that keeps a draft from playing, or a warning."""

    message: str
    line: int | None
    fatal: bool


@dataclass(frozen=True, slots=True)
class Preview:
    """A draft's poses, `interval` seconds apart. There are none if it cannot be played."""

    remarks: list[DraftRemark]
    sliders: list[Slider]
    points: dict[str, float]
    poses: list[PoseData]
    interval: float


class Draft(Body):
    """The text of a motion unit, and how to play it."""

    unit: str
    as_gesture: bool = True
    parameters: dict[str, Annotated[float, Field(allow_inf_nan=False)]] = {}  # noqa: RUF012


@router.get("/gallery")
async def gallery(served: ThisWorld) -> Any:
    """The world's `GalleryEntry` objects."""
    return to_json(await asyncio.to_thread(gallery_entries, served.world.lexicon))


@router.get("/gallery/source")
async def source(unit: str, served: ThisWorld) -> Response:
    """The file of a motion unit. The name is looked up among those of the library."""
    try:
        file = served.world.lexicon.library.document(unit).file
        return Response(read_file(Path(file or "")), media_type="text/plain")
    except RealizerError as error:
        raise NotFoundError(error.message) from None


@router.post("/gallery/still")
async def exhibit_still(group: str, request: Request, served: ThisWorld) -> Any:
    """The `Still` of an exhibit, whose block is the body."""
    bml = await read_body(request, limits().block_bytes)
    frame = await asyncio.to_thread(still, preview_world(served.world), bml)
    joints, room = _FRAMED[_FRAMING_OF.get(group, "whole")]
    points = np.array([frame.position(joint) for joint in joints])
    centre, width = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)[:2].max() + 2 * room
    return to_json(Still(_encoded([frame])[0], centre.tolist(), float(width)))


@router.post("/preview")
async def preview(request: Request, served: ThisWorld) -> Any:
    """The `Preview` of a `Draft`."""
    draft = await read_json(request, Draft)
    world, text = preview_world(served.world), draft.unit.encode(errors="replace")
    try:
        done = await asyncio.to_thread(preview_unit, world, text, draft.parameters, as_gesture=draft.as_gesture)
    except RealizerError as error:
        own = error.file is None or not Path(error.file).suffix  # Or it lies in a file that the draft includes.
        return to_json(Preview([DraftRemark(error.message, error.line if own else None, True)], [], {}, [], 0))
    remarks = [DraftRemark(message, line, not done.frames) for line, message in done.warnings]
    return to_json(Preview(remarks, done.sliders, done.points, _encoded(done.frames), done.interval))


def _encoded(frames: Sequence[Frame]) -> list[PoseData]:
    return [PoseData(b64encode(pose_bytes(frame)).decode(), len(frame.rotations)) for frame in frames]
