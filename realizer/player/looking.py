"""Gaze layers, mixed into turns of the spine and neck and a point for the eyes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from realizer.body import quaternion as quat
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
        eyes, facing = gaze.viewpoint(offsets, roots, rotations)
        fixations = [(yaw, pitch, _FAR) for yaw, pitch in glances.tolist()]
        bodies = [body for body, moment in enumerate(moments) for _ in moment.layers]
        if bodies:
            targets = np.array([m.place.sees(layer.target.at(m.time)) for m in moments for layer in m.layers])
            seen = quat.rotate(quat.inverse(facing[bodies]), targets - eyes[bodies])
            bearings = iter(gaze.bearing(seen).tolist())
            looking, turns = list(dict.fromkeys(bodies)), []
            for body in looking:
                layers, time, _, walking = moments[body]
                looks = [_look(layer, next(bearings), walking) for layer in layers]
                turns.append(_turns(looks, time))
                fixations[body] = _fixation(fixations[body], looks, time)
            turned = rotations[looking]
            gaze.turn_column(turned, np.array(turns))
            rotations[looking] = turned
        fixed = np.array(fixations)
        self._points = eyes + quat.rotate(facing, gaze.toward(fixed[:, :2])) / fixed[:, 2:]

    def aim_eyes(self, offsets: Array, roots: Array, rotations: Array) -> None:
        """Turn the eyes of the finished poses."""
        gaze.aim_eyes(offsets, roots, rotations, self._points)


_Look = tuple[GazeLayer, tuple[float, float, float], float]
"""With its yaw, pitch and nearness, and how far it is kept up."""


def _look(layer: GazeLayer, bearing: list[float], walking: float) -> _Look:
    """A walker lets go of what passes behind, above or below it, and so keeps its way in sight.

    Anyone lets go of a person who passes behind, since the head cannot go round that way.
    """
    yaw, pitch, distance = bearing
    kept = 1 - ramp(abs(yaw), 2.0, 3.1) if layer.target.person else 1.0
    if walking:
        kept *= 1 - walking * (1 - ramp(-abs(yaw), -2.1, -0.8) * ramp(distance * math.cos(pitch), 0.1, 0.9))
    return layer, (yaw + layer.offset[0], pitch + layer.offset[1], 1 / max(distance, 1e-3)), kept


def _turns(looks: list[_Look], time: float) -> list[tuple[float, float]]:
    """Each segment's yaw and pitch. A segment takes its share of what those below it leave."""
    weights = [kept * layer.weight(time) for layer, _, kept in looks]
    turns = []
    # What each look would leave for the next segment, if it had the body to itself.
    left = [(yaw, pitch) for _, (yaw, pitch, _), _ in looks]
    for index, segment in enumerate(gaze.SEGMENTS):
        yaw = pitch = 0.0
        for place, ((layer, *_), weight) in enumerate(zip(looks, weights, strict=True)):
            share = layer.shares[index]
            wanted = (yaw, pitch) if share is None else segment.turn(*left[place], share)
            left[place] = left[place][0] - wanted[0], left[place][1] - wanted[1]
            yaw, pitch = yaw + weight * (wanted[0] - yaw), pitch + weight * (wanted[1] - pitch)
        turns.append((yaw, pitch))
    return turns


def _fixation(free: tuple[float, float, float], looks: list[_Look], time: float) -> tuple[float, float, float]:
    yaw, pitch, nearness = free
    for layer, look, kept in sorted(looks, key=lambda entry: entry[0].leads_eyes):
        weight = kept * layer.eyes(time)
        yaw, pitch = yaw + weight * (look[0] - yaw), pitch + weight * (look[1] - pitch)
        nearness += weight * (look[2] - nearness)
    return yaw, pitch, nearness
