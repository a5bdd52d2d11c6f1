"""A row of rigid links on a fixed base, and its geometry. The trunk is one, and so is each arm."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.physics.masses import Segment


class State(NamedTuple):
    """(joints, 3) each."""

    angles: Array
    """Each link's turn against the one before it, as a rotation vector [rad]."""
    spins: Array
    """How fast it turns against that one, in its own axes [rad/s]."""


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """A segment, and the joint by which it hangs on the link before it."""

    name: str
    offset: Array
    """From the joint before [m]."""
    segment: Segment
    limits: Array
    """(2, 3): the least and greatest angles."""
    hinge: bool = False
    """It turns about X alone."""


@dataclass(frozen=True, eq=False)
class Chain:
    """With every angle at zero, all links have the axes of the base."""

    links: tuple[Link, ...]

    @cached_property
    def names(self) -> list[str]:
        """Of the joints."""
        return [link.name for link in self.links]

    @cached_property
    def masses(self) -> Array:
        """Of the links [kg]."""
        return np.array([link.segment.mass for link in self.links])

    @cached_property
    def centres(self) -> Array:
        """Of mass, each from its link's joint [m]."""
        return np.array([link.segment.centre for link in self.links])

    @cached_property
    def free(self) -> Array:
        """(joints, 3): 1 for each axis that can turn."""
        return np.array([quat.X if link.hinge else np.ones(3) for link in self.links])

    @cached_property
    def limits(self) -> Array:
        """(2, joints, 3): the least and greatest angles."""
        return np.stack([link.limits for link in self.links], axis=1)

    def at_rest(self) -> State:
        """No angle and no spin."""
        return State(np.zeros_like(self.free), np.zeros_like(self.free))

    def follow(self, angles: Array, owners: NDArray[np.intp], points: Array) -> tuple[Array, Array]:
        """Where `points` (n, 3) on the links `owners` are from the base, and how the joints move them.

        The second is the Jacobian (n, 6, joints * 3): from spins to each point's velocity and its link's angular
        velocity. The other way round it takes a force and a torque there to the torques at the joints.
        """
        axes, joints = quat.to_matrix(quat.from_rotation_vector(angles)), np.zeros_like(angles)
        for index in range(1, len(axes)):
            joints[index] = joints[index - 1] + axes[index - 1] @ self.links[index].offset
            axes[index] = axes[index - 1] @ axes[index]
        places = joints[owners] + np.vecdot(axes[owners], points[:, None])
        turning = axes.swapaxes(1, 2) * (self.free * (owners[:, None] >= np.arange(len(axes)))[..., None])[..., None]
        moving = quat.cross(turning, (places[:, None] - joints)[:, :, None])
        return places, np.concatenate([moving, turning], axis=-1).reshape(len(owners), -1, 6).swapaxes(1, 2)
