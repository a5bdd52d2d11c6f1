"""`<gesture>` and `<bmlt:procanimationgesture>`: a unit is the stroke; preparation and retraction are made."""

from collections.abc import Mapping, Sequence
from functools import partial

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior
from realizer.body.skeleton import Rest
from realizer.motion import effort, manner
from realizer.motion.clip import Clip
from realizer.motion.weak_cache import cached_on_first_argument
from realizer.planners.context import Context
from realizer.planners.planner import Planner, seconds_or_never
from realizer.planners.posture import expected_posture
from realizer.planners.units import Choice, attributes_of
from realizer.player.cue import Act, Cue
from realizer.player.gestures import Gesture
from realizer.player.states import Expression, GestureFace
from realizer.timing.clock import SECOND
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.slot import Claim, Slot

ARMS = {"RIGHT_HAND": ("r_arm",), "LEFT_HAND": ("l_arm",), "BOTH_HANDS": ("l_arm", "r_arm")}
_SLOWER_BACK = 1.2
"""A retraction takes this much longer than a preparation over the same way."""
_VISIBLE = 0.03
"""A gesture that has time for a smaller share of its way is not seen."""


class StrokePlanner(Planner):
    """Plans a behavior that has the seven points of a gesture, and perhaps a choice of hands."""

    def offer(
        self,
        options: Sequence[Sequence[Gesture]],
        stroke: Sequence[Phase],
        holds: Sequence[Phase],
        context: Context,
        speed: float = 1.0,
    ) -> None:
        """Set the phrase and the claim for acts of which any one group will do, the first by preference."""
        self._options: dict[frozenset[str], Sequence[Gesture]] = {}
        for acts in options:
            limbs = [act for act in acts if act.part != "trunk"] or acts
            self._options.setdefault(frozenset(name for act in limbs for name in _claimed(act)), acts)
        self.claim = Claim(tuple(self._options), "strokeStart", "stroke", "strokeEnd")

        def transit(distance: float, slower: float) -> Phase:
            least = effort.least_time(distance)
            return Phase.lasting(Role.TRANSIT, slower * max(effort.easy_time(distance) / speed, least), least=least)

        posture = expected_posture(context).pose.rotations

        def way(point: str) -> float:
            """From rest, or for an arm from the posture if that is further [m]."""
            ways = [_travel(act.clip, act.keys[point], context.rest) for act in options[0]]
            arms = (act for act in options[0] if act.part != "trunk" and posture is not context.rest.rotations)
            return max(ways + [act.clip.travel(posture, act.clip.row(act.keys[point])) for act in arms])

        self._way_in, way_out = way("strokeStart"), way("strokeEnd")
        preparation, retraction = transit(self._way_in, 1), transit(way_out, _SLOWER_BACK)
        points = ("start", "ready", *options[0][0].keys, "relax", "end")
        arrives_by = "stroke" if options[0][0].aim else "strokeStart"
        self.phrase = Phrase(points, (preparation, holds[0], *stroke, holds[1], retraction), arrives_by)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return self._options[parts]

    def flaw(self) -> str | None:
        slot, point = self.slot, self.phrase.arrives_by or "strokeStart"
        seconds = (slot.time(point) - slot.time("start")) / SECOND
        if effort.farthest(seconds) >= _VISIBLE * self._way_in:
            return super().flaw()
        return (
            f"'{slot.name}' has {seconds:g} s from its start to its {point}, too little to bring the hand there, so "
            f"hardly anything will be seen; allow it {effort.least_time(self._way_in):.2f} s"
        )

    def cues_giving_way(self, heir: Slot, now: int) -> list[Cue]:
        """The hand waits where it is until the heir has it."""
        taken = seconds_or_never(heir.times[1])
        return self._cues_holding(taken, taken + self.phrase.phases[-1].preferred / SECOND)


class GesturePlanner(StrokePlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        bound = behavior.kind == "gesture"
        choices = _by_mode(behavior, context) if bound else [(Choice.named(behavior, context), ())]
        choices = [(choice.as_stroke(context.rest.skeleton), arms) for choice, arms in choices]
        first = choices[0][0]
        keys = _stroke_keys(first.unit.keys)
        options = []
        for choice, arms in choices:
            own_keys = _stroke_keys(choice.unit.keys)
            if list(own_keys) == list(keys):
                whole = choice.clip(context.rest.skeleton)
                pace = choice.pace(own_keys)
                act = partial(Gesture, keys=own_keys, pace=pace, eased=not whole.eases_itself, whole=whole)
                options.append([act(part, clip) for part, clip in _for_arms(whole, arms).items()])
        if not options[0]:
            raise RealizerError("its motion unit moves no joint")
        self.dials, self.clips = first.dials(), [act.clip for act in options[0]]
        self.notes += first.notes([*manner.RANGES, "face"])
        self.notes += first.without_effect("blending")
        if choices[0][1]:  # The unit is fitted to the hand that `mode` chooses.
            self.notes += first.without_effect("mirror")
        self._face = _face(first.parameters.get("face", "NONE"), context)
        if self._face:
            self.dials.values["intensity"] = 1.0
        self.offer(options, first.phases(keys), first.holds(), context, first.speed)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [*super().build(parts), *self._face]


def _face(lexeme: str, context: Context) -> list[GestureFace]:
    if lexeme.upper() == "NONE":
        return []
    attributes = {"lexeme": lexeme, "amount": "1"}
    binding = context.lexicon.bindings.require("faceLexeme", attributes, "lexeme", "face lexeme")
    return [GestureFace(Expression(context.lexicon.face(binding, attributes)))]


@cached_on_first_argument
def _travel(clip: Clip, phase: float, rest: Rest) -> float:
    return effort.travel(rest.rotations, clip.over(rest.rotations, clip.row(phase)))


def _by_mode(behavior: Behavior, context: Context) -> list[tuple[Choice, tuple[str, ...]]]:
    """For each mode that will do, its unit and the arms that this has to be fitted to."""
    bindings, attributes = context.lexicon.bindings, attributes_of(behavior)
    mode = behavior.string("mode") or bindings.mode_of(behavior.string("lexeme"))
    found = {m: bindings.find("gesture", attributes | {"mode": m}) for m in ([mode] if mode else ARMS)}
    if not mode and (found["RIGHT_HAND"] or found["LEFT_HAND"]):
        del found["BOTH_HANDS"]
    choices = [
        (Choice.bound(entry, behavior, context), () if "mode" in entry.constraints else ARMS[hands])
        for hands, entry in found.items()
        if entry
    ]
    if not choices:
        bindings.refuse_passed_over("gesture", attributes | {"mode": mode or "RIGHT_HAND"})
        lexemes = bindings.by_value("gesture", "lexeme")
        if behavior.string("lexeme").lower() in map(str.lower, lexemes):
            raise RealizerError(f"the gesture '{behavior.string('lexeme')}' has no binding for the mode {mode}")
        raise RealizerError(unknown("gesture lexeme", behavior.string("lexeme"), lexemes))
    return choices


def _stroke_keys(keys: Mapping[str, float]) -> dict[str, float]:
    names = list(keys)
    return {name: keys[name] for name in names[names.index("strokeStart") : names.index("strokeEnd") + 1]}


def _for_arms(clip: Clip, arms: tuple[str, ...]) -> Mapping[str, Clip]:
    """The clip's parts. One that is written for one arm is mirrored to the other, or to both.

    One for both arms is led by the right hand, and mirrored for the left.
    """
    own = tuple(part for part in clip.parts if part != "trunk")
    if len(own) == 2 and arms == ARMS["LEFT_HAND"]:
        return clip.mirror.parts
    if len(own) != 1 or arms in ((), own):
        return clip.parts
    return clip.mirror.parts | (clip.parts if len(arms) == 2 else {})


def _claimed(act: Gesture) -> Sequence[str]:
    return act.clip.names if act.part == "trunk" else [act.part]
