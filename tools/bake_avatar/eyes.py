"""The eyeballs, each bound to its own bone."""

import numpy as np
from PIL import Image

from .figure import EYE_GUIDES, Figure
from .mesh import SIDES, Material, Part, blob, grid_quads, ramp
from .paint import mix, noise, rgb, to_image

RING_ANGLES_DEG = (0.01, 7, 14, 20, 26, 33, 42, 53, 66, 82, 102, 125)
SEGMENTS = 24
IRIS_DEG = 26.5
PUPIL_DEG = 12.0
TEXTURE_REACH_DEG = 90.0
TEXTURE_SIZE = 512
SHARE_OF_GUIDE = 0.97

SCLERA, CORNER = rgb("#f1ebe4"), rgb("#d9a79c")
IRIS_INNER, IRIS_OUTER, LIMBUS, PUPIL = rgb("#86603a"), rgb("#553d2a"), rgb("#20150f"), rgb("#080606")


def eyeball_radius(figure: Figure) -> float:
    distances = np.linalg.norm(figure.guide(EYE_GUIDES["Left"]) - figure.joints["LeftEye"], axis=1)
    return SHARE_OF_GUIDE * float(distances.mean())


def build_eyes(figure: Figure) -> Part:
    around, polar = np.meshgrid(np.linspace(0, -2 * np.pi, SEGMENTS, False), np.radians(RING_ANGLES_DEG))
    around, polar = around.reshape(-1, 1), polar.reshape(-1, 1)
    outward = np.hstack([np.cos(around), np.sin(around)])
    sphere = np.hstack([outward * np.sin(polar), np.cos(polar)])
    uvs = 0.5 + outward * [0.5, -0.5] * np.minimum(np.degrees(polar) / TEXTURE_REACH_DEG, 0.99)
    quads = grid_quads(len(RING_ANGLES_DEG), SEGMENTS, closed=True)
    return Part(
        "Eyes",
        Material("Eyes", roughness=0.12, texture=_paint_eye(), specular=0.6),
        np.vstack([figure.joints[f"{side}Eye"] + sphere * eyeball_radius(figure) for side in SIDES]),
        np.vstack([quads, quads + len(sphere)]),
        np.vstack([figure.rigid_weights(f"{side}Eye", len(sphere)) for side in SIDES]),
        uvs=np.vstack([uvs, uvs]),
        normals=np.vstack([sphere, sphere]),
    )


def _paint_eye() -> Image.Image:
    """Every measure here is in degrees from the pupil's centre."""
    steps = np.linspace(-TEXTURE_REACH_DEG, TEXTURE_REACH_DEG, TEXTURE_SIZE)
    place = np.stack(np.meshgrid(steps, -steps), -1)
    height, distance = place[..., 1], np.linalg.norm(place, axis=-1)
    fibres = noise(np.dstack([place / distance[..., None], distance]), (0.05, 0.05, 9))
    iris = mix(IRIS_INNER, IRIS_OUTER, ramp(distance + 3 * fibres, PUPIL_DEG, IRIS_DEG))
    # Light that enters the cornea from above gathers on the lower half of the iris.
    iris *= (0.95 + 0.3 * fibres - 0.3 * height / IRIS_DEG)[..., None]
    iris = mix(iris, LIMBUS, ramp(distance, IRIS_DEG - 6, IRIS_DEG - 1))
    iris = mix(iris, PUPIL, ramp(distance, PUPIL_DEG + 1, PUPIL_DEG - 0.7))
    white = mix(SCLERA, CORNER, ramp(distance, 38, 85))
    colours = mix(white, iris, ramp(distance, IRIS_DEG + 1.2, IRIS_DEG - 0.8))
    # The lid's shadow and a catchlight keep the eye alive under renderers that draw neither.
    colours *= 1 - 0.3 * ramp(height, 0, 26)[..., None]
    return to_image(mix(colours, np.ones(3), ramp(blob(place, (7, 7.5), 3.2), 0.25, 0.6) * 0.9))
