"""`<wait>`: time passes, and other behaviors can be tied to it."""

from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.timing.phases import Phase, Phrase, Role


class WaitPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        timed = "duration" in behavior.attributes
        phase = Phase.lasting(Role.FIXED, behavior.number("duration")) if timed else Phase.lasting(Role.HOLD, 0)
        self.phrase = Phrase(SPAN_POINTS, (phase,))

    def validate(self) -> str | None:
        if not self.phrase.rigid and "end" not in self.slot.anchored:
            return "a <wait> needs a duration or an end"
        return super().validate()
