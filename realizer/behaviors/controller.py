"""`<bmlt:controller>`, under which parts of the body are simulated; and `<bmlt:transition>`, which takes them back."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from realizer.animation.layers import ClipLayer, ControlLayer, Layer, Level, TransitionLayer
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError, unknown
from realizer.behaviors.context import PlanningContext
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import GESTURE_POINTS, SPAN_POINTS
from realizer.body.joints import ARM, INDEX, named_joints
from realizer.body.skeleton import Rest
from realizer.lexicon.bindings import Binding
from realizer.lexicon.unit_spec import attributes_of
from realizer.motion.clip import still_clip
from realizer.physics.column import column_of
from realizer.physics.column_gains import pelvis_heights
from realizer.physics.controllers import COMPOUND, Controller, SimpleController, check_value, read_compound
from realizer.timing.phases import Role, phase
from realizer.timing.unit import Claim, TimedUnit

_NO_PRIORITY = "the parameter priority has no effect here"
_UNSEEN = 0.02
"""A pelvis that misses its height by less than this needs no warning [m]."""
_USUAL = 3.0
"""How long a controller lasts if all that is known is when it ends [s]."""
_TRANSITION, _TRANSITION_SETTINGS = 0.6, ("joints", "priority")


class TimedControllerUnit(TimedMotionUnit):
    def check_parameter(self, name: str, value: float) -> None:
        check_value(name, value)


def plan_controller(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    if entry := controller_entry(behavior, context):
        parameters = entry.parameters(attributes_of(behavior), behavior.parameters)
        controller = context.lexicon.controller(entry, parameters)
        own = [name for name in behavior.parameters if name not in (*entry.mapped, *entry.constraints)]
    else:
        parameters, own = dict(behavior.parameters), list(behavior.parameters)
        controller = _controller(behavior, context)
    notes = [unknown("parameter", name, controller.settings) for name in own if name not in controller.settings]
    notes += _without_effect(controller, own, context.rest)
    if not entry and behavior.string("name") and behavior.inline is None and _is_simple(behavior):
        notes.append(f"name has no effect, as the class is not {COMPOUND}")
    arms = controller.parts & {"l_arm", "r_arm"}
    return TimedControllerUnit(
        behavior,
        SPAN_POINTS,
        (phase(Role.HOLD, _USUAL),),
        claim=Claim((frozenset(arms),), "start", "start", "start", yields=True) if arms else None,
        endless=True,
        group=parameters.get("replacementgroup"),
        parameters=controller.parameters,
        notes=notes,
        layers=control_layers(controller, context.rest),
    )


def plan_bound_controller(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    """For a gesture or head behavior that a binding gives to a controller. That acts from its start to its end."""
    phases = tuple(phase(Role.HOLD, _USUAL if point == "stroke" else 0) for point in GESTURE_POINTS[:-1])
    return replace(plan_controller(behavior, context), points=GESTURE_POINTS, phases=phases, endless=False)


def plan_transition(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    given = behavior.parameters
    notes = [unknown("parameter", name, _TRANSITION_SETTINGS) for name in given if name not in _TRANSITION_SETTINGS]
    if "priority" in given:
        notes.append(_NO_PRIORITY)
    joints, flying = frozenset(named_joints(given.get("joints", ""))), behavior.string("class") != "SlerpTransition"
    layer = TransitionLayer(level=Level.ARM, abrupt=True, joints=joints, flying=flying)
    return TimedMotionUnit(behavior, SPAN_POINTS, (phase(Role.TRANSIT, _TRANSITION),), notes=notes, layers=[layer])


def controller_entry(behavior: Behavior, context: PlanningContext) -> Binding | None:
    """The entry that binds a behavior to a controller, if there is one."""
    bindings = context.lexicon.bindings
    if not bindings.controllers or behavior.inline is not None:
        return None
    attributes = {**behavior.parameters, **attributes_of(behavior)}
    if attributes.get("name") in context.assets.controllers:
        return None
    attributes["class"] = attributes.get("class", "").rpartition(".")[2] or COMPOUND
    attributes["mode"] = attributes.get("mode") or "RIGHT_HAND"
    return bindings.controller(behavior.kind, attributes)


def control_layers(controller: Controller, rest: Rest) -> list[Layer]:
    """Under an arm that it lets go lies that arm at rest, so that the fingers relax and nothing earlier shows."""
    layers: list[Layer] = []
    for side, joints in ARM.items():
        if (part := f"{side}_arm") in controller.parts:
            clip = still_clip(rest.skeleton, {joint: rest.rotations[INDEX[joint]] for joint in joints})
            layers.append(ClipLayer(level=Level.ARM, abrupt=True, clip=clip, part=part))
    return [*layers, ControlLayer(level=Level.ARM, abrupt=True, controller=controller)]


def _without_effect(controller: Controller, own: Collection[str], rest: Rest) -> Iterator[str]:
    """`own` names the parameters that the BML gives."""
    if "priority" in own:
        yield _NO_PRIORITY
    for member in controller.members:
        yield from member.ineffective_angles()
        if "pelvisheight" in member.given:
            low, high = pelvis_heights(column_of(rest.skeleton, rest.rotations))
            if not low - _UNSEEN < member.numbers["pelvisheight"] < high + _UNSEEN:
                yield f"pelvisheight goes from {low:.2f} to {high:.2f} on this body; the nearer of those is taken"


def _is_simple(behavior: Behavior) -> bool:
    return behavior.string("class").rpartition(".")[2] not in ("", COMPOUND)


def _controller(behavior: Behavior, context: PlanningContext) -> Controller:
    kind, name = behavior.string("class"), behavior.string("name")
    if behavior.inline is not None:
        return read_compound(behavior.inline, behavior.parameters)
    if _is_simple(behavior):
        return Controller((SimpleController.of(kind, behavior.parameters),))
    if not name:
        raise RealizerError(f"<{behavior.kind}> needs a class, a name, or a <{COMPOUND}> inside it")
    document = context.assets.controllers.get(name) or context.lexicon.library.controller(name)
    return read_compound(document, behavior.parameters)


PLANNERS = {"bmlt:controller": plan_controller, "bmlt:transition": plan_transition}
