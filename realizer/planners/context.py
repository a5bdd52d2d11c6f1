"""What planners are handed: the character, its world, and a handle on other blocks."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.xml import Element
from realizer.bml.model import Behavior, Block
from realizer.bml.problems import WarningType
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.body.unit import MotionUnit
from realizer.lexicon.lexicon import Lexicon
from realizer.player.player import Player
from realizer.player.postures import Held
from realizer.player.trip import Walker
from realizer.scene.floor import Place
from realizer.scene.targets import Target, Targets
from realizer.speech.synthesizer import SpeechJob

if TYPE_CHECKING:
    from realizer.planners.planner import Planner


class PlanningError(RealizerError):
    """A behavior cannot be made. Any other `RealizerError` of a planner's counts as CANNOT_CREATE_BEHAVIOR."""

    def __init__(self, warning: WarningType, message: str) -> None:
        super().__init__(message)
        self.warning = warning


class Blocks(Protocol):
    """A world's blocks, by id. An id that was never used raises a `RealizerError`; `now` is in µs."""

    def behaviors_of(self, block: str) -> Mapping[str, "Planner"]: ...

    def block_with(self, behavior: str) -> str | None: ...

    def activate(self, block: str, now: int) -> None: ...

    def interrupt_behaviors(self, block: str, names: Collection[str] | None, now: int) -> None: ...

    def changing(self, block: str, now: int, *, needed: bool) -> AbstractContextManager[None]: ...


class Performer(Walker, Protocol):
    """The character that a block is planned for."""

    @property
    def player(self) -> Player: ...


@dataclass(frozen=True, slots=True)
class Context:
    """The same for all behaviors of one block."""

    block: Block
    lexicon: Lexicon
    rest: Rest
    targets: Targets
    units: Mapping[str, MotionUnit]
    """Those that were given to this world as assets."""
    controllers: Mapping[str, Element]
    """Likewise."""
    take_of: Callable[[Behavior], SpeechJob]
    """The sound of a speech, as far as it is made."""
    blocks: Blocks
    walker: Performer
    now: float
    """[s]"""
    planned: dict[str, "Planner"] = field(default_factory=dict)
    """The block's behaviors so far. Those that change a parameter are planned last."""
    postures: list[Held] = field(default_factory=list, init=False)
    """What the character is expected to be in: when the block begins, and after each of its shifts so far."""
    walk_ends: list[Place] = field(default_factory=list, init=False)
    """Where each of the block's walks so far is expected to leave the character."""
    hurried: bool = False
    """For a trial: speech that is not yet made is taken to be very short, and not of unknown length."""

    @property
    def place(self) -> Place:
        """Where the character is expected to stand: at the end of the block's last walk so far, or where it is."""
        return self.walk_ends[-1] if self.walk_ends else self.walker.gait.place(self.now)

    def own(self, target: Target) -> Array:
        """Where a target is from that place."""
        return np.array(self.place.sees(target.position))

    def target_of(self, behavior: Behavior, attribute: str = "target") -> Target:
        """The one that an attribute names."""
        try:
            return self.targets.find(behavior.string(attribute), self.now)
        except RealizerError as error:
            raise PlanningError(WarningType.NO_SUCH_TARGET, error.message) from None
