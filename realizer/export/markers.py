"""Targets in pictures."""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw

from realizer.body.quaternion import Array
from realizer.export.camera import NEAR, Camera
from realizer.export.labels import fitted, font

_MARKER_COLOURS = {"blue": (58, 110, 220), "green": (52, 160, 88), "red": (214, 68, 58)}
_MARKER = (226, 134, 40)


def mark(picture: Image.Image, camera: Camera, targets: Mapping[str, Array]) -> None:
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
