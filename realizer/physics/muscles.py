"""The torques at the joints of a chain: springs, dampers and soft limits."""

from collections.abc import Iterable

import numpy as np

from realizer.body.quaternion import Array
from realizer.physics.bullet import STEP
from realizer.physics.chain import Chain, State

FORESIGHT = 0.05
"""A limit or a contact answers to where the motion will be in this time [s]. So it brakes, and does not strike."""
_DEEPEST = 0.5
"""Beyond this angle a limit pushes no harder [rad]."""
_HEADROOM = 1.5


class Muscles:
    """A spring, a damper and the stiffness of the limits for each axis of each joint: (joints, 3) each.

    `drags` are dampers on a link's own motion: the link, and how they resist its turning and its moving.
    """

    def __init__(
        self, chain: Chain, stiffness: Array, damping: Array, stops: Array, drags: Iterable[tuple[int, float, float]]
    ) -> None:
        self.chain, self.stiffness, self.damping, self._stops = chain, stiffness, damping, stops
        self._drags = np.array(list(drags)).reshape(-1, 3)
        self.is_free = not (stops.any() or len(self._drags))
        """Whether `limits_and_drags` gives nothing."""
        self._dragged = self._drags[:, 0].astype(np.intp)
        # A light link between stiff joints would chatter at the step rate, so each gets more inertia than it has.
        needed = (
            _HEADROOM * stable_inertia(stiffness, damping) + stable_inertia(stops, stops * FORESIGHT)
        ) * chain.free
        joints = needed.max(axis=1)
        added = joints + np.append(joints[1:], 0)
        np.add.at(added, self._dragged, _HEADROOM * stable_inertia(0, self._drags[:, 1]))
        self.inertias: Array = np.array([link.segment.inertia for link in chain.links]) + added[:, None]

    def limits_and_drags(self, state: State) -> Array:
        """Their torques."""
        ahead = state.angles + FORESIGHT * state.spins
        low, high = self.chain.limits
        torques: Array = self._stops * (np.minimum(np.maximum(ahead, low), high) - ahead).clip(-_DEEPEST, _DEEPEST)
        if len(self._drags):
            _, jacobians = self.chain.follow(state.angles, self._dragged, self.chain.centres[self._dragged])
            resisted = np.repeat(self._drags[:, :0:-1], 3, axis=1) * (jacobians @ state.spins.ravel())
            torques -= np.einsum("dwj,dw->j", jacobians, resisted).reshape(-1, 3)
        return torques


def stable_inertia(stiffness: Array | float, damping: Array | float) -> Array:
    """The least inertia on which an explicit spring and damper do not overshoot within a step [kg m^2]."""
    return np.asarray(STEP * damping + STEP**2 * stiffness)
