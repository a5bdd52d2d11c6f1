"""Turning spine, neck and eyes toward targets. Yaw is to the character's left and pitch is down [rad]."""

import math

import numpy as np

from realizer.animation.curves import weight_at
from realizer.animation.kernel.tables import GazeRow, PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp, ramp
from realizer.body.joints import EYES, INDEX, SPINE
from realizer.body.rotation import Rotation
from realizer.body.skeleton import locate_joint
from realizer.body.vector import Vector
from realizer.locomotion.gait.gait import place_at
from realizer.locomotion.gait.quintic import value_at
from realizer.motion.gaze import KEPT_OUT, bearing, toward
from realizer.motion.idle_signals import Signal, signal_at
from realizer.scene.floor import local_point
from realizer.scene.targets import position_at

_HEAD, _LEFT_EYE, _RIGHT_EYE, _FIRST_OF_SPINE = (INDEX[joint] for joint in ("skullbase", *EYES, SPINE[0]))
_MOST_YAW, _MOST_PITCH = (0.35, 0.6, 1.3), (0.25, 0.25, 0.8)
"""Of each segment: the lumbar spine, the thoracic spine and the neck."""
_PARTS = np.array([0.3, 0.35, 0.35, 0.4, 0.4, 0.2, 0.3, 0.25, 0.45])
"""Each joint's share of the turn of its segment, which has three."""
_EYE_ASIDE, _EYE_UP, _EYE_DOWN = math.radians(45), math.radians(35), math.radians(45)

_FAR = 1e-4
"""1 / distance of the point of eyes that have nothing to look at."""
_BEHIND = 2.0
"""A target that passes behind the body is let go from this bearing on."""
_LEEWAY = 0.15
"""One that was further behind from the start may move this much further still."""
_STEEP = 0.4
"""The head does not turn fully to a target this near to straight above or below it [sine of the angle]."""
_NEAR = 0.25
"""Nor to one that is nearer than this [m]."""
_BENT_OVER = 1.2
"""Nor within this angle of where a bent or lying body has the target opposite to its bearing."""
_EYES_AHEAD = 2.0
"""The eyes' point is never further round than this from where the head turns, so they keep to their corner."""


@compiled
def turn_to_targets(plan: PlanTable, time: float, root: Vector, pose: Array2) -> Vector:
    """Turn the spine and the neck. Returns the point at which the eyes are to look.

    Until then a point is a yaw, a pitch and 1 / distance. A look that is let go still covers those below it: the head
    is straight, and the eyes are where idle motion has them.
    """
    eyes, head = viewpoint(plan.rest.offsets, root, pose)
    free = (0.0, 0.0, _FAR)
    if plan.idle:
        gain = min(signal_at(plan.idle, Signal.GAIN, time), 1.0)
        yaw, pitch = signal_at(plan.idle, Signal.EYE_YAW, time), signal_at(plan.idle, Signal.EYE_PITCH, time)
        free = gain * yaw, gain * pitch, _FAR
    yaws = pitches = led = vec.ZERO
    followed, not_led = free, 1.0  # Looks that lead the eyes lie over all that they only follow.
    for layer in plan.gazes:
        point, yaw_kept, kept = _look(plan, layer, time, eyes, head)
        weight, eye_weight = weight_at(layer.weight, time), weight_at(layer.eyes, time)
        yaws = _shared_out(yaws, point[0], layer.shares.yaw, _MOST_YAW, yaw_kept, weight)
        pitches = _shared_out(pitches, point[1], layer.shares.pitch, _MOST_PITCH, kept, weight)
        if layer.with_idle:
            point = point[0] + free[0], point[1] + free[1], point[2]
        point = vec.lerp(free, point, kept)
        if layer.leads_eyes:
            led, not_led = vec.lerp(led, point, eye_weight), not_led * (1 - eye_weight)
        else:
            followed = vec.lerp(followed, point, eye_weight)
    _turn_column(pose, yaws, pitches)
    yaw, pitch, nearness = vec.add(led, vec.scale(followed, not_led))
    ahead = yaws[0] + yaws[1] + yaws[2]
    way = toward(clamp(yaw, ahead - _EYES_AHEAD, ahead + _EYES_AHEAD), pitch)
    return vec.add(eyes, rot.rotate(head, vec.scale(way, 1 / nearness)))


@compiled
def aim_eyes(offsets: Array2, root: Vector, pose: Array2, point: Vector) -> None:
    """Turn both eyes to a point, as far as they go, by Listing's law."""
    position, head = locate_joint(offsets, root, pose, _HEAD)
    seen = rot.rotate(rot.inverse(head), vec.subtract(point, position))
    for eye in range(_LEFT_EYE, _RIGHT_EYE + 1):
        yaw, pitch, _ = bearing(vec.subtract(seen, vec.get(offsets, eye)))
        # Straight above or below, every sway changes the yaw.
        yaw = clamp(yaw, -_EYE_ASIDE, _EYE_ASIDE) * min(math.cos(pitch) / math.cos(_EYE_DOWN), 1.0)
        rot.turn_joint(pose, eye, rot.between(vec.Z, toward(yaw, clamp(pitch, -_EYE_UP, _EYE_DOWN))))


@compiled
def viewpoint(offsets: Array2, root: Vector, pose: Array2) -> tuple[Vector, Rotation]:
    """The point between the eyes, and how the head is turned."""
    position, head = locate_joint(offsets, root, pose, _HEAD)
    between = vec.lerp(vec.get(offsets, _LEFT_EYE), vec.get(offsets, _RIGHT_EYE), 0.5)
    return vec.add(position, rot.rotate(head, between)), head


@compiled
def _look(plan: PlanTable, layer: GazeRow, time: float, eyes: Vector, head: Rotation) -> tuple[Vector, float, float]:
    """A layer's point as the head sees it; and how far its yaw is kept up, and the rest of it, from 0 to 1."""
    if not layer.target:
        return (0.0, 0.0, _FAR), 0.0, 0.0
    target = local_point(place_at(plan.gait, time), position_at(layer.target, time))
    around, turned = _going_round(math.atan2(target[0], target[2]), layer.bearing)
    away = math.hypot(target[0], target[2])
    # Close above or below the body, a small step changes the bearing. There the head only gives up its yaw.
    kept, yaw_kept = 1 - (1 - turned) * ramp(away, 0.1, 0.6), turned * ramp(away, 0.05, _NEAR)
    if plan.gait.walk:  # A walker lets go of what passes behind, above or below it, and so keeps its way in sight.
        in_sight = (1 - ramp(abs(around), 0.8, 2.1)) * ramp(away, 0.1, 0.9)
        free = 1 - value_at(plan.gait.walk.looks_ahead, time).real * (1 - in_sight)
        kept, yaw_kept = free * kept, free * yaw_kept

    yaw, pitch, distance = bearing(rot.rotate(rot.inverse(head), vec.subtract(target, eyes)))
    aside = (yaw - around + math.pi) % math.tau - math.pi  # Measured so, the yaw does not wrap when the body sways.
    yaw_kept *= ramp(distance * math.cos(pitch) / max(distance, _NEAR), 0.0, _STEEP)
    yaw_kept *= ramp(math.pi - abs(aside), 0.0, _BENT_OVER)
    return (around + aside + layer.offset[0], pitch + layer.offset[1], 1 / max(distance, 1e-3)), yaw_kept, kept


@compiled
def _going_round(yaw: float, first: float) -> tuple[float, float]:
    """A bearing as the head goes round to it, and how far the look is kept up. It began at the bearing `first`.

    The head cannot go round behind. So it lets go of a target that passes there, and takes it up on the other side.
    """
    side, last = math.copysign(1.0, first), max(abs(first) + _LEEWAY, _BEHIND)
    gap = (math.tau - _BEHIND - last) / 2
    past = (side * yaw - last - gap) % math.tau
    return side * (past + last + gap - math.tau), ramp(min(past, math.tau - past), 0.0, gap)


@compiled
def _shared_out(turns: Vector, angle: float, shares: Vector, most: Vector, kept: float, weight: float) -> Vector:
    """The yaws, or the pitches, of the three segments, moved toward a look at this angle by its weight."""
    lumbar, angle = _take_share(turns[0], angle, shares[0], most[0], kept, weight)
    thoracic, angle = _take_share(turns[1], angle, shares[1], most[1], kept, weight)
    neck, _ = _take_share(turns[2], angle, shares[2], most[2], kept, weight)
    return lumbar, thoracic, neck


@compiled
def _take_share(
    turn: float, angle: float, share: float, most: float, kept: float, weight: float
) -> tuple[float, float]:
    """A segment's new turn, and the angle that it leaves to those above it."""
    if share == KEPT_OUT:
        return turn, angle - turn
    taken = clamp(angle * share, -most, most)
    return turn + weight * (kept * taken - turn), angle - taken


@compiled
def _turn_column(pose: Array2, yaws: Vector, pitches: Vector) -> None:
    """A joint undoes the pitch that was reached below it, turns by its part of the yaw, and pitches anew.

    So no head rolls.
    """
    reached = 0.0
    for place in range(len(_PARTS)):
        yaw, pitch = _PARTS[place] * yaws[place // 3], _PARTS[place] * pitches[place // 3]
        if yaw or pitch:
            sine, cosine, mean = math.sin(yaw / 2), math.cos(yaw / 2), reached + pitch / 2
            x, w = cosine * math.sin(pitch / 2), cosine * math.cos(pitch / 2)
            rot.turn_joint(pose, _FIRST_OF_SPINE + place, (x, sine * math.cos(mean), -sine * math.sin(mean), w))
            reached += pitch
