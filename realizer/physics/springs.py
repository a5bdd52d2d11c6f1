"""The springs, limits and drags at a chain's joints."""

from collections.abc import Sequence

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2, Struct
from realizer.body.easing import clamp
from realizer.body.quaternion import Array
from realizer.physics import linear
from realizer.physics.chain import STEP, Chain, State
from realizer.physics.jacobians import Points, follow

_LOOKAHEAD = 0.05
"""A limit answers to where the motion will be in this time [s]. So it brakes, and does not strike."""
_DEEPEST = 0.5
"""Beyond this angle a limit pushes no harder [rad]."""
_HEADROOM = 1.5


class JointSprings(Struct):
    """A spring, a damper and the stiffness of the limits for each axis of each joint. They are given as (joints, 3).

    `drags` are dampers on a link's own motion: the link, and how they resist its turning and its moving.
    """

    stiffness: Array1
    damping: Array1
    stops: Array1
    dragged: Points
    resistance: Array2
    """(dragged, 6): for each row of their Jacobians."""

    def __init__(
        self, chain: Chain, stiffness: Array, damping: Array, stops: Array, drags: Sequence[tuple[int, float, float]]
    ) -> None:
        self.stiffness, self.damping = stiffness.ravel(), damping.ravel()
        self.stops, links = np.broadcast_to(stops, stiffness.shape).flatten(), [link for link, _, _ in drags]
        self.dragged = Points(chain, links, chain.centres[links])
        self.resistance = np.array([[moving] * 3 + [turning] * 3 for _, turning, moving in drags], float).reshape(-1, 6)
        # A light link between stiff joints would chatter at the step rate, so each gets more inertia than it has.
        needed = _HEADROOM * stable_inertia(stiffness, damping) + stable_inertia(stops, stops * _LOOKAHEAD)
        joints = (needed * chain.free).max(axis=1)
        added = joints + np.append(joints[1:], 0)
        np.add.at(added, self.dragged.links, _HEADROOM * stable_inertia(0, self.resistance[:, -1]))
        self.inertias: Array = chain.inertias + added[:, None]


def stable_inertia(stiffness: Array | float, damping: Array | float) -> Array:
    """The least inertia on which an explicit spring and damper do not overshoot within a step [kg m^2]."""
    return np.asarray(STEP * damping + STEP**2 * stiffness)


@compiled
def add_limits(springs: JointSprings, state: State) -> None:
    """Add their torques to the state's."""
    for axis in range(len(state.angles)):
        ahead = state.angles[axis] + _LOOKAHEAD * state.spins[axis]
        way_back = clamp(ahead, state.chain.limits[0, axis], state.chain.limits[1, axis]) - ahead
        state.torques[axis] += springs.stops[axis] * clamp(way_back, -_DEEPEST, _DEEPEST)


@compiled
def add_drags(springs: JointSprings, state: State) -> None:
    """Add their torques to the state's."""
    if len(springs.resistance):
        follow(springs.dragged, state.angles)
    for drag in range(len(springs.resistance)):
        for row in range(6):
            jacobian = springs.dragged.jacobians[drag, row]
            force = -springs.resistance[drag, row] * linear.dot(jacobian, state.spins)
            linear.add_scaled(state.torques, jacobian, force)
