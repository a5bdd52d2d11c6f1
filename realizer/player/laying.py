"""Laying tracks over the poses of a batch: every character's lowest in one pass, then the next, and so on."""

from collections.abc import Callable, Sequence
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.right_of_way import give_way
from realizer.body import quaternion as quat
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.motion.pointing import AIMED
from realizer.motion.track import Track
from realizer.player.layers import Aim, TrackLayer


class Aiming(NamedTuple):
    """An arm that has to be solved, in a row of the batch."""

    body: int
    aim: Aim
    phase: float


_Sample = tuple[int, TrackLayer, Track, float, float]
"""A body's row; its layer, with the track as it is tuned now; the phase; and the weight."""


class Pass:
    """Tracks, each at one phase, of which no two turn the same joint of a body."""

    def __init__(self, samples: Sequence[_Sample]) -> None:
        give_way()
        self._bodies, self._layers, tracks, self._phases, weights = zip(*samples, strict=True)
        rows, shares = [], []
        self._shifts = []
        for body, _, track, phase, weight in samples:
            place = phase * track.steps
            row = int(place) if phase < 1.0 else track.steps - 1  # Not `floor`: a weight can be a little below 0.
            rows.append(track.table[row : row + 2])
            shares.append(place - row)
            if (shift := track.shift) is not None:
                self._shifts.append((body, shift[row] + (shift[row + 1] - shift[row]) * (place - row), weight))
        joints = [track.joints for track in tracks]
        self._counts = np.array([*map(len, joints)])
        self._joints = np.concatenate(joints) + (np.array(self._bodies) * len(JOINTS)).repeat(self._counts)
        between, self._weights = np.array([shares, weights]).repeat(4 * self._counts, 1).reshape(2, -1, 4)
        before, after = np.concatenate(rows, axis=1)
        self._turns = before + (after - before) * between

    def lay(self, rotations: Array, shifts: Array, solve: Callable[[list[Aiming]], Array]) -> None:
        """Blend the poses toward the tracks, in place. `solve` gives the joints `AIMED` of arms that point."""
        if aimed := [place for place, layer in enumerate(self._layers) if layer.aim]:
            firsts = (self._counts.cumsum() - self._counts)[aimed]
            arms = [Aiming(self._bodies[place], self._layers[place].aim, self._phases[place]) for place in aimed]
            self._turns[firsts[:, None] + np.arange(len(AIMED))] = solve(arms)
        poses = rotations.reshape(-1, 4)
        poses[self._joints] = quat.blend(poses.take(self._joints, 0), self._turns, self._weights)
        for body, shift, weight in self._shifts:
            shifts[body] += weight * (shift - shifts[body])

    def add(self, rotations: Array, shifts: Array) -> None:
        """Add the tracks to the poses, in place."""
        poses, turns = rotations.reshape(-1, 4), quat.blend(quat.IDENTITY, self._turns, self._weights)
        poses[self._joints] = quat.multiply(poses.take(self._joints, 0), turns)
        for body, shift, weight in self._shifts:
            shifts[body] += weight * shift


def passes(
    layers: Sequence[Sequence[TrackLayer]],
    times: Sequence[float],
    kept: Callable[[int, TrackLayer], float] | None = None,
) -> list[Pass]:
    """For each body's layers at its time [s], the lowest first. `kept` scales the weight of a body's layer."""
    found: list[list[_Sample]] = []
    for body in compress(count(), layers):
        time = times[body]
        parts: list[str] = []
        for layer in layers[body]:
            weight = layer.weight.size if layer.abrupt else layer.weight.at(time)
            if kept:
                weight *= kept(body, layer)
            if weight:
                depth, phase = parts.count(layer.part), layer.phase(time, weight)
                parts.append(layer.part)
                if depth == len(found):
                    found.append([])
                track = _tuned(layer, phase, time) if layer.dials.ramps else layer.track
                found[depth].append((body, layer, track, phase, weight))
    return [Pass(samples) for samples in found]


def _tuned(layer: TrackLayer, phase: float, time: float) -> Track:
    """The layer's track with its parameters as they are now. While one is changing, no table is of use."""
    ramps = layer.dials.ramps
    changing = any(time < ramp.end for ramp in ramps.values())
    try:
        return layer.track.with_values({name: ramp(time) for name, ramp in ramps.items()}, phase if changing else None)
    except RealizerError:  # Both ends of the change were tried when it was planned, but not all that lies between.
        return layer.track
