"""Teeth, gums and tongue. Their colours darken with depth, since nothing casts shadows in a mouth."""

from dataclasses import dataclass

import numpy as np

from .figure import Figure
from .mesh import MIRROR, UP, Floats, Material, Part, join_grids, ramp, split_at_seams, unit
from .paint import mix, rgb

ENAMEL, GUM, TONGUE, THROAT = rgb("#f6f0e4"), rgb("#b8666a"), rgb("#b86f6c"), rgb("#24090b")
# Half the dental arch from the midline: x, and depth behind the front teeth, in metres.
ARCH_M = ((0, 0), (0.0085, 0.001), (0.0155, 0.0048), (0.0205, 0.0115), (0.0245, 0.022), (0.028, 0.045))
# A tooth's rings from gum to edge: the share of its height, of its width and of its thickness.
TOOTH_RINGS = ((-0.15, 0.8, 0.9), (0.45, 1.02, 1.0), (0.88, 1.0, 0.7), (1.0, 0.8, 0.4), (1.01, 0.01, 0.01))
TOOTH_SIDES = 8
GUM_SECTION_M = (
    (0.0, -0.009),
    (0.0026, -0.007),
    (0.0026, 0.0008),
    (0.0, 0.002),
    (-0.004, 0.0),
    (-0.006, -0.009),
)


@dataclass
class Row:
    guide: str
    edge_m: tuple[float, float, float]
    """The middle of the front teeth's biting edge, from the point between the eyes."""
    bite: float
    """1 if the teeth point up, -1 if down."""
    arch_scale: float
    height_m: float
    widths_m: tuple[float, ...]


ROWS = {
    "Upper": Row(
        "helper-upper-teeth",
        (0, -0.0748, 0.0215),
        -1,
        1.0,
        0.0105,
        (0.0088, 0.007, 0.0072, 0.007, 0.007, 0.01),
    ),
    "Lower": Row(
        "helper-lower-teeth", (0, -0.0745, 0.018), 1, 0.92, 0.009, (0.0056, 0.006, 0.0066, 0.007, 0.007, 0.01)
    ),
}
THICKNESSES_M = (0.0045, 0.0045, 0.006, 0.0075, 0.008, 0.0095)
TONGUE_DROP_M = 0.002
TONGUE_OUT_SLOPE = 0.22
"""The tongue climbs as it comes out, to clear the lower teeth in a "th"."""


def build_mouth(figure: Figure) -> list[Part]:
    enamel = Material("Teeth", 0.35, specular=0.3)
    return [*(_teeth(figure, name, row, enamel) for name, row in ROWS.items()), _tongue(figure)]


def _on_arch(row: Row, distance_m: float) -> tuple[Floats, Floats]:
    """The place at a distance along the left half of the arch, and the way out to the cheek from there."""
    arch = np.array([(x, 0, -depth) for x, depth in ARCH_M]) * row.arch_scale
    lengths = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(arch, axis=0), axis=1))])
    before, here, after = (
        np.array([np.interp(distance_m + step, lengths, axis) for axis in arch.T]) for step in (-0.003, 0, 0.003)
    )
    return here + row.edge_m, unit(np.cross(after - before, UP))


def _crowns(row: Row) -> list[Floats]:
    turns = np.linspace(0, 2 * np.pi * row.bite, TOOTH_SIDES, endpoint=False)
    square = np.stack([np.sin(turns), np.cos(turns)], 1)
    square = np.sign(square) * np.abs(square) ** 0.55
    crowns = []
    for index, (width, thickness) in enumerate(zip(row.widths_m, THICKNESSES_M, strict=True)):
        edge, outward = _on_arch(row, sum(row.widths_m[:index]) + width / 2)
        edge += UP * 0.0005 * index  # The biting line curves up towards the back, as a smile does.
        axes = np.array([np.cross(UP, outward) * width, outward * thickness]) / 2
        rings = [
            edge + UP * row.bite * row.height_m * (height - 1) + (square * size) @ axes for height, *size in TOOTH_RINGS
        ]
        crowns.append(np.array(rings) - outward * (thickness - THICKNESSES_M[0]) / 2)
    return crowns


def _gum(row: Row) -> Floats:
    sections = []
    for distance in np.linspace(0, sum(row.widths_m), 9):
        edge, outward = _on_arch(row, distance)
        outward = outward if distance else unit(outward * [0, 0, 1])
        sections.append([edge + outward * out + UP * row.bite * (up - row.height_m) for out, up in GUM_SECTION_M])
    return np.array(sections)[:: int(row.bite)]


def _teeth(figure: Figure, name: str, row: Row, material: Material) -> Part:
    gums, crowns = ([*half, *(g[::-1] * MIRROR for g in half)] for half in ([_gum(row)], _crowns(row)))
    places, quads = join_grids([*gums, *crowns], closed=True)
    is_gum = np.arange(len(places)) < sum(gum[..., 0].size for gum in gums)
    depth = row.edge_m[2] - places[:, 2]
    colours = mix(mix(ENAMEL, GUM, is_gum), THROAT, 0.9 * ramp(depth, -0.002, 0.034) + 0.08 * (row.bite > 0))
    points = places + figure.between_eyes
    # A row is rigid, so one affine map, fitted to its guide, carries it in each shape.
    guide = figure.source.vertices(row.guide)
    carry = np.c_[points, np.ones(len(points))] @ np.linalg.pinv(np.c_[figure.points[guide], np.ones(len(guide))])
    shapes = {shape: carry @ offsets[guide] for shape, offsets in figure.shapes.items()}
    weights = figure.rigid_weights("Head", len(points))
    return Part(f"{name}Teeth", material, points, quads, weights, colours=colours, shapes=shapes)


def _tongue(figure: Figure) -> Part:
    vertices, _, quads = split_at_seams(*[figure.source.quads["helper-tongue"]] * 2)
    points = figure.points[vertices] - UP * TONGUE_DROP_M
    depth, groove = points[:, 2].max() - points[:, 2], ramp(np.abs(points[:, 0]), 0.004, 0)
    shapes = {name: offsets[vertices] for name, offsets in figure.shapes.items()}
    shapes["tongueOut"][:, 1] += TONGUE_OUT_SLOPE * shapes["tongueOut"][:, 2]
    return Part(
        "Tongue",
        Material("Tongue", 0.5, specular=0.0),
        points,
        quads,
        figure.rigid_weights("Head", len(points)),
        colours=mix(TONGUE, THROAT, 0.15 + 0.85 * ramp(depth, -0.006, 0.03) + 0.1 * groove),
        shapes=shapes,
    )
