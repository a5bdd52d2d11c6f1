"""`<bmla:parametervaluechange>` and `<bmlt:setparameter>`: a dial of another behavior is turned. No time moves."""

from dataclasses import replace

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.planners.context import Context
from realizer.planners.planner import Planner, seconds_or_never
from realizer.player.dials import Ramp
from realizer.timing.clock import SECOND
from realizer.timing.phases import Phase, Phrase, Role


class ParameterPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.phrase, self._blocks = Phrase(SPAN_POINTS, (Phase.lasting(Role.HOLD, 0),)), context.blocks
        if behavior.kind == "bmlt:setparameter":
            source, keys = behavior.attributes, ("curve", "startvalue", "endvalue")
        elif len(behavior.parts) == 1:
            source, keys = behavior.parts[0].attributes, ("type", "initialValue", "targetValue")
        else:
            raise RealizerError(f"<{behavior.kind}> needs one <bmla:trajectory>")
        self._name = behavior.string("paramId") or behavior.string("parameter")
        self._curve, self._final = str(source[keys[0]]), float(source[keys[2]])
        self._initial = float(source[keys[1]]) if keys[1] in source else None
        self._ramp: Ramp | None = None
        self._block, self.target = _find(behavior.string("target"), context)
        if self.target is not None:
            if self._name not in self.target.dials.values:
                name = behavior.string("target")
                raise RealizerError(f"'{name}' has an {unknown('parameter', self._name, self.target.dials.values)}")
            self._initial = None if self._initial is None else self._within(self._initial, self.target.dials.most)
            self._final = self._within(self._final, self.target.dials.most)
            for value in {self._final, self._final if self._initial is None else self._initial}:
                self.target.try_value(self._name, value)

    def _within(self, value: float, most: float | None) -> float:
        kept = value if most is None else min(max(value, 0), most)
        if kept != value:
            self.notes.append(f"{self._name} goes from 0 to {most:g}, so {value:g} is taken as {kept:g}")
        return kept

    @property
    def has_lost_its_target(self) -> bool:
        """Whether it is still under way, though what it changes has ended."""
        return self.slot.passed == 1 and (self.target is None or self.target.slot.finished)

    @property
    def _end(self) -> float:
        return seconds_or_never(self.slot.times[-1])

    def begin(self, now: int) -> None:
        if self.target is not None:
            initial = self.target.dials.at(self._name, now / SECOND) if self._initial is None else self._initial
            self._turn(Ramp(now / SECOND, self._end, initial, self._final, self._curve), now)

    def retimed(self, now: int) -> None:
        if self._ramp and self._ramp.end != self._end:
            time = now / SECOND
            self._steer(replace(self._ramp, start=time, end=self._end, initial=self._ramp(time)), now)

    def stopped(self, now: int) -> None:
        if self._ramp:
            time = now / SECOND
            self._steer(Ramp(time, time, self._ramp(time), self._ramp(time)), now)

    def _steer(self, ramp: Ramp, now: int) -> None:
        """Change course, unless a later change has taken the dial over."""
        if self.target is not None and self.target.dials.ramps.get(self._name) is self._ramp:
            self._turn(ramp, now)

    def _turn(self, ramp: Ramp, now: int) -> None:
        assert self.target is not None
        with self._blocks.changing(self._block, now, needed=bool(self.target.clips)):
            self.target.dials.ramps[self._name] = self._ramp = ramp


def _find(target: str, context: Context) -> tuple[str, Planner | None]:
    """The block and planner of `block:behavior`, or of `behavior` here or in a running block. None if it has ended."""
    block, _, name = (part.strip() for part in target.rpartition(":"))
    if block == context.block.id or (not block and name in context.planned):
        if name not in context.planned:
            raise RealizerError(unknown("behavior", name, context.planned))
        return context.block.id, context.planned[name]
    block = block or context.blocks.block_with(name) or ""
    if not block:
        raise RealizerError(unknown("behavior", name, context.planned))
    behaviors = context.blocks.behaviors_of(block)
    if behaviors and name not in behaviors:
        raise RealizerError(f"in '{block}': {unknown('behavior', name, behaviors)}")
    return block, behaviors[name] if behaviors else None
