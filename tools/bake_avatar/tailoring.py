"""Cutting garments from the base mesh's body suit, and finishing their openings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .figure import Figure
from .mesh import (
    SIDES,
    Floats,
    Ints,
    Material,
    Part,
    boundary_loops,
    dot,
    grid_uvs,
    join_grids,
    neighbour_mean,
    ramp,
    split_at_seams,
    unit,
    vertex_normals,
)
from .paint import Canvas, occlusion

SUIT = "helper-tights"
DRAPE_STEPS = 25
PELVIS_FADE_M = (-0.1, 0.06)
OCCLUSION_REACH_M = 0.08

Painter = Callable[[Figure, Floats, Floats], Floats]
"""Gives colours for points and their normals."""
Profile = tuple[tuple[float, float], ...]
"""Rings, each as metres past the rim and metres out from it."""


@dataclass
class Opening:
    """A plane where a garment ends. It cuts only within its reach, so that a cuff spares the hip."""

    centre: Floats
    outward: Floats
    reach_m: float = np.inf

    def beyond(self, points: Floats) -> Floats:
        offsets = points - self.centre
        return np.where(np.linalg.norm(offsets, axis=-1) < self.reach_m, offsets @ self.outward, -1.0)


@dataclass
class Garment:
    points: Floats
    """All the figure's vertices, of which the quads use some."""
    quads: Ints
    uv_quads: Ints
    weights: Floats
    openings: dict[str, Opening]
    rims: dict[str, Ints]

    def flatten_rims(self) -> None:
        for name, rim in self.rims.items():
            opening = self.openings[name]
            self.points[rim] -= np.outer((self.points[rim] - opening.centre) @ opening.outward, opening.outward)


def cut_garment(figure: Figure, openings: dict[str, Opening]) -> Garment:
    quads, points = figure.source.quads[SUIT], figure.points.copy()
    kept = np.all([opening.beyond(points[quads].mean(1)) < 0 for opening in openings.values()], axis=0)
    loops = boundary_loops(quads[kept])
    rims = {
        name: min(loops, key=lambda loop: np.linalg.norm(points[loop].mean(0) - opening.centre))
        for name, opening in openings.items()
    }
    weights = neighbour_mean(quads, len(points)) @ figure.weights  # Cloth bends more widely than skin.
    _free_pelvis(figure, weights)
    garment = Garment(points, quads[kept], figure.source.uv_quads[SUIT][kept], weights, openings, rims)
    garment.flatten_rims()
    return garment


def _free_pelvis(figure: Figure, weights: Floats) -> None:
    """The rig lets the thighs pull on the seat and the waist, which folds them away when the figure sits."""
    bones = list(figure.joints)
    for side in SIDES:
        thigh, offsets = bones.index(f"{side}UpLeg"), figure.points - figure.joints[f"{side}UpLeg"]
        freed = weights[:, thigh] * ramp(offsets[:, 1] - 0.3 * offsets[:, 2], *PELVIS_FADE_M)
        weights[:, thigh] -= freed
        weights[:, bones.index("Hips")] += freed


def drape(garment: Garment, ease_m: Floats) -> None:
    """Lets the cloth out, then pulls it taut over the hollows, so that it does not trace the muscles."""
    normals = vertex_normals(garment.points, garment.quads)
    blur = neighbour_mean(garment.quads, len(normals))
    normals = unit(blur @ (blur @ normals))
    points = garment.points + normals * ease_m[:, None]
    for _ in range(DRAPE_STEPS):
        points += normals * np.maximum(dot(blur @ points - points, normals), 0)[:, None]
    for _ in range(2):
        points = blur @ points
    garment.points = points
    garment.flatten_rims()


def widen_limb(garment: Garment, start: Floats, end: Floats, radii_m: tuple[float, float], share: Floats) -> None:
    """Pushes the cloth out to a cone round a bone, as a sleeve or a trouser leg hangs."""
    axis = end - start
    along = (garment.points - start) @ axis / (axis @ axis)
    outward = garment.points - start - np.outer(along, axis)
    lack = np.interp(along, (0, 1), radii_m) - np.linalg.norm(outward, axis=1)
    garment.points += unit(outward) * (np.maximum(lack, 0) * share * (np.abs(along - 0.5) < 0.6))[:, None]


def sew(figure: Figure, garment: Garment, name: str, paint: Painter, size: int) -> Part:
    vertices, uv_indices, quads = split_at_seams(garment.quads, garment.uv_quads)
    uvs = figure.source.uvs[uv_indices]
    uvs = 0.01 + 0.98 * (uvs - uvs.min(0)) / np.ptp(uvs, axis=0)
    points, normals = garment.points[vertices], vertex_normals(garment.points, garment.quads)[vertices]
    canvas = Canvas(uvs, quads, (size, size))
    shade = occlusion(garment.points, garment.quads, OCCLUSION_REACH_M)[vertices]
    colours = paint(figure, canvas.spread(points), canvas.spread(normals)) * (1 - 0.4 * canvas.spread(shade))[:, None]
    material = Material(name, 0.95, canvas.image(colours), specular=0.25, double_sided=True)
    return Part(name, material, points, quads, garment.weights[vertices], uvs=uvs, normals=normals)


def band(name: str, material: Material, rings: list[Floats], weights: list[Floats], repeats: int) -> Part:
    """A cuff or a hem through closed rings, with the texture repeated round it."""
    grid, weights = (np.concatenate([a, a[:, :1]], axis=1) for a in (np.array(rings), np.array(weights)))
    rows, columns = grid.shape[:2]
    lengths = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(grid[1], axis=0), axis=1))])
    normals = vertex_normals(*join_grids([np.array(rings)], closed=True)).reshape(rows, -1, 3)
    return Part(
        name,
        material,
        *join_grids([grid]),
        weights.reshape(rows * columns, -1),
        uvs=grid_uvs(repeats * lengths / lengths[-1], np.linspace(0.02, 0.98, rows)),
        normals=np.concatenate([normals, normals[:, :1]], axis=1).reshape(-1, 3),
    )


def rim_band(garment: Garment, opening: str, material: Material, profile: Profile, repeats: int) -> Part:
    """Continues the cloth past an opening."""
    rim = garment.rims[opening]
    points = garment.points[rim]
    radial, outward = unit(points - points.mean(0)), garment.openings[opening].outward
    rings = [points + outward * along + radial * out for along, out in profile]
    return band(f"{material.name}{opening}", material, rings, [garment.weights[rim]] * len(rings), repeats)
