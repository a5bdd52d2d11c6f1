"""Gaze layers, mixed into turns of the spine and neck and a point for the eyes. The batch is on the last axis."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from realizer.body.quaternion import Array
from realizer.motion import gaze
from realizer.motion.easing import smooth_step
from realizer.player.layers import GazeLayer
from realizer.player.moment import Moment

_FAR = 1e-4
"""1 / distance of the point of eyes that have nothing to look at."""
_NO_LOOK, _NO_SHARES = (0.0,) * 9, gaze.share_table(gaze.INFLUENCES["EYES"])


class Looks:
    """Turns the spines and necks of `rotations` in place, and remembers where the eyes are to look.

    `walking` is how far a gait has each body. `glances` (n, 2) has the yaw and pitch of the eyes under all layers.
    """

    def __init__(
        self,
        moments: Sequence[Moment],
        walking: Sequence[float],
        offsets: Array,
        roots: Array,
        rotations: Array,
        glances: Array,
    ) -> None:
        eyes, axes = gaze.viewpoint(offsets, roots, rotations)
        fixed = np.empty((3, len(moments)))
        fixed[:2], fixed[2] = glances.T, _FAR
        depths = zip_longest(*[moment.stack.gazes for moment in moments])
        if looks := [_Look(layers, moments, walking, eyes, axes) for layers in depths]:
            turns = np.zeros((len(gaze.RANGES), 2, len(moments)))
            for look in looks:
                gaze.share_out(turns, look.point[:2], look.shares, look.weight)
                if np.count_nonzero(look.eyes_follow):
                    fixed += look.eyes_follow * (look.point - fixed)
            for look in looks:
                fixed += look.eyes_lead * (look.point - fixed)
            gaze.turn_column(rotations, turns.reshape(-1, len(moments)).T)
        ways = gaze.toward(fixed.T) / fixed[2, :, None]
        self._points = eyes + (axes @ ways[..., None])[..., 0]

    def aim_eyes(self, offsets: Array, roots: Array, rotations: Array) -> None:
        """Turn the eyes of the finished poses."""
        gaze.aim_eyes(offsets, roots, rotations, self._points)


class _Look:
    """One layer, or none, of each body; as seen from `eyes`, in the `axes` of the head."""

    def __init__(
        self,
        layers: Sequence[GazeLayer | None],
        moments: Sequence[Moment],
        walking: Sequence[float],
        eyes: Array,
        axes: Array,
    ) -> None:
        numbers: list[float] = []
        for layer, moment in zip(layers, moments, strict=True):
            if layer is None:
                numbers += _NO_LOOK
                continue
            time, target, weight = moment.time, layer.target, layer.weight
            pull, may_pass = layer.eyes.at(time), target.person or weight.rise < moment.walked
            numbers += moment.place.sees(target.at(time))
            numbers += layer.offset
            numbers += (weight.at(time), pull, 0.0) if layer.leads_eyes else (weight.at(time), 0.0, pull)
            numbers.append(1.0 if may_pass else 0.0)
        table = np.fromiter(numbers, float, len(numbers)).reshape(len(layers), -1)
        x, y, z = ((table[:, :3] - eyes)[:, None] @ axes)[:, 0].T
        level, rows = np.hypot(x, z), table.T
        yaw, pitch, weights = np.arctan2(x, z), np.arctan2(-y, level), rows[5:8]
        if np.count_nonzero(rows[8]) or any(walking):
            weights = weights * _kept(np.abs(yaw), level, rows[8], np.array(walking))
        self.point = np.array([yaw + rows[3], pitch + rows[4], 1 / np.maximum(np.hypot(level, y), 1e-3)])
        """Its yaw, pitch and nearness."""
        self.weight, self.eyes_lead, self.eyes_follow = weights
        self.shares = np.array([_NO_SHARES if layer is None else layer.shares for layer in layers]).transpose(1, 2, 0)


def _kept(aside: Array, level: Array, may_pass: Array, walking: Array) -> Array:
    """How far a look is kept up, by its yaw either way and its level distance.

    A walker lets go of what passes behind, above or below it, and so keeps its way in sight. Anyone lets go of what
    has come to be right behind, since the head cannot go round that way.
    """
    shares = np.array([(aside - 2.0) / 1.1, (2.1 - aside) / 1.3, (level - 0.1) / 0.8])
    behind, ahead, away = smooth_step(shares.clip(0, 1))
    kept: Array = (1 - may_pass * behind) * (1 - walking * (1 - ahead * away))
    return kept
