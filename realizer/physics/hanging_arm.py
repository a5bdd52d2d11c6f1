"""An arm that a controller has taken from the layers."""

from collections import deque
from collections.abc import Sequence
from math import hypot

import numpy as np

from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, PARENT_INDEX
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.physics.arm import Arm
from realizer.physics.arm_collision import Surroundings
from realizer.physics.bullet import STEP, STEPS_IN_TICK, TICK
from realizer.physics.chain import State
from realizer.physics.effects import PARTS, Effect
from realizer.physics.masses import GRAVITY
from realizer.physics.trajectory import Trajectory

_MOST_JOLT = 30.0
"""Of the shoulder [m/s^2]."""
_CALM = 0.03
"""[rad/s]"""


class HangingArm:
    """It begins where two `poses` have the arm, the first at `now` and the second a `step` later [s]."""

    def __init__(self, skeleton: Skeleton, part: str, poses: Array, step: float, now: float) -> None:
        self.joints = np.array([INDEX[joint] for joint in PARTS[part]])
        angles, later = quat.to_rotation_vector(poses[:, self.joints])
        self._arm = Arm(skeleton, part, State(np.array([angles, blending.spins(poses[:, self.joints], step)])))
        later = np.where(np.abs(later - angles).max(axis=1, keepdims=True) < 1, later, angles)  # Not past a half turn.
        self._trajectory = Trajectory(now, step, [angles * self._arm.free, later * self._arm.free])
        self._shoulders: deque[Array] = deque(maxlen=3)

    def __call__(self, time: float) -> Array:
        return quat.from_rotation_vector(self._trajectory(time))

    @property
    def is_calm(self) -> bool:
        """Whether it has all but stopped."""
        return bool(np.abs(self._arm.state.spins).max() < _CALM)

    def tick(self, time: float, effects: Sequence[Effect], positions: Array, orientations: Array, gap: bool) -> bool:
        """Simulate from `time` on, beside this pose. After a `gap` earlier poses tell nothing. False if it broke."""
        shoulder, axes = positions[self.joints[0]], quat.to_matrix(orientations[PARENT_INDEX[self.joints[0]]])
        if not self._shoulders:
            self._arm.state = State(np.array([self._trajectory(time), self._arm.state.spins]))
        if gap:
            self._shoulders.clear()
        else:
            self._shoulders.append(shoulder)
        felt = GRAVITY
        if len(self._shoulders) == 3:
            jolt = (self._shoulders[0] - 2 * self._shoulders[1] + shoulder) / TICK**2
            felt = GRAVITY - jolt / max(1.0, hypot(*jolt.tolist()) / _MOST_JOLT)
        before = self._arm.state
        states = self._arm.step(
            effects, felt @ axes, Surroundings(positions, orientations, shoulder, axes), STEPS_IN_TICK
        )
        if not np.isfinite(states[-1].both).all():
            return False
        self._trajectory = Trajectory(time, STEP, [state.angles for state in (before, *states)])
        return True
