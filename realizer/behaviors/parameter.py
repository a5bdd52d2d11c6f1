"""`<bmla:parametervaluechange>` and `<bmlt:setparameter>`: a parameter of another behavior changes. No time moves."""

from dataclasses import dataclass, replace

from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError, unknown
from realizer.behaviors.context import Blocks, PlanningContext
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.timing.pegs import SECOND, seconds_or_never
from realizer.timing.phases import Role, phase
from realizer.timing.ramp import CURVES, Ramp
from realizer.timing.unit import TimedUnit


@dataclass(eq=False, kw_only=True)
class TimedParameterUnit(TimedUnit):
    """From its start to its end, the parameter `changes` of the unit `target` goes from `initial` to `final`."""

    blocks: Blocks
    target: TimedUnit | None
    """None if that had ended by the time of planning."""
    changes: str
    initial: float | None
    """None for whatever it is at the start."""
    final: float
    curve: str
    _ramp: Ramp | None = None

    @property
    def has_lost_its_target(self) -> bool:
        """Whether it is still under way, though what it changes has ended."""
        return self.playing and (self.target is None or self.target.finished)

    def on_start(self, now: int) -> None:
        if self.target:
            time = now / SECOND
            initial = self.target.parameter(self.changes, time) if self.initial is None else self.initial
            self._set(Ramp(time, seconds_or_never(self.times[-1]), initial, self.final, CURVES[self.curve]))

    def on_retime(self, now: int) -> None:
        if self._ramp and self._ramp.end != (end := seconds_or_never(self.times[-1])):
            self._set(replace(self._ramp, start=now / SECOND, end=end, initial=self._ramp(now / SECOND)))

    def on_stop(self, now: int) -> None:
        if self._ramp:
            value = self._ramp(now / SECOND)
            self._set(Ramp(now / SECOND, now / SECOND, value, value))

    def _set(self, ramp: Ramp) -> None:
        """Put a ramp that starts now on the target, with no jump, unless a later change has taken over."""
        target = self.target
        if target is None or (self._ramp and target.ramps.get(self.changes) is not self._ramp):
            return
        if isinstance(target, TimedMotionUnit) and (motor := self.blocks.motor_of(target.block_id)):
            motor.set_ramp(target, self.changes, ramp)
        else:
            target.set_ramp(self.changes, ramp)
        self._ramp = ramp


def plan_parameter_change(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    if behavior.kind == "bmlt:setparameter":
        curve, *ends = map(behavior.attributes.get, ("curve", "startvalue", "endvalue"))
    elif len(behavior.parts) == 1:
        curve, *ends = map(behavior.parts[0].attributes.get, ("type", "initialValue", "targetValue"))
    else:
        raise RealizerError(f"<{behavior.kind}> needs one <bmla:trajectory>")
    values, notes = [float(value) for value in ends if value is not None], []
    name, target = behavior.string("paramId") or behavior.string("parameter"), _find(behavior.string("target"), context)
    if target:
        if name not in target.parameters:
            raise RealizerError(f"'{behavior.string('target')}' has an {unknown('parameter', name, target.parameters)}")
        for index, value in enumerate(values):
            if (most := target.parameter_limit) is not None and not 0 <= value <= most:
                values[index] = min(max(value, 0), most)
                notes.append(f"{name} goes from 0 to {most:g}, so {value:g} is taken as {values[index]:g}")
            if isinstance(target, TimedMotionUnit):
                target.check_parameter(name, values[index])
    return TimedParameterUnit(
        behavior,
        SPAN_POINTS,
        (phase(Role.HOLD, 0),),
        notes=notes,
        blocks=context.blocks,
        target=target,
        changes=name,
        initial=values[0] if len(values) == 2 else None,
        final=values[-1],
        curve=str(curve),
    )


def _find(target: str, context: PlanningContext) -> TimedUnit | None:
    """The unit of `block:behavior`, or of `behavior` here or in a running block. None if its block has ended."""
    block, _, name = (part.strip() for part in target.rpartition(":"))
    if not block and name not in context.planned:
        block = context.blocks.block_with(name) or ""
    if block in ("", context.block.id):
        if name not in context.planned:
            raise RealizerError(unknown("behavior", name, context.planned))
        return context.planned[name]
    units = {unit.name: unit for unit in context.blocks.units_of(block)}
    if units and name not in units:
        raise RealizerError(f"in '{block}': {unknown('behavior', name, units)}")
    return units.get(name)


PARAMETER_CHANGES = ("bmla:parametervaluechange", "bmlt:setparameter")
PLANNERS = dict.fromkeys(PARAMETER_CHANGES, plan_parameter_change)
