"""The upper lashes: cut-out strips, curled like the base mesh's lash guides and carried by the lids."""

from itertools import pairwise

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from .figure import Figure
from .mesh import (
    FORWARD,
    SIDES,
    Floats,
    Ints,
    Material,
    Part,
    boundary_loops,
    grid_uvs,
    join_grids,
    neighbour_mean,
    ramp,
)
from .paint import rgb, to_image

GUIDE_NUMBERS = {"upper": 2, "lower": 1}
SHARE_OF_GUIDE_LENGTH = 0.7
CLEARANCE_M = 0.0004
LASHES_PER_LID = 46
BLINK_DROOP_M = np.array([0.0, -0.0045, 0.0])
"""A closing lid turns its lashes down."""
COLOUR = rgb("#2a1c17")


def lash_roots(figure: Figure, lid: str) -> Floats:
    """Points along the edge of one of the left eye's lids."""
    return _along_lid(figure, _guide_grid(figure, "Left", lid)) @ figure.points


def build_lashes(figure: Figure) -> Part:
    guides = [_guide_grid(figure, side, "upper") for side in SIDES]
    curls = [(figure.points[guide[1:]] - figure.points[guide[1]]) * SHARE_OF_GUIDE_LENGTH for guide in guides]
    rows, columns = curls[0].shape[:2]
    carry = np.vstack([np.tile(_along_lid(figure, guide), (rows, 1)) for guide in guides])
    from_lid, quads = join_grids(curls)
    points = carry @ figure.points + from_lid + FORWARD * CLEARANCE_M
    uvs = np.tile(grid_uvs(np.linspace(0, 1, columns), np.linspace(0.02, 0.98, rows)), (len(SIDES), 1))
    shapes = {name: carry @ offsets for name, offsets in figure.shapes.items()}
    for side, sign in SIDES.items():
        shapes[f"eyeBlink{side}"] += np.outer(uvs[:, 1] * (sign * points[:, 0] > 0), BLINK_DROOP_M)
    material = Material("Lashes", 1.0, _paint_lashes(), specular=0.0, double_sided=True)
    weights = figure.rigid_weights("Head", len(points))
    return Part("Lashes", material, points, quads, weights, uvs=uvs, shapes=shapes)


def _along_lid(figure: Figure, guide: Ints) -> Floats:
    """The matrix that samples the skin under each column of a guide, whose own motion strays from the lid."""
    skin = figure.source.vertices("body")
    nearest = skin[KDTree(figure.points[skin]).query(figure.points[guide[1:3]].mean(0))[1]]
    picks = nearest[:, None] == np.arange(len(figure.points))
    return gaussian_filter1d(picks.astype(float), sigma=0.9, axis=0, mode="nearest")


def _guide_grid(figure: Figure, side: str, lid: str) -> Ints:
    """A guide's vertices in rows from the lid to the tips, and in columns from the nose outwards."""
    quads = figure.source.quads[f"helper-{side[0].lower()}-eyelashes-{GUIDE_NUMBERS[lid]}"]
    vertices, quads = np.unique(quads, return_inverse=True)
    quads, points = quads.reshape(-1, 4), figure.points[vertices]
    outline = np.tile(boundary_loops(quads)[0], 2)
    corners = np.flatnonzero(np.bincount(quads.ravel())[outline] == 1)[:5]
    borders = [outline[start : end + 1] for start, end in pairwise(corners)]
    root = min(borders, key=lambda row: np.linalg.norm(points[row] - figure.joints[f"{side}Eye"], axis=1).mean())
    root = root if abs(points[root[0], 0]) < abs(points[root[-1], 0]) else root[::-1]
    hops = shortest_path(neighbour_mean(quads, len(vertices)), unweighted=True)[root]
    return vertices[np.lexsort((hops.argmin(0), hops.min(0)))].reshape(-1, len(root))


def _paint_lashes() -> Image.Image:
    outwards, along = np.meshgrid(np.linspace(0, 1, 512), np.linspace(0, 1, 64))
    lash = (outwards - 0.03 * along**2) * LASHES_PER_LID
    lengths = np.interp(outwards, (0, 0.15, 0.5, 0.85, 1), (0.05, 0.5, 1, 1, 0.4))
    lengths *= 0.87 + 0.13 * np.sin(np.floor(lash) * 2.4)
    widths = 1.4 * (1 - along / lengths)
    alpha = ramp(widths - 2 * np.abs(lash % 1 - 0.5), -0.15, 0.15)
    return to_image(np.dstack([np.broadcast_to(COLOUR, (*alpha.shape, 3)), alpha]))
