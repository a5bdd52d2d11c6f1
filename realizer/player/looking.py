"""Gaze layers, mixed into turns of the spine and neck and a point for the eyes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from realizer.body.quaternion import Array
from realizer.motion import gaze
from realizer.player.layers import GazeLayer
from realizer.scene.floor import Place, ramp

_FAR = 1e-4
"""1 / distance of the point of eyes that have nothing to look at."""


class Gazing(NamedTuple):
    """One character's looks at one time [s]."""

    layers: Sequence[GazeLayer]
    time: float
    place: Place
    walked: float
    """Until when it has been on the move."""
    walking: float
    """How far a gait has the body, from 0 to 1."""


class Looks:
    """Turns the spines and necks of `rotations` in place, and remembers where the eyes are to look.

    `glances` (n, 2) has the yaw and pitch of the eyes under all layers.
    """

    def __init__(
        self,
        moments: Sequence[Gazing],
        offsets: Array,
        roots: Array,
        rotations: Array,
        glances: Array,
    ) -> None:
        eyes, axes = gaze.viewpoint(offsets, roots, rotations)
        fixations = [(yaw, pitch, _FAR) for yaw, pitch in glances.tolist()]
        bodies = [body for body, moment in enumerate(moments) for _ in moment.layers]
        if bodies:
            targets = np.array([m.place.sees(layer.target.at(m.time)) for m in moments for layer in m.layers])
            seen = iter(((targets - eyes.take(bodies, 0))[:, None] @ axes.take(bodies, 0)).tolist())
            looking, turns = list(dict.fromkeys(bodies)), []
            for body in looking:
                layers, time, _, walked, walking = moments[body]
                looks = [_look(layer, next(seen)[0], walked, walking) for layer in layers]
                turns += _turns(looks, time)
                fixations[body] = _fixation(fixations[body], looks, time)
            gaze.turn_column(rotations, looking, np.array(turns).reshape(-1, 3, 2))
        fixed = np.array(fixations)
        self._points = eyes + np.vecdot(axes, gaze.toward(fixed)[:, None]) / fixed[:, 2:]

    def aim_eyes(self, offsets: Array, roots: Array, rotations: Array) -> None:
        """Turn the eyes of the finished poses."""
        gaze.aim_eyes(offsets, roots, rotations, self._points)


_Look = tuple[GazeLayer, tuple[float, float, float], float]
"""With its yaw, pitch and nearness, and how far it is kept up."""


def _look(layer: GazeLayer, seen: list[float], walked: float, walking: float) -> _Look:
    """A walker lets go of what passes behind, above or below it, and so keeps its way in sight.

    Anyone lets go of what has come to be right behind, since the head cannot go round that way.
    """
    x, y, z = seen
    yaw, pitch, distance = math.atan2(x, z), math.atan2(-y, math.hypot(x, z)), math.hypot(x, y, z)
    kept = 1 - ramp(abs(yaw), 2.0, 3.1) if layer.target.person or layer.weight.rise < walked else 1.0
    if walking:
        kept *= 1 - walking * (1 - ramp(-abs(yaw), -2.1, -0.8) * ramp(distance * math.cos(pitch), 0.1, 0.9))
    return layer, (yaw + layer.offset[0], pitch + layer.offset[1], 1 / max(distance, 1e-3)), kept


def _turns(looks: list[_Look], time: float) -> list[float]:
    """Each segment's yaw and pitch, in a row. A segment takes its share of what those below it leave."""
    turns = [0.0] * 6
    for layer, (yaw, pitch, _), kept in looks:
        weight = kept * layer.weight(time)
        for place, segment, share in zip((0, 2, 4), gaze.SEGMENTS, layer.shares, strict=True):
            across, down = turns[place], turns[place + 1]
            if share is not None:
                across, down = segment.turn(yaw, pitch, share)
                turns[place] += weight * (across - turns[place])
                turns[place + 1] += weight * (down - turns[place + 1])
            yaw, pitch = yaw - across, pitch - down
    return turns


def _fixation(free: tuple[float, float, float], looks: list[_Look], time: float) -> tuple[float, float, float]:
    yaw, pitch, nearness = free
    for layer, look, kept in sorted(looks, key=lambda entry: entry[0].leads_eyes) if looks[1:] else looks:
        weight = kept * layer.eyes(time)
        yaw, pitch = yaw + weight * (look[0] - yaw), pitch + weight * (look[1] - pitch)
        nearness += weight * (look[2] - nearness)
    return yaw, pitch, nearness
