"""`<bmlt:controller>`: parts of the body are simulated, under a controller."""

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.body.joints import ARM, INDEX
from realizer.motion.track import Track
from realizer.physics.controllers import COMPOUND, Controller, Simple, check_value
from realizer.physics.controllers_xml import read_compound
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.player.control import Control
from realizer.player.cue import Act
from realizer.player.dials import Dials
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.slot import Claim

_USUAL = 3.0
"""How long it lasts if all that is known is when it ends [s]."""


class ControllerPlanner(Planner):
    endless = True

    def prepare(self, behavior: Behavior, context: Context) -> None:
        controller, rest = _controller(behavior, context), context.rest
        self.notes += [
            unknown("parameter", name, controller.settings)
            for name in behavior.parameters
            if name not in controller.settings
        ]
        self.dials, self.group = Dials(controller.parameters), behavior.parameters.get("replacementgroup")
        self.phrase = Phrase(SPAN_POINTS, (Phase.lasting(Role.HOLD, _USUAL),))
        arms = {
            part: Track(rest.skeleton, joints, np.array([rest.rotations[[INDEX[joint] for joint in joints]]] * 2))
            for side, joints in ARM.items()
            if (part := f"{side}_arm") in controller.parts
        }
        self._act = Control(controller, arms)
        if arms:
            self.claim = Claim((frozenset(arms),), "start", "start", "start", yields=True)

    def build(self, parts: frozenset[str]) -> list[Act]:
        return [self._act]

    def try_value(self, name: str, value: float) -> None:
        check_value(name, value)


def _controller(behavior: Behavior, context: Context) -> Controller:
    kind, name = behavior.string("class"), behavior.string("name")
    if behavior.inline is not None:
        return read_compound(behavior.inline, behavior.parameters)
    if kind and kind.rpartition(".")[2] != COMPOUND:
        return Controller((Simple.of(kind, behavior.parameters),))
    if not name:
        raise RealizerError(f"<{behavior.kind}> needs a class, a name, or a <{COMPOUND}> inside it")
    document = context.controllers.get(name) or context.lexicon.library.controller(name)
    return read_compound(document, behavior.parameters)
