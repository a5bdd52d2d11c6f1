"""`<bmlt:noise>`, `<bmlt:blinkemitter>` and `<bmlt:breathingemitter>`. Unless given an end, they go on."""

from collections.abc import Sequence

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import finite
from realizer.bml.model import Behavior
from realizer.bml.vocabulary import SPAN_POINTS
from realizer.body.joints import STAND_INS, index_of
from realizer.motion.noise import CYCLES, Noise
from realizer.motion.track import bake
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.player.cue import Act
from realizer.player.dials import Dials
from realizer.player.life.signals import Signal
from realizer.player.unrest import Emitter, Loop
from realizer.timing.phases import Phase, Phrase, Role

_PHRASE = Phrase(SPAN_POINTS, (Phase.lasting(Role.HOLD, 2.0),))
_RANGES = {"offset": (-3.2, 3.2), "baseamplitude": (-3.2, 3.2), "basefreq": (0.0, 10.0), "persistence": (0.0, 1.0)}


class EmitterPlanner(Planner):
    endless = True

    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.phrase, self.group = _PHRASE, behavior.kind
        self.dials = Dials({name: behavior.number(name) for name in ("avgwaitingtime", "range")})
        self._act = Emitter(Signal.BLINK if behavior.kind == "bmlt:blinkemitter" else Signal.BREATH)

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [self._act]


class NoisePlanner(Planner):
    endless = True

    def prepare(self, behavior: Behavior, context: Context) -> None:
        joint = STAND_INS.get(behavior.string("joint"), behavior.string("joint"))
        index_of(joint)
        known = [name + axis for name in _RANGES for axis in "xyz"]
        self.notes += [unknown("parameter", name, known) for name in behavior.parameters if name not in known]
        given = {name: _number(name, text) for name, text in behavior.parameters.items() if name in known}
        self.phrase, self._acts = _PHRASE, []
        values: dict[str, float] = {}
        for axis in "xyz":
            unit = Noise(joint, axis, context.seed)
            own = {name: given.get(name, default) for name, default in unit.parameters.items()}
            track = bake(unit, context.rest.skeleton, tuple(own.items()))
            self._acts.append(Loop(track, given.get(f"basefreq{axis}", 1.0) / CYCLES))
            values |= own
        self.dials, self.tracks = Dials(values), [act.track for act in self._acts]

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return self._acts


def _number(name: str, text: str) -> float:
    number, (least, most) = finite(text), _RANGES[name[:-1]]
    if number is None or not least <= number <= most:
        raise RealizerError(f'the parameter {name}="{text[:80]}" must be a number from {least:g} to {most:g}')
    return number
