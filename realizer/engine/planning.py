"""From a parsed block to timed units with their times, dropping what cannot be done and saying why."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from realizer.base.errors import RealizerError
from realizer.behaviors.context import PlanningContext, PlanningError
from realizer.behaviors.parameter import PARAMETER_CHANGES
from realizer.behaviors.planners import plan_behavior
from realizer.behaviors.speech import TimedSpeechUnit
from realizer.bml.model import Behavior, Block, SyncConstraint
from realizer.bml.problems import Dropped, Problem, Problems, WarningType
from realizer.engine.references import Referents, Resolver
from realizer.timing.claims import OthersSince, share_body
from realizer.timing.constraint import Constraint, Contradiction
from realizer.timing.pegs import SECOND, is_known
from realizer.timing.phases import MOVING
from realizer.timing.scheduler import Scheduler
from realizer.timing.unit import TimedUnit

IMPOSSIBLE = WarningType.IMPOSSIBLE_TO_SCHEDULE
_PART_NAMES = {"l_arm": "left arm", "r_arm": "right arm"}
_MOST_NAMED = 6


class SchedulingContext(NamedTuple):
    """What a block finds when it is planned. Times are the world's [µs]."""

    id: str
    """That of the scheduled block which its units will join."""
    start: int
    now: int
    scheduler: Scheduler
    others: OthersSince
    """The units that it has to share the body with."""
    replaces: Mapping[str, Sequence[TimedUnit]]
    """Those of them that its behavior of the same id replaces."""
    referents: Referents


class ScheduledUnits(NamedTuple):
    """Units with their times, in the document's order, and the constraints that were kept."""

    units: list[TimedUnit]
    constraints: list[Constraint]
    start: int
    voice_failed: bool


def plan_block(context: PlanningContext, problems: Problems, scheduling: SchedulingContext) -> ScheduledUnits:
    """Plan the context's block. That changes nothing in the world; it raises `BmlError` if the block is refused."""
    block, voice_failed = context.block, False
    for behavior in sorted(block.behaviors, key=lambda behavior: behavior.kind in PARAMETER_CHANGES):
        if unit := _plan_forms(behavior, context, problems):
            unit.join(scheduling.id, scheduling.replaces.get(behavior.id, ()))
            context.planned[behavior.id] = unit
        else:
            voice_failed |= behavior.forms[-1].kind == "speech"
    units = [context.planned[behavior.id] for behavior in block.behaviors if behavior.id in context.planned]
    problems.refuse_if_emptied(len(units))
    constraints = Resolver(units, problems, scheduling.referents).resolve(_written_constraints(block, units))
    while _schedule_or_drop(units, constraints, problems, scheduling):
        problems.refuse_if_emptied(len(units))
    for unit in units:
        if warning := unit.timing_warning():
            problems.add(Problem(IMPOSSIBLE, warning, unit.behavior.line, unit.name))
    return ScheduledUnits(units, constraints, scheduling.start, voice_failed)


def may_start_early(context: PlanningContext, problems: Problems, scheduling: SchedulingContext) -> bool:
    """Whether a block can start with the first pieces of its speech, however long the rest turns out to be.

    It is planned with the rest very short, and with the rest endless. What holds in both holds between them. If either
    has a fault, the block waits, and so gets just the warnings that the whole speech gives.
    """
    for hurried in (True, False):
        found = replace(problems, found=[])
        units = plan_block(replace(context, hurried=hurried), found, scheduling).units
        if any(problem.warning is IMPOSSIBLE for problem in found.found):
            return False
    for unit in units:  # A movement must not begin with no knowing how fast it has to be. Only a hold can wait.
        for between, begins, ends in zip(unit.phases, unit.times, unit.times[1:], strict=False):
            if between.role in MOVING and is_known(begins - scheduling.start) and not is_known(ends - scheduling.start):
                return False
    speeches = [unit for unit in units if isinstance(unit, TimedSpeechUnit)]
    first = min(speeches, key=lambda unit: unit.times[0], default=None)
    return first is not None and bool(first.segments) and is_known(first.times[0] - scheduling.start)


def _written_constraints(block: Block, units: Sequence[TimedUnit]) -> Sequence[SyncConstraint]:
    """The sync attributes of a description that is performed take the place of the behavior's."""
    if not (overrides := [constraint for unit in units for constraint in unit.behavior.overrides]):
        return block.constraints
    taken = {constraint.points[0].path for constraint in overrides}
    return [each for each in block.constraints if not (each.behavior and each.points[0].path in taken)] + overrides


def _plan_forms(behavior: Behavior, context: PlanningContext, problems: Problems) -> TimedUnit | None:
    """The unit for the most wanted description that can be performed, or for the behavior itself."""
    for form in (forms := behavior.forms):
        try:
            unit = plan_behavior(form, context)
        except RealizerError as error:
            warning = error.warning if isinstance(error, PlanningError) else WarningType.CANNOT_CREATE_BEHAVIOR
            message, line = _placed(error)
            if form is not forms[-1]:
                message += "; this description is not used"
            dropped: Dropped = "behavior" if form is forms[-1] else None
            problems.add(Problem(warning, message, line or form.line, form.id, dropped), required=behavior.required)
            continue
        for note in unit.notes:
            message, line = (note, None) if isinstance(note, str) else _placed(note)
            problems.add(Problem(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, message, line or form.line, form.id))
        return unit
    return None


def _placed(error: RealizerError) -> tuple[str, int | None]:
    """Its message and its line in the block. A line in one of the lexicon's files belongs in the message."""
    if error.file:
        return str(RealizerError(error.message, file=PurePath(error.file).name, line=error.line)), None
    return error.message, error.line


def _schedule_or_drop(
    units: list[TimedUnit], constraints: list[Constraint], problems: Problems, scheduling: SchedulingContext
) -> bool:
    """Give the units times and body parts. Returns whether something had to go, which may change the rest."""

    def lose(source: SyncConstraint, message: str) -> None:
        problems.add(Problem(IMPOSSIBLE, message, source.line, source.behavior, "constraint"), required=source.required)

    lost: dict[TimedUnit, str] = {}
    contradictions = scheduling.scheduler.schedule(units, constraints, scheduling.start, scheduling.now)
    for contradiction in contradictions:
        if owner := contradiction.constraint.owner:
            lost[owner] = explain(contradiction)
        else:
            lose(contradiction.constraint.source, explain(contradiction))
            constraints.remove(contradiction.constraint)
    if not contradictions:
        lost = {unit: fault for unit in units if (fault := unit.timing_error())}
    if not (contradictions or lost):
        lost = {
            unit: conflict(unit, winner)
            for unit, winner in share_body(units, scheduling.others, scheduling.start).items()
        }
    if lost:
        for unit, cause in lost.items():
            problem = Problem(IMPOSSIBLE, cause, unit.behavior.line, unit.name, "behavior")
            problems.add(problem, required=unit.behavior.required)
            unit.retire()
        for constraint in constraints:
            if constraint.owner not in lost and (gone := [unit.name for unit in constraint.units if unit in lost]):
                lose(constraint.source, f"cannot keep '{constraint.source}': '{min(gone)}' was dropped")
        units[:] = [unit for unit in units if unit not in lost]
        constraints[:] = [left for constraint in constraints if (left := constraint.without(lost.keys()))]
    return bool(contradictions or lost)


def conflict(unit: TimedUnit, winner: TimedUnit) -> str:
    """A warning that names the body part, and who has it."""
    shared = sorted(unit.parts & winner.parts)
    parts = [_PART_NAMES[part] for part in shared if part in _PART_NAMES] or shared[:_MOST_NAMED]
    own = winner.block_id == unit.block_id
    name = winner.name if own else f"{winner.block_id}:{winner.name}"
    advice = "start it later" if own else 'start it later, or use composition="APPEND"'
    return f"'{unit.name}' needs the {' and '.join(parts)} while '{name}' is using it; {advice}"


def explain(contradiction: Contradiction) -> str:
    """A warning that names what a constraint contradicts."""
    against = [f"'{other.source}' (line {other.source.line})" for other in contradiction.others[:_MOST_NAMED]]
    if names := ", ".join(f"'{unit.name}'" for unit in contradiction.units[:_MOST_NAMED]):
        against.append(f"the order and length of {names}")
    if contradiction.too_early or not against:
        against.append("the start of the block")
    cause = f"it contradicts {', '.join(against[:-1])}{' and ' if against[1:] else ''}{against[-1]}"
    return f"cannot keep '{contradiction.constraint.source}': {cause}, by {contradiction.miss / SECOND:g} s"
