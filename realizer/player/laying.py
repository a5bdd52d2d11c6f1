"""Laying tracks over the poses of a batch: every character's lowest in one pass, then the next, and so on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.base.right_of_way import give_way
from realizer.body import quaternion as quat
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.motion.pointing import AIMED
from realizer.motion.track import Track
from realizer.player.layers import Aim, TrackLayer

_JOINTS = len(JOINTS)


class Aiming(NamedTuple):
    """An arm that has to be solved, in a row of the batch."""

    body: int
    aim: Aim
    phase: float


class Pass:
    """Tracks, each at one phase, of which no two turn the same joint of a body."""

    def __init__(self) -> None:
        self._neighbours: list[Array] = []
        self._tracks: list[Track] = []
        self._bodies: list[int] = []
        self._shares: list[float] = []
        self._weights: list[float] = []
        self._shifts: list[tuple[int, Array, float]] = []
        self._aims: dict[int, Aiming] = {}
        """By their places among the tracks."""

    def take(self, body: int, layer: TrackLayer, time: float, weight: float) -> None:
        """Note where a layer is at this time [s]."""
        phase = layer.phase(time, weight)
        track = _tuned(layer, phase, time) if layer.dials.ramps else layer.track
        table, shift = track.table, track.shift
        steps = len(table) - 1
        place = phase * steps
        row = int(place) if place < steps else steps - 1  # Not `floor`: a weight can be a rounding error below 0.
        if shift is not None:
            self._shifts.append((body, shift[row] + (shift[row + 1] - shift[row]) * (place - row), weight))
        if layer.aim:
            self._aims[len(self._tracks)] = Aiming(body, layer.aim, phase)
        self._neighbours.append(table[row : row + 2])
        self._tracks.append(layer.track)
        self._bodies.append(body * _JOINTS)
        self._shares.append(place - row)
        self._weights.append(weight)

    def lay(self, rotations: Array, shifts: Array, solve: Callable[[list[Aiming]], Array]) -> None:
        """Blend the poses toward the tracks, in place. `solve` gives the joints `AIMED` of arms that point."""
        joints, turns, weights = self._sampled()
        if self._aims:
            firsts = np.cumsum([0, *(len(track.names) for track in self._tracks)])[list(self._aims)]
            turns[firsts[:, None] + np.arange(len(AIMED))] = solve(list(self._aims.values()))
        poses = rotations.reshape(-1, 4)
        poses[joints] = quat.blend(poses.take(joints, 0), turns, weights)
        for body, shift, weight in self._shifts:
            shifts[body] += weight * (shift - shifts[body])

    def add(self, rotations: Array, shifts: Array) -> None:
        """Add the tracks to the poses, in place."""
        joints, turns, weights = self._sampled()
        poses = rotations.reshape(-1, 4)
        poses[joints] = quat.multiply(poses.take(joints, 0), quat.blend(quat.IDENTITY, turns, weights))
        for body, shift, weight in self._shifts:
            shifts[body] += weight * shift

    def _sampled(self) -> tuple[NDArray[np.intp], Array, Array]:
        """A row for each joint of each track: its place in the batch, its turn, and its weight four times."""
        give_way()
        own = [track.joints for track in self._tracks]
        counts = np.array([*map(len, own)])
        shares, weights = np.array([self._shares, self._weights]).repeat(4 * counts, 1).reshape(2, -1, 4)
        before, after = np.concatenate(self._neighbours, axis=1)
        return np.concatenate(own) + np.array(self._bodies).repeat(counts), before + (after - before) * shares, weights


def passes(
    layers: Sequence[Sequence[TrackLayer]],
    times: Sequence[float],
    kept: Callable[[int, TrackLayer], float] | None = None,
) -> list[Pass]:
    """For each body's layers at its time [s], the lowest first. `kept` scales the weight of a body's layer."""
    found: list[Pass] = []
    for body, own in enumerate(layers):
        if own:
            time = times[body]
            parts: list[str] = []
            for layer in own:
                weight = layer.weight.size if layer.abrupt else layer.weight.at(time)
                if kept:
                    weight *= kept(body, layer)
                if weight:
                    depth = parts.count(layer.part)
                    parts.append(layer.part)
                    if depth == len(found):
                        found.append(Pass())
                    found[depth].take(body, layer, time, weight)
    return found


def _tuned(layer: TrackLayer, phase: float, time: float) -> Track:
    """The layer's track with its parameters as they are now. While one is changing, no table is of use."""
    ramps = layer.dials.ramps
    changing = any(time < ramp.end for ramp in ramps.values())
    try:
        return layer.track.with_values({name: ramp(time) for name, ramp in ramps.items()}, phase if changing else None)
    except RealizerError:  # Both ends of the change were tried when it was planned, but not all that lies between.
        return layer.track
