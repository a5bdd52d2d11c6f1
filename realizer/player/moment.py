"""What the mixer is given of one character."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.locomotion.gait.gait import Gait
from realizer.player.carry import Carry
from realizer.player.life.signals import Signals
from realizer.player.stack import Stack
from realizer.scene.floor import Place


class Course(Protocol):
    """Some joints that something other than the layers moves."""

    @property
    def joints(self) -> NDArray[np.intp]: ...

    def __call__(self, time: float) -> Array:
        """Their local rotations."""
        ...


@dataclass(slots=True)
class Moment:
    """One character's plan at one time [s]."""

    rest: Rest
    stack: Stack
    time: float
    place: Place
    carries: Sequence[Carry] = ()
    life: Signals | None = None
    courses: Sequence[Course] = ()
    sway: Array | None = None
    """Rotation vectors for the joints `SWAYED`, in a row."""
    gait: Gait | None = None
    """While it has the legs."""
