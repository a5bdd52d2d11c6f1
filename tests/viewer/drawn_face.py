"""A drawn person for a camera to see: flat colours, with landmarks in the numbering of MediaPipe's face mesh."""

import io

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

SIZE = (640, 480)
SKIN = (0, 220, 220)
MARKS = {"right eye": (0, 0, 220), "left eye": (0, 220, 0), "mouth": (0, 110, 0)}

_OUTLINE = [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377]
_OUTLINE += [152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109]
# From between the eyes, in their distance: x to the person's left, y up. It is not an avatar's: its mouth is lower.
_MIDDLE = {151: 0.7, 168: 0.05, 4: -0.7, 2: -0.9, 0: -1.2, 13: -1.3, 14: -1.3, 17: -1.45}
_PAIRS = {(33, 263): (0.72, 0), (133, 362): (0.28, 0), (105, 334): (0.55, 0.35), (129, 358): (0.3, -0.75)}
_PAIRS |= {(205, 425): (0.6, -0.8), (61, 291): (0.36, -1.3), (81, 311): (0.18, -1.3), (178, 402): (0.18, -1.3)}
_CENTRE, _RADII = np.array([0, -0.5]), np.array([1.15, 1.6])


def _on_head(points):
    """The front of an ellipsoid."""
    rise = 1 - (((points - _CENTRE) / _RADII) ** 2).sum(axis=1)
    return np.column_stack([points, 0.9 * np.sqrt(rise.clip(0))])


def _circle(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.sin(angles), np.cos(angles)])


def _mesh():
    points = _CENTRE + _RADII * _circle(478) * np.resize([0.97, 0.9, 0.8, 0.5], 478)[:, None]
    points[_OUTLINE] = _CENTRE + _RADII * _circle(36)
    for index, y in _MIDDLE.items():
        points[index] = 0, y
    for (right, left), (x, y) in _PAIRS.items():
        points[[right, left]] = (-x, y), (x, y)
    return _on_head(points)


def photograph(*, eyes_apart=70, at=(320, 200), yaw=0, pitch=0, roll=0, room="red"):
    """A PNG file and its landmarks. Sizes are in pixels, and angles in degrees."""
    turn = Rotation.from_euler("yxz", [yaw, pitch, roll], degrees=True)

    def seen(points):
        return turn.apply(points) * eyes_apart * [1, -1, -1] + [*at, 0]

    def fill(points, colour):
        draw.polygon([(x - 0.5, y - 0.5) for x, y, _ in seen(_on_head(points))], colour)

    draw = ImageDraw.Draw(image := Image.new("RGB", SIZE, room))
    for ring in (1, 0.99, 0.97, 0.94, 0.9, 0.85, 0.8, 0.7):
        fill(_CENTRE + ring * _RADII * _circle(72), SKIN)
    for colour, centre in zip(MARKS.values(), [(-0.5, 0), (0.5, 0), (0, -1.3)], strict=True):
        fill(centre + 0.11 * _circle(24), colour)
    image.save(file := io.BytesIO(), "PNG")
    landmarks = seen(_mesh()) / [SIZE[0], SIZE[1], SIZE[0]]
    return file.getvalue(), [dict(zip("xyz", each, strict=True)) for each in landmarks.tolist()]


def pixels_of(file, colour):
    """(n, 2): the middles of those that have about this colour."""
    pixels = np.asarray(Image.open(io.BytesIO(file)).convert("RGB"), float)
    return np.argwhere(np.abs(pixels - colour).max(axis=-1) < 40)[:, ::-1] + 0.5
