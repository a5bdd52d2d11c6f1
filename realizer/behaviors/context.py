"""What planners are handed: the character, its world, and a handle on other blocks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field
from itertools import chain
from typing import Protocol

import numpy as np

from realizer.animation.layers import Level
from realizer.animation.motor_planner import MotorPlanner
from realizer.animation.postures import PostureLayer
from realizer.base.errors import RealizerError
from realizer.base.record import record
from realizer.bml.model import Behavior, Block
from realizer.bml.problems import WarningType
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.lexicon.assets import Assets
from realizer.lexicon.lexicon import Lexicon
from realizer.locomotion.locomotion import Walker
from realizer.motion.posture import BodyState, at_rest
from realizer.scene.floor import Place
from realizer.scene.targets import Target, Targets
from realizer.speech.synthesizer import SpeechJob
from realizer.timing.unit import TimedUnit

_LATEST_POSES = 4
"""How many of the poses since the last stance count toward the posture that is expected. A queue may be long."""


class PlanningError(RealizerError):
    """A behavior cannot be made. Any other `RealizerError` of a planner's counts as CANNOT_CREATE_BEHAVIOR."""

    def __init__(self, warning: WarningType, message: str) -> None:
        super().__init__(message)
        self.warning = warning


class Blocks(Protocol):
    """A world's blocks, by id. An id that was never used raises a `RealizerError`; `now` is in µs."""

    def units_of(self, block: str) -> Sequence[TimedUnit]: ...

    def block_with(self, behavior: str) -> str | None: ...

    def activate(self, block: str, now: int) -> None: ...

    def stop_behaviors(self, block: str, names: Collection[str] | None, now: int) -> None: ...

    def motor_of(self, block: str) -> MotorPlanner | None: ...


@record
class PlanningContext:
    """The same for all behaviors of one block."""

    block: Block
    lexicon: Lexicon
    targets: Targets
    assets: Assets
    speech_of: Callable[[Behavior], SpeechJob]
    """The sound of a speech, as far as it is made."""
    given: Mapping[str, TimedUnit]
    """By behavior: the units that have been made already."""
    blocks: Blocks
    walker: Walker
    motor: MotorPlanner
    rest: Rest
    """These three are the character's."""
    now: float
    """[s]"""
    hurried: bool = False
    """For a trial: speech that is not yet made is taken to be very short, and not of unknown length."""
    planned: dict[str, TimedUnit] = field(default_factory=dict, init=False)
    """The block's behaviors so far. Those that change a parameter are planned last."""
    postures: list[BodyState] = field(default_factory=list, init=False)
    """What the character is expected to be in: when the block begins, and after each of its shifts so far."""
    walk_ends: list[Place] = field(default_factory=list, init=False)
    """Where each of the block's walks so far is expected to leave the character."""

    @property
    def place(self) -> Place:
        """Where the character is expected to stand: at the end of the block's last walk so far, or where it is."""
        return self.walk_ends[-1] if self.walk_ends else self.walker.gait.place(self.now)

    def own(self, target: Target) -> Array:
        """Where a target is from that place."""
        return np.array(self.place.point_to_local(target.position))

    def target_of(self, behavior: Behavior, attribute: str = "target") -> Target:
        """The one that an attribute names."""
        try:
            return self.targets.find(behavior.string(attribute), self.now)
        except RealizerError as error:
            raise PlanningError(WarningType.NO_SUCH_TARGET, error.message) from None


def expected_posture(context: PlanningContext) -> BodyState:
    """What the posture shifts that are planned so far lead to."""
    if not context.postures:
        layers = chain(context.motor.playing, context.motor.waiting)
        shifts = [layer.posture for layer in layers if type(layer) is PostureLayer and layer.level is Level.GROUND]
        last_stance = max((index for index, shift in enumerate(shifts) if shift.stance), default=0)
        state = at_rest(context.rest)
        for shift in (*shifts[last_stance : last_stance + 1], *shifts[last_stance + 1 :][-_LATEST_POSES:]):
            state = shift.leads_to(state)
        context.postures.append(state)
    return context.postures[-1]
