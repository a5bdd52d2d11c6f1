"""What every planner is: it is made for one behavior, gives its durations, builds its acts and checks its times."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf
from typing import Self

from realizer.base.limits import limits
from realizer.bml.model import Behavior
from realizer.motion.clip import Clip
from realizer.planners.context import Context
from realizer.player.cue import Act, Cue
from realizer.player.dials import Dials
from realizer.speech.timed_speech import Word
from realizer.timing.clock import HORIZON, SECOND, is_known, micros
from realizer.timing.phases import Phrase
from realizer.timing.slot import Claim, Slot


def seconds_or_never(time: int) -> float:
    """A time on the board as the player takes it."""
    return time / SECOND if is_known(time) else inf


class Planner(ABC):
    """Making one raises a `RealizerError` if the behavior cannot be performed. `now` is the world's time [µs]."""

    phrase: Phrase
    """Its sync points, and the durations that it prefers."""
    claim: Claim | None = None
    """The parts that it needs to itself."""
    stops: Sequence[Slot] = ()
    """The behaviors that it ends by starting."""
    clips: Sequence[Clip] = ()
    """Those that its dials act on."""
    words: Sequence[Word] = ()
    endless = False
    """Whether it goes on until it is stopped, unless it is given an end."""
    group: str | None = None
    """When it starts, the others of this group end, if they are replaceable."""
    is_replaceable = True

    def __init__(self, behavior: Behavior, context: Context) -> None:
        self.behavior = behavior
        self.dials = Dials({})
        self.notes: list[str] = []
        """What it was given and has no use for."""
        self.prepare(behavior, context)
        self._take_slot(behavior, context)

    def again(self, behavior: Behavior, context: Context) -> Self:
        """A planner for a behavior that `prepare` would treat as it did this one's."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), behavior=behavior, dials=Dials(self.dials.values, self.dials.most))
        twin._take_slot(behavior, context)
        return twin

    def _take_slot(self, behavior: Behavior, context: Context) -> None:
        self.slot = Slot(behavior.id, self.phrase, self.claim, behavior.required, context.block.id, list(self.stops))
        self.slot.endless = self.endless

    @abstractmethod
    def prepare(self, behavior: Behavior, context: Context) -> None:
        """Find what performs the behavior, and set `phrase` and whatever else above applies."""

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        """What the player is to do, given which of the claim's choices the behavior got."""
        return ()

    def validate(self) -> str | None:
        """Why the times that it was given cannot be performed, if they cannot."""
        times = [time for time in self.slot.times if time < HORIZON]
        if times != sorted(times):
            return "its sync points are out of order"
        if times and times[-1] - times[0] > micros(limits().seconds):
            return f"it would last more than {limits().seconds:g} s"
        return None

    def flaw(self) -> str | None:
        """What the author should know of times that are kept, though the body cannot do them justice."""
        start, end = self.slot.times[0], self.slot.times[-1]
        if start == end and "relax" in self.phrase.places and is_known(end):
            return f"the constraints leave '{self.slot.name}' no time at all, so nothing of it will be seen"
        return None

    def cues(self) -> list[Cue]:
        """Its acts at its present times."""
        times = zip(self.slot.pegs, self.slot.performed_times, strict=True)
        return self._cues_at({point: time / SECOND if time < HORIZON else inf for point, time in times})

    def cues_giving_way(self, heir: Slot, now: int) -> list[Cue]:
        """What it does when `heir` takes its place. By default it is broken off."""
        return []

    def word_time(self, word: Word) -> int:
        """When one of its words begins."""
        return self.slot.time_into(micros(word.start))

    def try_value(self, name: str, value: float) -> None:
        """Raise if a dial cannot be turned to `value`."""
        for clip in self.clips:
            clip.with_values({name: value})

    def begin(self, now: int) -> None:  # noqa: B027
        """It has reported its start."""

    def retimed(self, now: int) -> None:  # noqa: B027
        """Its times have changed."""

    def stopped(self, now: int) -> None:  # noqa: B027
        """It has been broken off."""

    def _cues_at(self, times: dict[str, float]) -> list[Cue]:
        return [Cue(act, times, self.dials) for act in self.build(self.slot.parts)] if times["start"] < inf else []

    def _cues_holding(self, relax: float, end: float) -> list[Cue]:
        """It stops where it is, and goes back from `relax` to `end` [s]."""
        slot, performed = self.slot, self.slot.performed_times
        times = {point: performed[i] / SECOND if i < slot.passed else inf for i, point in enumerate(slot.pegs)}
        return self._cues_at(times | {"relax": relax, "end": end}) if "relax" in times and end < inf else []
