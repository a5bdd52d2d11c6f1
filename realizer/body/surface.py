"""The outside of the trunk, the head and the legs, measured on an avatar's meshes.

Each part is rigid, and is stored as its radius in every direction from its centre. So only the outermost of skin,
clothes and hair counts, and a mesh need not be closed. The left and the right are made alike, since clips are mirrored.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array3, Struct
from realizer.body import quaternion as quat
from realizer.body import vector as vec
from realizer.body.collision import SQUARENESS, Solid, collision_model
from realizer.body.easing import Numbers, clamp, interval_at
from realizer.body.joints import ARM, EYES, INDEX, JAW, JOINTS, NECK, ROOT, SPINE, mirrored
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.vector import Vector

_ROWS, _COLUMNS = 40, 80
"""Of a table of radii: even steps of the sine of the latitude, so that all cells are as large, and of the longitude."""
_SINES, _LONGITUDES = np.meshgrid(
    (np.arange(_ROWS) + 0.5) * 2 / _ROWS - 1, ((np.arange(_COLUMNS) + 0.5) / _COLUMNS - 0.5) * 2 * np.pi, indexing="ij"
)
_COSINES = np.sqrt(1 - _SINES**2)
_DIRECTIONS = np.stack([_COSINES * np.sin(_LONGITUDES), _SINES, _COSINES * np.cos(_LONGITUDES)], axis=-1)
_BELOW, _BESIDE = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])[..., None]
"""The four cells between which a direction lies."""
_FEWEST_POINTS, _THINNEST = 100, 0.01
"""A part with fewer points, or a smaller radius [m], is guessed."""
_MIRROR = np.array([-1.0, 1.0, 1.0])

_TRUNK = (ROOT, "sacroiliac", *SPINE, *ARM["l"][:2], *ARM["r"][:2])
_BANDS = {
    "pelvis": (ROOT, -np.inf, 0.36),
    "belly": ("vl5", 0.18, 0.56),
    "ribs": ("vt10", 0.42, 0.8),
    "chest": ("vt6", 0.6, np.inf),
}
"""Each one's joint, and where it begins and ends on the way from the hips to the shoulders. They overlap."""


@dataclass(eq=False)
class Surface(Struct):
    """One part of the body [m]."""

    joint: int
    from_joint: Vector
    size: Vector
    """The middle of its bounds, and how far they reach from there."""
    table: Array3
    """(rows, columns, 4): toward each of `_DIRECTIONS` its radius, where the bounds are at 1, and its normal."""

    @classmethod
    def around(cls, points: Array, guess: Solid, skeleton: Skeleton) -> "Surface":
        """What encloses `points` of the neutral pose; the `guess` if they enclose nothing."""
        axes = np.ascontiguousarray(points.T)
        if len(points) < _FEWEST_POINTS or np.ptp(axes, axis=1).min() < 2 * _THINNEST:
            centre, size = guess.centre, guess.radii
            radii = (np.abs(_DIRECTIONS) ** SQUARENESS).sum(axis=-1) ** (-1 / SQUARENESS)
        else:
            axes = axes if guess.centre[0] else np.hstack([axes, axes * _MIRROR[:, None]])
            centre, size = (axes.max(axis=1) + axes.min(axis=1)) / 2, np.ptp(axes, axis=1) / 2
            radii = _radii((axes - centre[:, None]) / size[:, None])
        smooth = _neighbours(size * radii[..., None] * _DIRECTIONS).mean(axis=0)
        around = np.roll(smooth, -1, axis=1) - np.roll(smooth, 1, axis=1)
        table = np.dstack([radii, quat.normalize(np.cross(around, np.gradient(smooth, axis=0)))])
        return cls(INDEX[guess.joint], tuple(centre - skeleton.centre(guess.joint)), tuple(size), table)

    @property
    def profile(self) -> Array:
        """(rows, 3): the middle of its front, from its joint."""
        points: Array = self.table[:, _COLUMNS // 2, :1] * _DIRECTIONS[:, _COLUMNS // 2]
        return points * self.size + self.from_joint

    def mirror(self) -> "Surface":
        """The same on the other side."""
        (x, y, z), joint = self.from_joint, INDEX[mirrored(JOINTS[self.joint])]
        return Surface(joint, (-x, y, z), self.size, self.table[:, ::-1] * [1, *_MIRROR])

    def distances(self, offsets: Array) -> tuple[Array, Array]:
        """For points (n, 3) from its middle: how far outside they are [m], and the normals there."""
        row, column, radius = _polar(*(offsets / self.size).T)
        row, column = (row - 0.5).clip(0, _ROWS - 1.001), column + (_COLUMNS - 0.5)
        top, left = row.astype(int), column.astype(int)
        cells = self.table.reshape(-1, 4).take((top + _BELOW) * _COLUMNS + (left + _BESIDE) % _COLUMNS, axis=0)
        shares = np.abs(1 - _BELOW - (row - top)) * np.abs(1 - _BESIDE - (column - left))
        found = np.einsum("cn,cnk->nk", shares, cells)
        along, length = np.vecdot(offsets, found[:, 1:]), np.sqrt(np.vecdot(offsets, offsets))
        return _along_normal(radius, found[:, 0], along, length), found[:, 1:]


@compiled
def distance_to(surface: Surface, offset: Vector, reach: float) -> tuple[float, Vector]:
    """`Surface.distances` for one point. If that is further than `reach` from the bounds, it gets that distance."""
    (x, y, z), size = offset, surface.size
    if max(abs(x) - size[0], abs(y) - size[1], abs(z) - size[2]) > reach:
        return reach, vec.ZERO
    row, column, radius = _polar(x / size[0], y / size[1], z / size[2])
    top, down = interval_at(clamp(row - 0.5, 0.0, _ROWS - 1.0), _ROWS - 1)
    left, across = interval_at(column + (_COLUMNS - 0.5), 2 * _COLUMNS)
    own, normal = 0.0, vec.ZERO
    for below in range(2):
        for beside in range(2):
            cell = surface.table[top + below, (left + beside) % _COLUMNS]
            share = abs(1 - below - down) * abs(1 - beside - across)
            own, normal = own + share * cell[0], vec.add(normal, vec.scale((cell[1], cell[2], cell[3]), share))
    return _along_normal(radius, own, vec.dot(offset, normal), vec.length(offset)), normal


@dataclass(frozen=True, eq=False)
class BodySurface:
    """All of a body but its arms and feet."""

    parts: dict[str, Surface]

    def distances(self, points: Array, positions: Array, orientations: Array, reach: float) -> tuple[Array, Array]:
        """(..., parts, n): how far `points` (..., n, 3) are outside each part [m]; and the normals (..., parts, n, 3).

        `positions` and `orientations` are those of all joints, in the same frame as the points. A point that is further
        than `reach` from a part's bounds gets that distance, and no normal.
        """
        surfaces = list(self.parts.values())
        joints = [surface.joint for surface in surfaces]
        axes = quat.to_matrix(orientations[..., joints, :])
        centres = positions[..., joints, :] + np.vecdot(axes, np.array([[surface.from_joint] for surface in surfaces]))
        offsets = (points[..., None, :, :] - centres[..., None, :]) @ axes
        within = np.abs(offsets) < np.array([[surface.size] for surface in surfaces]) + reach
        near = within[..., 0] & within[..., 1] & within[..., 2]
        distances, normals = np.full(near.shape, reach), np.zeros(offsets.shape)
        for part, surface in enumerate(surfaces):
            if (own := near[..., part, :]).any():
                found = surface.distances(offsets[..., part, :, :][own])
                distances[..., part, :][own], normals[..., part, :, :][own] = found
        return distances, normals @ axes.swapaxes(-1, -2)

    def depths(self, points: Array, positions: Array, orientations: Array) -> Array:
        """(..., parts): how far the deepest of `points` is inside each part [m]."""
        return np.asarray(np.maximum(-self.distances(points, positions, orientations, 0.0)[0].min(axis=-1), 0))


@lru_cache(maxsize=32)
def body_surface(skeleton: Skeleton) -> BodySurface:
    """Its parts are those of `_BANDS`, `neck`, `head`, and each side's `thigh` and `shin`."""
    skin, solids = skeleton.skin, collision_model(skeleton).solids
    hip, knee, ankle, shoulder, neck, skull = map(
        skeleton.centre, ("l_hip", "l_knee", "l_ankle", "l_shoulder", NECK[0], NECK[-1])
    )
    trunk, parts = skin.moved_by(_TRUNK), {}
    heights = (trunk[:, 1] - hip[1]) / (shoulder[1] - hip[1])
    for name, (joint, low, high) in _BANDS.items():
        guess = solids.get(name, solids["chest"])
        parts[name] = Surface.around(trunk[(low < heights) & (heights < high)], replace(guess, joint=joint), skeleton)

    def limb(joint: str, start: Array, end: Array, radius: float) -> Solid:
        return Solid(joint, (start + end) / 2, np.array([radius, 0.5 * abs(end[1] - start[1]) + radius, radius]))

    head = solids["head"]
    guess = limb(NECK[0], neck * [0, 1, 1], skull * [0, 1, 1], 0.6 * head.radii[0])
    parts["neck"] = Surface.around(skin.moved_by(NECK[:-1]), guess, skeleton)
    parts["head"] = Surface.around(skin.moved_by((NECK[-1], *EYES, JAW)), head, skeleton)
    for name, joint, ends, girth in (("thigh", "hip", (hip, knee), 0.17), ("shin", "knee", (knee, ankle), 0.12)):
        points = np.concatenate([skin.moved_by([f"l_{joint}"]), skin.moved_by([f"r_{joint}"]) * _MIRROR])
        left = Surface.around(points, limb(f"l_{joint}", *ends, girth * skeleton.length("l_knee")), skeleton)
        parts |= {f"left {name}": left, f"right {name}": left.mirror()}
    return BodySurface(parts)


@compiled
def _polar(x: Numbers, y: Numbers, z: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The row and the column of a direction, with their fractions, and the length."""
    radius = np.sqrt(x * x + y * y + z * z) + 1e-9
    return (y / radius + 1) * (_ROWS / 2), (np.arctan2(x, z) / (2 * np.pi) + 0.5) * _COLUMNS, radius


@compiled
def _along_normal(radius: Numbers, own: Numbers, along: Numbers, length: Numbers) -> Numbers:
    """The way out along the normal is shorter than along the radius. A steep slope is only a step, as from hair."""
    distance: Numbers = np.maximum(along, 0.5 * length) * (1 - own / radius)
    return distance


def _neighbours(table: Array) -> Array:
    """(9, rows, columns, ...): each cell and those around it."""
    rows, columns = np.arange(-1, _ROWS + 1).clip(0, _ROWS - 1), np.arange(-1, _COLUMNS + 1) % _COLUMNS
    padded = table[rows][:, columns]
    return np.array([padded[row : row + _ROWS, column : column + _COLUMNS] for row in range(3) for column in range(3)])


def _radii(points: Array) -> Array:
    """Around `points` (3, n). Cells that get only an inner point, or none, take after their neighbours."""
    row, column, radius = _polar(points[0], points[1], points[2])
    outermost = np.zeros(_ROWS * _COLUMNS)
    np.maximum.at(outermost, row.clip(0, _ROWS - 1).astype(int) * _COLUMNS + column.astype(int) % _COLUMNS, radius)
    radii = _neighbours(_neighbours(outermost.reshape(_ROWS, _COLUMNS)).max(axis=0)).min(axis=0)
    for meridian in radii.T:  # This caps the ends, where the part joins the next.
        known = np.flatnonzero(meridian)
        meridian[:] = np.interp(np.arange(_ROWS), known, meridian[known]) if len(known) else 1.0
    return np.asarray(np.minimum(radii, 1 / np.abs(_DIRECTIONS).max(axis=-1)))
