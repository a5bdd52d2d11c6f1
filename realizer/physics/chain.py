"""An articulated chain and its state. The standing body is one, and so is each arm.

Angles, spins and torques are flat arrays with a number for each axis: X, Y and Z of the first joint, then of the next.
"""

from collections.abc import Sequence

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2, Indices, Struct
from realizer.body import quaternion as quat
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.quaternion import Array
from realizer.physics.masses import Segment

STEP = 1 / 120
"""Of the simulation [s], whatever the frame rate."""
STEPS_IN_TICK = 2
TICK = STEPS_IN_TICK * STEP
"""The plan is looked at this often [s]."""


class Chain(Struct):
    """A row of rigid links on a fixed base, each on a ball joint, but for one `hinge` that turns about X alone.

    A link has the name of its joint. With every angle at zero, all links have the axes of the base.
    """

    offsets: Array2
    """(joints, 3): each joint from the one before [m]."""
    masses: Array1
    free: Array2
    """(joints, 3): 1 for each axis that can turn."""
    limits: Array2
    """(2, axes): the least and the greatest angles [rad]."""
    hinge: int
    """Its place among the joints; -1 if there is none."""

    def __init__(
        self, names: Sequence[str], offsets: Array, segments: Sequence[Segment], limits: Array, hinge: str
    ) -> None:
        """`limits` has the range of each joint's angles (links, 2, 3)."""
        self.names, self.offsets, self.limits = names, offsets, limits.swapaxes(0, 1).reshape(2, -1)
        self.masses = np.array([segment.mass for segment in segments])
        self.centres = np.array([segment.centre for segment in segments])
        self.inertias = np.array([segment.inertia for segment in segments])
        self.hinge = names.index(hinge) if hinge in names else -1
        self.free = np.array([quat.X if name == hinge else np.ones(3) for name in names])


class State(Struct):
    """How one character's chain stands and moves. It begins at rest, and each step overwrites it."""

    chain: Chain
    positions: Array2
    """(joints, 4): as pybullet has them: a quaternion, or first in its row the hinge's angle."""
    spins: Array1
    """How fast each link turns against the one before it, in its own axes [rad/s]."""
    angles: Array1
    """The positions as rotation vectors [rad]. After a step they are out of date until `read_angles`."""
    torques: Array1
    """For the next step, in the axes of each link [N m]."""
    path: Array2
    """(steps + 1, axes): the angles as the last tick began, and after each of its steps."""
    is_slowed: Indices
    """One number: 1 if `slow_down` has changed the spins for the next step."""

    def __init__(self, chain: Chain) -> None:
        self.chain, joints = chain, len(chain.names)
        coordinates = np.zeros(7 * joints)
        self.coordinates = coordinates.data
        """The memory of `positions`, and then that of `spins`."""
        self.positions, self.spins = coordinates[: 4 * joints].reshape(-1, 4), coordinates[4 * joints :]
        self.angles, self.torques = np.zeros((2, 3 * joints))
        self.spin_rows, self.torque_rows = self.spins.reshape(-1, 3), self.torques.reshape(-1, 3)
        self.path = np.zeros((STEPS_IN_TICK + 1, 3 * joints))
        self.is_slowed = np.zeros(1, np.intp)
        self.inertias = chain.inertias.tobytes()
        """What stands in for those of the segments (links, 3). As bytes they are quick to compare."""
        self.set_angles(self.angles)

    def set_angles(self, angles: Array) -> None:
        self.angles[:] = angles.ravel()
        self.positions[:] = quat.from_rotation_vector(self.angles.reshape(-1, 3))
        if (hinge := self.chain.hinge) >= 0:
            self.positions[hinge, 0] = self.angles[3 * hinge]


@compiled
def of_joint(values: Array1, joint: int) -> vec.Vector:
    """One joint's three of some angles, spins or torques."""
    return values[3 * joint], values[3 * joint + 1], values[3 * joint + 2]


@compiled
def read_angles(state: State, step: int) -> None:
    """Bring `angles` up to date after so many steps of a tick, and add them to `path`."""
    for joint in range(len(state.positions)):
        position = rot.get(state.positions, joint)
        # Not the short way round: an arm that is raised past a half turn must not flip.
        angles = (position[0], 0.0, 0.0) if joint == state.chain.hinge else rot.to_vector(position)
        for axis in range(3):
            state.angles[3 * joint + axis] = state.path[step, 3 * joint + axis] = angles[axis]


@compiled
def slow_down(state: State, factor: float) -> None:
    """Divide its spins by `factor`, if that is above 1. Do it before every step: once a tick, joints would chatter."""
    state.is_slowed[0] = factor > 1
    if factor > 1:
        for axis in range(len(state.spins)):
            state.spins[axis] /= factor
