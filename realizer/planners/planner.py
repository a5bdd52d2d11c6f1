"""What every planner is: it is made for one behavior, gives its durations, builds its acts and checks its times."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import pairwise

from realizer.base import limits
from realizer.base.errors import RealizerError
from realizer.bml.model import Behavior
from realizer.bml.problems import WarningType
from realizer.body.unit import MotionUnit
from realizer.lexicon.lexicon import Lexicon
from realizer.player.cue import Act
from realizer.player.mixer import Rest
from realizer.scene.targets import Target, Targets
from realizer.speech.utterance import Utterance
from realizer.timing.claims import Claim, Slot
from realizer.timing.clock import is_known, micros
from realizer.timing.phases import Phrase


class PlanningError(RealizerError):
    """A behavior cannot be made. Any other `RealizerError` of a planner's counts as CANNOT_CREATE_BEHAVIOR."""

    def __init__(self, warning: WarningType, message: str) -> None:
        super().__init__(message)
        self.warning = warning


@dataclass(frozen=True, slots=True)
class Context:
    """What planners know of the character and its world."""

    lexicon: Lexicon
    rest: Rest
    targets: Targets
    units: Mapping[str, MotionUnit]
    """Those that were given to this world as assets."""
    utterances: Mapping[str, Future[Utterance]]
    """By text. All are finished."""

    def target_of(self, behavior: Behavior) -> Target:
        """The behavior's `target`."""
        try:
            return self.targets.find(behavior.string("target"))
        except RealizerError as error:
            raise PlanningError(WarningType.NO_SUCH_TARGET, error.message) from None


class Planner(ABC):
    """Making one raises a `RealizerError` if the behavior cannot be performed."""

    phrase: Phrase
    """Its sync points, and the durations that it prefers."""
    claim: Claim | None = None
    """The parts that it needs to itself."""

    def __init__(self, behavior: Behavior, context: Context) -> None:
        self.behavior = behavior
        self.notes: list[str] = []
        """What it was given and has no use for."""
        self.prepare(behavior, context)

    @abstractmethod
    def prepare(self, behavior: Behavior, context: Context) -> None:
        """Find what performs the behavior, and set `phrase` and `claim`."""

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        """What the player is to do, given which of the claim's choices the behavior got."""
        return ()

    def validate(self, slot: Slot) -> str | None:
        """Why the times that it was given cannot be performed, if they cannot."""
        times = [time for time in slot.times if is_known(time)]
        if any(early > late for early, late in pairwise(times)):
            return "its sync points are out of order"
        if times and times[-1] - times[0] > micros(limits.SECONDS):
            return f"it would last more than {limits.SECONDS:g} s"
        return None
