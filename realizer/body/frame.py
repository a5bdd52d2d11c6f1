"""One character at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from realizer.body.face import SHAPES
from realizer.body.joints import index_of
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, forward_kinematics

SAMPLE_RATE = 24_000
Samples = NDArray[np.int16]


@dataclass(eq=False)
class Frame:
    """A pose, a face and the sound that goes with them. Metres; H-Anim axes; quaternions `x y z w`."""

    skeleton: Skeleton
    root: Array
    """The position of `HumanoidRoot` in the world."""
    rotations: Array
    """(joints, 4): every local rotation, in the skeleton's order."""
    weights: Array
    """(52,): the face, in the order of `face`."""
    audio: Samples
    """The mono samples, at 24 kHz, from the previous frame's time up to this one's."""
    physical: frozenset[str] = frozenset()
    """The parts that are being simulated: `legs`, `spine`, `l_arm`, `r_arm`."""

    def position(self, joint: str) -> Array:
        """Where `joint` is in the world."""
        position: Array = self._world[0][index_of(joint)].copy()
        return position

    def orientation(self, joint: str) -> Array:
        """How `joint` is turned in the world."""
        orientation: Array = self._world[1][index_of(joint)].copy()
        return orientation

    def rotation(self, joint: str) -> Array:
        """How `joint` is turned against its parent; identity is H-Anim's arms-down pose."""
        rotation: Array = self.rotations[index_of(joint)].copy()
        return rotation

    @cached_property
    def face(self) -> dict[str, float]:
        """Each ARKit shape's weight, from 0 to 1."""
        return dict(zip(SHAPES, self.weights.tolist(), strict=True))

    @cached_property
    def _world(self) -> tuple[Array, Array]:
        return forward_kinematics(self.skeleton.offsets, self.root, self.rotations)
