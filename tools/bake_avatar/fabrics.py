"""The textures of the clothes: yarn, seams and the shading of soft folds."""

import numpy as np
from PIL import Image

from .figure import Figure
from .mesh import Floats, blob, ramp, unit
from .paint import mix, noise, rgb, to_image

WOOL, DENIM, WORN_DENIM, THREAD = rgb("#487f86"), rgb("#414a5c"), rgb("#5d6a80"), rgb("#9a8763")
RIBS_PER_TILE = 4


def paint_sweater(figure: Figure, points: Floats, normals: Floats) -> Floats:
    left = np.c_[np.abs(points[:, 0]), points[:, 1:]]
    shoulder, elbow, wrist = (figure.joints[name] for name in ("LeftArm", "LeftForeArm", "LeftHand"))
    tone = 1 + 0.07 * noise(points, 0.0022) + 0.025 * noise(points, (0.012, 0.003, 0.012), seed=1)
    armhole = (left - shoulder) @ unit([1, 0.12, 0]) + 0.004
    tone -= 0.2 * _line(armhole, 0.003) * (left[:, 1] > shoulder[1] - 0.12)
    on_sleeve = ramp(left[:, 0], 0.22, 0.26)
    gathered = blob(left, elbow, 0.075) + 0.8 * blob(left, wrist, 0.11)
    tone += 0.13 * on_sleeve * gathered * _folds(left, unit(wrist - shoulder))
    waist = ramp(points[:, 1] - figure.joints["Hips"][1], 0.16, 0.0) * (1 - on_sleeve)
    tone += 0.09 * waist * _folds(points, unit([0.25, 1, 0]))
    tone += 0.04 * normals[:, 1]
    return np.outer(tone, WOOL)


def paint_trousers(figure: Figure, points: Floats, normals: Floats) -> Floats:
    left = np.c_[np.abs(points[:, 0]), points[:, 1:]]
    x, y, z = left.T
    hip, knee, ankle = (figure.joints[name] for name in ("LeftUpLeg", "LeftLeg", "LeftFoot"))
    colours = mix(DENIM, WORN_DENIM, 0.5 * normals[:, 2] ** 4 * ramp(y, 0.25, 0.6) * ramp(x, 0.02, 0.07))
    gathered = blob(left, knee, 0.1) + blob(left, ankle, 0.15) + 0.7 * blob(left, hip - [0.04, 0.08, -0.08], 0.08)
    tone = 1 + 0.08 * noise(points, (0.002, 0.006, 0.002)) + 0.17 * gathered * _folds(left, unit([0.3, 1, 0.2]))
    side_seam = _line(z - np.interp(y, *np.array([ankle, knee, hip]).T[1:]), 0.003)
    in_front = z > hip[2]
    fly = _line(x, 0.003) + _line(points[:, 0] - 0.028 * ramp(y, hip[1] - 0.085, hip[1] - 0.05), 0.002) * in_front
    pocket = _line(np.hypot(x - 0.175, 1.2 * (y - hip[1] - 0.05)) - 0.085, 0.003) * in_front
    patch = _line(np.maximum(np.abs(x - 0.09), np.abs(y - hip[1] + 0.02)) - 0.055, 0.003) * ~in_front
    return mix(colours * tone[:, None], THREAD, 0.3 * (side_seam + fly * (y > hip[1] - 0.085) + pocket + patch))


def ribbing() -> Image.Image:
    """A tile of knitted ribs. It darkens where it leaves the garment, at the top."""
    across, along = np.meshgrid(np.linspace(0, 1, 64, endpoint=False), np.linspace(0, 1, 32))
    tone = (0.87 + 0.09 * np.sin(2 * np.pi * RIBS_PER_TILE * across)) * (0.85 + 0.15 * ramp(along, 0.1, 0.4))
    return to_image(tone[..., None] * WOOL)


def turn_up() -> Image.Image:
    """The pale inner side of denim."""
    place = np.stack(np.meshgrid(np.arange(64.0), np.arange(32.0)), -1)
    return to_image((1.15 + 0.1 * noise(place, 1.5))[..., None] * WORN_DENIM)


def _line(distance_m: Floats, width_m: float) -> Floats:
    return ramp(np.abs(distance_m), width_m, 0)


def _folds(points: Floats, across: Floats) -> Floats:
    """Wavering ridges, from -1 to 1, that lie across a direction."""
    phase = points @ across / 0.005 + 4 * noise(points, 0.045, seed=2)
    return np.sin(phase) * (0.5 + 0.5 * noise(points, 0.03, seed=3))
