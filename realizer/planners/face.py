"""`<faceLexeme>`, `<ext:faceFacs>`, `<face>`, `<faceShift>` and `<bmlt:facemorph>`. They add up, so claim nothing."""

import numpy as np

from realizer.base.errors import RealizerError
from realizer.bml.model import Behavior, Part
from realizer.body.face import SHAPES
from realizer.body.quaternion import Array
from realizer.lexicon.face_units import action_unit, morphs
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
        strength = behavior.number("intensity" if behavior.kind == "bmlt:facemorph" else "amount")
        self.dials = Dials({"intensity": strength}, most=1)
        expression = Expression(weights, float(behavior.attributes.get("ext:overshoot", 0.0)))
        self.offer(expression, there=0.3, hold=1.2, back=0.5, part=None)


def _weights(part: Part, lexicon: Lexicon) -> Array:
    try:
        if "au" in part.attributes:
            return action_unit(int(part.number("au")), part.string("side"), lexicon.library.face_poses)
        if "targetname" in part.attributes:
            return morphs(part.string("targetname"), lexicon.library.face_poses)
    except RealizerError as error:
        raise RealizerError(error.message, line=part.line) from None
    attributes = attributes_of(part)
    return lexicon.face(lexicon.bindings.require("faceLexeme", attributes, "lexeme", "face lexeme"), attributes)
