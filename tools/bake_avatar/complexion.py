"""The skin's colours: tone, flush, lips, nails, brows and the roots of the hair.

Places on the face are measured from the point between the eyes, and the left side stands for both.
"""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter

from .figure import Figure
from .hair import HAIR_DARK, HAIR_LIGHT
from .lashes import lash_roots
from .mesh import Floats, blob, ramp
from .paint import look_up, mix, noise, rgb
from .scalp import above_hairline

SKIN, FLUSH, LIGHT, SHAVED = rgb("#dcab8c"), rgb("#d48873"), rgb("#e8bfa2"), rgb("#ab8f7f")
LIPS, NAILS, BROWS, LASH_LINE = rgb("#bf8272"), rgb("#e9bfb0"), rgb("#3f2c22"), rgb("#3a261f")
SHADOW_TINT = rgb("#a06a5c")

# Colour, strength, centre and radii in metres.
PATCHES = (
    (FLUSH, 0.50, (0.046, -0.032, 0.004), (0.023, 0.019, 0.03)),  # Cheeks.
    (FLUSH, 0.40, (0.0, -0.040, 0.046), (0.016, 0.013, 0.018)),  # Tip of the nose.
    (FLUSH, 0.20, (0.0, -0.104, 0.025), (0.018, 0.012, 0.02)),  # Chin.
    (LIGHT, 0.50, (0.0, 0.045, 0.02), (0.04, 0.02, 0.03)),  # Forehead.
    (LIGHT, 0.45, (0.032, -0.019, 0.014), (0.018, 0.007, 0.02)),  # Under the eyes.
    (SHAVED, 0.30, (0.02, -0.112, 0.0), (0.055, 0.024, 0.055)),  # Jaw.
    (SHAVED, 0.25, (0.008, -0.059, 0.03), (0.02, 0.005, 0.02)),  # Upper lip.
)

# The brow from the nose outwards: x, the height of its middle, and half its thickness, in metres.
BROW = ((0.011, 0.0210, 0.0032), (0.02, 0.0228, 0.0038), (0.034, 0.0240, 0.0035))
BROW += ((0.045, 0.0230, 0.0029), (0.053, 0.0200, 0.0018), (0.059, 0.0165, 0.0005))
BROW_HAIRS = 620
BROW_HAIR_M = 0.0046
BROW_BLUR_PIXELS = 4
BROW_SHEET_M, BROW_SHEET_PIXELS = 0.07, 1024


def paint_skin(figure: Figure, spread: Callable[[Floats], Floats], uvs: Floats, shade: Floats) -> Floats:
    """Each texel's colour. `spread` turns values at the figure's vertices into values at the texels."""
    points = spread(figure.points)
    places = points - figure.between_eyes
    places[:, 0] = np.abs(places[:, 0])

    def region(name: str) -> Floats:
        return look_up(figure.source.mask(name), uvs)

    colours = mix(SKIN, FLUSH, 0.1 + 0.08 * noise(points, 0.009) + 0.45 * region("ears"))
    for colour, strength, centre, radii in PATCHES:
        colours = mix(colours, colour, strength * blob(places, centre, radii))
    colours = mix(colours, FLUSH, 0.3 * spread(_knuckles(figure)))
    colours = mix(colours, NAILS, region("fingernails"))
    creases = 1 + 0.04 * noise(points, (0.0007, 0.005, 0.005), seed=1)
    colours = mix(colours, LIPS * creases[:, None], 0.9 * region("lips"))
    colours *= 1 + 0.016 * noise(points, 0.0008, seed=2)[:, None]
    colours = mix(colours, colours * SHADOW_TINT, spread(shade))
    colours = mix(colours, LASH_LINE, _lash_line(figure, places))
    colours = mix(colours, BROWS, look_up(_draw_brow(), places[:, :2] / BROW_SHEET_M) * (places[:, 2] > -0.03))
    strands = noise(points, (0.0008, 0.006, 0.002), seed=3)
    roots = ramp(above_hairline(places) + 0.004 * strands, -0.008, 0.006)
    return mix(colours, mix(HAIR_DARK, HAIR_LIGHT, 0.15 + 0.25 * strands), roots)


def _knuckles(figure: Figure) -> Floats:
    finger_joints = [joint for name, joint in figure.joints.items() if name[-1].isdigit() and "Hand" in name]
    return np.max([blob(figure.points, joint, 0.013) for joint in finger_joints], axis=0)


def _lash_line(figure: Figure, places: Floats) -> Floats:
    """The lids darken where the lashes grow, which outlines the eye from any distance."""
    near = np.linalg.norm(places + figure.between_eyes - figure.joints["LeftEye"], axis=1) < 0.03
    darkness = np.zeros(len(places))
    for lid, strength in (("upper", 0.9), ("lower", 0.25)):
        roots = lash_roots(figure, lid) - figure.between_eyes
        line = np.linspace(roots[:-1], roots[1:], 5).reshape(-1, 3)
        distances = np.linalg.norm(places[near, None] - line, axis=2).min(1)
        darkness[near] += strength * ramp(distances, 0.0014, 0.0004)
    return darkness


def _draw_brow() -> Floats:
    """The brow's cover as seen from the front, hair by hair. Rows run up from the level of the eyes."""
    random = np.random.default_rng(5)
    xs, middles, halves = np.transpose(BROW)
    sheet = Image.new("L", (BROW_SHEET_PIXELS, BROW_SHEET_PIXELS))
    pen = ImageDraw.Draw(sheet)
    for x, across in zip(random.uniform(xs[0], xs[-1], BROW_HAIRS), random.uniform(-1, 1, BROW_HAIRS), strict=True):
        centre = np.array([x, np.interp(x, xs, middles) + 0.85 * across * np.interp(x, xs, halves)])
        # Hairs stand up by the nose, then lie flat, and lean towards the brow's middle line.
        slope = np.radians(np.interp(x, xs, (65, 30, 10, -12, -32, -40)) - 14 * across + random.normal(0, 5))
        half = np.array([np.cos(slope), np.sin(slope)]) * BROW_HAIR_M / 2
        ends = np.array([centre - half, centre + half]) * BROW_SHEET_PIXELS / BROW_SHEET_M
        strength = random.uniform(0.65, 1) * np.interp(x, xs, (0.5, 0.95, 1, 1, 0.9, 0.7))
        pen.line(ends.ravel().tolist(), fill=int(255 * strength), width=4)
    hairs = np.asarray(sheet.reduce(3)) / 255
    return 1 - (1 - 0.8 * hairs) * (1 - 0.85 * gaussian_filter(hairs, BROW_BLUR_PIXELS))
