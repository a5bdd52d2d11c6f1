"""The light and the backdrop that pictures and video share."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from realizer.export.camera import Camera, Size
from realizer.export.model import GAMMA, Floats, Posed


def _unit(*vector: float) -> Floats:
    return np.asarray(np.array(vector) / np.linalg.norm(vector), np.float32)


# The lights move with the camera: +X is its right, +Y up and +Z toward it. Colours are linear.
LIGHT_DIRECTIONS = np.array([_unit(-0.5, 0.55, 0.7), _unit(0.75, 0.05, 0.6), _unit(0.6, 0.5, -0.7)])
LIGHT_COLOURS = np.array([[0.76, 0.72, 0.67], [0.17, 0.19, 0.22], [0.30, 0.31, 0.34]], np.float32)
AMBIENT = np.array([0.23, 0.225, 0.23], np.float32)
SKY = np.array([0.06, 0.07, 0.085], np.float32)
"""Added to the ambient light on what faces up, and taken from what faces down."""
WRAP = 0.15
"""How far light reaches around a form, as it does from an area light."""
HALF_VECTOR = _unit(*(LIGHT_DIRECTIONS[0] + np.array([0, 0, 1])))

_WALL, _FLOOR, _SHADOW = (222, 229, 238), (245, 243, 240), (62, 66, 82)
_SHADOW_CELLS = 160


def gloss(roughness: float) -> tuple[float, float]:
    """The strength and the exponent of a surface's highlight."""
    return 0.5 * (1 - roughness) ** 2 + 0.01, min(2 / roughness**4, 300.0) + 4


def shade(colours: Floats, normals: Floats, roughness: float) -> Floats:
    """Display colours from 0 to 1, for linear `colours` (n, 3) and unit `normals` in the camera's axes."""
    lit = np.maximum(normals @ LIGHT_DIRECTIONS.T + WRAP, 0) / (1 + WRAP)
    light = lit @ LIGHT_COLOURS + AMBIENT + normals[:, 1:2] * SKY
    strength, exponent = gloss(roughness)
    # The floor keeps the power out of denormal numbers, which are slow.
    specular = strength * np.maximum(normals @ HALF_VECTOR, 1e-6 ** (1 / exponent)) ** exponent
    return np.asarray(np.clip(colours * light + specular[:, None], 0, 1) ** (1 / GAMMA), np.float32)


def backdrop(camera: Camera, surfaces: Sequence[Posed]) -> Image.Image:
    """The empty backdrop, with the soft shadow that `surfaces` cast on the floor."""
    picture = _wall(camera.size).copy()
    if not surfaces:
        return picture
    width, height = camera.size
    points = np.concatenate([posed.positions[::3] for posed in surfaces])
    darkness = np.exp(-np.abs(points[:, 1]) / 0.12) * 170 + 48
    x, y, _ = camera.project(points * [1, 0, 1]).T
    grid = np.zeros((_SHADOW_CELLS, max(round(_SHADOW_CELLS * width / height), 1)))
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    if inside.any():
        cells = (y[inside] * len(grid) / height).astype(int), (x[inside] * grid.shape[1] / width).astype(int)
        np.maximum.at(grid, cells, darkness[inside])
        shadow = Image.fromarray(grid.astype(np.uint8)).filter(ImageFilter.MaxFilter(3))
        blurred = shadow.filter(ImageFilter.GaussianBlur((4.5, 1.3)))
        picture.paste(_SHADOW, mask=blurred.resize(camera.size, Image.Resampling.BILINEAR))
    return picture


@lru_cache(maxsize=8)
def _wall(size: Size) -> Image.Image:
    down = np.linspace(0, 1, size[1])[:, None, None]
    column = np.round((1 - down) * _WALL + down * _FLOOR).astype(np.uint8)
    return Image.fromarray(column).resize(size, Image.Resampling.NEAREST)
