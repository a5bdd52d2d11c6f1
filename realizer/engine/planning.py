"""From a parsed block to a solved timeline, dropping what cannot be done and saying why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from realizer.base.errors import RealizerError
from realizer.bml.model import Behavior, Block, SyncConstraint
from realizer.bml.problems import Dropped, Problem, Problems, WarningType
from realizer.engine.references import Linker, Surroundings
from realizer.planners.context import Context, PlanningError
from realizer.planners.parameter import ParameterPlanner
from realizer.planners.planner import Planner
from realizer.planners.registry import PLANNERS, plan
from realizer.timing.claims import OthersSince, share_body
from realizer.timing.clock import SECOND, UNKNOWN
from realizer.timing.link import Broken
from realizer.timing.peg import Peg
from realizer.timing.puzzle import Scheduler
from realizer.timing.slot import Slot
from realizer.timing.timeline import Timeline

_PART_NAMES = {"l_arm": "left arm", "r_arm": "right arm"}
_CULPRITS = 6


@dataclass(frozen=True, slots=True)
class Arrival:
    """What a block finds when it is planned."""

    now: int
    after: Sequence[Peg]
    """It starts when these have passed."""
    others: OthersSince
    """The behaviors that it has to share the body with."""
    taken_over: Mapping[str, Sequence[Slot]]
    """Those of them that its behavior of the same id replaces."""
    scheduler: Scheduler
    surroundings: Surroundings


class BlockPlan:
    """Making one changes nothing in the world. It raises `BmlError` if the block has to be refused."""

    def __init__(self, block: Block, problems: Problems, context: Context, arrival: Arrival) -> None:
        self.block, self.problems = block, problems
        self.voice_failed = False
        for behavior in sorted(block.behaviors, key=lambda behavior: PLANNERS.get(behavior.kind) is ParameterPlanner):
            if planner := self._plan(behavior, context):
                context.planned[behavior.id] = planner
                planner.slot.stops += arrival.taken_over.get(behavior.id, ())
        self.planners = {b.id: context.planned[b.id] for b in block.behaviors if b.id in context.planned}
        slots = {name: planner.slot for name, planner in self.planners.items()}
        problems.refuse_if_emptied(len(slots))
        links = Linker(slots, problems, arrival.surroundings).links(self._constraints())
        self.timeline = Timeline(slots, links, UNKNOWN if block.preplan else arrival.now, list(arrival.after))
        while not self._schedule(arrival):
            problems.refuse_if_emptied(len(slots))
        for name, planner in self.planners.items():
            if flaw := planner.flaw():
                problems.add(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, flaw, planner.behavior.line, name))

    def _constraints(self) -> list[SyncConstraint]:
        """The block's, with the sync attributes of the descriptions that are performed."""
        overrides = [constraint for planner in self.planners.values() for constraint in planner.behavior.overrides]
        taken = {constraint.points[0].path for constraint in overrides}
        return [*(c for c in self.block.constraints if not (c.behavior and c.points[0].path in taken)), *overrides]

    def _plan(self, behavior: Behavior, context: Context) -> Planner | None:
        """The planner for the most wanted description that can be performed, or for the behavior itself."""
        for form in (forms := behavior.forms):
            try:
                planner = plan(form, context)
            except RealizerError as error:
                warning = error.warning if isinstance(error, PlanningError) else WarningType.CANNOT_CREATE_BEHAVIOR
                # A line in one of the lexicon's files belongs in the message; one in the block is the place.
                message, line = error.message, error.line
                if error.file:
                    message, line = str(RealizerError(message, file=PurePath(error.file).name, line=line)), None
                if form is not forms[-1]:
                    message += "; this description is not used"
                dropped: Dropped = "behavior" if form is forms[-1] else None
                problem = Problem(warning, message, line or form.line, behavior.id, dropped)
                self.problems.add(problem, required=behavior.required)
                self.voice_failed |= bool(dropped) and form.kind == "speech"
                continue
            for note in planner.notes:
                self.problems.add(Problem(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, note, form.line, form.id))
            return planner
        return None

    def _schedule(self, arrival: Arrival) -> bool:
        """Solve the timeline. If something had to be dropped, returns False: the rest may now come out otherwise."""
        timeline = self.timeline
        lost: dict[str, str] = {}
        broken = timeline.plan(arrival.scheduler, arrival.now)
        for entry in broken:
            source = entry.link.source
            if source.behavior is not None:
                lost[source.behavior] = contradiction(entry)
            else:
                self._lose_constraint(contradiction(entry), entry.link.source)
                timeline.links.remove(entry.link)
        if not broken:
            lost = {name: fault for name, planner in self.planners.items() if (fault := planner.validate())}
        if not (broken or lost):
            clashes = share_body(timeline.slots.values(), arrival.others, timeline.start.time)
            lost = {slot.name: conflict(slot, winner) for slot, winner in clashes}
        self._drop(lost, arrival.now)
        return not (broken or lost)

    def _drop(self, causes: dict[str, str], now: int) -> None:
        for name, cause in causes.items():
            behavior = self.planners.pop(name).behavior
            problem = Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, cause, behavior.line, name, "behavior")
            self.problems.add(problem, required=behavior.required)
        for link in self.timeline.links if causes else ():
            if link.source.behavior not in causes and (gone := link.behaviors & causes.keys()):
                self._lose_constraint(f"cannot keep '{link.source}': '{min(gone)}' was dropped", link.source)
        self.timeline.drop(causes, now)

    def _lose_constraint(self, message: str, source: SyncConstraint) -> None:
        problem = Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, source.line, source.behavior, "constraint")
        self.problems.add(problem, required=source.required)


def conflict(slot: Slot, winner: Slot) -> str:
    """Name the part, and who has it."""
    shared = sorted(slot.parts & winner.parts)
    parts = [_PART_NAMES[part] for part in shared if part in _PART_NAMES] or shared[:_CULPRITS]
    own = winner.block == slot.block
    name = winner.name if own else f"{winner.block}:{winner.name}"
    advice = "start it later" if own else 'start it later, or use composition="APPEND"'
    return f"'{slot.name}' needs the {' and '.join(parts)} while '{name}' is using it; {advice}"


def contradiction(broken: Broken) -> str:
    """Name the culprits."""
    others = [f"'{link.source}' (line {link.source.line})" for link in broken.others[:_CULPRITS]]
    behaviors = ", ".join(f"'{name}'" for name in broken.behaviors[:_CULPRITS])
    against = [*others, *([f"the order and length of {behaviors}"] if behaviors else [])]
    if broken.too_early or not against:
        against.append("the start of the block")
    cause = f"it contradicts {', '.join(against[:-1])}{' and ' if against[1:] else ''}{against[-1]}"
    return f"cannot keep '{broken.link.source}': {cause}, by {broken.miss / SECOND:g} s"
