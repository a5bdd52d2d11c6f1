"""Taking a hand round the body, where blending an arm's joints from one pose to another would take it through."""

from dataclasses import dataclass

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Struct
from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body import vector as vec
from realizer.body.collision import hand_points
from realizer.body.joints import INDEX, JOINTS
from realizer.body.quaternion import Array
from realizer.body.skeleton import forward_kinematics
from realizer.body.surface import body_surface
from realizer.body.vector import Vector
from realizer.motion.clip import Clip, cached_on_clip

_WEIGHTS = np.array([0.08, 0.17, 0.28, 0.4, 0.55, 0.7, 0.85])
_TURNS = np.array(
    [
        (0, 0, 0),
        (0, 0, 0.25),
        (0, 0, 0.7),
        (0.4, 0, 0.5),
        (0.4, 0, 0.75),
        (0.4, 0, 0.95),
        (0.5, 0.5, 0.9),
        (0, 0.5, 0.3),
        (-0.3, 0.5, 0),
    ]
)
"""The rotation vectors that are tried on a left shoulder [rad]: back, twisted outward, and out."""
_GIVE = 0.015
"""Cloth and flesh give this much [m]."""
_COST = 0.008
"""A turn of a radian has to keep the hand this much further out of the body [m]."""


@dataclass(eq=False)
class Detour(Struct):
    """A further turn of a shoulder, greatest a third of the way from a posture to a gesture."""

    joint: int
    turn: Vector
    """A rotation vector in the parent's axes [rad]."""


@compiled
def detour_at(detour: Detour, weight: float) -> Vector:
    """The rotation vector at this weight of the blend."""
    return vec.scale(detour.turn, 6.75 * weight * (1 - weight) ** 2)


def detour(arm: Clip, rows: tuple[int, ...], ground: Array) -> Detour | None:
    """For the ways between the whole pose `ground` and these rows of one arm's clip; None if they need none."""
    best = _best(arm, rows, ground.tobytes())
    return best if any(best.turn) else None


@cached_on_clip
def _best(arm: Clip, rows: tuple[int, ...], pose: bytes) -> Detour:
    ground, side = np.frombuffer(pose).reshape(len(JOINTS), 4), arm.names[0][0]
    shoulder = INDEX[f"{side}_shoulder"]
    ends = np.array([arm.over(ground, row) for row in rows])
    ways = blending.blend(ground, ends[:, None], _WEIGHTS[:, None, None], slice(None))
    if _depths(arm, side, ways).max() < _GIVE:
        return Detour(shoulder, vec.ZERO)
    detours = [Detour(shoulder, (x, y, z)) for x, y, z in (_TURNS if side == "l" else _TURNS * [1, -1, -1]).tolist()]
    tried = np.array([ways] * len(detours))
    further = quat.from_rotation_vector(
        np.array([[[detour_at(each, weight) for weight in _WEIGHTS]] for each in detours])
    )
    tried[..., shoulder, :] = quat.multiply(further, tried[..., shoulder, :])
    costs = _depths(arm, side, tried).max(axis=(1, 2)) + _COST * np.linalg.norm(_TURNS, axis=1)
    return detours[int(costs.argmin())]


def _depths(arm: Clip, side: str, poses: Array) -> Array:
    """How far the hand is inside the body in each of these poses [m]."""
    skeleton = arm.skeleton
    positions, orientations = forward_kinematics(skeleton.offsets, np.zeros(3), poses)
    points = hand_points(skeleton, side, positions, orientations)
    return np.asarray(body_surface(skeleton).depths(points, positions, orientations).max(axis=-1))
