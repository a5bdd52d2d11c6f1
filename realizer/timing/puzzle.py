"""What a scheduler is asked, and what it answers. Times are microseconds since the block's start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple, Protocol

from realizer.timing.phases import Phrase


class Firmness(IntEnum):
    """The order in which rules are let in. All but HARD are kept as nearly as can be, and cost nothing."""

    HARD = auto()
    LEADING = auto()
    """Ties speech to a peg outside the block. It comes even before the least durations of limbs."""
    INNER = auto()
    OUTER = auto()


class Term(NamedTuple):
    """A time: `offset` after a behavior's sync point or, with no behavior, after the block's start."""

    behavior: str | None
    point: str
    offset: int


class Tie(NamedTuple):
    """`late` is at `early`; or, unless `exact`, after it."""

    early: Term
    late: Term
    exact: bool


@dataclass(eq=False, slots=True)
class Rule:
    """One constraint of the author's. It is kept or dropped as a whole."""

    ties: Sequence[Tie]
    owner: str | None = None
    """The behavior that has it as an attribute, and goes with it if it cannot be kept."""
    required: bool = False
    firmness: Firmness = Firmness.HARD

    @property
    def terms(self) -> list[Term]:
        """Both sides of every tie."""
        return [term for tie in self.ties for term in (tie.early, tie.late)]


@dataclass(frozen=True, slots=True)
class Puzzle:
    """The behaviors of one block, in document order, and the rules between them."""

    phrases: Mapping[str, Phrase]
    rules: Sequence[Rule]
    passed: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """For a block that is playing: when each behavior's first points were performed."""
    least: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """How short INNER and OUTER rules may make each phase of a behavior."""
    now: int = 0
    """No other point may lie before this."""


@dataclass(frozen=True, slots=True)
class Contradiction:
    """A rule that cannot hold beside these rules and the order and length of these behaviors."""

    rule: Rule
    rules: tuple[Rule, ...]
    behaviors: tuple[str, ...]
    miss: int
    """By how much."""
    leeway: int
    """How much of that is owed to least durations."""
    too_early: bool
    """Whether something would have to begin before the block does."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """The time of every point of every behavior that was kept, and why the others were not."""

    times: Mapping[str, Sequence[int]]
    contradictions: Sequence[Contradiction]


class Scheduler(Protocol):
    """Solves a block. It knows no modality."""

    def schedule(self, puzzle: Puzzle) -> Schedule:
        """Times that keep every rule that can be kept."""
        ...
