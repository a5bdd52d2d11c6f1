"""`<realizer:event>`: a message for the sender, told at a moment of the performance and never acted on."""

from realizer.bml.model import Behavior
from realizer.planners.context import Context
from realizer.planners.control import INSTANT
from realizer.planners.planner import Planner


class EventPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.phrase = INSTANT
