"""Gaze layers, mixed into turns of the spine and neck and a point for the eyes. The batch is on the last axis."""

import math
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from realizer.animation.layers import GazeLayer
from realizer.animation.plan import AnimationPlan
from realizer.body.easing import fade, ramp
from realizer.body.quaternion import Array
from realizer.locomotion.gait.gait import Gait
from realizer.motion import gaze

_FAR = 1e-4
"""1 / distance of the point of eyes that have nothing to look at."""
_NO_LOOK, _NO_SHARES = (0.0,) * 11, gaze.share_table(gaze.INFLUENCES["EYES"])
_BEHIND = 2.0
"""A target that passes behind the body is let go from this bearing on [rad]."""
_LEEWAY = 0.15
"""One that was further behind from the start may move this much further still [rad]."""
_STEEP = 0.4
"""The head does not turn fully to a target this near to straight above or below it [sine of the angle]."""
_NEAR = 0.25
"""Nor to one that is nearer than this [m]."""
_BENT_OVER = 1.2
"""Nor within this angle [rad] of where a bent or lying body has the target opposite to its bearing."""
_EYES_AHEAD = 2.0
"""The eyes' point is never further round than this from where the head turns [rad], so they keep to their corner."""


def turn_to_targets(
    plans: Sequence[AnimationPlan], times: Sequence[float], offsets: Array, roots: Array, rotations: Array, free: Array
) -> Array:
    """Turn the spines and necks of `rotations` in place. Returns the points (n, 3) at which the eyes are to look.

    `free` (n, 2) has the yaw and pitch of the eyes under all layers.
    """
    eyes, axes = gaze.viewpoint(offsets, roots, rotations)
    fixed = np.empty((3, len(plans)))
    fixed[:2], fixed[2] = free.T, _FAR
    depths = zip_longest(*[plan.gazes for plan in plans])
    if looks := [_Look(layers, plans, times, eyes, axes, fixed) for layers in depths]:
        turns = np.zeros((len(gaze.RANGES), 2, len(plans)))
        for look in looks:
            gaze.share_out(turns, look.angles, look.shares, look.weight, look.kept)
            if np.count_nonzero(look.eyes_follow):
                fixed += look.eyes_follow * (look.point - fixed)
        for look in looks:
            fixed += look.eyes_lead * (look.point - fixed)
        ahead = turns[:, 0].sum(axis=0)
        fixed[0] = fixed[0].clip(ahead - _EYES_AHEAD, ahead + _EYES_AHEAD)
        gaze.turn_column(rotations, turns.reshape(-1, len(plans)).T)
    ways = gaze.toward(fixed.T) / fixed[2, :, None]
    points: Array = eyes + (axes @ ways[..., None])[..., 0]
    return points


class _Look:
    """One layer, or none, of each body; as seen from `eyes`, in the `axes` of the head.

    A look that is let go still covers those below it: the head is straight, and the eyes are on their `free` point.
    """

    def __init__(
        self,
        layers: Sequence[GazeLayer | None],
        plans: Sequence[AnimationPlan],
        times: Sequence[float],
        eyes: Array,
        axes: Array,
        free: Array,
    ) -> None:
        numbers: list[float] = []
        for layer, plan, time in zip(layers, plans, times, strict=True):
            numbers += _NO_LOOK if layer is None else _numbers(layer, plan.gait, time)
        table = np.fromiter(numbers, float, len(numbers)).reshape(len(layers), -1)
        x, y, z = ((table[:, :3] - eyes)[:, None] @ axes)[:, 0].T
        yaw_offset, pitch_offset, bearing, kept, yaw_kept, self.weight, self.eyes_lead, self.eyes_follow = table.T[3:]
        level = np.hypot(x, z)
        distance, pitch = np.hypot(level, y), np.arctan2(-y, level) + pitch_offset
        # Measured from the bearing, the yaw does not wrap when the body sways.
        aside = (np.arctan2(x, z) - bearing + np.pi) % math.tau - np.pi
        steep, bent = fade(np.array([level / np.maximum(distance, _NEAR) / _STEEP, (np.pi - abs(aside)) / _BENT_OVER]))
        point = np.array([bearing + aside + yaw_offset, pitch, 1 / np.maximum(distance, 1e-3)])
        self.angles, self.kept = point[:2], np.array([yaw_kept * steep * bent, kept])
        """Yaw and pitch, and how much of each the spine and neck keep up."""
        self.point = free + kept * (point - free)
        """The eyes' yaw, pitch and nearness."""
        self.shares = np.array([_NO_SHARES if layer is None else layer.shares for layer in layers]).transpose(1, 2, 0)


def _numbers(layer: GazeLayer, gait: Gait, time: float) -> tuple[float, ...]:
    """A row of `_Look`'s table, with the target in the body's own space."""
    x, y, z = gait.place(time).point_to_local(layer.target.at(time))
    (bearing, turned), level = _going_round(math.atan2(x, z), layer.bearing), math.hypot(x, z)
    # Close above or below the body, a small step changes the bearing. There the head only gives up its yaw.
    kept, yaw_kept = 1 - (1 - turned) * ramp(level, 0.1, 0.6), turned * ramp(level, 0.05, _NEAR)
    free = 1.0
    if gait.is_active:  # A walker lets go of what passes behind, above or below it, and so keeps its way in sight.
        in_sight = (1 - ramp(abs(bearing), 0.8, 2.1)) * ramp(level, 0.1, 0.9)
        free -= gait.looks_ahead(time).real * (1 - in_sight)
    eyes = (layer.eyes.at(time), 0.0) if layer.leads_eyes else (0.0, layer.eyes.at(time))
    return x, y, z, *layer.offset, bearing, free * kept, free * yaw_kept, layer.weight.at(time), *eyes


def _going_round(bearing: float, first: float) -> tuple[float, float]:
    """A bearing as the head goes round to it [rad], and how far the look is kept up. It began at the bearing `first`.

    The head cannot go round behind. So it lets go of a target that passes there, and takes it up on the other side.
    """
    side, last = math.copysign(1, first), max(abs(first) + _LEEWAY, _BEHIND)
    gap = (math.tau - _BEHIND - last) / 2
    past = (side * bearing - last - gap) % math.tau
    return side * (past + last + gap - math.tau), ramp(min(past, math.tau - past), 0, gap)
