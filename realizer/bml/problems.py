"""What can be wrong with a block, and how much of it is lost."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, NoReturn

from realizer.base.errors import RealizerError
from realizer.base.limits import limits

Dropped = Literal["constraint", "behavior", "block"] | None
REFUSED = "; it is required, so the block is refused"
_COSTS = ("block", "behavior", "constraint", None)


class WarningType(StrEnum):
    """The warning types of BML 1.0."""

    PARSING_FAILURE = "PARSING_FAILURE"
    NO_SUCH_TARGET = "NO_SUCH_TARGET"
    IMPOSSIBLE_TO_SCHEDULE = "IMPOSSIBLE_TO_SCHEDULE"
    BEHAVIOR_TYPE_NOT_SUPPORTED = "BEHAVIOR_TYPE_NOT_SUPPORTED"
    CUSTOM_BEHAVIOUR_NOT_SUPPORTED = "CUSTOM_BEHAVIOUR_NOT_SUPPORTED"
    CUSTOM_ATTRIBUTE_NOT_SUPPORTED = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
    CANNOT_CREATE_BEHAVIOR = "CANNOT_CREATE_BEHAVIOR"


class Refusal(StrEnum):
    """Why a whole block was refused, as far as a sender can act on it."""

    UNREADABLE = "unreadable"
    ID_IN_USE = "id in use"
    TOO_LARGE = "too large"
    TOO_MANY = "too many"
    IMPOSSIBLE = "impossible"


REFUSAL_STATUSES = {
    Refusal.UNREADABLE: 400,
    Refusal.ID_IN_USE: 409,
    Refusal.TOO_LARGE: 413,
    Refusal.IMPOSSIBLE: 422,
    Refusal.TOO_MANY: 429,
}
"""As HTTP says it."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault, with its place and what it cost."""

    warning: WarningType
    message: str
    line: int | None
    behavior: str | None = None
    dropped: Dropped = None


class BmlError(RealizerError):
    """A block was refused: nothing of it is performed."""

    def __init__(self, problems: "Problems", refusal: Refusal) -> None:
        cause = problems.found[-1]
        super().__init__(cause.message, line=cause.line)
        self.warning = cause.warning
        self.refusal = refusal
        self.problems = problems


@dataclass
class Problems:
    """The faults of one block, gathered from parsing to scheduling."""

    block_id: str = ""
    character_id: str | None = None
    found: list[Problem] = field(default_factory=list)

    @property
    def reported(self) -> list[Problem]:
        """The faults to warn of, in their order. Of too many, the costliest are kept, and one more counts the rest."""
        if len(self.found) <= limits().warnings_of_block:
            return self.found
        ranked = sorted(range(len(self.found)), key=lambda place: _COSTS.index(self.found[place].dropped))
        room = limits().warnings_of_block - 1
        kept = [self.found[place] for place in sorted(ranked[:room])]
        left = [self.found[place] for place in sorted(ranked[room:])]
        behaviors, constraints = (sum(p.dropped == cost for p in left) for cost in ("behavior", "constraint"))
        cost = f"they drop {behaviors} behaviors and {constraints} constraints"
        rest = Problem(left[0].warning, f"{len(left)} more faults are not listed; {cost}", left[0].line)
        return [*kept[:-1], rest, kept[-1]] if kept[-1].dropped == "block" else [*kept, rest]

    def add(self, problem: Problem, *, required: bool = False) -> None:
        """Note a fault. One that drops something `required` refuses the block, as does one too many."""
        if required and problem.dropped:
            self.refuse(replace(problem, message=problem.message + REFUSED))
        if len(self.found) >= limits().faults_in_block:
            message = f"a block may have at most {limits().faults_in_block} faults"
            self.refuse(Problem(WarningType.PARSING_FAILURE, message, problem.line), Refusal.TOO_LARGE)
        self.found.append(problem)

    def warn(self, warning: WarningType, message: str, line: int, behavior: str | None = None) -> None:
        """Note a fault that drops nothing."""
        self.add(Problem(warning, message, line, behavior))

    def refuse(self, problem: Problem, refusal: Refusal = Refusal.IMPOSSIBLE) -> NoReturn:
        """Refuse the block because of `problem`."""
        self.found.append(replace(problem, dropped="block"))
        raise BmlError(self, refusal)

    def refuse_if_emptied(self, behaviors_left: int) -> None:
        """Refuse the block if it had behaviors and has lost them all."""
        losses = [problem for problem in self.found if problem.dropped == "behavior"]
        if losses and not behaviors_left:
            self.found.remove(losses[0])
            self.refuse(losses[0])
