"""A block's plan as feedback."""

from dataclasses import replace

from realizer.bml.feedback import PredictionFeedback, Status
from realizer.engine.outbox import Outbox
from realizer.engine.planning import BlockPlan
from realizer.timing.clock import is_known, seconds


class Forecast:
    """Sends a block's prediction whenever it differs from the one before."""

    def __init__(self, plan: BlockPlan, character_id: str) -> None:
        self._timeline = plan.timeline
        tied = (link.source for link in plan.timeline.links if link.relation == "synchronize")
        named = ([":".join(point.path) for point in constraint.points if point.path] for constraint in tied)
        self.latest = PredictionFeedback(
            character_id=character_id,
            id=plan.block.id,
            status=Status.IN_PREP,
            kinds={name: planner.behavior.kind for name, planner in plan.planners.items()},
            links=[points for points in named if len(points) > 1],
        )

    def send(self, status: Status, outbox: Outbox) -> None:
        """Predict the timeline as it is now."""
        timeline = self._timeline
        start = timeline.start.time
        behaviors = {}
        for name, slot in timeline.slots.items():
            # While the block has no start, its pegs have no time, but its points still have their distances.
            times = [peg.time for peg in slot.pegs.values()] if is_known(start) else slot.times
            behaviors[name] = {point: seconds(time - start) for point, time in zip(slot.pegs, times, strict=True)}
        prediction = replace(
            self.latest,
            status=status,
            global_start=seconds(start),
            global_end=seconds(timeline.end.time),
            behaviors=behaviors,
        )
        if prediction != self.latest:
            self.latest = outbox.send(prediction)
