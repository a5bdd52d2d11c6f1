"""The latest performance of a world, as a file."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Response

from realizer.base.errors import NotFoundError, unknown
from realizer.base.limits import limits
from realizer.export import outputs
from realizer.export.recording import Recording
from realizer.formats.motion_files import WriteOptions
from realizer.formats.mpeg4.bap import Signs
from realizer.server.routes.requests import ThisWorld

router = APIRouter()

_MEDIA_TYPES = {".wav": "audio/wav", ".vtt": "text/vtt", ".csv": "text/csv", ".glb": "model/gltf-binary"}
_ONE_AT_A_TIME = asyncio.Lock()
"""Writing is Python's work, which the worlds have to share a core with."""


@router.get("/performance.{ending}", response_class=Response)
async def download(
    ending: str,
    served: ThisWorld,
    character: Annotated[str | None, Query(alias="characterId")] = None,
    fps: Annotated[int | None, Query(ge=1, le=120)] = None,
    signs: Signs = "greta",
    fap_head: Annotated[bool, Query(alias="fapHead")] = False,
) -> Response:
    """The latest performance as `glb`, `vrma`, `bvh`, `bap`, `fap`, `csv`, `rzc`, `vtt` or `wav`.

    It is kept while a viewer of `/frames?record=1` is connected.
    """
    if (ending := f".{ending}") not in outputs.DATA_ENDINGS:
        raise NotFoundError(unknown("kind of file", ending, outputs.DATA_ENDINGS))
    await served.until_free()
    if not served.recorder.viewers:
        most = f"at most {limits().recorded_worlds} worlds at a time"
        raise NotFoundError(f"this world is not recorded; that takes a viewer of /frames?record=1, in {most}")
    if not served.recorder.ticks:
        raise NotFoundError("nothing has been performed yet")
    recording = Recording.of(served.world, list(served.recorder.ticks), character)
    style = WriteOptions(fps, signs, fap_head=fap_head)
    async with _ONE_AT_A_TIME:
        data = await asyncio.to_thread(outputs.encode, recording, ending, style)
        warnings = await asyncio.to_thread(outputs.warnings_of, recording, ending, style)
    headers = {"Content-Disposition": f'attachment; filename="performance{ending}"', "Cache-Control": "no-store"}
    if warnings:
        headers["Realizer-Warning"] = "; ".join(warnings)
    return Response(data, headers=headers, media_type=_MEDIA_TYPES.get(ending, "application/octet-stream"))
