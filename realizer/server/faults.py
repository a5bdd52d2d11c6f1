"""What happens at an error that is no fault of the input: it is logged and told, and stays in its world."""

import logging

from realizer.base.errors import RealizerError
from realizer.bml.feedback import BlockProgress, Status, WarningFeedback
from realizer.bml.problems import Dropped, WarningType
from realizer.engine.world import DEFAULT, World
from realizer.server import metrics

_log = logging.getLogger(__name__)


class FaultError(RealizerError):
    """The client learns no more than this."""

    def __init__(self) -> None:
        super().__init__("the realizer has failed at this; its log says why")


def report(name: str, world: World, error: BaseException, block: str | None = None) -> None:
    """A command, or the planning of `block`, has failed. The world goes on."""
    _write(name, [block] if block else _blocks(world), "failed", error)
    _warn(world, block or "", FaultError().message, "block" if block else None)


def abandon(name: str, world: World, error: BaseException) -> None:
    """A step has failed. The world cannot be trusted to end its blocks now, so their last feedback is made here."""
    _write(name, blocks := _blocks(world), "the world is ended", error)
    _warn(world, "", "this world has failed, and is ended; the realizer's log says why", None)
    for block in blocks:
        run = world.programme.running.get(block)
        status = Status.INTERRUPTED if run and run.timeline.started else Status.REVOKED
        character = (run or world.intake.waiting[block]).character.id
        world.outbox.number(
            BlockProgress(character_id=character, id=f"{block}:end", global_time=world.time, status=status)
        )
    for request in world.intake.waiting.values():
        request.speeches.give_up()
        request.receipt.set_exception(FaultError())


def _blocks(world: World) -> list[str]:
    """Those that clients know of: an utterance, and not its clauses."""
    names = (*world.programme.running, *world.intake.waiting)
    return [name for name in names if name not in world.outbox.relays or name in world.sayings.by_id]


def _write(name: str, blocks: list[str], outcome: str, error: BaseException) -> None:
    metrics.FAULTS.inc()
    _log.error("world %r, blocks %r: %s", name, blocks[:20], outcome, exc_info=error)


def _warn(world: World, about: str, message: str, dropped: Dropped) -> None:
    kind = WarningType.CANNOT_CREATE_BEHAVIOR
    world.outbox.number(
        WarningFeedback(character_id=DEFAULT, id=about, warning=kind, message=message, line=None, dropped=dropped)
    )
