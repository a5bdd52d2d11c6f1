"""`<gesture>` and its extensions: a motion unit is the stroke; preparation and retraction are made."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from realizer.animation.layers import FaceLayer, GestureLayer, Layer, Level, level_of
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError, unknown
from realizer.behaviors.context import PlanningContext, expected_posture
from realizer.behaviors.face import face_layers
from realizer.behaviors.gaze import released_gaze
from realizer.behaviors.playback import playback_unit
from realizer.bml.model import Behavior
from realizer.body.skeleton import Rest
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.raised_hands import raised_hands
from realizer.lexicon.unit_spec import MotionUnitSpec, attributes_of
from realizer.motion import effort, manner
from realizer.motion.clip import Clip, cached_on_clip
from realizer.motion.murml.unit import Murml
from realizer.timing.phases import Phase, Role, phase
from realizer.timing.unit import Claim, TimedUnit

_ARMS = {"RIGHT_HAND": ("r_arm",), "LEFT_HAND": ("l_arm",), "BOTH_HANDS": ("l_arm", "r_arm")}
_SLOWER_BACK = 1.2
"""A retraction takes this much longer than a preparation over the same way."""
_USUAL_VARIATION = 0.35
_PARAMETERS = (*manner.RANGES, "face", "faceAmount", "variation", "otherHand")


def stroke_unit(
    behavior: Behavior,
    context: PlanningContext,
    options: Sequence[Sequence[GestureLayer]],
    stroke: Sequence[Phase],
    spec: MotionUnitSpec,
) -> TimedMotionUnit:
    """A unit with the seven points of a gesture. Any of the `options` for its layers will do; the first is best."""
    by_parts: dict[frozenset[str], Sequence[Layer]] = {}
    raised = raised_hands(context.lexicon, context.rest)
    for layers in options:
        for layer in layers:
            layer.raised_hands = raised
        arms = [layer.part for layer in layers if layer.part != "trunk"]
        by_parts.setdefault(frozenset(arms or layers[0].clip.names), layers)
    posture, rest, preferred = expected_posture(context).pose.rotations, context.rest, options[0]

    def distance(point: str) -> float:
        """From rest, or for an arm from the posture if that is further [m]."""
        ways = [_from_rest(layer.clip, layer.keys[point], rest) for layer in preferred]
        for layer in preferred:
            if layer.part != "trunk" and posture is not rest.rotations:
                ways.append(layer.clip.travel(posture, layer.clip.row(layer.keys[point])))
        return max(ways)

    def transit(metres: float, slower: float, asked: float = 0.0) -> Phase:
        least = effort.least_time(metres)
        return phase(Role.TRANSIT, slower * max((asked or effort.easy_time(metres)) / spec.speed, least), least=least)

    way_in, (before, after) = distance("strokeStart"), spec.holds()
    preparation = transit(way_in, 1, written.preparation if isinstance(written := spec.written, Murml) else 0.0)
    return TimedMotionUnit(
        behavior,
        ("start", "ready", *preferred[0].keys, "relax", "end"),
        (preparation, before, *stroke, after, transit(distance("strokeEnd"), _SLOWER_BACK)),
        claim=Claim(tuple(by_parts), "strokeStart", "stroke", "strokeEnd"),
        arrives_by="stroke" if preferred[0].aim else "strokeStart",
        layers_by_parts=by_parts,
        holds=True,
        preparation_distance=way_in,
    )


def plan_gesture(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    skeleton, named = context.rest.skeleton, behavior.kind != "gesture"
    specs = [(MotionUnitSpec.named(behavior, context.assets), ())] if named else _by_mode(behavior, context)
    specs = [(spec.as_stroke(skeleton), arms) for spec, arms in specs]
    first, fitted_to = specs[0]
    if first.is_of_the_head:
        return playback_unit(behavior, first, skeleton, also=manner.RANGES)
    keys, options = _stroke_keys(first.unit.keys), []
    for spec, arms in specs:
        own_keys = _stroke_keys(spec.unit.keys)
        if list(own_keys) == list(keys):
            whole = spec.clip(skeleton)
            parts, variation = _for_arms(whole, arms).items(), spec.share("variation", _USUAL_VARIATION)
            leaves_an_arm = not behavior.string("mode") and len(parts) == 1 and "trunk" not in whole.parts
            joins = spec.share("otherHand", 0.0) * leaves_an_arm
            layer = partial(
                GestureLayer,
                keys=own_keys,
                pace=spec.pace(own_keys),
                whole=whole,
                variation=variation,
                is_exact=isinstance(spec.written, Murml)
                and "variation" not in spec.parameters,  # Its form is its meaning.
                other_hand=joins,
            )
            options.append([layer(level=level_of(part), part=part, clip=clip) for part, clip in parts])
    if not options[0]:
        raise RealizerError("its motion unit moves no joint")
    parameters = first.values()
    # A unit that is fitted to the hand that `mode` chooses is not mirrored as well.
    notes = first.notes(_PARAMETERS) + first.without_effect("blending", *(["mirror"] if fitted_to else []))
    face = _face(first.parameters.get("face", "NONE"), context.lexicon)
    if face := face + face_layers(first, is_prepared=True):
        parameters["intensity"] = first.share("faceAmount", 1.0)
    unit = stroke_unit(behavior, context, options, first.phases(keys), first)
    looks = [released_gaze()] if isinstance(first.written, Murml) and first.written.has_gaze else []
    return replace(
        unit, layers=[*face, *looks], clips=[each.clip for each in options[0]], parameters=parameters, notes=notes
    )


def _face(lexeme: str, lexicon: Lexicon) -> list[FaceLayer]:
    """An expression that comes with the preparation, and goes with the retraction."""
    if lexeme.upper() == "NONE":
        return []
    return [FaceLayer(level=Level.HELD, shapes=lexicon.expression(lexeme), is_exact=False)]


@cached_on_clip
def _from_rest(clip: Clip, key: float, rest: Rest) -> float:
    return effort.travel(rest.rotations, clip.over(rest.rotations, clip.row(key)))


def _by_mode(behavior: Behavior, context: PlanningContext) -> list[tuple[MotionUnitSpec, tuple[str, ...]]]:
    """For each mode that will do, its unit and the arms that this has to be fitted to."""
    bindings, attributes = context.lexicon.bindings, attributes_of(behavior)
    mode = behavior.string("mode") or bindings.mode_of(behavior.string("lexeme"))
    found = {m: bindings.find("gesture", attributes | {"mode": m}) for m in ([mode] if mode else _ARMS)}
    if not mode and (found["RIGHT_HAND"] or found["LEFT_HAND"]):
        del found["BOTH_HANDS"]
    specs = [
        (MotionUnitSpec.bound(entry, behavior, context.lexicon), () if "mode" in entry.constraints else _ARMS[hands])
        for hands, entry in found.items()
        if entry
    ]
    if not specs:
        bindings.refuse_unusable("gesture", attributes | {"mode": mode or "RIGHT_HAND"})
        lexemes = bindings.by_value("gesture", "lexeme")
        if behavior.string("lexeme").lower() in map(str.lower, lexemes):
            raise RealizerError(f"the gesture '{behavior.string('lexeme')}' has no binding for the mode {mode}")
        raise RealizerError(unknown("gesture lexeme", behavior.string("lexeme"), lexemes))
    return specs


def _stroke_keys(keys: Mapping[str, float]) -> dict[str, float]:
    names = list(keys)
    return {name: keys[name] for name in names[names.index("strokeStart") : names.index("strokeEnd") + 1]}


def _for_arms(clip: Clip, arms: tuple[str, ...]) -> Mapping[str, Clip]:
    """The clip's parts. One that is written for one arm is mirrored to the other, or to both.

    One for both arms is led by the right hand, and mirrored for the left.
    """
    own = tuple(part for part in clip.parts if part != "trunk")
    if len(own) == 2 and arms == _ARMS["LEFT_HAND"]:
        return clip.mirror.parts
    if len(own) != 1 or arms in ((), own):
        return clip.parts
    return clip.mirror.parts | (clip.parts if len(arms) == 2 else {})


PLANNERS = dict.fromkeys(("gesture", "bmlt:procanimationgesture", "murml:murmlgesture"), plan_gesture)
