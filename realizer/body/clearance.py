"""Keeping a hand and its forearm out of the body in one pose. A `side` is 0 for the left arm."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2, Indices, Struct, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.arm_spheres import arm_spheres
from realizer.body.easing import clamp
from realizer.body.joints import INDEX, LEGS, PARENT_INDEX
from realizer.body.reach import AXES, SHOULDERS, WRIST, lever, locate_axes, step_out
from realizer.body.skeleton import Skeleton, locate_joint
from realizer.body.surface import Surface, body_surface, distance_to
from realizer.body.vector import Vector

_LEFT_WRIST, _TO_RIGHT = INDEX["l_wrist"], INDEX["r_wrist"] - INDEX["l_wrist"]
_FIRST_OF_LEGS, _AFTER_LEGS = INDEX["l_hip"], len(LEGS)
_STEPS = 5
_GIVE, _SOFT = 0.002, 0.003
"""Cloth and flesh give this much, and then push back only a little for about this far [m]."""


@dataclass(eq=False)
class BodyShape(Struct):
    """The surfaces of a body, and some of the spheres of its left forearm and hand."""

    surfaces: Sequence[Surface]
    joints: Indices
    offsets: Array2
    radii: Array1
    arm_joints: Indices
    arm: Array2
    """The spheres of its upper arm and forearm, as obstacles: each one's offset and radius."""


@lru_cache(maxsize=32)
def body_shape(skeleton: Skeleton) -> BodyShape:
    """Every second sphere is enough."""
    spheres = arm_spheres(skeleton)
    kept = np.flatnonzero(~spheres.of("shoulder"))[1::2]
    surfaces = list(body_surface(skeleton).parts.values())
    in_arm = spheres.of("shoulder", "elbow")
    arm = spheres.joints[in_arm], np.column_stack([spheres.offsets, spheres.radii])[in_arm]
    return BodyShape(surfaces, spheres.joints[kept], spheres.offsets[kept], spheres.radii[kept], *arm)


@compiled
def keep_clear(
    shape: BodyShape, offsets: Array2, pose: Array2, side: int, point: Vector, gives: tuple[float, float]
) -> float:
    """Move an arm about a `point` of its hand. It may stay in the body, and in the other arm, by `gives` [m].

    Returns how much deeper than that it was in a leg [m].
    """
    in_a_leg = 0.0
    count, length = len(shape.joints), -offsets[SHOULDERS[side] + 2, 1]
    centres, placed, pushes = scratch(count, 3), scratch(count, 3), scratch(count, 3)
    axes, pivots, slopes = scratch(AXES, 3), scratch(AXES, 3), scratch(AXES, 1)
    _in_links(shape, offsets, pose, side, centres)
    for _ in range(_STEPS):
        elbow, forearm = locate_joint(offsets, vec.ZERO, pose, SHOULDERS[side] + 1)
        wrist, hand = locate_axes(offsets, pose, side, vec.ZERO, axes, pivots)
        for sphere in range(count):
            origin, turn = (wrist, hand) if shape.joints[sphere] >= _LEFT_WRIST else (elbow, forearm)
            vec.put(placed, sphere, vec.add(origin, rot.rotate(turn, vec.get(centres, sphere))))
            vec.put(pushes, sphere, vec.ZERO)
        in_a_leg = max(in_a_leg, _out_of_body(shape, offsets, pose, wrist, length, _GIVE + gives[0], placed, pushes))
        _out_of_arm(shape, offsets, pose, 1 - side, _GIVE + gives[1], placed, pushes)
        depth = _mean_depth(shape, axes, pivots, placed, pushes, slopes)
        if not depth:
            break
        step_out(offsets, pose, side, point, slopes, depth)
    return in_a_leg


@compiled
def _in_links(shape: BodyShape, offsets: Array2, pose: Array2, side: int, centres: Array2) -> None:
    """Fill `centres`: those of the forearm from the elbow, and those of the hand from the wrist, in their axes."""
    for sphere in range(len(shape.joints)):
        joint, (x, y, z) = shape.joints[sphere] + side * _TO_RIGHT, vec.get(shape.offsets, sphere)
        centre = -x if side else x, y, z
        while joint > SHOULDERS[side] + 2:
            centre = vec.add(rot.rotate(rot.get(pose, joint), centre), vec.get(offsets, joint))
            joint = PARENT_INDEX[joint]
        vec.put(centres, sphere, centre)


@compiled
def _mean_depth(
    shape: BodyShape, axes: Array2, pivots: Array2, placed: Array2, pushes: Array2, slopes: Array2
) -> float:
    """The deepest sphere counts most. `slopes` gets how fast a turn about each axis lessens that."""
    depth = total = 0.0
    for sphere in range(len(placed)):
        total += vec.dot(vec.get(pushes, sphere), vec.get(pushes, sphere))
    slopes[:] = 0.0
    for sphere in range(len(placed)):
        push = vec.get(pushes, sphere)
        if vec.dot(push, push):
            share, normal = vec.dot(push, push) / total, vec.normalize(push)
            depth += share * vec.length(push)
            for axis in range(AXES if shape.joints[sphere] >= _LEFT_WRIST else WRIST):
                slopes[axis, 0] += share * vec.dot(normal, lever(axes, pivots, axis, vec.get(placed, sphere)))
    return depth


@compiled
def _out_of_body(
    shape: BodyShape,
    offsets: Array2,
    pose: Array2,
    wrist: Vector,
    reach: float,
    give: float,
    placed: Array2,
    pushes: Array2,
) -> float:
    """Add to the `pushes` on spheres that are `placed` within `reach` of the wrist. Returns the deepest in a leg."""
    in_a_leg = 0.0
    for surface in shape.surfaces:
        origin, axes = locate_joint(offsets, vec.ZERO, pose, surface.joint)
        origin = vec.add(origin, rot.rotate(axes, surface.from_joint))
        if vec.length(vec.subtract(wrist, origin)) > vec.length(surface.size) + reach:
            continue
        for sphere in range(len(placed)):
            offset = rot.rotate(rot.inverse(axes), vec.subtract(vec.get(placed, sphere), origin))
            distance, normal = distance_to(surface, offset, shape.radii[sphere])
            depth = shape.radii[sphere] - distance - give
            _push(pushes, sphere, rot.rotate(axes, normal), depth)
            if _FIRST_OF_LEGS <= surface.joint < _AFTER_LEGS:
                in_a_leg = max(in_a_leg, depth)
    return in_a_leg


@compiled
def _out_of_arm(
    shape: BodyShape, offsets: Array2, pose: Array2, side: int, give: float, placed: Array2, pushes: Array2
) -> None:
    """Likewise for the upper arm and the forearm of this side."""
    upper_arm = locate_joint(offsets, vec.ZERO, pose, SHOULDERS[side])
    forearm = locate_joint(offsets, vec.ZERO, pose, SHOULDERS[side] + 1)
    for link in range(len(shape.arm_joints)):
        x, y, z, radius = rot.get(shape.arm, link)
        origin, axes = upper_arm if shape.arm_joints[link] == SHOULDERS[0] else forearm
        origin = vec.add(origin, rot.rotate(axes, (-x if side else x, y, z)))
        for sphere in range(len(placed) if give < 2 * radius else 0):
            away, touching = vec.subtract(vec.get(placed, sphere), origin), radius + shape.radii[sphere]
            if vec.dot(away, away) < touching * touching:
                _push(pushes, sphere, vec.normalize(away), touching - vec.length(away) - give)


@compiled
def _push(pushes: Array2, sphere: int, normal: Vector, depth: float) -> None:
    """Obstacles overlap, so one counts only as far as the others do not push that way already."""
    if depth > 0:
        push, depth = vec.get(pushes, sphere), depth * depth / (depth + _SOFT)
        vec.put(pushes, sphere, vec.add(push, vec.scale(normal, clamp(depth - vec.dot(push, normal), 0.0, depth))))
