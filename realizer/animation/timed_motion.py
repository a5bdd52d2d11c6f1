"""A timed unit that is seen on the character."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from realizer.animation.layers import Layer, Times
from realizer.motion import effort
from realizer.motion.clip import Clip
from realizer.timing.pegs import SECOND, seconds_or_never
from realizer.timing.unit import TimedUnit

_VISIBLE = 0.03
"""A gesture that has time for a smaller share of its way is not seen."""


@dataclass(eq=False, kw_only=True)
class TimedMotionUnit(TimedUnit):
    """A timed unit with layers."""

    layers: Sequence[Layer] = ()
    layers_by_parts: Mapping[frozenset[str], Sequence[Layer]] = field(default_factory=dict)
    """For each choice of its claim: the layers that it has as well if it gets that."""
    clips: Sequence[Clip] = ()
    """Those that its parameters act on."""
    holds: bool = False
    """Whether it stays where it is for a unit that replaces it, rather than be broken off."""
    preparation_distance: float = 0.0
    """For a gesture: how far the hand has to go to the start of its stroke [m]."""

    def timed_layers(self, times: Times | None = None) -> list[Layer]:
        """Its layers at these times [s], or at its own. There are none while its start is unknown."""
        if times is None:
            times = dict(zip(self.points, map(seconds_or_never, self.performed_times()), strict=True))
        if times["start"] == inf:
            return []
        layers = [*self.layers_by_parts.get(self.parts, ()), *self.layers]
        return [layer.timed(self, index, times) for index, layer in enumerate(layers)]

    def check_parameter(self, name: str, value: float) -> None:
        """Raise if a parameter cannot have this value."""
        for clip in self.clips:
            clip.with_values({name: value})

    def timing_warning(self) -> str | None:
        if self.arrives_by:
            seconds = (self.time(self.arrives_by) - self.times[0]) / SECOND
            if effort.farthest(seconds) < _VISIBLE * self.preparation_distance:
                return (
                    f"'{self.name}' has {seconds:g} s from its start to its {self.arrives_by}, too little to bring the "
                    f"hand there, so hardly anything will be seen; allow it "
                    f"{effort.least_time(self.preparation_distance):.2f} s"
                )
        return super().timing_warning()
