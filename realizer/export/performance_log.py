"""What was performed when, gathered from feedback, and the moments of it that are worth a picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from realizer.bml.feedback import Feedback, PredictionFeedback, SyncPointProgress, WordProgress

_PEAKS = ("stroke", "attackPeak")
_LESSER = ("start", "ready", "strokeStart", "strokeEnd", "relax", "end")
_COINCIDING = 0.02
"""Sync points this close share a picture [s]."""


@dataclass
class PerformedBehavior:
    """One behavior, with its sync points and words in the world's time [s]."""

    block: str
    name: str
    kind: str
    points: dict[str, float] = field(default_factory=dict)
    words: list[tuple[float, str]] = field(default_factory=list)

    def rank(self, point: str) -> int:
        """How much a point tells: 0 for the peak and an author's own points, more for the lesser ones."""
        if point not in _LESSER or (point == "ready" and self.points.keys().isdisjoint(_PEAKS)):
            return 0
        return 2 if point in ("start", "end") else 1


@dataclass(frozen=True)
class Moment:
    """A time [s], and the sync points there with the most telling first."""

    time: float
    labels: tuple[str, ...]
    rank: int


def performed_behaviors(feedback: Iterable[Feedback]) -> list[PerformedBehavior]:
    """The behaviors that began, in the order of their blocks."""
    found: list[PerformedBehavior] = []
    running: dict[str, PerformedBehavior] = {}
    for message in feedback:
        if isinstance(message, PredictionFeedback):
            for name, kind in message.kinds.items():
                if f"{message.id}:{name}" not in running:
                    running[f"{message.id}:{name}"] = PerformedBehavior(message.id, name, kind)
                    found.append(running[f"{message.id}:{name}"])
        elif isinstance(message, WordProgress) and message.id in running:
            running[message.id].words.append((message.global_time, message.word))
        elif isinstance(message, SyncPointProgress):
            behavior, _, point = message.id.rpartition(":")
            if behavior in running:
                running[behavior].points[point] = message.global_time
                if point == "end":  # Its id is free for a later block.
                    del running[behavior]
    return [behavior for behavior in found if behavior.points]


def label_of(behavior: PerformedBehavior, among: Sequence[PerformedBehavior]) -> str:
    """A behavior's id, with its block's where there are several blocks."""
    several = any(other.block != behavior.block for other in among)
    return f"{behavior.block}:{behavior.name}" if several else behavior.name


def main_moments(behaviors: Sequence[PerformedBehavior], most: int) -> list[Moment]:
    """At most `most` moments in order: the most telling points, and among equals those furthest apart."""
    groups: list[list[tuple[float, int, str]]] = []
    for time, rank, label in sorted(
        (time, behavior.rank(point), f"{label}:{point}")
        for behavior in behaviors
        for label in [label_of(behavior, behaviors)]
        for point, time in behavior.points.items()
    ):
        if not groups or time - groups[-1][0][0] > _COINCIDING:
            groups.append([])
        groups[-1].append((time, rank, label))
    ranked = [sorted(group, key=lambda point: point[1]) for group in groups]
    left = [Moment(group[0][0], tuple(label for _, _, label in group), group[0][1]) for group in ranked]
    chosen: list[Moment] = []

    def merit(moment: Moment) -> tuple[int, float]:
        gap = min((abs(moment.time - other.time) for other in chosen), default=0.0)
        return -moment.rank, gap

    while left and len(chosen) < most:
        chosen.append(max(left, key=merit))
        left.remove(chosen[-1])
    return sorted(chosen, key=lambda moment: moment.time)
