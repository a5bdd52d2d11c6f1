"""The shirt collar that folds out over the sweater, and the measurements of the neck that both need."""

import numpy as np
from numpy.typing import ArrayLike

from .figure import Figure
from .mesh import FORWARD, LEFT, UP, Floats, Ints, Material, Part, dot, grid_quads, ramp, triangles, unit
from .paint import rgb

NECK_AXIS = unit(UP + 0.42 * FORWARD)
NECK_FRONT = np.cross(LEFT, NECK_AXIS)
NECKLINE_FROM_JOINT_M = np.array([0.0, -0.002, 0.014])
SHIRT = rgb("#f3f1ec")
COLUMNS = 41
POINT_BEARING_DEG = 27.0


def neckline_centre(figure: Figure) -> Floats:
    return figure.joints["Neck"] + NECKLINE_FROM_JOINT_M


def round_neck(figure: Figure, bearings: Floats, heights_m: ArrayLike, gap_m: ArrayLike) -> Floats:
    """Points at a gap from the skin, by radians from the throat and by height above the neckline."""
    origins = neckline_centre(figure) + np.outer(np.broadcast_to(heights_m, bearings.shape), NECK_AXIS)
    rays = np.outer(np.sin(bearings), LEFT) + np.outer(np.cos(bearings), NECK_FRONT)
    quads = figure.source.quads["body"]
    near = np.linalg.norm(figure.points[quads[:, 0]] - neckline_centre(figure), axis=1) < 0.2
    return origins + rays * (_first_hits(origins, rays, figure.points, quads[near]) + gap_m)[:, None]


def neck_weights(figure: Figure, points: Floats) -> Floats:
    """Cloth stays with the chest while the head turns inside it."""
    weights, bones = figure.weights_near(points), list(figure.joints)
    for bone, kept in (("Head", 0.0), ("Neck", 0.5)):
        weights[:, bones.index("Spine2")] += (1 - kept) * weights[:, bones.index(bone)]
        weights[:, bones.index(bone)] *= kept
    return weights


def build_collar(figure: Figure) -> Part:
    half = np.linspace(0, 1, COLUMNS // 2 + 1) ** 1.4
    share = np.concatenate([half, 2 - half[-2::-1]]) / 2

    def ring(opening_deg: float, heights_m: ArrayLike, gap_m: ArrayLike) -> Floats:
        return round_neck(figure, np.radians(opening_deg + (360 - 2 * opening_deg) * share), heights_m, gap_m)

    from_throat = np.minimum(share, 1 - share) * 360
    fold_m = -0.004 + 0.026 * ramp(from_throat, -22, 50)
    edge_m = -0.002 - 0.034 * np.clip(1 - from_throat / 56, 0, 1) ** 1.6
    fold, edge = ring(3, fold_m, 0.008), ring(POINT_BEARING_DEG, edge_m, 0.015) + 0.007 * UP
    outward = unit(edge - neckline_centre(figure)) + 0.4 * UP
    rows = (
        (ring(POINT_BEARING_DEG, edge_m, 0.008), 0.6),
        (edge, 0.97),
        (0.85 * edge + 0.15 * fold + 0.002 * outward, 1.0),
        (0.4 * edge + 0.6 * fold + 0.003 * outward, 1.0),
        (fold, 1.0),
        (ring(1.5, fold_m + 0.001, 0.004), 0.95),
        (ring(-2, fold_m - 0.006, 0.003), 0.8),
        (ring(-4, -0.004 - 0.024 * ramp(from_throat, 45, 15), 0.002), 0.9),
    )
    points = np.vstack([row for row, _ in rows])
    return Part(
        "Collar",
        Material("Shirt", 0.9, specular=0.2, double_sided=True),
        points,
        grid_quads(len(rows), COLUMNS),
        neck_weights(figure, points),
        colours=np.outer(np.repeat([shade for _, shade in rows], COLUMNS), SHIRT),
    )


def _first_hits(origins: Floats, rays: Floats, points: Floats, quads: Ints) -> Floats:
    """The distance along each ray to the mesh, by Moeller and Trumbore's test."""
    a, b, c = points[triangles(quads).T]
    offsets, rays = origins[:, None] - a, rays[:, None]
    p, q = np.cross(rays, c - a), np.cross(offsets, b - a)
    u, v, distance = np.array([dot(offsets, p), dot(rays, q), dot(c - a, q)]) / dot(b - a, p)
    hit = (np.minimum(u, v) > -1e-6) & (u + v < 1 + 1e-6) & (distance > 0)
    return np.where(hit, distance, np.inf).min(1)
