"""Painting textures as functions of the place on the body, so that they have no seams."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw
from scipy import ndimage
from scipy.spatial import KDTree

from .mesh import Floats, Ints, dot, neighbour_mean, triangles, unit, vertex_areas

NOISE_CELLS = 48


class Canvas:
    """The texels that a mesh covers. Values are painted as flat arrays with a row to each of them."""

    def __init__(self, uvs: Floats, quads: Ints, size: tuple[int, int]) -> None:
        corners = triangles(quads)
        pixels = uvs[corners] * size - 0.5
        owners = Image.new("I", size, -1)
        pen = ImageDraw.Draw(owners)
        for index, triangle in enumerate(np.rint(pixels).tolist()):
            pen.polygon([tuple(corner) for corner in triangle], fill=index)
        self._covered = np.asarray(owners) >= 0
        owner = np.asarray(owners)[self._covered]
        rows, columns = np.nonzero(self._covered)
        to_shares = np.linalg.pinv(np.dstack([pixels, np.ones(corners.shape)]))
        shares = np.einsum("ti,tij->tj", np.stack([columns, rows, np.ones_like(rows)], 1), to_shares[owner])
        shares = np.maximum(shares, -0.5)  # Slivers would extrapolate wildly.
        self._shares, self._corners = shares / shares.sum(1, keepdims=True), corners[owner]

    def spread(self, vertex_values: Floats) -> Floats:
        return np.einsum("tk,tk...->t...", self._shares, vertex_values[self._corners])

    def image(self, colours: Floats) -> Image.Image:
        """Fills the gaps from the nearest painted texel, so that filtering draws no lines at the seams."""
        texels = np.zeros((*self._covered.shape, 3))
        texels[self._covered] = colours
        nearest = ndimage.distance_transform_edt(~self._covered, return_distances=False, return_indices=True)
        return to_image(texels[tuple(nearest)])


def to_image(texels: Floats) -> Image.Image:
    return Image.fromarray(np.rint(np.clip(texels, 0, 1) * 255).astype(np.uint8))


def rgb(code: str) -> Floats:
    return np.array(ImageColor.getrgb(code)) / 255


def mix(under: Floats, over: Floats, amount: ArrayLike) -> Floats:
    return under + (over - under) * np.clip(amount, 0, 1)[..., None]


def look_up(image: Floats, uvs: Floats) -> Floats:
    return ndimage.map_coordinates(image, (uvs[:, ::-1] * image.shape - 0.5).T, order=1, mode="nearest")


def noise(points: Floats, grain: ArrayLike, seed: int = 0) -> Floats:
    """Noise within -1 and 1, with features of the size of `grain`, which may differ by axis."""
    cells = np.random.default_rng(seed).uniform(-1, 1, (NOISE_CELLS,) * points.shape[-1])
    return ndimage.map_coordinates(cells, np.moveaxis(points / grain, -1, 0), order=1, mode="grid-wrap")


def occlusion(points: Floats, quads: Ints, reach_m: float) -> Floats:
    """How much of each vertex's sky the surface nearby hides, from 0 to 1, taking vertices as small discs."""
    areas = vertex_areas(points, quads)
    normals, used = unit(areas), np.unique(quads)
    pairs = used[KDTree(points[used]).query_pairs(reach_m, output_type="ndarray")]
    receiver, blocker = np.concatenate([pairs, pairs[:, ::-1]]).T
    rays = points[blocker] - points[receiver]
    directions = unit(rays)
    facing = np.maximum(dot(directions, normals[receiver]), 0) * np.maximum(-dot(directions, areas[blocker]), 0)
    hidden = facing / (np.pi * dot(rays, rays) + np.linalg.norm(areas[blocker], axis=1))
    blur = neighbour_mean(quads, len(points))
    return blur @ np.minimum(np.bincount(receiver, hidden, len(points)), 1)
