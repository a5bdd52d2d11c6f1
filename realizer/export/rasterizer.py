"""A z-buffer rasterizer in numpy. Each pixel is shaded once, after the nearest triangle there is known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from PIL import Image

from realizer.export.camera import NEAR, Camera
from realizer.export.lighting import shade
from realizer.export.model import Floats, Indices, Posed

SUPERSAMPLING = 2
DITHER = np.array([0.125, 0.625, 0.875, 0.375], np.float32)
"""A see-through surface covers those of a pixel's four samples whose threshold its alpha passes."""

_TRIANGLE_BITS = 32
_SAMPLES_AT_ONCE = 100_000


def rasterize(surfaces: Sequence[Posed], camera: Camera) -> Image.Image:
    """The lit surfaces on a transparent ground, as premultiplied `RGBa` of the camera's size."""
    width, height = (SUPERSAMPLING * side for side in camera.size)
    # What is opaque goes first and near triangles before far ones, so that hidden hair needs no alpha test.
    ordered = sorted(surfaces, key=lambda posed: posed.surface.material.alpha_mode != "OPAQUE")
    layers = [_Layer(posed, replace(camera, size=(width, height))) for posed in ordered]
    firsts = np.cumsum([1, *(len(layer.triangles) for layer in layers)])
    # Nearness goes in the high bits and the triangle in the low ones, so that one maximum finds both.
    nearest = np.zeros(width * height, np.int64)
    for layer, first in zip(layers, firsts, strict=False):
        for triangle, x, y, nearness in layer.samples():
            keys = nearness.view(np.int32).astype(np.int64) << _TRIANGLE_BITS | (triangle + first)
            places = y * width + x
            shown = np.flatnonzero(keys > nearest[places])
            shown = shown[layer.solid(triangle[shown], x[shown], y[shown])]
            np.maximum.at(nearest, places[shown], keys[shown])

    covered = np.flatnonzero(nearest)
    winners = nearest[covered] & (1 << _TRIANGLE_BITS) - 1
    pixels = np.zeros((width * height, 4), np.uint8)
    for layer, first, end in zip(layers, firsts, firsts[1:], strict=False):
        own = (winners >= first) & (winners < end)
        if own.any():
            y, x = np.divmod(covered[own], width)
            pixels[covered[own], :3] = layer.colours(winners[own] - first, x, y) * 255 + 0.5
    pixels[covered, 3] = 255
    return Image.frombytes("RGBa", (width, height), pixels.tobytes()).reduce(SUPERSAMPLING)


class _Layer:
    """The triangles of one surface that may be seen."""

    def __init__(self, posed: Posed, camera: Camera) -> None:
        self._surface, self._size = posed.surface, camera.size
        self._normals = posed.normals @ camera.axes.astype(np.float32)
        corners = posed.surface.triangles.T
        x, y, depth = (values[corners] for values in camera.project(posed.positions).T)
        x, y = x - 0.5, y - 0.5  # Samples now lie on whole numbers.
        area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
        top = np.maximum(np.ceil(y.min(axis=0)), 0)
        rows = np.minimum(np.floor(y.max(axis=0)), camera.size[1] - 1) - top + 1
        left = np.maximum(np.ceil(x.min(axis=0)), 0)
        columns = np.minimum(np.floor(x.max(axis=0)), camera.size[0] - 1) - left + 1
        facing = (np.abs(area) if posed.surface.material.double_sided else -area) > 1e-9
        kept = np.flatnonzero(facing & (rows > 0) & (columns > 0) & (depth.min(axis=0) > NEAR))
        kept = kept[np.argsort(depth[0, kept])]

        self.triangles = posed.surface.triangles[kept]
        self._top, self._rows, self._left, self._columns = (
            values[kept].astype(np.intp) for values in (top, rows, left, columns)
        )
        self._area = area[kept]
        x, y = x[:, kept] - self._left, y[:, kept] - self._top
        after, before = [1, 2, 0], [2, 0, 1]
        # (terms, corners, triangles): in its triangle's box, a corner's weight over depth is a x + b y + c.
        terms = [y[after] - y[before], x[before] - x[after], x[after] * y[before] - x[before] * y[after]]
        self._planes = np.array(terms) / (self._area * depth[:, kept])
        self._rough_planes = self._planes.astype(np.float32)

    def samples(self) -> Iterator[tuple[Indices, Indices, Indices, Floats]]:
        """The triangle, column, row and inverse depth of covered samples, in batches that fit the cache."""
        batches = np.cumsum(self._rows * self._columns) // _SAMPLES_AT_ONCE
        for batch in np.unique(batches):
            members = np.flatnonzero(batches == batch)
            member, row = _expand(self._rows[members])
            triangle = members[member]
            a, b, c = self._planes[:, :, triangle]
            start = b * row + c
            # Each edge bounds a row from the left or from the right; a level one admits all of it or none.
            crossing = -start / np.where(a == 0, 1e-300, a)
            first = np.ceil(np.where(a >= 0, crossing, 0).max(axis=0).clip(0, self._size[0]) - 1e-6)
            last = np.minimum(np.where(a < 0, crossing, np.inf).min(axis=0), self._columns[triangle] - 1)
            span, step = _expand(np.maximum(np.floor(last + 1e-6) - first + 1, 0).astype(np.intp))
            column = first.astype(np.intp)[span] + step
            nearness = (a.sum(axis=0)[span] * column + start.sum(axis=0)[span]).astype(np.float32)
            triangle = triangle[span]
            yield triangle, self._left[triangle] + column, self._top[triangle] + row[span], nearness

    def colours(self, triangle: Indices, x: Indices, y: Indices) -> Floats:
        """The display colours (n, 3) of samples."""
        weights = self._weights(triangle, x, y)
        normals = self._blend(self._normals, triangle, weights)
        sides = np.where(self._area[triangle] < 0, np.float32(1), np.float32(-1))
        normals *= (sides / np.sqrt(np.einsum("ni,ni->n", normals, normals) + 1e-12))[:, None]
        return shade(self._paint(triangle, weights)[:, :3], normals, self._surface.roughness)

    def solid(self, triangle: Indices, x: Indices, y: Indices) -> Indices | slice:
        """Which of these samples are not holes."""
        material = self._surface.material
        if material.alpha_mode == "OPAQUE":
            return slice(None)
        least = material.alpha_cutoff if material.alpha_mode == "MASK" else DITHER[y % 2 * 2 + x % 2]
        return np.flatnonzero(self._paint(triangle, self._weights(triangle, x, y))[:, 3] >= least)

    def _weights(self, triangle: Indices, x: Indices, y: Indices) -> Floats:
        a, b, c = self._rough_planes.take(triangle, axis=2)
        across = (x - self._left[triangle]).astype(np.float32)
        down = (y - self._top[triangle]).astype(np.float32)
        weights = np.maximum(a * across + b * down + c, np.float32(1e-12))
        return np.asarray(weights / weights.sum(axis=0))

    def _blend(self, values: Floats, triangle: Indices, weights: Floats) -> Floats:
        at_corners = values.take(self.triangles.take(triangle, axis=0).T, axis=0)
        return np.asarray(np.einsum("cn,cni->ni", weights, at_corners))

    def _paint(self, triangle: Indices, weights: Floats) -> Floats:
        colours = self._blend(self._surface.colours, triangle, weights)
        texture = self._surface.texture
        if texture is None:
            return colours
        return colours * texture.sample(self._blend(self._surface.uv, triangle, weights), self._uv_per_sample)

    @cached_property
    def _uv_per_sample(self) -> float:
        a, b, c = self._surface.uv[self.triangles.T]
        uv_area = (b - a)[:, 0] * (c - a)[:, 1] - (c - a)[:, 0] * (b - a)[:, 1]
        return float(np.sqrt(np.median(np.abs(uv_area / self._area))))


def _expand(counts: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths: which run each element is in, and its place there."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]
