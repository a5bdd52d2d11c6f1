"""The parts of the avatar, and the geometry that they share."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy import sparse

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

LEFT, UP, FORWARD = np.eye(3)
MIRROR = np.array([-1.0, 1.0, 1.0])
SIDES = {"Left": 1.0, "Right": -1.0}


@dataclass(eq=False)
class Material:
    name: str
    roughness: float
    texture: Image.Image | None = None
    """An image with an alpha channel cuts the surface out."""
    specular: float = 1.0
    double_sided: bool = False


@dataclass
class Part:
    """One mesh with one material."""

    name: str
    material: Material
    points: Floats
    quads: Ints
    weights: Floats
    """A row to a vertex, a column to a bone."""
    uvs: Floats | None = None
    colours: Floats | None = None
    normals: Floats | None = None
    shapes: dict[str, Floats] = field(default_factory=dict)
    normal_shapes: dict[str, Floats] = field(default_factory=dict)


def unit(vectors: ArrayLike) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-15)


def dot(a: Floats, b: Floats) -> Floats:
    return np.sum(a * b, axis=-1)


def ramp(value: ArrayLike, zero: ArrayLike, one: ArrayLike) -> Floats:
    """Eases from 0 where the value is `zero` to 1 where it is `one`."""
    t = np.clip(np.subtract(value, zero) / np.subtract(one, zero), 0, 1)
    return t * t * (3 - 2 * t)


def blob(points: Floats, centre: ArrayLike, radii: ArrayLike) -> Floats:
    """A soft spot: 1 at the centre and about a third at the radii."""
    return np.exp(-np.sum(((points - centre) / radii) ** 2, axis=-1))


def triangles(quads: Ints) -> Ints:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def vertex_areas(points: Floats, quads: Ints) -> Floats:
    """Each vertex's share of the surface, as a vector along its normal."""
    a, b, c, d = points[quads.T]
    areas = np.zeros_like(points)
    np.add.at(areas, quads, np.cross(c - a, d - b)[:, None] / 8)
    return areas


def vertex_normals(points: Floats, quads: Ints) -> Floats:
    return unit(vertex_areas(points, quads))


def grid_quads(rows: int, columns: int, closed: bool = False) -> Ints:
    """Quads that face the viewer when columns run to the right and rows run up."""
    index = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        index = np.hstack([index, index[:, :1]])
    return np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], -1).reshape(-1, 4)


def grid_uvs(us: ArrayLike, vs: ArrayLike) -> Floats:
    return np.stack(np.meshgrid(us, vs), -1).reshape(-1, 2)


def join_grids(grids: list[Floats], closed: bool = False) -> tuple[Floats, Ints]:
    """The points and quads of several grids, each of shape (rows, columns, 3)."""
    quads, count = [], 0
    for grid in grids:
        quads.append(grid_quads(*grid.shape[:2], closed) + count)
        count += grid.shape[0] * grid.shape[1]
    return np.concatenate([grid.reshape(-1, 3) for grid in grids]), np.concatenate(quads)


def split_at_seams(quads: Ints, uv_quads: Ints) -> tuple[Ints, Ints, Ints]:
    """One vertex to each pair of position and texture coordinate: both old indices, and the new quads."""
    pairs, inverse = np.unique(np.stack([quads.ravel(), uv_quads.ravel()], 1), axis=0, return_inverse=True)
    return pairs[:, 0], pairs[:, 1], inverse.reshape(-1, 4)


def edges(quads: Ints) -> Ints:
    return np.stack([quads, np.roll(quads, -1, axis=1)], -1).reshape(-1, 2)


def neighbour_mean(quads: Ints, count: int) -> sparse.csr_array:
    """The matrix that replaces each vertex's value by the mean of its own and its neighbours'."""
    links = sparse.csr_array((np.ones(quads.size), tuple(edges(quads).T)), shape=(count, count))
    links = (links + links.T + sparse.eye_array(count)).sign()
    return sparse.diags_array(1 / links.sum(axis=1)) @ links


def boundary_loops(quads: Ints) -> list[Ints]:
    """The vertices round each opening, in the direction of the quads' own edges."""
    directed = {(a, b) for a, b in edges(quads).tolist()}
    following = {a: b for a, b in sorted(directed) if (b, a) not in directed}
    loops = []
    while following:
        loop = [next(iter(following))]
        while (vertex := following.pop(loop[-1])) != loop[0]:
            loop.append(vertex)
        loops.append(np.array(loop))
    return loops
