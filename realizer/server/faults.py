"""What happens at an error that is no fault of the input: it is logged, and only its own world is affected."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from realizer.base.errors import RealizerError
from realizer.bml.feedback import BlockProgress, Status, WarningFeedback
from realizer.bml.problems import Dropped, WarningType
from realizer.engine.world import DEFAULT, World
from realizer.server import metrics

_log = logging.getLogger(__name__)


class InternalError(RealizerError):
    """The client learns no more than this."""

    def __init__(self, message: str = "the realizer has failed at this; its log says why") -> None:
        super().__init__(message)


class UnavailableError(RealizerError):
    """The service is full, or a worker has died. It may do later."""


class OpenBlock(NamedTuple):
    """One that has not ended."""

    id: str
    character: str
    has_started: bool


def report(name: str, world: World, error: BaseException, block: str | None = None) -> None:
    """A command, or the planning of `block`, has failed. The world goes on."""
    _log_fault(name, [block] if block else [each.id for each in open_blocks(world)], "failed", error)
    _warn(world, block or "", InternalError().message, "block" if block else None)


def abandon(name: str, world: World, error: BaseException) -> None:
    """A step has failed. The world cannot be trusted to end its blocks now, so their last feedback is made here."""
    blocks = open_blocks(world)
    _log_fault(name, [block.id for block in blocks], "the world is ended", error)
    _warn(world, "", "this world has failed, and is ended; the realizer's log says why", None)
    for block in blocks:
        _end(world, block)
    for request in world.blocks.waiting:
        request.cancel()
        request.receipt.set_exception(InternalError())


def report_loss(world: World, blocks: Sequence[OpenBlock]) -> None:
    """Give a restored world the feedback about what was lost with its worker."""
    kept = "it has begun again with its characters and targets, but with no blocks, assets or anticipators"
    _warn(world, "", f"this world's worker has died; {kept}", None)
    for block in blocks:
        _warn(world, block.id, f"the block '{block.id}' was lost when its worker died", "block", block.character)
        _end(world, block)


def open_blocks(world: World) -> list[OpenBlock]:
    """Those that have not ended."""
    return [OpenBlock(block.id, block.character.id, block.started) for block in world.blocks.open_blocks()]


def _end(world: World, block: OpenBlock) -> None:
    status = Status.INTERRUPTED if block.has_started else Status.REVOKED
    world.outbox.send(
        BlockProgress(character_id=block.character, id=f"{block.id}:end", global_time=world.time, status=status)
    )


def _log_fault(name: str, blocks: list[str], outcome: str, error: BaseException) -> None:
    metrics.FAULTS.inc()
    _log.error("world %r, blocks %r: %s", name, blocks[:20], outcome, exc_info=error)


def _warn(world: World, about: str, message: str, dropped: Dropped, character: str = DEFAULT) -> None:
    kind = WarningType.CANNOT_CREATE_BEHAVIOR
    world.outbox.send(
        WarningFeedback(character_id=character, id=about, warning=kind, message=message, line=None, dropped=dropped)
    )
