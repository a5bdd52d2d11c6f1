"""A behavior from its planning to its end. Times are on the world's clock [µs]."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from itertools import accumulate
from operator import lt, sub
from typing import NamedTuple, Self

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.bml.delivery import Word
from realizer.bml.model import Behavior
from realizer.timing.pegs import HORIZON, SECOND, UNKNOWN, TimePeg, is_known, micros
from realizer.timing.phases import MOVING, Phase, Role, fixed_phase
from realizer.timing.ramp import Ramp

COMMITMENT = micros(0.1)
"""A limb that is this near to a sync point no longer follows changes to it."""
FOLLOW_THROUGH = micros(0.1)
"""A gesture goes on for this long after its stroke, however soon the next one comes."""


Note = str | RealizerError
"""A warning. The second kind has a place of its own."""


class Claim(NamedTuple):
    """The body parts that a behavior needs to itself from its point `first` to its point `last`."""

    choices: tuple[frozenset[str], ...]
    """Any one of these sets will do; the first is preferred."""
    first: str
    peak: str
    last: str
    steady: bool = False
    """A state, such as a gaze: a shorter one may play inside it, and a hold that the author timed is claimed."""
    yields: bool = False
    """It would like the parts, but shares them with anything: whichever starts later lies on top."""
    finishes: bool = False
    """A later one does not cut it short."""


@dataclass(eq=False)
class TimedUnit:
    """A behavior with its sync points, their times, its body parts and its parameters. Only its methods change it.

    A planner gives the fields below. A modality that has to act as it plays overrides `on_start` and its neighbours.
    """

    behavior: Behavior
    points: tuple[str, ...]
    """In time order, from `start` to `end`."""
    phases: tuple[Phase, ...]
    """One between each two points."""
    _: KW_ONLY
    claim: Claim | None = None
    arrives_by: str | None = None
    """For a gesture: the point at which the hand is in place in any case. It is made smaller to be on time."""
    endless: bool = False
    """Unless a constraint gives it an end, it goes on until it is stopped."""
    group: str | None = None
    """When it starts, the others of this group end, if they are `replaceable`."""
    replaceable: bool = True
    stops: Sequence["TimedUnit"] = ()
    """Units of other blocks that end when it starts."""
    parameters: Mapping[str, float] = field(default_factory=dict)
    """Those that can be changed while it plays, as they were planned."""
    parameter_limit: float | None = None
    """If it is given, each parameter goes from 0 to this."""
    words: Sequence[Word] = ()
    notes: Sequence[Note] = ()
    """Warnings of what it was given and has no use for."""

    def __post_init__(self) -> None:
        self.name, self.block_id = self.behavior.id, ""
        self.places = _places(self.points)
        """Each point's index."""
        self._performed: Sequence[int] | None = None
        self.set_phases(self.phases)
        self.times: Sequence[int] = []
        """The times that the scheduler gave its points."""
        self.reported: Sequence[int] = [UNKNOWN] * len(self.points)
        """The times that feedback gives, and that other blocks refer to: `times`, as the body really keeps them."""
        self._pegs: Mapping[str, TimePeg] = {}
        self.anchored: Set[str] = frozenset()
        """The points that constraints mention, which no contender may move."""
        self.asked: Mapping[str, int] = {}
        """The time that a constraint asks of a point, where it gets another."""
        self.not_before = 0
        """Once it has begun: the earliest time at which it can end, whatever a constraint asks."""
        self.passed = self.words_begun = 0
        """How many of its points, and of its words, have been reported."""
        self.finished = False
        """Whether it has nothing more to report."""
        self.has_no_end = self.endless
        """Whether it goes on until it is stopped, so that nobody is to wait for it."""
        self.pauses: Sequence[tuple[int, int]] = ()
        """For a rigid unit: how far into it each pause falls, and how long that lasts."""
        self.paused_from: int | None = None
        """While it is paused: the index of the first point that waits."""
        self.parts: frozenset[str] = frozenset()
        """Which of its claim's choices it got."""
        self.contenders: Sequence[TimedUnit] = ()
        """The units that take one of its parts over while it plays, and those from which it takes one over."""
        self.loses_to: TimedUnit | None = None
        """One that it has come to conflict with since planning. If that lasts until its start, it is dropped."""
        self.ramps: Mapping[str, Ramp] = {}
        """The latest change of each parameter that has had one."""
        self.alive = True
        """Whether it is still in a block that has not ended."""

    def copy_for(self, behavior: Behavior) -> Self:
        """A unit for another behavior that asks for the same. This one must not have joined a block."""
        unit = object.__new__(type(self))  # No method changes an attribute in place, so the two can share them all.
        unit.__dict__ = self.__dict__ | {"behavior": behavior, "name": behavior.id}
        return unit

    # What a modality may override.

    def timing_error(self) -> str | None:
        """Why the times that it was given cannot be performed, if they cannot."""
        times = self.times if max(self.times) < HORIZON else list(filter(is_known, self.times))
        if times != sorted(times):
            return "its sync points are out of order"
        if times and times[-1] - times[0] > limits().seconds * SECOND:
            return f"it would last more than {limits().seconds:g} s"
        return None

    def timing_warning(self) -> str | None:
        """What the author should know of times that are kept, though little will be seen."""
        if self.times[0] == self.times[-1] and "relax" in self.places and is_known(self.times[-1]):
            return f"the constraints leave '{self.name}' no time at all, so nothing of it will be seen"
        return None

    def word_time(self, word: Word) -> int:
        """When one of its words begins."""
        return self.time_into(micros(word.start))

    def revise(self, now: int) -> bool:
        """It or another of its group has started. Returns whether it has changed its phases for that."""
        return False

    def on_start(self, now: int) -> None:
        """It has reported its start. A `RealizerError` becomes a warning."""

    def on_retime(self, now: int) -> None:
        """Its times have changed."""

    def on_stop(self, now: int) -> None:
        """It has been broken off after its start."""

    # Its times.

    @property
    def pegs(self) -> Mapping[str, TimePeg]:
        """A peg at each `reported` time, by point. They are made only when another block asks for them."""
        self._pegs = self._pegs or dict(zip(self.points, map(TimePeg, self.reported), strict=True))
        return self._pegs

    @property
    def playing(self) -> bool:
        """Whether it has reported its start, and not yet its end."""
        return 0 < self.passed < len(self.points)

    @property
    def awaits_stroke(self) -> bool:
        """Whether it starts shortly before a point that has no time yet. It may then get ready at any time."""
        return HORIZON <= self.times[0] < UNKNOWN

    @property
    def leaving(self) -> int:
        """The index of its `relax`, or else of its `end`. With no end, it stays at the point before that."""
        return self.places.get("relax", len(self.points) - 1)

    @property
    def core(self) -> tuple[int, int]:
        """From when to when it cannot give up its body parts."""
        assert self.claim is not None
        timed_hold = self.claim.steady and not self.anchored.isdisjoint(self.points[-2:])
        return self.time(self.claim.first), self.times[-2] if timed_hold else self.time(self.claim.last)

    @property
    def peaks(self) -> tuple[str, str]:
        """The first and the last of a gesture's `stroke` and those other points of its stroke that the author timed.

        What comes before and after them can be given up to a neighbour.
        """
        own = self.points[self.places["strokeStart"] : self.places["strokeEnd"] + 1]
        kept = [point for point in own if point == "stroke" or point in self.anchored]
        return kept[0], kept[-1]

    def gives_way_to(self, other: "TimedUnit") -> bool:
        """What a rule added does so to what was asked for, whichever came first."""
        return self.behavior.automatic and not other.behavior.automatic

    def time(self, point: str) -> int:
        """The scheduled time of a point."""
        return self.times[self.places[point]]

    def target_time(self, point: str) -> int | None:
        """The time that a constraint asks of a point, if it gets another."""
        if point in self.asked:
            return self.asked[point]
        place = self.places[point]
        return self.times[place] if self.reported[place] > self.times[place] and point in self.anchored else None

    def time_into(self, offset: int) -> int:
        """For a rigid unit: when it has played for `offset`, its pauses not counted."""
        time = self.times[0] + offset
        for at, length in self.pauses:
            if at <= offset:
                time += length
        return time

    def played_by(self, time: int) -> int:
        """For a rigid unit: how long it has played by `time`, its pauses not counted."""
        played = time - self.times[0]
        for at, length in self.pauses:
            played -= min(max(played - at, 0), length)
        return played

    def is_free(self, index: int) -> bool:
        """Whether the point at `index` may be moved to share the body: nothing depends on it."""
        point = self.points[index]
        return index >= self.passed and point not in self.anchored and not (self._pegs and self._pegs[point].followers)

    def performed_times(self) -> Sequence[int]:
        """When the body passes its points: later than scheduled, where a phase is too short for it."""
        if self._performed is None:
            is_too_short = any(map(lt, map(sub, self.times[1:], self.times), self._least))
            self._performed = self._delayed(self.times) if is_too_short else self.times
        return self._performed

    def _delayed(self, times: Sequence[int]) -> Sequence[int]:
        if times[0] == times[-1] and "relax" in self.places:
            return times
        least = list(self._least)
        if self.arrives_by:
            size = min(1.0, (self.time(self.arrives_by) - times[0]) / max(least[0], 1))
            least[0], least[-1] = min(least[0], self.time("strokeStart") - times[0]), round(size * least[-1])
        performed = [times[0]]
        for time, duration in zip(times[1:], least, strict=True):
            performed.append(max(time, performed[-1] + duration))
        return performed

    def parameter(self, name: str, time: float) -> float:
        """A parameter's value at a time [s]."""
        ramp = self.ramps.get(name)
        return ramp(time) if ramp else self.parameters[name]

    # Planning and scheduling.

    def join(self, block_id: str, replaces: Sequence["TimedUnit"]) -> None:
        """Become part of a block, in which it `replaces` these units of others when it starts."""
        self.block_id, self.stops = block_id, (*self.stops, *replaces)

    def add_note(self, note: str) -> None:
        self.notes = [*self.notes, note]

    def set_phases(self, phases: Iterable[Phase]) -> None:
        """Prefer other durations. They count when it is next scheduled."""
        self.phases = tuple(phases)
        self._performed, self._least = None, [phase.least for phase in self.phases]
        self.preferred: Sequence[int] = [phase.preferred for phase in self.phases]
        self.offsets: Sequence[int] = list(accumulate(self.preferred, initial=0))
        """Each point's time from `start`, if every phase has the duration that it prefers."""
        self.rigid = {phase.role for phase in self.phases} <= {Role.FIXED}
        """Whether it can only be moved as a whole."""

    def anchor(self, points: Set[str]) -> None:
        """Forget its times, to be scheduled under constraints that mention these points."""
        self.times, self._performed, self.anchored = [], None, points
        self.has_no_end = self.endless and points.isdisjoint(("relax", "end"))

    def set_times(self, times: Sequence[int], asked: Mapping[str, int] | None = None) -> None:
        self.times, self._performed = times, None
        if asked is not None:
            self.asked = asked

    def shift(self, delay: int) -> None:
        """Move as a whole, with the start of its block."""
        self._delay(0, delay)
        self.asked = {point: time + delay for point, time in self.asked.items()}

    def publish(self) -> bool:
        """Let the points that it has yet to pass be `reported` at their times. Returns whether one moved."""
        times = self._cut_short() if self.contenders else self.performed_times()
        if times != self.reported and (self.passed or max(times) >= HORIZON):
            times = [
                *self.reported[: self.passed],
                *(time if time < HORIZON else UNKNOWN for time in times[self.passed :]),
            ]
        return self._report_at(times)

    def _report_at(self, times: Sequence[int]) -> bool:
        moved, self.reported = times != self.reported, times
        if moved and self._pegs:
            for peg, time in zip(self._pegs.values(), times, strict=True):
                peg.move(time)
        return moved

    def _cut_short(self) -> Sequence[int]:
        """The performed times, cut where a contender takes the body over for good."""
        times = list(self.performed_times())
        if not self.claim or self.claim.finishes or (self.has_no_end and "relax" in self.places):
            return times
        first, last = self.core
        successors = [r for r in self.contenders if r.alive and r.core[0] > first and r.times[-1] >= self.times[-1]]
        if successors:
            kept = max(last, times[self.places[self.claim.last]])
            if self.arrives_by and any(each.arrives_by and each.core[0] < last for each in successors):
                kept = min(kept, times[self.places[self.peaks[1]]] + FOLLOW_THROUGH)
            takeover = max(kept, min(each.times[0] for each in successors))
            for index in range(1, len(times)):
                if self.is_free(index):
                    times[index] = max(times[index - 1], min(times[index], takeover))
        return times

    # Sharing the body.

    def take_parts(self, parts: frozenset[str], *, uncontested: bool = True) -> None:
        """Use this choice of its claim. If it is `uncontested`, all earlier conflicts are over."""
        self.parts = parts
        if uncontested:
            self.contenders, self.loses_to = (), None

    def add_contender(self, contender: "TimedUnit") -> None:
        if contender not in self.contenders:
            self.contenders = [*self.contenders, contender]

    def lose_to(self, winner: "TimedUnit") -> None:
        self.loses_to = winner

    # Playing.

    def pass_point(self) -> None:
        self.passed += 1
        if self.passed == len(self.points):
            self.finished, self.has_no_end = True, False

    def pass_word(self) -> None:
        self.words_begun += 1

    def fix_parameters(self) -> None:
        """Let no behavior change them."""
        self.parameters = {}

    def set_ramp(self, name: str, ramp: Ramp) -> None:
        """Let a parameter follow this ramp, in place of any earlier one."""
        self.ramps = {**self.ramps, name: ramp}

    def pause(self, at: int) -> None:
        """Make its points from `at` on unknown. A movement under way is finished, unless its end is anchored."""
        count = len(self.points)
        first = last = next((index for index in range(self.passed, count) if self.times[index] >= at), count)
        while 0 < last < count and self.phases[last - 1].role in MOVING:
            last += 1
        index = last if self.anchored.isdisjoint(set(self.points[first:last]) - {"end"}) else first
        if index < count:
            self.paused_from = index
            if self.rigid and index:
                self.pauses = [*self.pauses, (self.played_by(at), UNKNOWN)]
            self._delay(index, UNKNOWN)

    def resume(self, length: int) -> None:
        """Give the points that wait their times, now that the pause's length is known."""
        index, self.paused_from = self.paused_from, None
        if index is None:
            return
        self._delay(index, length - UNKNOWN)
        if self.rigid and index:
            *earlier, (at, _) = self.pauses
            self.pauses = [*earlier, (at, length)] if length else earlier
            longer = fixed_phase(self.phases[index - 1].preferred + length)
            self.set_phases([*self.phases[: index - 1], longer, *self.phases[index:]])

    def _delay(self, index: int, delay: int) -> None:
        self.set_times([*self.times[:index], *[time + delay for time in self.times[index:]]])

    def stop(self, now: int) -> None:
        """Break it off: `relax` and `end` are now, and the points between are skipped."""
        skipped, times = self.points[self.passed :], list(self.reported)
        for place, point in enumerate(skipped, self.passed):
            if point in ("relax", "end") or not is_known(times[place]):
                times[place] = now
        self._report_at(times)
        self.asked = {point: time for point, time in self.asked.items() if point not in skipped}
        if self.passed:
            self.on_stop(now)
        self.passed, self.parts, self.stops = len(self.points), frozenset(), ()
        self.finished, self.has_no_end = True, False

    def retire(self) -> None:
        """It has left its block, or the block has ended."""
        self.alive, self.contenders, self.stops, self.loses_to = False, (), (), None


@lru_cache(maxsize=32)
def _places(points: tuple[str, ...]) -> Mapping[str, int]:
    return {point: index for index, point in enumerate(points)}
