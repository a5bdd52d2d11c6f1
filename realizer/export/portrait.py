"""Pictures of a character and its labelled targets, with no browser or graphics card."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from realizer.body.frame import Frame
from realizer.body.quaternion import Array
from realizer.export.camera import NEAR, Camera, Size, View, cameras
from realizer.export.lighting import backdrop
from realizer.export.model import Model, Posed
from realizer.export.rasterizer import rasterize
from realizer.formats.avatar import Avatar

Painter = Callable[[Sequence[Posed], Camera], Image.Image]
"""Draws lit surfaces on a transparent ground, as premultiplied `RGBa`."""

_WHOLE_BODY = View()

_MARKER_COLOURS = {"blue": (58, 110, 220), "green": (52, 160, 88), "red": (214, 68, 58)}
_MARKER = (226, 134, 40)


class PortraitRenderer:
    """Draws frames on one avatar, whose meshes and textures it decodes once."""

    def __init__(self, avatar: Avatar, painter: Painter = rasterize) -> None:
        self._model = Model(avatar)
        self._painter = painter

    def picture(
        self,
        frame: Frame,
        view: View = _WHOLE_BODY,
        size: Size = (300, 420),
        targets: Mapping[str, ArrayLike] | None = None,
    ) -> Image.Image:
        """An RGB picture of `frame`, with a marker at each of the `targets`' positions in the world [m]."""
        return self.render(frame, cameras([frame], view, size)[0], targets)

    def render(self, frame: Frame, camera: Camera, targets: Mapping[str, ArrayLike] | None = None) -> Image.Image:
        """The same through a given camera, for a series of pictures that are to be compared."""
        surfaces = self._model.pose(frame)
        picture = backdrop(camera, surfaces)
        markers = {name: np.asarray(position, dtype=np.float64) for name, position in (targets or {}).items()}
        toward_camera = camera.axes[:, 2]
        behind = {name: at for name, at in markers.items() if (at - frame.root) @ toward_camera < 0}
        _draw_targets(picture, camera, behind)
        figure = self._painter(surfaces, camera).convert("RGBA")
        picture.paste(figure, mask=figure)
        _draw_targets(picture, camera, {name: at for name, at in markers.items() if name not in behind})
        return picture


def _draw_targets(picture: Image.Image, camera: Camera, targets: Mapping[str, Array]) -> None:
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
        label, height = fitted(name, 16), max(2 * radius + 2, 10)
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


def fitted(text: str, longest: int) -> str:
    """A user's text as one line of at most `longest` characters, without the accents that `font` lacks."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()))
    line = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return line if len(line) <= longest else line[: longest - 2] + ".."
