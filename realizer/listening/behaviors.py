"""What a listener does, as behaviors."""

from random import Random

from realizer.bml.model import Behavior, Block, SyncConstraint, Value
from realizer.bml.reference import Reference
from realizer.bml.vocabulary import BEHAVIORS

BLOCK_PREFIX = "listen~"
"""Of the ids of a listener's blocks."""

_NODS = ((0.3, 1), (0.3, 1), (0.4, 1), (0.25, 2), (0.35, 2))
"""Their amounts and repetitions. The first is the usual one."""


def look_block(name: str, target: str, delay: float) -> Block:
    """It looks after `delay` [s], until it is stopped or another gaze begins."""
    return _block(name, [_behavior("gaze", "auto_look", {"target": target, "realizer:persistent": "true"})], delay)


def backchannel_block(name: str, delay: float, random: Random | None, *, has_voice: bool) -> Block:
    """With `random`, the nods vary."""
    amount, repetition = random.choice(_NODS) if random else _NODS[0]
    behaviors = [_behavior("head", "auto_nod", {"lexeme": "NOD", "amount": amount, "repetition": repetition})]
    if has_voice:
        behaviors.append(Behavior(kind="speech", id="auto_voice", attributes={}, line=1, automatic=True, text="mm-hm"))
    return _block(name, behaviors, delay)


def _behavior(kind: str, name: str, given: dict[str, Value]) -> Behavior:
    return Behavior(kind=kind, id=name, attributes=BEHAVIORS[kind].with_defaults(given), line=1, automatic=True)


def _block(name: str, behaviors: list[Behavior], delay: float) -> Block:
    starts = [
        SyncConstraint("synchronize", (Reference((each.id, "start")), Reference((), delay)), 1, behavior=each.id)
        for each in behaviors
    ]
    return Block(name, None, "MERGE", tuple(behaviors), tuple(starts), line=1)
