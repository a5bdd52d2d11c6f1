"""`<faceLexeme>`, `<ext:faceFacs>`, `<face>` and `<faceShift>`. Expressions add up, so they claim nothing."""

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.model import Behavior, Part
from realizer.body.face import SHAPES
from realizer.body.quaternion import Array
from realizer.lexicon.lexicon import Lexicon
from realizer.planners.context import Context
from realizer.planners.states import StatePlanner
from realizer.planners.units import attributes_of
from realizer.player.dials import Dials
from realizer.player.states import Expression


class FacePlanner(StatePlanner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        if behavior.kind == "face" and not behavior.parts:
            raise RealizerError("<face> needs a <lexeme> or an <ext:facs> inside it")
        if behavior.kind in ("face", "faceShift"):
            parts = (part.number("amount") * _weights(part, context.lexicon) for part in behavior.parts)
            weights = sum(parts, np.zeros(len(SHAPES)))
        else:
            weights = _weights(behavior, context.lexicon)
        self.dials = Dials({"intensity": behavior.number("amount")}, most=1)
        expression = Expression(weights, float(behavior.attributes.get("ext:overshoot", 0.0)))
        self.offer(expression, there=0.3, hold=1.2, back=0.5, part=None)


def _weights(part: Part, lexicon: Lexicon) -> Array:
    if "au" in part.attributes:
        if (number := int(part.number("au"))) not in lexicon.action_units:
            raise RealizerError(
                unknown("action unit", str(number), map(str, sorted(lexicon.action_units))), line=part.line
            )
        name, side = lexicon.action_units[number], part.string("side")
    else:
        name, side = (
            lexicon.bindings.require("faceLexeme", attributes_of(part), "lexeme", "face lexeme").unit,
            "BOTH",
        )
    return lexicon.library.face_poses[name].on(side)
