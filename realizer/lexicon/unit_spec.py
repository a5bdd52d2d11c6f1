"""A motion unit with the parameters that a binding and a behavior give it; from that come a clip and its phases."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.xml import finite, no_number
from realizer.bml.model import Behavior, Part
from realizer.bml.reference import seconds_in
from realizer.body.joints import named_joints
from realizer.body.skeleton import Skeleton
from realizer.body.unit import MotionUnit
from realizer.lexicon.assets import Assets
from realizer.lexicon.bindings import Binding
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.spelling import respelled
from realizer.motion import manner
from realizer.motion.clip import Clip, bake
from realizer.motion.inspection import faults_of
from realizer.motion.manner import RepeatedUnit, way_back
from realizer.motion.murml.unit import Murml
from realizer.timing.phases import Phase, Role, phase
from realizer.timing.unit import Note

HOLDS = ("preStrokeHoldDuration", "postStrokeHoldDuration")
_SWITCHES = {"mirror": ("false", "true"), "blending": ("no", "additive")}
_SETTINGS = (*_SWITCHES, "joints", *HOLDS)
"""Parameters that every unit takes."""


def attributes_of(part: Part) -> dict[str, str]:
    """Attributes as a binding compares and maps them."""
    return {name: part.string(name) for name in part.attributes}


@dataclass(frozen=True, slots=True)
class MotionUnitSpec:
    """A unit with its parameters, as text."""

    unit: MotionUnit
    parameters: Mapping[str, str]
    speed: float = 1.0
    """How much faster than the unit says it is to be played."""
    from_binding: Collection[str] = ()
    """The parameters that a binding has set or asked for. As in Elckerlyc, the unit need not have them."""

    @classmethod
    def bound(cls, binding: Binding, behavior: Behavior, lexicon: Lexicon) -> "MotionUnitSpec":
        """The unit and parameters that `binding` gives `behavior`."""
        parameters = binding.parameters(attributes_of(behavior), behavior.parameters)
        own = {*binding.defaults, *binding.mapped.values(), *binding.constraints}
        return cls(lexicon.unit(binding), parameters, from_binding=own)

    @classmethod
    def named(cls, behavior: Behavior, assets: Assets) -> "MotionUnitSpec":
        """The unit that is written inside `behavior`, or that its `name` finds in a binding or the library."""
        if behavior.inline is not None:
            return cls(assets.lexicon.library.read(respelled(behavior.inline)), behavior.parameters)
        if not behavior.string("name"):
            raise RealizerError(f"<{behavior.kind}> needs a name, or a motion unit inside it")
        if behavior.string("name") in assets.units:
            return cls(assets.units[behavior.string("name")], behavior.parameters)
        bindings, attributes = assets.lexicon.bindings, {**behavior.parameters, **attributes_of(behavior)}
        if binding := bindings.find(behavior.kind, attributes):
            return cls.bound(binding, behavior, assets.lexicon)
        bindings.refuse_unusable(behavior.kind, attributes)
        return cls(assets.lexicon.library.unit(behavior.string("name")), behavior.parameters)

    def as_stroke(self, skeleton: Skeleton) -> "MotionUnitSpec":
        """The unit's stroke alone, in the manner that the parameters of every gesture ask for."""
        speed, count = self._manner("speed"), self._manner("repetition")
        if not count.is_integer():
            raise RealizerError(f"the parameter repetition={count:g} must be a whole number")
        once = replace(self, unit=manner.Stroke(self.unit), speed=speed)
        if count == 1:
            return once
        back = way_back(once.clip(skeleton)) / once.unit.durations.preferred
        return replace(once, unit=RepeatedUnit(once.unit, int(count), back))

    @property
    def written(self) -> MotionUnit:
        """The unit as its author wrote it, with no manner and no repetition."""
        unit = self.unit
        while isinstance(unit, manner.Stroke | RepeatedUnit):
            unit = unit.unit
        return unit

    @property
    def is_of_the_head(self) -> bool:
        """Whether it is MURML's keyframes of only the head and the face, which add to other motion as a nod does."""
        return isinstance(unit := self.written, Murml) and unit.is_of_the_head

    def notes(self, also: Iterable[str] = ()) -> list[Note]:
        """What to warn of: faults in the unit's file, and parameters that are neither its own nor in `also`."""
        return [*faults_of(self.written), *self.unknown_parameters(also)]

    def unknown_parameters(self, also: Iterable[str] = ()) -> list[str]:
        """A message for each parameter that the unit does not have."""
        known = [*self.unit.parameters, *also, *_SETTINGS]
        return [
            unknown("parameter", name, known) for name in self.parameters if name not in (*known, *self.from_binding)
        ]

    def without_effect(self, *names: str) -> list[str]:
        """A message for each of these parameters that the BML gives, though its behavior has no use for them."""
        own = (*self.from_binding, *self.unit.parameters)
        return [
            f"the parameter {name} has no effect here" for name in names if name in self.parameters and name not in own
        ]

    def switch(self, name: str) -> bool:
        """Whether `mirror` or `blending` is on."""
        choices = _SWITCHES[name]
        value = self.parameters.get(name, choices[0])
        if value.lower() not in choices:
            raise RealizerError(unknown(f"value of {name}", value, choices))
        return value.lower() == choices[1]

    def holds(self) -> list[Phase]:
        """The holds before and after the stroke."""
        seconds = [self._value(name) for name in HOLDS]
        if not all(0 <= hold <= limits().seconds for hold in seconds):
            raise RealizerError(f"a hold must last from 0 to {limits().seconds:g} s")
        return [phase(Role.HOLD, hold) for hold in seconds]

    def clip(self, skeleton: Skeleton) -> Clip:
        """The unit baked for `skeleton`."""
        values = tuple((name, self._number(name)) for name in self.unit.parameters if name in self.parameters)
        clip = bake(self.unit, skeleton, values)
        if self.switch("mirror"):
            clip = clip.mirror
        if "joints" in self.parameters:
            clip = clip.only(named_joints(self.parameters["joints"]))
        return clip

    def phases(self, keys: Mapping[str, float]) -> list[Phase]:
        """The unit's durations, spread over the stretches between `keys`."""
        durations, times = self.unit.durations, list(keys.values())
        shrink, stretch = durations.shortest / durations.preferred, durations.longest / durations.preferred
        scale = durations.preferred / self.speed / (times[-1] - times[0] or 1.0)
        return [phase(Role.STROKE, (b - a) * scale, shrink, stretch) for a, b in pairwise(times)]

    def pace(self, keys: Mapping[str, float]) -> float:
        """The canonical time that it likes to cover in a second, when it plays from the first key to the last."""
        return self.speed * (max(keys.values()) - min(keys.values()) or 1.0) / self.unit.durations.preferred

    def values(self) -> dict[str, float]:
        """The parameters that can be changed while it plays."""
        return {name: self._value(name) for name in self.unit.parameters if name not in HOLDS}

    def share(self, name: str, default: float) -> float:
        """A parameter from 0 to 1 that every gesture takes, unless its unit has one of that name."""
        if name not in self.parameters or name in self.unit.parameters:
            return default
        if not 0 <= (value := self._number(name)) <= 1:
            raise RealizerError(f"the parameter {name}={value:g} must lie from 0 to 1")
        return value

    def _manner(self, name: str) -> float:
        """A parameter that every gesture takes, unless its unit has one of that name."""
        is_given = name in self.parameters and name not in self.unit.parameters
        return manner.within_range(name, self._number(name)) if is_given else 1.0

    def _value(self, name: str) -> float:
        return self._number(name) if name in self.parameters else self.unit.parameters.get(name, 0.0)

    def _number(self, name: str) -> float:
        text = self.parameters[name]
        number = seconds_in(text) if name in HOLDS else finite(text)
        if number is None:
            raise RealizerError(f'the parameter {name}="{text[:80]}" {no_number(text)}')
        return number
