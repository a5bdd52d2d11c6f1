"""What a world hands back."""

from dataclasses import dataclass

from realizer.bml.feedback import Feedback, PredictionFeedback, WarningFeedback
from realizer.body.frame import Frame


@dataclass(frozen=True, slots=True)
class Receipt:
    """A block has been planned. All of this is also in the next tick's feedback."""

    id: str
    prediction: PredictionFeedback
    warnings: list[WarningFeedback]


@dataclass(slots=True)
class Tick:
    """One step of a world. Later steps do not change it."""

    time: float
    """Seconds since the world began."""
    feedback: list[Feedback]
    """All that has happened since the tick before, in order."""
    frames: dict[str, Frame]
    """By character id."""
