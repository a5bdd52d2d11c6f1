"""What can be wrong with a block, and how much of it is lost."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, NoReturn

from realizer.base.errors import RealizerError

Dropped = Literal["constraint", "behavior", "block"] | None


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

    def add(self, problem: Problem, *, required: bool = False) -> None:
        """Note a fault. One that drops something `required` refuses the block."""
        if required and problem.dropped:
            self.refuse(replace(problem, message=f"{problem.message}; it is required, so the block is refused"))
        self.found.append(problem)

    def refuse(self, problem: Problem, refusal: Refusal = Refusal.IMPOSSIBLE) -> NoReturn:
        """Give up the block because of `problem`."""
        self.found.append(replace(problem, dropped="block"))
        raise BmlError(self, refusal)

    def refuse_if_emptied(self, behaviors_left: int) -> None:
        """Give up the block if it had behaviors and has lost them all."""
        losses = [problem for problem in self.found if problem.dropped == "behavior"]
        if losses and not behaviors_left:
            self.found.remove(losses[0])
            self.refuse(losses[0])
