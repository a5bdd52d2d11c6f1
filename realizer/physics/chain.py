"""An articulated chain, its state, and the springs at its joints. The standing body is one, and so is each arm."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.physics.masses import Segment

STEP = 1 / 120
"""Of the simulation [s], whatever the frame rate."""
_LOOKAHEAD = 0.05
"""A limit or a contact answers to where the motion will be in this time [s]. So it brakes, and does not strike."""
_DEEPEST = 0.5
"""Beyond this angle a limit pushes no harder [rad]."""
_HEADROOM = 1.5


class State:
    """The angles and angular velocities of a chain's joints."""

    __slots__ = ("angles", "both", "spins")

    def __init__(self, both: Array) -> None:
        self.both = both
        """(2, joints, 3)"""
        self.angles: Array = both[0]
        """Each link's turn against the one before it, as a rotation vector [rad]."""
        self.spins: Array = both[1]
        """How fast it turns against that one, in its own axes [rad/s]."""

    def slowed(self, factor: float) -> "State":
        """With its spins divided by `factor`, if that is above 1."""
        return State(np.array([self.angles, self.spins / factor])) if factor > 1 else self


class Chain:
    """A row of rigid links on a fixed base, each on a ball joint, but for one `hinge` that turns about X alone.

    A link has the name of its joint. With every angle at zero, all links have the axes of the base.
    """

    def __init__(
        self, names: Sequence[str], offsets: Array, segments: Sequence[Segment], limits: Array, hinge: str
    ) -> None:
        """`offsets` has each joint from the one before [m], and `limits` the range of its angles (links, 2, 3)."""
        self.names, self.offsets, self.limits = names, offsets, limits.swapaxes(0, 1).copy()
        self.masses = np.array([segment.mass for segment in segments])
        self.centres = np.array([segment.centre for segment in segments])
        self.inertias = np.array([segment.inertia for segment in segments])
        self.hinges = [joint for joint, name in enumerate(names) if name == hinge]
        self.free = np.array([quat.X if name == hinge else np.ones(3) for name in names])
        """(joints, 3): 1 for each axis that can turn."""
        self._turners = (np.tri(len(names))[..., None] * self.free)[..., None]
        """(links, joints, 3, 1): 1 for each axis that turns a link."""

    def follow(self, angles: Array, owners: NDArray[np.intp], points: Array) -> tuple[Array, Array]:
        """Where `points` (n, 3) on the links `owners` are from the base, and how the joints move them.

        The second is the Jacobian (n, 6, joints * 3): from spins to each point's velocity and its link's angular
        velocity. The other way round it takes a force and a torque there to the torques at the joints.
        """
        axes, joints = quat.to_matrix(quat.from_rotation_vector(angles)), np.zeros(angles.shape)
        for index in range(1, len(axes)):
            before = axes[index - 1]
            joints[index] = joints[index - 1] + before.dot(self.offsets[index])
            axes[index] = before.dot(axes[index])
        places = joints.take(owners, 0) + np.vecdot(axes.take(owners, 0), points[:, None])
        turning = axes.swapaxes(1, 2) * self._turners.take(owners, 0)
        moving = turning @ quat.crossing(places[:, None] - joints)
        return places, np.concatenate([moving, turning], axis=-1).reshape(len(owners), -1, 6).swapaxes(1, 2)


class JointSprings:
    """A spring, a damper and the stiffness of the limits for each axis of each joint: (joints, 3) each.

    `drags` are dampers on a link's own motion: the link, and how they resist its turning and its moving.
    """

    def __init__(
        self, chain: Chain, stiffness: Array, damping: Array, stops: Array, drags: Iterable[tuple[int, float, float]]
    ) -> None:
        self._chain, self.stiffness, self.damping, self._stops = chain, stiffness, damping, stops
        self._drags = np.array(list(drags)).reshape(-1, 3)
        self.is_free = not (stops.any() or len(self._drags))
        """Whether `limits_and_drags` gives nothing."""
        self._dragged = self._drags[:, 0].astype(np.intp)
        # A light link between stiff joints would chatter at the step rate, so each gets more inertia than it has.
        needed = (
            _HEADROOM * stable_inertia(stiffness, damping) + stable_inertia(stops, stops * _LOOKAHEAD)
        ) * chain.free
        joints = needed.max(axis=1)
        added = joints + np.append(joints[1:], 0)
        np.add.at(added, self._dragged, _HEADROOM * stable_inertia(0, self._drags[:, 1]))
        self.inertias: Array = chain.inertias + added[:, None]

    def limits_and_drags(self, state: State) -> Array:
        """Their torques."""
        ahead = state.angles + _LOOKAHEAD * state.spins
        low, high = self._chain.limits
        torques: Array = self._stops * (np.minimum(np.maximum(ahead, low), high) - ahead).clip(-_DEEPEST, _DEEPEST)
        if len(self._drags):
            _, jacobians = self._chain.follow(state.angles, self._dragged, self._chain.centres[self._dragged])
            resisted = np.repeat(self._drags[:, :0:-1], 3, axis=1) * (jacobians @ state.spins.ravel())
            torques -= np.einsum("dwj,dw->j", jacobians, resisted).reshape(-1, 3)
        return torques


def stable_inertia(stiffness: Array | float, damping: Array | float) -> Array:
    """The least inertia on which an explicit spring and damper do not overshoot within a step [kg m^2]."""
    return np.asarray(STEP * damping + STEP**2 * stiffness)
