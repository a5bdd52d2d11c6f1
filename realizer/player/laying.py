"""Laying clips over the poses of a batch: every character's lowest in one pass, then the next, and so on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.base.errors import RealizerError
from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.motion.clip import Clip
from realizer.motion.pointing import AIMED
from realizer.player.layers import Aim, ClipLayer
from realizer.player.stack import Stack

_AIMING_DEPTH = 3
"""An arm that points waits for this pass. Then all are solved at once, and that takes little longer than one."""


class Aiming(NamedTuple):
    """An arm that has to be solved, in a row of the batch."""

    body: int
    aim: Aim
    phase: float


_Sample = tuple[int, Array, NDArray[np.intp], float, float]
"""A body's row; two rows of a table, and their joints; the share of the second row; and the weight."""


class Pass:
    """Clips, each at one phase, of which no two turn the same joint of a body."""

    joints: NDArray[np.intp]
    """Their places among all the joints of the batch. `turns` and `weights` have a row of four for each."""
    turns: Array
    weights: Array

    def __init__(self) -> None:
        self.samples: list[_Sample] = []
        self.shifts: list[tuple[int, Array, float]] = []
        self.detours: list[tuple[int, Array]] = []
        """Places among the joints of the batch, and rotation vectors to add there."""
        self.aiming: dict[int, Aiming] = {}
        """By their places in `samples`."""

    def lay(self, rotations: Array, shifts: Array, solve: Callable[[list[Aiming]], Array]) -> None:
        """Blend the poses toward the clips, in place. `solve` gives the joints `AIMED` of arms that point."""
        if self.aiming:
            firsts = np.array([0, *accumulate([len(sample[2]) for sample in self.samples])])[list(self.aiming)]
            self.turns[firsts[:, None] + np.arange(len(AIMED))] = solve(list(self.aiming.values()))
        poses = rotations.reshape(-1, 4)
        blended = blending.blend(poses.take(self.joints, 0), self.turns, self.weights, self.joints % len(JOINTS))
        quat.put(poses, self.joints, blended)
        if self.detours:
            places, turns = map(np.array, zip(*self.detours, strict=True))
            poses[places] = quat.multiply(quat.from_rotation_vector(turns), poses[places])
        for body, shift, weight in self.shifts:
            shifts[body] += weight * (shift - shifts[body])

    def add(self, rotations: Array, shifts: Array) -> None:
        """Add the clips to the poses, in place."""
        poses, turns = rotations.reshape(-1, 4), quat.blend(quat.IDENTITY, self.turns, self.weights)
        quat.put(poses, self.joints, quat.multiply(poses.take(self.joints, 0), turns))
        for body, shift, weight in self.shifts:
            shifts[body] += weight * shift


_Read = Callable[[int, ClipLayer], tuple[float, float]]


def passes(stacks: Sequence[Stack], times: Sequence[float], read: _Read) -> list[list[Pass]]:
    """For the stacks' `body`, `arms` and `added` at these times [s], each with the lowest first.

    `read` gives the phase and weight of a layer of the `body`.
    """
    groups = [
        _sampled([stack.body for stack in stacks], times, read),
        _sampled([stack.arms for stack in stacks], times),
        _sampled([stack.added for stack in stacks], times),
    ]
    if any(groups):
        _look_up([*chain.from_iterable(groups)])
    return groups


def _sampled(layers: Sequence[Sequence[ClipLayer]], times: Sequence[float], read: _Read | None = None) -> list[Pass]:
    found: defaultdict[int, Pass] = defaultdict(Pass)
    for body in compress(count(), layers):
        time = times[body]
        depths: dict[str, int] = {}
        uncovered: dict[str, float] = {}
        for layer in layers[body]:
            if read:
                phase, weight = read(body, layer)
            else:
                weight = layer.weight.size if layer.abrupt else layer.weight.at(time)
                phase = layer.phase(time, weight)
            if not weight:
                continue
            part = layer.part
            depth = max(depths.get(part, 0), _AIMING_DEPTH) if layer.aim else depths.get(part, 0)
            depths[part], own = depth + 1, found[depth]
            below = uncovered.get(part, 1.0)
            uncovered[part] = below * (1 - weight)
            if detour := layer.detour:  # It is for the posture, and not for a hand that another gesture has.
                own.detours.append((body * len(JOINTS) + detour.joint, below * detour.at(weight)))
            if layer.aim:
                own.aiming[len(own.samples)] = Aiming(body, layer.aim, phase)
            clip = _tuned(layer, phase, time) if layer.dials.ramps else layer.clip
            steps = clip.steps
            row = int(phase * steps) if phase < 1.0 else steps - 1  # Not `floor`: a weight can be a little below 0.
            share = phase * steps - row
            own.samples.append((body, clip.table[row : row + 2], clip.joints, share, weight))
            if (shift := clip.shift) is not None:
                own.shifts.append((body, shift[row] + (shift[row + 1] - shift[row]) * share, weight))
    return [found[depth] for depth in sorted(found)]


def _look_up(passes: Sequence[Pass]) -> None:
    """Give them their joints, turns and weights."""
    bodies, rows, joints, shares, weights = zip(*chain.from_iterable([each.samples for each in passes]), strict=True)
    counts = np.array([*map(len, joints)])
    places = np.concatenate(joints) + (np.array(bodies) * len(JOINTS)).repeat(counts)
    between, weight = np.array([shares, weights]).repeat(4 * counts, 1).reshape(2, -1, 4)
    before, turns = np.concatenate(rows, axis=1)
    turns -= before
    turns *= between
    turns += before
    ends, last, first = counts.cumsum().tolist(), -1, 0
    for each in passes:
        last += len(each.samples)
        own, first = slice(first, ends[last]), ends[last]
        each.joints, each.turns, each.weights = places[own], turns[own], weight[own]


def _tuned(layer: ClipLayer, phase: float, time: float) -> Clip:
    """The layer's clip with its parameters as they are now. While one is changing, no table is of use."""
    ramps = layer.dials.ramps
    changing = any(time < ramp.end for ramp in ramps.values())
    try:
        return layer.clip.with_values({name: ramp(time) for name, ramp in ramps.items()}, phase if changing else None)
    except RealizerError:  # Both ends of the change were tried when it was planned, but not all that lies between.
        return layer.clip
