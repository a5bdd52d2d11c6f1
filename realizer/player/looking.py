"""Gaze layers, mixed into turns of the spine and neck and a point for the eyes."""

from collections.abc import Iterator, Sequence
from math import atan2, hypot

import numpy as np

from realizer.body.quaternion import Array
from realizer.motion import gaze
from realizer.player.moment import Moment
from realizer.scene.floor import ramp

_FAR = 1e-4
"""1 / distance of the point of eyes that have nothing to look at."""
_UNTURNED = [0.0] * 2 * len(gaze.RANGES)
_BEHIND = 2.0, 3.1
"""Between these yaws a look is let go [rad]."""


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
        bodies: list[int] = []
        targets: list[float] = []
        for body, moment in enumerate(moments):
            for layer in moment.stack.gazes:
                bodies.append(body)
                targets += moment.place.sees(layer.target.at(moment.time))
        fixations: list[float] = []
        turns: list[float] = []
        seen: Iterator[list[float]] = iter(())
        if bodies:
            ways = np.array(targets).reshape(-1, 1, 3) - eyes.take(bodies, 0)[:, None]
            seen = iter((ways @ axes.take(bodies, 0))[:, 0].tolist())
        for moment, walks, (yaw, pitch) in zip(moments, walking, glances.tolist(), strict=True):
            turned, fixation = _mixed(moment, walks, seen, yaw, pitch)
            turns += turned
            fixations += fixation
        if bodies:
            gaze.turn_column(rotations, np.array(turns).reshape(len(moments), -1))
        fixed = np.array(fixations).reshape(-1, 3)
        self._points = eyes + (axes @ (gaze.toward(fixed) / fixed[:, 2:])[..., None])[..., 0]

    def aim_eyes(self, offsets: Array, roots: Array, rotations: Array) -> None:
        """Turn the eyes of the finished poses."""
        gaze.aim_eyes(offsets, roots, rotations, self._points)


def _mixed(
    moment: Moment, walking: float, seen: Iterator[list[float]], eye_yaw: float, eye_pitch: float
) -> tuple[list[float], tuple[float, float, float]]:
    """Each segment's yaw and pitch, in a row; and the yaw, pitch and nearness of what the eyes are on.

    `seen` yields each layer's target, in the axes of the head. A walker lets go of what passes behind, above or below
    it, and so keeps its way in sight. Anyone lets go of what has come to be right behind, since the head cannot go
    round that way.
    """
    turns, time = _UNTURNED.copy(), moment.time
    following: list[tuple[float, float, float, float]] = []
    leading: list[tuple[float, float, float, float]] = []
    for layer in moment.stack.gazes:
        x, y, z = next(seen)
        level = hypot(x, z)
        yaw, pitch, distance, kept = atan2(x, z), atan2(-y, level), hypot(level, y), 1.0
        if layer.target.person or layer.weight.rise < moment.walked:
            kept -= ramp(abs(yaw), *_BEHIND)
        if walking:
            kept *= 1 - walking * (1 - ramp(-abs(yaw), -2.1, -0.8) * ramp(level, 0.1, 0.9))
        yaw, pitch = yaw + layer.offset[0], pitch + layer.offset[1]
        (leading if layer.leads_eyes else following).append((kept * layer.eyes.at(time), yaw, pitch, distance))
        gaze.share_out(turns, yaw, pitch, layer.shares, kept * layer.weight.at(time))
    nearness = _FAR
    for weight, yaw, pitch, distance in following + leading:
        eye_yaw += weight * (yaw - eye_yaw)
        eye_pitch += weight * (pitch - eye_pitch)
        nearness += weight * (1 / (distance if distance > 1e-3 else 1e-3) - nearness)
    return turns, (eye_yaw, eye_pitch, nearness)
