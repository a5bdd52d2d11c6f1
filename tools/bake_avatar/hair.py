"""A short cut with a side parting: locks combed over a cap that gives the volume.

Places are measured from the point between the eyes.
"""

import numpy as np
from PIL import Image

from .figure import Figure
from .mesh import Floats, Material, Part, blob, dot, grid_uvs, join_grids, ramp, unit, vertex_normals
from .paint import mix, noise, rgb, to_image
from .scalp import SKULL_CENTRE_M, Scalp, above_hairline

HAIR_DARK, HAIR_LIGHT = rgb("#3a2c25"), rgb("#7a5e4a")
PARTING_X_M = 0.038
CROWN_M = np.array([0.02, 0.1, -0.145])
ROOTS_OVER_SPHERE = 620
FRINGE_ROOTS = 26
PARTING_ROOTS = 12
# Root, bend and tip of each, as seen from the front.
FORELOCKS_M = (
    ((0.036, 0.076), (0.005, 0.088), (-0.022, 0.048)),
    ((0.030, 0.082), (-0.010, 0.090), (-0.038, 0.045)),
    ((0.020, 0.088), (-0.025, 0.090), (-0.052, 0.042)),
    ((0.005, 0.092), (-0.040, 0.090), (-0.063, 0.036)),
    ((0.034, 0.080), (0.000, 0.092), (-0.032, 0.056)),
    ((0.020, 0.094), (-0.025, 0.098), (-0.052, 0.056)),
)
LOCK_ROWS = 7
LOCK_STYLES = 4
"""The texture holds this many locks side by side."""
CAP_ROWS, CAP_COLUMNS = 14, 36
TEXTURE_SIZE = 512


def build_hair(figure: Figure) -> list[Part]:
    scalp, random = Scalp(figure), np.random.default_rng(3)
    locks = np.concatenate([_locks(scalp, _roots(scalp, random), random), _forelocks(scalp)])
    points, quads = join_grids(list(locks))
    along = np.linspace(0.01, 0.99, LOCK_ROWS)
    styles = random.integers(LOCK_STYLES, size=len(locks))
    uvs = np.vstack([grid_uvs((style + np.array([0, 0.5, 1])) / LOCK_STYLES, along) for style in styles])
    tones = np.repeat(random.uniform(0.86, 1, len(locks)), 3 * LOCK_ROWS)
    tones *= 0.78 + 0.22 * ramp(points[:, 1], 0, 0.1)
    hair = Part(
        "Hair",
        Material("Hair", 0.75, _paint_locks(), specular=0.18, double_sided=True),
        points + figure.between_eyes,
        quads,
        figure.rigid_weights("Head", len(points)),
        uvs=uvs,
        colours=np.repeat(tones[:, None], 3, axis=1),
        # Leaning on the skull's normal lets the locks shade as one mass.
        normals=vertex_normals(points, quads) + 1.2 * scalp.outward(points),
    )
    return [hair, _cap(figure, scalp)]


def _on_top(places: Floats) -> Floats:
    return ramp(places[..., 1], 0.045, 0.09)


def _thickness_m(places: Floats) -> Floats:
    quiff = blob(places, (-0.012, 0.092, -0.005), (0.05, 0.04, 0.055))
    in_parting = blob(places[..., :1], PARTING_X_M, 0.011) * ramp(places[..., 2], -0.14, -0.09)
    body = 0.003 + 0.004 * ramp(places[..., 1], 0, 0.05) + 0.008 * _on_top(places) + 0.014 * quiff
    return body * (1 - 0.3 * in_parting) * ramp(above_hairline(places), -0.004, 0.026)


def _combing(places: Floats, side: Floats) -> Floats:
    """Which way the hair lies: across the top from the parting, back along the sides, down at the nape."""
    across = np.outer(side, (0.9, 0, 0)) + np.array([0, 0, -0.45])
    across[:, 1] = np.where(side < 0, 0.7, 0.1) * ramp(places[:, 2], -0.04, 0.01) - 0.1
    sides = mix(np.array([0, -1, -0.35]), np.array([0, -0.45, -1]), ramp(places[:, 1], 0.005, 0.04))
    front = mix(sides, across, ramp(places[:, 1], 0.045, 0.075))
    return mix(front, unit(places - CROWN_M) + np.array([0, -0.3, -0.2]), ramp(places[:, 2], -0.09, -0.15))


def _roots(scalp: Scalp, random: np.random.Generator) -> Floats:
    """A Fibonacci spiral over the scalp, and a denser row along the forehead."""
    heights = np.linspace(1, -1, ROOTS_OVER_SPHERE)
    turns = np.arange(ROOTS_OVER_SPHERE) * np.pi * (3 - np.sqrt(5))
    level = np.sqrt(1 - heights**2)
    spiral = np.stack([level * np.sin(turns), heights, level * np.cos(turns)], 1)
    roots = scalp.project(SKULL_CENTRE_M + spiral + random.normal(0, 0.02, spiral.shape))
    bearings = np.radians(np.linspace(-56, 56, FRINGE_ROOTS))
    fringe = SKULL_CENTRE_M + 0.09 * np.stack([np.sin(bearings), 0 * bearings, np.cos(bearings)], 1)
    for _ in range(8):
        fringe[:, 1] -= above_hairline(fringe) - 0.003
        fringe = scalp.project(fringe)
    in_sideburn = (roots[:, 1] < 0.022) & (roots[:, 2] > SKULL_CENTRE_M[2])  # These are only painted.
    return np.vstack([roots[(above_hairline(roots) > 0.007) & ~in_sideburn], fringe, *_parting_roots(scalp)])


def _parting_roots(scalp: Scalp) -> list[Floats]:
    """A row on either side, since locks combed apart would leave the parting bare."""
    arc = np.radians(np.linspace(38, 118, PARTING_ROOTS))
    line = scalp.project(SKULL_CENTRE_M + np.stack([0 * arc + 0.42, np.sin(arc), np.cos(arc)], 1))
    return [scalp.project(line * [0, 1, 1] + [PARTING_X_M + offset, 0, 0]) for offset in (-0.002, 0.002)]


def _locks(scalp: Scalp, roots: Floats, random: np.random.Generator) -> Floats:
    count, top = len(roots), _on_top(roots)
    side = np.where(roots[:, 0] > PARTING_X_M, 1.0, -1.0)
    steps_m = (0.04 + 0.035 * top) * random.uniform(0.85, 1.15, count) / (LOCK_ROWS - 1)
    stray = 0.22 * noise(roots, 0.025, seed=1) + random.normal(0, 0.07, count)
    path = [roots]
    for _ in range(LOCK_ROWS - 1):
        here, outward = path[-1], scalp.outward(path[-1])
        heading = _combing(here, side)
        heading = unit(heading - outward * dot(heading, outward)[:, None])
        heading += np.cross(outward, heading) * stray[:, None]
        # Locks are trimmed where they would grow over the ears or down the neck.
        room = 0.08 + 0.92 * ramp(above_hairline(here + heading * steps_m[:, None]), -0.008, 0.002)
        path.append(scalp.project(here + heading * (steps_m * room)[:, None]))
    spine = np.stack(path, axis=1)
    along = np.linspace(0, 1, LOCK_ROWS)
    lift = (0.0012 + 0.007 * top) * (0.55 + 0.6 * noise(roots, 0.02, seed=2) + random.uniform(0, 0.5, count))
    heights = _thickness_m(spine) * (0.7 + 0.3 * ramp(along, 0, 0.35)) + np.outer(lift, along) + 0.0008
    widths_m = (0.0095 + 0.004 * top) * (0.55 + 0.45 * ramp(roots[:, 1], -0.01, 0.03))
    return _ribbons(scalp, spine, heights, widths_m)


def _forelocks(scalp: Scalp) -> Floats:
    """Locks that fall from the parting across the forehead, and break the hairline."""
    along = np.linspace(0, 1, LOCK_ROWS)[:, None, None]
    root, bend, tip = np.array(FORELOCKS_M).transpose(1, 0, 2)
    curves = ((1 - along) ** 2 * root + 2 * along * (1 - along) * bend + along**2 * tip).transpose(1, 0, 2)
    spine = scalp.project(np.dstack([curves, 0.015 - 9 * curves[..., 0] ** 2]))
    heights = _thickness_m(spine) + np.interp(along.ravel(), (0, 0.3, 0.7, 1), (0.001, 0.007, 0.01, 0.006))
    return _ribbons(scalp, spine, heights, np.full(len(spine), 0.01))


def _ribbons(scalp: Scalp, spine: Floats, heights: Floats, widths_m: Floats) -> Floats:
    """Arched ribbons above paths on the scalp, of shape (locks, rows, 3 columns, 3)."""
    along, outward = np.linspace(0, 1, LOCK_ROWS), scalp.outward(spine)
    sideways = unit(np.cross(np.gradient(spine, axis=1), outward))
    half_widths = np.outer(widths_m, np.interp(along, (0, 0.3, 0.7, 1), (0.75, 1, 0.9, 0.5)))
    middle = spine + outward * heights[..., None]
    wing, arch = sideways * half_widths[..., None], outward * half_widths[..., None] * 0.14
    return np.stack([middle - wing - arch, middle + arch, middle + wing - arch], axis=2)


def _cap(figure: Figure, scalp: Scalp) -> Part:
    """The dark mass that shows between locks. It sinks into the skin short of the hairline."""
    around, polar = np.meshgrid(np.linspace(0, 2 * np.pi, CAP_COLUMNS, False), np.linspace(2.2, 0.01, CAP_ROWS))
    sphere = np.dstack([np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)])
    places, quads = join_grids([scalp.project(SKULL_CENTRE_M + sphere)], closed=True)
    margin = above_hairline(places)
    heights = 0.8 * _thickness_m(places) - 0.004 * ramp(margin, 0.02, 0.005)
    used, quads = np.unique(quads[margin[quads].min(1) > -0.004], return_inverse=True)
    points = (places + scalp.outward(places) * heights[:, None] + figure.between_eyes)[used]
    return Part(
        "HairCap",
        Material("HairCap", 0.8, specular=0.1),
        points,
        quads.reshape(-1, 4),
        figure.rigid_weights("Head", len(points)),
        colours=np.tile(HAIR_DARK, (len(points), 1)),
    )


def _paint_locks() -> Image.Image:
    """Strands run down the image from the root, and end at different lengths."""
    place = np.stack(np.meshgrid(*[np.linspace(0, 1, TEXTURE_SIZE, endpoint=False)] * 2), -1)
    along, off_centre = place[..., 1], np.abs(place[..., 0] * LOCK_STYLES % 1 - 0.5) * 2
    strands = 0.55 * noise(place, (0.009, 0.6), seed=4) + 0.45 * noise(place, (0.03, 0.9), seed=5)
    sheen = np.interp(along, (0, 0.5, 1), (0.15, 0.6, 0.5))
    colours = mix(HAIR_DARK, HAIR_LIGHT, sheen + 0.6 * strands - 0.25 * off_centre**2)
    ragged = noise(place, (0.014, 9), seed=6)
    tips = 0.88 + 0.16 * ragged - 0.3 * off_centre**2
    roots = 0.05 - 0.07 * ragged + 0.12 * off_centre**2
    alpha = ramp(along - tips, 0.04, -0.04) * ramp(along - roots, -0.03, 0.03) * ramp(off_centre, 1, 0.9)
    return to_image(np.dstack([colours, alpha]))
