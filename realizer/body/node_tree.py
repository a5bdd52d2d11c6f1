"""An avatar's own hierarchy, whatever file it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array


@dataclass(frozen=True, eq=False)
class NodeTree:
    """Nodes at rest, by the file's own indices and in its own units and axes."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    """-1 for a node at the top."""
    local: Array
    """(nodes, 4, 4): each node against its parent, acting on column vectors."""
    order: tuple[int, ...]
    """The nodes that are shown, parents before their children."""

    @cached_property
    def world(self) -> Array:
        """(nodes, 4, 4): each node against the top of the file."""
        world = self.local.copy()
        for node in self.order:
            if self.parents[node] >= 0:
                world[node] = world[self.parents[node]] @ self.local[node]
        return world

    @cached_property
    def children(self) -> tuple[list[int], ...]:
        """The nodes directly below each node."""
        children: tuple[list[int], ...] = tuple([] for _ in self.names)
        for node in self.order:
            if self.parents[node] >= 0:
                children[self.parents[node]].append(node)
        return children

    def below(self, node: int) -> set[int]:
        """All the descendants of `node`."""
        found = list(self.children[node])
        for descendant in found:
            found += self.children[descendant]
        return set(found)


def transform(linear: Array, translation: Array) -> Array:
    """The (..., 4, 4) matrices that apply `linear` (..., 3, 3) and then add `translation` (..., 3)."""
    matrix = np.zeros((*linear.shape[:-2], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, translation, 1.0
    return matrix


def rotation_of(matrix: Array) -> Array:
    """The rotation (..., 4) in (..., 4, 4) matrices; a mirror counts as a negative scale along X."""
    x, y, z = (quat.normalize(matrix[..., :3, axis]) for axis in range(3))
    return quat.from_axes(np.where(quat.dot(quat.cross(x, y), z) < 0, -x, x), y, z)


def decomposed(matrix: Array) -> tuple[Array, Array, Array]:
    """The translation, rotation and scale of a 4 x 4 matrix."""
    rotation = rotation_of(matrix)
    return matrix[:3, 3], rotation, (quat.to_matrix(rotation).T @ matrix[:3, :3]).diagonal().round(9)
