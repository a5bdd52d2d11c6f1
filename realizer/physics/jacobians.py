"""Where points on a chain's links are, and how its joints move them."""

from collections.abc import Sequence

import numpy as np

from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array1, Array2, Array3, Indices, Struct
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.quaternion import Array
from realizer.physics.chain import Chain, of_joint

_AXES = vec.X, vec.Y, vec.Z


class Points(Struct):
    """Points that are fixed to links of a chain. `follow` fills in `places` and `jacobians`."""

    chain: Chain
    links: Indices
    offsets: Array2
    """(points, 3): each from the joint of its link [m]."""
    places: Array2
    """(points, 3): from the base [m]."""
    jacobians: Array3
    """(points, 6, axes): from spins to each point's velocity and its link's angular velocity.

    The other way round it takes a force and a torque there to the torques at the joints.
    """
    origins: Array2
    orientations: Array2
    """Of each link, from the base."""

    def __init__(self, chain: Chain, links: Sequence[int], offsets: Array) -> None:
        self.chain, self.links, self.offsets = chain, np.array(links, np.intp), offsets
        self.places, self.jacobians = np.zeros((len(links), 3)), np.zeros((len(links), 6, chain.free.size))
        self.origins, self.orientations = np.zeros((len(chain.names), 3)), np.zeros((len(chain.names), 4))


def centres_of(chain: Chain) -> Points:
    """Each link's centre of mass."""
    return Points(chain, range(len(chain.names)), chain.centres)


def located(points: Points, angles: Array) -> tuple[Array, Array]:
    """For Python: their places and Jacobians at these angles."""
    _follow(points, angles.ravel())
    return points.places, points.jacobians


@compiled
def follow(points: Points, angles: Array1) -> None:
    """Move them to where these angles have them."""
    origin, orientation = vec.ZERO, rot.IDENTITY
    for joint in range(len(points.origins)):
        if joint:
            origin = vec.add(origin, rot.rotate(orientation, vec.get(points.chain.offsets, joint)))
        orientation = rot.multiply(orientation, rot.from_vector(of_joint(angles, joint)))
        vec.put(points.origins, joint, origin)
        rot.put(points.orientations, joint, orientation)
    for point in range(len(points.links)):
        _place(points, point)


@compiled
def _place(points: Points, point: int) -> None:
    link = points.links[point]
    offset = rot.rotate(rot.get(points.orientations, link), vec.get(points.offsets, point))
    place = vec.add(vec.get(points.origins, link), offset)
    vec.put(points.places, point, place)
    for joint in range(link + 1):
        lever = vec.subtract(place, vec.get(points.origins, joint))
        for axis in range(1 if joint == points.chain.hinge else 3):
            turning = rot.rotate(rot.get(points.orientations, joint), _AXES[axis])
            motion = vec.cross(turning, lever) + turning
            for row in range(6):
                points.jacobians[point, row, 3 * joint + axis] = motion[row]


@Kernel
def _follow(points: Points, angles: Array1) -> None:
    follow(points, angles)
