"""Behaviors that act on other blocks: `<bmla:interrupt>` and `<bmla:activate>`. Each happens at its start."""

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.timing.phases import Phase, Phrase, Role

INSTANT = Phrase(SPAN_POINTS, (Phase.lasting(Role.FIXED, 0),))


class InterruptPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.phrase, self._blocks, self._target = INSTANT, context.blocks, behavior.string("target")
        own = self._target == context.block.id
        slots = {} if own else context.blocks.behaviors_of(self._target)
        names = [other.id for other in context.block.behaviors if other is not behavior] if own else list(slots)
        include, exclude = behavior.names("include"), behavior.names("exclude")
        for name in (*include, *exclude):
            if name not in names and (names or own):
                raise RealizerError(f"in '{self._target}': {unknown('behavior', name, names)}")
        self._names = [name for name in include or names if name not in exclude]
        self._whole = len(self._names) == len(names)
        self.stops = [slots[name].slot for name in self._names if name in slots]

    def begin(self, now: int) -> None:
        self._blocks.interrupt_behaviors(self._target, None if self._whole else self._names, now)


class ActivatePlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.phrase, self._blocks = INSTANT, context.blocks

    def begin(self, now: int) -> None:
        """The block is looked up only now, so it may be sent after this one."""
        self._blocks.activate(self.behavior.string("target"), now)
