"""Anticipators: named pegs that follow predictions about the world outside. `now` is the world's time [µs]."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any, Protocol

from realizer.base.errors import NotFoundError, RealizerError, TooManyError, unknown
from realizer.base.limits import limits
from realizer.base.plugins import FAILURES
from realizer.timing.pegs import SECOND, UNKNOWN, TimePeg, is_known, micros

Points = Mapping[str, float | None]
"""Times on the world's clock [s]. None: it is expected, but nobody knows when."""


class Anticipator(Protocol):
    """It may also have `observe(event, time)`, which gets what is fed to it."""

    def predict(self, now: float) -> Points:
        """When its points will be, or were. It is asked every tick."""
        ...


class AnticipatedPegs:
    """One anticipator's points. A peg is made when a block first refers to one, so there may be points without end."""

    def __init__(self) -> None:
        self.source: Anticipator | None = None
        """What predicts the points, unless they are set by hand."""
        self.points: Points = {}
        self._pegs: dict[str, TimePeg] = {}

    def peg(self, name: str, now: int) -> TimePeg:
        """The peg of a point."""
        if name not in self._pegs:
            if name not in self.points:
                raise RealizerError(unknown("point of the anticipator", name, self.points))
            self._pegs[name] = TimePeg(_checked(name, self.points[name], now))
        return self._pegs[name]

    def listed(self) -> dict[str, float | None]:
        """Its points as plain numbers [s]. A source's are only checked once a block refers to them."""
        times = {str(name): time if isinstance(time, Real) else math.nan for name, time in self.points.items()}
        return {name: float(time) if math.isfinite(time) else None for name, time in times.items()}

    def set(self, points: Points, now: int) -> None:
        """Create or move these points, and leave the others. Where there are too many, passed ones are forgotten."""
        for name, time in points.items():
            _checked(name, time, now)
        merged, most = {**self.points, **points}, limits().anticipator_points
        if len(merged) > most:
            others = [(name, time) for name, time in merged.items() if name not in points]
            passed = [name for name, time in others if time is not None and micros(time) < now]
            for name in passed[: len(merged) - most]:
                del merged[name]
        if len(merged) > most:
            raise RealizerError(f"an anticipator may have at most {most} points that are to come")
        self.follow(merged, now)

    def follow(self, points: Points, now: int) -> bool:
        """Take these as all the points. A peg whose point is not among them stays. Returns whether one moved."""
        self.points = points
        self._pegs = {name: peg for name, peg in self._pegs.items() if peg.followers}
        moved = False
        for name, peg in self._pegs.items():
            time = _checked(name, points[name], now) if name in points else peg.time
            if peg.time <= now < time:
                for follower in list(peg.followers):
                    follower.detach(peg)
            moved |= peg.move(time)
        return moved

    def release(self, now: int) -> None:
        """No more predictions will come: what waits for an unknown time waits no longer."""
        self.source, self.points = None, {}
        for peg in self._pegs.values():
            if not is_known(peg.time):
                peg.move(now)


def check_source(source: object) -> None:
    """Raise unless it can predict."""
    if isinstance(source, type):
        raise RealizerError(f"give an anticipator as an object, {source.__name__}(), and not as its class")
    if not callable(getattr(source, "predict", None)):
        raise RealizerError(f"an anticipator needs a method predict(now), which {type(source).__name__} lacks")


class Anticipators:
    """A world's anticipators. One that raises or exits is switched off, and `warn` gets its name and the message."""

    def __init__(self, warn: Callable[[str, str], None]) -> None:
        self.by_id: dict[str, AnticipatedPegs] = {}
        self._warn = warn

    @property
    def are_polled(self) -> bool:
        """Whether any has to be asked in every frame."""
        sources = (pegs.source for pegs in self.by_id.values())
        return any(source is not None and not getattr(source, "waits_for_sound", False) for source in sources)

    def peg(self, name: str, point: str, now: int) -> TimePeg:
        """The peg that `anticipators:name:point` means."""
        pegs = self._find(name)
        try:
            return pegs.peg(point, now)
        except RealizerError:
            raise
        except FAILURES as error:
            self._switch_off(name, error, now)
            raise RealizerError(f"the anticipator '{name}' is switched off") from None

    def set_points(self, name: str, points: Points, now: int) -> None:
        """Create or move points by hand."""
        pegs = self.by_id.get(name) or AnticipatedPegs()
        if pegs.source is not None:
            raise RealizerError(f"the anticipator '{name}' makes its own predictions; feed it observations instead")
        self._check_room(name)
        pegs.set(points, now)
        self.by_id[name] = pegs

    def add(self, name: str, source: Anticipator, now: int) -> None:
        """Let `source` predict under this name. What already refers to the name follows it."""
        check_source(source)
        self._check_room(name)
        self.by_id.setdefault(name, AnticipatedPegs()).source = source
        self._ask(name, now, now)

    def observe(self, name: str, event: Mapping[str, Any], time: int, now: int) -> None:
        """Tell an anticipator of something that happened at `time`."""
        observe = getattr(self._find(name).source, "observe", None)
        if observe is None:
            raise RealizerError(f"the anticipator '{name}' takes no observations")
        self._feed(name, partial(observe, event, time / SECOND), now)

    def source(self, name: str) -> Anticipator | None:
        """What predicts under this name, if anything does."""
        return self.by_id[name].source if name in self.by_id else None

    def hear(self, name: str, samples: object, sample_rate: int, end: float, now: int) -> None:
        """Give sound that ends at `end` [s] to one that has a method `hear`."""
        source: Any = self.source(name)
        self._feed(name, partial(source.hear, samples, sample_rate, end), now)

    def check_listens(self, name: str) -> None:
        """Raise unless an anticipator can be told of a voice."""
        if not hasattr(self._find(name).source, "observe"):
            raise RealizerError(f"the anticipator '{name}' takes no observations; add one of the kind turn-end")

    def remove(self, name: str, now: int) -> None:
        """Forget an anticipator. Its known times hold, and what waits for an unknown one goes ahead."""
        self._find(name).release(now)
        del self.by_id[name]

    def ask(self, name: str, now: int) -> bool:
        """Take the predictions of one that has changed between frames. Returns whether a peg may have moved."""
        return self._ask(name, now, now)

    def ask_all(self, time: int, now: int) -> bool:
        """Take the predictions for the frame that ends at `time`. Returns whether a peg may have moved."""
        return sum(self._ask(name, time, now) for name in self.by_id) > 0

    def _feed(self, name: str, feed: Callable[[], object], now: int) -> None:
        try:
            feed()
        except RealizerError:
            raise
        except FAILURES as error:
            self._switch_off(name, error, now)
        self._ask(name, now, now)

    def _ask(self, name: str, time: int, now: int) -> bool:
        pegs = self.by_id[name]
        if pegs.source is None:
            return False
        try:
            points = pegs.source.predict(time / SECOND)
            if not isinstance(points, Mapping):
                raise TypeError(f"predict() gave {type(points).__name__}, not a mapping of names to times")
            return pegs.follow(points, now)
        except FAILURES as error:
            self._switch_off(name, error, now)
            return True

    def _switch_off(self, name: str, error: BaseException, now: int) -> None:
        self.by_id[name].release(now)
        self._warn(name, f"the anticipator '{name}' is switched off: {type(error).__name__}: {error}")

    def _find(self, name: str) -> AnticipatedPegs:
        if name not in self.by_id:
            raise NotFoundError(unknown("anticipator", name, self.by_id))
        return self.by_id[name]

    def _check_room(self, name: str) -> None:
        if not 0 < len(name) <= limits().id_characters or ":" in name:
            raise RealizerError(
                f"an anticipator needs an id of 1 to {limits().id_characters} characters, with no colon"
            )
        if name not in self.by_id and len(self.by_id) >= limits().anticipators_in_world:
            raise TooManyError(f"a world may have at most {limits().anticipators_in_world} anticipators")


def _checked(name: object, time: object, now: int) -> int:
    if not isinstance(name, str) or not 0 < len(name) <= limits().id_characters or ":" in name:
        raise RealizerError(f"a point needs a name of 1 to {limits().id_characters} characters, with no colon")
    if time is None:
        return UNKNOWN
    if isinstance(time, bool) or not isinstance(time, Real) or not math.isfinite(time):
        raise RealizerError(f"the time of '{name}' must be a number of seconds, or none")
    if abs(float(time) - now / SECOND) > limits().anticipated_seconds:
        far = f"over {limits().anticipated_seconds} s from the world's, {now / SECOND:.3f}"
        raise RealizerError(f"the time of '{name}' is {far}; it counts from 0")
    return micros(float(time))
