"""Where a walk is to end."""

from typing import NamedTuple

from realizer.scene.floor import unit

ARM_LENGTH = 0.6
"""How far from a solid a walk ends, unless it says otherwise [m]."""
TALKING_DISTANCE = 1.1
"""Likewise from a person, between the two centres."""


class Goal(NamedTuple):
    """All that a walker is told. Spots are as in `scene.floor`."""

    spot: complex
    keep: float = 0.0
    """The distance at which to stop [m]."""
    extent: complex = 0j
    """From the centre of a solid to its far corner."""
    id: int = 0
    """That of a solid or a person, as it is seen."""
    leads: bool = False
    """It is a person who is going somewhere."""

    def nearest(self, spot: complex) -> complex:
        """The goal's spot that is nearest to another."""
        away, extent = spot - self.spot, self.extent
        return self.spot + complex(
            min(max(away.real, -extent.real), extent.real), min(max(away.imag, -extent.imag), extent.imag)
        )

    def lacking(self, spot: complex) -> float:
        """How much nearer one has to come from this spot [m]."""
        return abs(spot - self.nearest(spot)) - self.keep

    def stop_for(self, spot: complex) -> complex:
        """Where to stand, for one who comes straight from this spot."""
        nearest = self.nearest(spot)
        return nearest + unit(spot - nearest) * self.keep
