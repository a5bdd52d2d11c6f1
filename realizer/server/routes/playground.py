"""The examples in the playground's menu, and what its Interact strip shows."""

import re
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import APIRouter

from realizer.base.files import data_folder
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.server.routes.requests import ThisWorld
from realizer.server.wire import to_json
from realizer.timing.pegs import seconds

router = APIRouter(tags=["the playground"])

_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Interaction:
    """What feedback does not tell. Times are on the world's clock [s]; None is one that is not known yet."""

    paused: bool
    anticipators: dict[str, dict[str, float | None]]
    """The points that each one lists."""
    followed: dict[str, dict[str, float | None]]
    """For each running block, the points of anticipators that it refers to, as it spells them."""


@router.get("/examples")
def examples() -> list[dict[str, str]]:
    """The example blocks: each one's `name`, its first comment as its `title`, and its `bml`."""
    return [_example(path) for path in sorted(data_folder("examples").glob("*.xml"))]


@router.get("/interaction", include_in_schema=False)
@router.get("/worlds/{world}/interaction", include_in_schema=False)
async def interaction(served: ThisWorld) -> Any:
    """The world's `Interaction`."""
    world, running = served.world, served.world.blocks.running
    paused = any(block.paused_at is not None for block in running.values())
    listed = {name: dict(each.points) for name, each in world.anticipators.by_id.items()}
    followed = {name: _followed(block, listed) for name, block in running.items()}
    return to_json(Interaction(paused, listed, followed))


def _followed(block: ScheduledBlock, anticipators: Container[str]) -> dict[str, float | None]:
    """From the block's own pegs: a point that it has performed by stays, though the anticipator goes on."""
    times = {}
    for constraint in block.constraints:
        references = [reference for reference in (constraint.source.anchor, *constraint.source.points) if reference]
        if len(references) != len(constraint.points):  # One found nothing, so which is which cannot be told.
            continue
        for reference, point in zip(references, constraint.points, strict=True):
            spelled = ":".join(reference.path)
            if point.peg and spelled.removeprefix("anticipators:").split(":")[0] in anticipators:
                times[spelled] = seconds(point.peg.time)
    return times


def _example(path: Path) -> dict[str, str]:
    bml = path.read_text(encoding="utf-8")
    comment = _COMMENT.search(bml)
    return {"name": path.stem, "title": " ".join(comment[1].split()) if comment else path.stem, "bml": bml}
