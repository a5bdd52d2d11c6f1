"""A row of rigid links on a fixed base, and its geometry. The trunk is one, and so is each arm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.physics.masses import Segment


class State:
    """Of a chain's joints."""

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
    def _turners(self) -> Array:
        """(links, joints, 3, 1): 1 for each axis that turns a link."""
        return (np.tri(len(self.links))[..., None] * self.free)[..., None]

    @cached_property
    def limits(self) -> Array:
        """(2, joints, 3): the least and greatest angles."""
        return np.stack([link.limits for link in self.links], axis=1)

    def at_rest(self) -> State:
        """No angle and no spin."""
        return State(np.zeros((2, *self.free.shape)))

    def follow(self, angles: Array, owners: NDArray[np.intp], points: Array) -> tuple[Array, Array]:
        """Where `points` (n, 3) on the links `owners` are from the base, and how the joints move them.

        The second is the Jacobian (n, 6, joints * 3): from spins to each point's velocity and its link's angular
        velocity. The other way round it takes a force and a torque there to the torques at the joints.
        """
        axes, joints = quat.to_matrix(quat.from_rotation_vector(angles)), np.zeros(angles.shape)
        for index in range(1, len(axes)):
            before = axes[index - 1]
            joints[index] = joints[index - 1] + before.dot(self.links[index].offset)
            axes[index] = before.dot(axes[index])
        places = joints.take(owners, 0) + np.vecdot(axes.take(owners, 0), points[:, None])
        turning = axes.swapaxes(1, 2) * self._turners.take(owners, 0)
        moving = turning @ quat.crossing(places[:, None] - joints)
        return places, np.concatenate([moving, turning], axis=-1).reshape(len(owners), -1, 6).swapaxes(1, 2)
