"""The light and the backdrop that pictures and video share."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from realizer.export.camera import NEAR, Camera, Size
from realizer.export.materials import GAMMA, Floats
from realizer.export.skinning import Posed


def _unit(*vector: float) -> Floats:
    return np.asarray(np.array(vector) / np.linalg.norm(vector), np.float32)


# The lamps travel with the camera: +X is its right, +Y up and +Z toward it. Colours are linear.
LAMP_DIRECTIONS = np.array([_unit(-0.5, 0.55, 0.7), _unit(0.75, 0.05, 0.6), _unit(0.6, 0.5, -0.7)])
LAMP_COLOURS = np.array([[0.76, 0.72, 0.67], [0.17, 0.19, 0.22], [0.30, 0.31, 0.34]], np.float32)
AMBIENT = np.array([0.23, 0.225, 0.23], np.float32)
SKY = np.array([0.06, 0.07, 0.085], np.float32)
"""Added to the ambient light on what faces up, and taken from what faces down."""
WRAP = 0.15
"""How far light reaches around a form, as it does from a large lamp."""
GLINT_DIRECTION = _unit(*(LAMP_DIRECTIONS[0] + np.array([0, 0, 1])))

_WALL, _FLOOR, _SHADOW = (222, 229, 238), (245, 243, 240), (62, 66, 82)
_MARKER_COLOURS = {"blue": (58, 110, 220), "green": (52, 160, 88), "red": (214, 68, 58)}
_MARKER = (226, 134, 40)
_SHADOW_CELLS = 160


def gloss(roughness: float) -> tuple[float, float]:
    """The strength and the exponent of a surface's highlight."""
    return 0.5 * (1 - roughness) ** 2 + 0.01, min(2 / roughness**4, 300.0) + 4


def shade(colours: Floats, normals: Floats, roughness: float) -> Floats:
    """Display colours from 0 to 1, for linear `colours` (n, 3) and unit `normals` in the camera's axes."""
    lit = np.maximum(normals @ LAMP_DIRECTIONS.T + WRAP, 0) / (1 + WRAP)
    light = lit @ LAMP_COLOURS + AMBIENT + normals[:, 1:2] * SKY
    strength, exponent = gloss(roughness)
    # The floor keeps the power out of denormal numbers, which are slow.
    glint = strength * np.maximum(normals @ GLINT_DIRECTION, 1e-6 ** (1 / exponent)) ** exponent
    return np.asarray(np.clip(colours * light + glint[:, None], 0, 1) ** (1 / GAMMA), np.float32)


def backdrop(camera: Camera, surfaces: Sequence[Posed]) -> Image.Image:
    """The empty studio, with the soft shadow that `surfaces` cast on the floor."""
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


def mark(picture: Image.Image, camera: Camera, targets: Mapping[str, np.ndarray]) -> None:
    """Draw targets as labelled dots; one outside the picture is a ring at the edge, in its direction."""
    draw, half = ImageDraw.Draw(picture), np.array(camera.size) / 2
    radius = max(camera.size[1] // 90, 3)
    written: list[tuple[float, float, float]] = []
    """The left, right and bottom of each label."""
    for name, position in sorted(targets.items(), key=lambda target: -camera.project(target[1][None])[0, 1]):
        x, y, depth = camera.project(position[None])[0]
        if depth <= NEAR:
            continue
        excess = max(float((np.abs([x, y] - half) / np.maximum(half - radius - 2, 1)).max()), 1.0)
        x, y = half + ([x, y] - half) / excess
        colour = next((rgb for word, rgb in _MARKER_COLOURS.items() if word in name.lower()), _MARKER)
        dot = (x - radius, y - radius, x + radius, y + radius)
        draw.ellipse(dot, fill=colour if excess == 1 else None, outline=colour, width=2)
        label, height = plain(name, 16), max(2 * radius + 2, 10)
        width = font(height).getlength(label)
        left = x + radius + 3 if x < half[0] else x - radius - 3 - width
        bottom = max(y + height / 2, height + 2)
        for other_left, other_right, other_bottom in written:  # From the lowest up, so that none is written over.
            if left < other_right and other_left < left + width and abs(bottom - other_bottom) <= height:
                bottom = other_bottom - height - 1
        written.append((left, left + width, bottom))
        draw.text((left, bottom), label, colour, font(height), anchor="ld")


@lru_cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The typeface that comes with Pillow, `size` pixels high."""
    return ImageFont.load_default(size)


def plain(text: str, longest: int) -> str:
    """A user's text as one line of at most `longest` characters, without the accents that `font` lacks."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()))
    line = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return line if len(line) <= longest else line[: longest - 2] + ".."


@lru_cache(maxsize=8)
def _wall(size: Size) -> Image.Image:
    down = np.linspace(0, 1, size[1])[:, None, None]
    column = np.round((1 - down) * _WALL + down * _FLOOR).astype(np.uint8)
    return Image.fromarray(column).resize(size, Image.Resampling.NEAREST)
