"""A hand's place on the body, as a motion unit or a clip has it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from realizer.base.jit.structs import Array1, Array2, Struct
from realizer.body import quaternion as quat
from realizer.body.clearance import BodyShape
from realizer.body.joints import INDEX, JOINTS, mirrored
from realizer.body.quaternion import Array
from realizer.body.unit import Poses
from realizer.body.vector import Vector


@dataclass(eq=False)
class Contact(Struct):
    """One hand that goes along with one joint. Each array has a row for each sample."""

    side: int
    """0 is left, 1 right."""
    joint: int
    point: Vector
    """Of the hand: from the wrist, in the hand's axes [m]."""
    weights: Array1
    """How firmly it is held, from 0 to 1."""
    positions: Array2
    orientations: Array2
    """Of that point and of the hand: from the joint, in its axes."""
    shape: BodyShape
    """Of the body that it is made for."""

    def mirror(self) -> "Contact":
        """The same on the other side."""
        (x, y, z), joint = self.point, INDEX[mirrored(JOINTS[self.joint])]
        positions, orientations = self.positions * [-1, 1, 1], quat.mirror(self.orientations)
        return Contact(1 - self.side, joint, (-x, y, z), self.weights, positions, orientations, self.shape)

    def blended(self, other: "Contact", shares: Array) -> "Contact":
        """These shares (samples, 1) of the way to other samples of the same contact."""
        return replace(
            self,
            weights=self.weights + shares[:, 0] * (other.weights - self.weights),
            positions=self.positions + shares * (other.positions - self.positions),
            orientations=quat.blend(self.orientations, other.orientations, shares),
        )

    def at_end(self, weights: ArrayLike) -> "Contact":
        """Its last sample alone, held by these weights."""
        held = self.weights[-1] * np.asarray(weights, dtype=np.float64)
        last = np.full(len(held), -1)
        return replace(self, weights=held, positions=self.positions[last], orientations=self.orientations[last])


@dataclass(frozen=True, slots=True)
class TouchingPoses(Poses):
    """What a motion unit gives that knows where its hands are on the body."""

    contacts: Sequence[Contact] = ()


def contacts_in(poses: Poses) -> Sequence[Contact]:
    """None, unless their unit has told of any."""
    return poses.contacts if isinstance(poses, TouchingPoses) else ()
