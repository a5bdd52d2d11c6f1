"""`<bmlt:controller>`: parts of the body are simulated, under a controller."""

from collections.abc import Collection, Iterator

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import GESTURE_POINTS, SPAN_POINTS
from realizer.body.joints import ARM, INDEX
from realizer.body.skeleton import Rest
from realizer.lexicon.bindings import Binding
from realizer.motion.clip import Clip
from realizer.physics.column import column_of
from realizer.physics.controllers import COMPOUND, Controller, SimpleController, check_value
from realizer.physics.controllers_xml import read_compound
from realizer.physics.tone import pelvis_heights
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.planners.units import attributes_of
from realizer.player.control import Control
from realizer.player.cue import Act
from realizer.player.dials import Dials
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.slot import Claim

NO_PRIORITY = "the parameter priority has no effect here"
_UNSEEN = 0.02
"""A pelvis that misses its height by less than this needs no warning [m]."""
_USUAL = 3.0
"""How long it lasts if all that is known is when it ends [s]."""


class ControllerPlanner(Planner):
    endless = True

    def prepare(self, behavior: Behavior, context: Context) -> None:
        if entry := controller_entry(behavior, context):
            parameters = entry.parameters(attributes_of(behavior), behavior.parameters)
            controller = context.lexicon.controller(entry, parameters)
            own = [name for name in behavior.parameters if name not in (*entry.mapped, *entry.constraints)]
        else:
            parameters, own = dict(behavior.parameters), list(behavior.parameters)
            controller = _controller(behavior, context)
        self.notes += [
            unknown("parameter", name, controller.settings) for name in own if name not in controller.settings
        ]
        self.notes += _without_effect(controller, own, context.rest)
        if not entry and behavior.string("name") and behavior.inline is None and _is_simple(behavior):
            self.notes.append(f"name has no effect, as the class is not {COMPOUND}")
        self.dials, self.group = Dials(controller.parameters), parameters.get("replacementgroup")
        self.phrase = Phrase(SPAN_POINTS, (Phase.lasting(Role.HOLD, _USUAL),))
        self._act = control(controller, context.rest)
        if self._act.arms:
            self.claim = Claim((frozenset(self._act.arms),), "start", "start", "start", yields=True)

    def build(self, parts: frozenset[str]) -> list[Act]:
        return [self._act]

    def try_value(self, name: str, value: float) -> None:
        check_value(name, value)


class BoundControllerPlanner(ControllerPlanner):
    """A gesture or head behavior that a binding gives to a controller. That acts from its start to its end."""

    endless = False

    def prepare(self, behavior: Behavior, context: Context) -> None:
        super().prepare(behavior, context)
        phases = (Phase.lasting(Role.HOLD, _USUAL * (point == "stroke")) for point in GESTURE_POINTS[:-1])
        self.phrase = Phrase(GESTURE_POINTS, tuple(phases))


def controller_entry(behavior: Behavior, context: Context) -> Binding | None:
    """The entry that binds a behavior to a controller, if there is one."""
    bindings = context.lexicon.bindings
    if not bindings.controllers or behavior.inline is not None:
        return None
    attributes = {**behavior.parameters, **attributes_of(behavior)}
    if attributes.get("name") in context.controllers:
        return None
    attributes["class"] = attributes.get("class", "").rpartition(".")[2] or COMPOUND
    attributes["mode"] = attributes.get("mode") or "RIGHT_HAND"
    return bindings.controller(behavior.kind, attributes)


def control(controller: Controller, rest: Rest) -> Control:
    """The act that runs a controller on this body."""
    arms = {
        part: Clip(rest.skeleton, joints, np.array([rest.rotations[[INDEX[joint] for joint in joints]]] * 2))
        for side, joints in ARM.items()
        if (part := f"{side}_arm") in controller.parts
    }
    return Control(controller, arms)


def _without_effect(controller: Controller, own: Collection[str], rest: Rest) -> Iterator[str]:
    """`own` names the parameters that the BML gives."""
    if "priority" in own:
        yield NO_PRIORITY
    for member in controller.members:
        yield from member.idle_angles()
        if "pelvisheight" in member.given:
            low, high = pelvis_heights(column_of(rest.skeleton, rest.rotations))
            if not low - _UNSEEN < member.numbers["pelvisheight"] < high + _UNSEEN:
                yield f"pelvisheight goes from {low:.2f} to {high:.2f} on this body; the nearer of those is taken"


def _is_simple(behavior: Behavior) -> bool:
    return behavior.string("class").rpartition(".")[2] not in ("", COMPOUND)


def _controller(behavior: Behavior, context: Context) -> Controller:
    kind, name = behavior.string("class"), behavior.string("name")
    if behavior.inline is not None:
        return read_compound(behavior.inline, behavior.parameters)
    if _is_simple(behavior):
        return Controller((SimpleController.of(kind, behavior.parameters),))
    if not name:
        raise RealizerError(f"<{behavior.kind}> needs a class, a name, or a <{COMPOUND}> inside it")
    document = context.controllers.get(name) or context.lexicon.library.controller(name)
    return read_compound(document, behavior.parameters)
